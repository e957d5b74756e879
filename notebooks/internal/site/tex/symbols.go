package tex

import (
	"strings"
	"sync"
	"unicode"
)

// A class decides how an atom is spaced, as in TeX.
type class int

const (
	ordinary class = iota
	binary
	relation
	opening
	closing
	punctuation
	large    // such as a sum
	integral // whose limits stay at its side
	function // a name such as log
	limiting // a name such as max, which has its limits below in a display
	space
)

// symbolLists hold each command's name and what it stands for. A name alone stands for itself.
var symbolLists = map[class]string{
	ordinary: `alpha=α beta=β gamma=γ delta=δ epsilon=ϵ varepsilon=ε zeta=ζ eta=η theta=θ vartheta=ϑ iota=ι kappa=κ varkappa=ϰ lambda=λ mu=μ nu=ν
		xi=ξ omicron=ο pi=π varpi=ϖ rho=ρ varrho=ϱ sigma=σ varsigma=ς tau=τ upsilon=υ phi=ϕ varphi=φ chi=χ psi=ψ omega=ω digamma=ϝ
		Gamma=Γ Delta=Δ Theta=Θ Lambda=Λ Xi=Ξ Pi=Π Sigma=Σ Upsilon=Υ Phi=Φ Psi=Ψ Omega=Ω aleph=ℵ beth=ℶ ell=ℓ hbar=ℏ imath=ı jmath=ȷ wp=℘ Re=ℜ Im=ℑ
		infty=∞ partial=∂ nabla=∇ emptyset=∅ varnothing=∅ forall=∀ exists=∃ nexists=∄ neg=¬ lnot=¬ top=⊤ bot=⊥ angle=∠ triangle=△ triangledown=▽
		square=□ Box=□ blacksquare=■ Diamond=◊ lozenge=◊ bigstar=★ checkmark=✓ clubsuit=♣ diamondsuit=♢ heartsuit=♡ spadesuit=♠ flat=♭ natural=♮ sharp=♯
		prime=′ complement=∁ surd=√ S=§ P=¶ pounds=£ backslash=\ vert=| Vert=‖ |=‖ #=# $=$ %=% &=& _=_
		ldots=… dotsc=… dotso=… cdots=⋯ dotsb=⋯ dotsm=⋯ dotsi=⋯ vdots=⋮ ddots=⋱`,
	binary: `pm=± mp=∓ times=× div=÷ cdot=⋅ ast=∗ star=⋆ circ=∘ bullet=∙ cup=∪ cap=∩ uplus=⊎ sqcup=⊔ sqcap=⊓ vee=∨ lor=∨ wedge=∧ land=∧ veebar=⊻
		setminus=∖ smallsetminus=∖ oplus=⊕ ominus=⊖ otimes=⊗ oslash=⊘ odot=⊙ diamond=⋄ bigtriangleup=△ bigtriangledown=▽ triangleleft=◃ triangleright=▹
		dagger=† ddagger=‡ wr=≀ amalg=⨿ ltimes=⋉ rtimes=⋊ boxplus=⊞ boxtimes=⊠ bigcirc=◯ intercal=⊺ lhd=⊲ rhd=⊳ And=&`,
	relation: `le=≤ leq=≤ ge=≥ geq=≥ leqslant=⩽ geqslant=⩾ leqq=≦ geqq=≧ lt=< gt=> ne=≠ neq=≠ ll=≪ gg=≫ lll=⋘ ggg=⋙ nless=≮ ngtr=≯ nleq=≰ ngeq=≱
		equiv=≡ sim=∼ nsim=≁ simeq=≃ approx=≈ cong=≅ ncong=≆ asymp=≍ propto=∝ doteq=≐ triangleq=≜ coloneqq=≔ lesssim=≲ gtrsim=≳
		prec=≺ succ=≻ preceq=⪯ succeq=⪰ preccurlyeq=≼ succcurlyeq=≽ in=∈ notin=∉ ni=∋ subset=⊂ supset=⊃ subseteq=⊆ supseteq=⊇ subsetneq=⊊ supsetneq=⊋
		nsubseteq=⊈ nsupseteq=⊉ sqsubset=⊏ sqsupset=⊐ sqsubseteq=⊑ sqsupseteq=⊒ mid=∣ nmid=∤ parallel=∥ nparallel=∦ perp=⊥ vdash=⊢ dashv=⊣ models=⊨ vDash=⊨
		nvdash=⊬ nvDash=⊭ Vdash=⊩ nprec=⊀ nsucc=⊁ bowtie=⋈ smile=⌣ frown=⌢ therefore=∴ because=∵ to=→ rightarrow=→ gets=← leftarrow=← leftrightarrow=↔ Rightarrow=⇒ Leftarrow=⇐
		Leftrightarrow=⇔ longrightarrow=⟶ longleftarrow=⟵ longleftrightarrow=⟷ Longrightarrow=⟹ Longleftarrow=⟸ Longleftrightarrow=⟺ mapsto=↦ longmapsto=⟼
		hookrightarrow=↪ hookleftarrow=↩ twoheadrightarrow=↠ rightsquigarrow=⇝ leadsto=⇝ rightleftharpoons=⇌ rightleftarrows=⇄ leftrightarrows=⇆
		rightharpoonup=⇀ nrightarrow=↛ nRightarrow=⇏ nleftarrow=↚ nLeftrightarrow=⇎ uparrow=↑ downarrow=↓ updownarrow=↕ Uparrow=⇑ Downarrow=⇓ nearrow=↗ searrow=↘ swarrow=↙ nwarrow=↖`,
	opening:     `{={ lbrace={ lbrack=[ langle=⟨ lfloor=⌊ lceil=⌈ lvert=| lVert=‖ llbracket=⟦`,
	closing:     `}=} rbrace=} rbrack=] rangle=⟩ rfloor=⌋ rceil=⌉ rvert=| rVert=‖ rrbracket=⟧`,
	punctuation: `colon=:`,
	large:       `sum=∑ prod=∏ coprod=∐ bigcup=⋃ bigcap=⋂ bigvee=⋁ bigwedge=⋀ bigoplus=⨁ bigotimes=⨂ bigodot=⨀ biguplus=⨄ bigsqcup=⨆`,
	integral:    `int=∫ iint=∬ iiint=∭ oint=∮`,
	function:    `arccos arcsin arctan arg cos cosh cot coth csc deg dim exp hom ker lg ln log sec sin sinh tan tanh`,
	limiting:    `det gcd inf lim max min Pr sup`,
}

type symbol struct {
	text  string
	class class
}

// symbols are looked up by command, and by the character itself.
var symbols = sync.OnceValue(func() map[string]symbol {
	all := map[string]symbol{}
	for c := limiting; c >= ordinary; c-- {
		for entry := range strings.FieldsSeq(symbolLists[c]) {
			name, text, found := strings.Cut(entry, "=")
			if !found {
				text = name
			} else if text[0] > unicode.MaxASCII {
				all[text] = symbol{text, c}
			}
			all[`\`+name] = symbol{text, c}
		}
	}
	for c, characters := range map[class]string{ordinary: `|/.@"`, binary: "+−", relation: "=<>:", opening: "([", closing: ")]!?", punctuation: ",;"} {
		for _, r := range characters {
			all[string(r)] = symbol{string(r), c}
		}
	}
	all["-"], all["*"] = symbol{"−", binary}, symbol{"∗", binary}
	return all
})

// builtIn gives the commands that are short for others.
func builtIn(name string) (body string) {
	switch name {
	case `\iff`:
		return `\;\Longleftrightarrow\;`
	case `\implies`:
		return `\;\Longrightarrow\;`
	case `\impliedby`:
		return `\;\Longleftarrow\;`
	case `\liminf`, `\limsup`, `\argmin`, `\argmax`:
		return `\operatorname*{` + name[1:4] + `\,` + name[4:] + `}`
	case `\bmod`:
		return `\mathbin{\mathrm{mod}}`
	case `\mod`:
		return `\quad\mathrm{mod}\,\,#1`
	case `\pmod`:
		return `\pod{\mathrm{mod}\;#1}`
	case `\pod`:
		return `\quad(#1)`
	case `\dfrac`, `\cfrac`:
		return `{\displaystyle\frac{#1}{#2}}`
	case `\tfrac`:
		return `{\textstyle\frac{#1}{#2}}`
	case `\dbinom`:
		return `{\displaystyle\binom{#1}{#2}}`
	case `\tbinom`:
		return `{\textstyle\binom{#1}{#2}}`
	case `\stackrel`:
		return `\mathrel{\overset{#1}{#2}}`
	case `\textcolor`:
		return `{\color{#1}#2}`
	case `\substack`:
		return `\begin{subarray}{c}#1\end{subarray}`
	case `\fbox`:
		return `\boxed{\text{#1}}`
	case `\mathstrut`:
		return `\vphantom(`
	case `\LaTeX`, `\TeX`:
		return `\text{` + name[1:] + `}`
	}
	return ""
}

var spaces = map[string]string{
	`\,`: "0.167em", `\thinspace`: "0.167em", `\:`: "0.222em", `\>`: "0.222em", `\;`: "0.278em", `\!`: "-0.167em",
	`\ `: "0.333em", "\\\n": "0.333em", "~": "0.333em", `\space`: "0.333em", `\enspace`: "0.5em", `\quad`: "1em", `\qquad`: "2em",
}

var accents = map[string]string{
	`\hat`: "ˆ", `\check`: "ˇ", `\tilde`: "˜", `\bar`: "¯", `\vec`: "→", `\dot`: "˙", `\ddot`: "¨", `\acute`: "´", `\grave`: "`", `\breve`: "˘", `\mathring`: "˚",
	`\widehat`: "\u0302", `\widetilde`: "~", `\overrightarrow`: "→", `\overleftarrow`: "←", `\overleftrightarrow`: "↔",
}

// A font is where Unicode keeps its A, its 0 and its Greek capital alpha. Browsers have no other way to ask for one.
type font struct {
	letters, digits, greek rune
	strays                 string // pairs of a letter and the place where it stands alone
	upright                bool
}

var (
	roman      = &font{upright: true}
	bold       = &font{letters: '𝐀', digits: '𝟎', greek: '𝚨'}
	italic     = &font{letters: '𝐴', greek: '𝛢', strays: "hℎ"}
	boldItalic = &font{letters: '𝑨', digits: '𝟎', greek: '𝜜'}
	script     = &font{letters: '𝒜', strays: "BℬEℰFℱHℋIℐLℒMℳRℛeℯgℊoℴ"}
	sans       = &font{letters: '𝖠', digits: '𝟢'}
	typewriter = &font{letters: '𝙰', digits: '𝟶'}
	blackboard = &font{letters: '𝔸', digits: '𝟘', strays: "CℂHℍNℕPℙQℚRℝZℤ"}
	fraktur    = &font{letters: '𝔄', strays: "CℭHℌIℑRℜZℨ"}
)

var (
	fontCommands = map[string]*font{
		`\mathrm`: roman, `\mathbf`: bold, `\mathit`: italic, `\boldsymbol`: boldItalic, `\bm`: boldItalic, `\pmb`: boldItalic, `\mathcal`: script, `\mathscr`: script,
		`\mathsf`: sans, `\mathtt`: typewriter, `\mathbb`: blackboard, `\Bbb`: blackboard, `\mathfrak`: fraktur, `\mathnormal`: nil,
	}
	fontSwitches = map[string]*font{`\rm`: roman, `\bf`: bold, `\it`: italic, `\cal`: script, `\sf`: sans, `\tt`: typewriter}
)

func (f *font) set(r rune) rune {
	if f == nil {
		return r
	}
	for pairs := []rune(f.strays); len(pairs) > 0; pairs = pairs[2:] {
		if pairs[0] == r {
			return pairs[1]
		}
	}
	const greekVariants = "∂ϵϑϰϕϱϖ" // they follow the small letters
	switch variant := strings.IndexRune(greekVariants, r); {
	case f.letters != 0 && 'A' <= r && r <= 'Z':
		return f.letters + r - 'A'
	case f.letters != 0 && 'a' <= r && r <= 'z':
		return f.letters + 26 + r - 'a'
	case f.digits != 0 && '0' <= r && r <= '9':
		return f.digits + r - '0'
	case f.greek != 0 && 'Α' <= r && r <= 'Ω':
		return f.greek + r - 'Α'
	case f.greek != 0 && 'α' <= r && r <= 'ω':
		return f.greek + 26 + r - 'α'
	case f.greek != 0 && variant >= 0:
		return f.greek + 51 + rune(len([]rune(greekVariants[:variant])))
	}
	return r
}

// textStyles are the commands for words within a formula.
var textStyles = map[string]string{
	`\text`: "", `\textrm`: "", `\textnormal`: "", `\textup`: "", `\mbox`: "", `\hbox`: "", `\textbf`: "font-weight:bold;", `\textit`: "font-style:italic;",
	`\emph`: "font-style:italic;", `\texttt`: "font-family:monospace;", `\textsf`: "font-family:sans-serif;", `\textsc`: "font-variant:small-caps;",
}

// switches last to the end of their group.
var switches = map[string]string{
	`\displaystyle`: `displaystyle="true" scriptlevel="0"`, `\textstyle`: `displaystyle="false" scriptlevel="0"`,
	`\scriptstyle`: `displaystyle="false" scriptlevel="1"`, `\scriptscriptstyle`: `displaystyle="false" scriptlevel="2"`,
	`\tiny`: `mathsize="50%"`, `\scriptsize`: `mathsize="70%"`, `\footnotesize`: `mathsize="80%"`, `\small`: `mathsize="90%"`, `\normalsize`: `mathsize="100%"`,
	`\large`: `mathsize="120%"`, `\Large`: `mathsize="144%"`, `\LARGE`: `mathsize="173%"`, `\huge`: `mathsize="207%"`, `\Huge`: `mathsize="249%"`,
}

// decorations are drawn by the page's style sheet, since Chromium has no menclose.
var decorations = []string{`\boxed`, `\overline`, `\underline`, `\cancel`}

var classCommands = map[string]class{
	`\mathord`: ordinary, `\mathbin`: binary, `\mathrel`: relation, `\mathopen`: opening, `\mathclose`: closing, `\mathpunct`: punctuation, `\mathop`: limiting,
}

var bigSizes = map[string]string{`\big`: "1.2em", `\Big`: "1.8em", `\bigg`: "2.4em", `\Bigg`: "3em"}
