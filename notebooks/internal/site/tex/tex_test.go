package tex

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/runenames"
	"pgregory.net/rapid"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/labtest/property"
)

// shape keeps the symbols, their fonts, and what is whose script, part or cell. It leaves out rows and spacing.
func shape(t testing.TB, mathML string) string {
	root, err := html.Parse(strings.NewReader("<math>" + mathML))
	Check(t, err)
	// These are two ways to write one thing.
	return strings.NewReplacer("‖", "∥", "|", "∣", "^", "ˆ", "\u0302", "ˆ", "~", "˜", "ˉ", "¯", "⃗", "→", "ˊ", "´", "ˋ", "`", "∙", "•").Replace(shapeOf(root))
}

func shapeOf(n *html.Node) string {
	attribute := func(n *html.Node, key string) string {
		if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
			return n.Attr[i].Val
		}
		return ""
	}
	if n.Type == html.TextNode {
		text := ""
		for _, r := range strings.Join(strings.Fields(strings.NewReplacer("\u2061", "", "\u2063", "").Replace(norm.NFC.String(n.Data))), "") {
			variant := strings.TrimPrefix(attribute(n.Parent, "mathvariant"), "normal")
			if name := runenames.Name(r); variant == "" && norm.NFKC.String(string(r)) != string(r) {
				variant = strings.ToLower(fontName.FindString(strings.ReplaceAll(name, "BLACK-LETTER", "FRAKTUR")))
			}
			if variant == "" || n.Parent.Data == "mtext" {
				text += string(r)
			} else if variant == "italic" { // as a letter is anyway
				text += norm.NFKC.String(string(r))
			} else {
				text += norm.NFKC.String(string(r)) + ":" + strings.ReplaceAll(variant, " ", "-")
			}
		}
		return text
	}
	var parts []string
	for child := range n.ChildNodes() {
		parts = append(parts, shapeOf(child))
	}
	switch class := attribute(n, "class"); {
	case n.Data == "annotation":
		return ""
	case class == "overline":
		return "mover[" + strings.Join(parts, "") + " ‾]"
	case class == "underline":
		return "munder[" + strings.Join(parts, "") + " ‾]"
	case class == "boxed" || class == "cancel" || n.Data == "menclose":
		return "menclose[" + strings.Join(parts, "") + "]"
	case n.Data == "mfrac" && strings.HasPrefix(attribute(n, "linethickness"), "0"):
		return "stack[" + strings.Join(parts, " ") + "]"
	case slices.Contains([]string{"msqrt", "mtd", "mphantom"}, n.Data):
		return n.Data + "[" + strings.Join(parts, "") + "]"
	case slices.Contains(strings.Fields("mfrac mroot msub msup msubsup munder mover munderover mtable mtr"), n.Data):
		return n.Data + "[" + strings.Join(parts, " ") + "]"
	}
	return strings.Join(parts, "")
}

var fontName = regexp.MustCompile(`BOLD ITALIC|BOLD|ITALIC|SCRIPT|FRAKTUR|DOUBLE-STRUCK|SANS-SERIF|MONOSPACE`)

func lines(t testing.TB, path string) []string {
	return strings.Split(strings.TrimSpace(Read(t, path)), "\n")
}

func TestFormulasHaveTheShapeOfKaTeXs(t *testing.T) {
	corpus, theirs := lines(t, "testdata/corpus.tex"), lines(t, "testdata/katex.txt")[1:]
	if len(theirs) != 2*len(corpus) {
		t.Fatal("make testdata/katex.txt again, as testdata/katex.js says")
	}
	for i, reference := range theirs {
		ours, err := new(Document).MathML(corpus[i/2], i%2 == 1)
		if got, want := shape(t, ours), shape(t, reference); err != nil || got != want {
			t.Errorf("%s (display: %v)\ngot  %s (%v)\nwant %s", corpus[i/2], i%2 == 1, got, err, want)
		}
	}
}

func TestWhatKaTeXDoesOtherwise(t *testing.T) {
	var d Document
	for _, c := range [][2]string{
		{"a % b\n+c", "a+c"},
		{`\left< \int\limits_a \right>`, "⟨munder[∫ a]⟩"},
		{`\frac{\sum_i}{2^{\max_j}}`, "mfrac[msub[∑ i] msup[2 msub[max j]]]"}, // it leaves these limits for the browser to move
		{`a \\ \begin{matrix} b \\ c \end{matrix}`, "mtable[mtr[mtd[a]] mtr[mtd[mtable[mtr[mtd[b]] mtr[mtd[c]]]]]]"},
		{`\begin{eqnarray*} a &=& b \end{eqnarray*}`, "mtable[mtr[mtd[a] mtd[=] mtd[b]]]"},
		{`\newcommand{\swap}[2]{#2#1} \def\R{r} \DeclareMathOperator*{\best}{best}`, ""},
		{`\swap a{\R} \best_x`, "ramunder[best x]"},
		{`\providecommand\R{s} \R \renewcommand\R{t}\R`, "rt"},
	} {
		if got, err := d.MathML(c[0], true); err != nil || shape(t, got) != c[1] {
			t.Errorf("%s: got %s (%v), want %s", c[0], shape(t, got), err, c[1])
		}
	}
}

func TestEquationsAreNumberedAsByLaTeX(t *testing.T) {
	formulas := [][2]string{
		{`\eqref{last}`, "(5)"},
		{`\begin{equation} a \label{a} \end{equation}`, "(1)"},
		{`\begin{equation*} a \end{equation*}`, ""},
		{`\begin{align} a \\ b \nonumber \\ c \tag{C} \label{c} \\ d \\ \end{align}`, "(2)(C)(3)"},
		{`\begin{equation} \begin{split} a \\ b \label{b} \end{split} \end{equation}`, "(4)"},
		{`x \label{last}`, "(5)"},
		{`\eqref{a} + \text{by \eqref{c}} + (\ref{b})`, "(1)(C)(4)"},
	}
	var d Document
	if _, err := d.MathML(formulas[0][0], false); err == nil {
		t.Error("a label is known before it is seen")
	}
	for _, f := range formulas[1:] {
		_, err := d.MathML(f[0], true)
		Check(t, err)
	}
	if !d.Again() {
		t.Fatal("want a second pass")
	}
	for _, f := range formulas {
		got, err := d.MathML(f[0], true)
		if numbers := strings.Join(regexp.MustCompile(`\(\w\)`).FindAllString(shape(t, got), -1), ""); err != nil || numbers != f[1] {
			t.Errorf("%s: got %s (%v), want %s", f[0], numbers, err, f[1])
		}
	}
}

func TestBadFormulasSayWhy(t *testing.T) {
	for formula, want := range map[string]string{
		`\nosuch{x}`:                        `"nosuch" is unknown`,
		`\text{\nosuch}`:                    "unknown within text",
		`\begin{tikzcd}a\end{tikzcd}`:       `"tikzcd" is unknown`,
		`\begin{cases}a\end{matrix}`:        `has no \end`,
		`\begin{array}{p{1cm}}a\end{array}`: "not made of",
		`\hat`:                              "do not match",
		`\frac{1`:                           "do not match",
		`\left( a`:                          "do not match",
		`a & b`:                             "outside an environment",
		`x^2^3`:                             "double ^",
		`\color{"><b}x`:                     "colour",
		`\hspace{1em;color:red}`:            "not a length",
		`\eqref{none}`:                      "no equation has the label",
		`\def\a{\b\b}\def\b{\a\a}\a`:        "calls itself",
		`\def\a#1{\a{#1#1}}\a x`:            "calls itself",
		`\newcommand{\a}[1][x]{#1}`:         "not supported",
		strings.Repeat("{", 999):            "nested",
		strings.Repeat("x+", MaxSize+1):     "limit",
		`\begin{gather}a\label a\\\label a\end{gather}`: "used twice",
	} {
		if _, err := new(Document).MathML(formula, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", formula, err, want)
		}
	}
}

// The page takes the markup as it is, so whatever is cut and joined must give only MathML.
func TestAnyTextGivesSafeMarkupOrAnError(t *testing.T) {
	corpus := append(lines(t, "testdata/corpus.tex"), `\label{"><b>}\tag{<b>}\ref{"><b>}`, `\text{<img src=x>}\`, "\x00\xff")
	ours := regexp.MustCompile(`</?(m[a-z]+|semantics|annotation|a)( +(\w+)="[^"<>]*")* *>`)
	property.Check(t, func(t *rapid.T) {
		var d Document
		for range 50 {
			a, b := rapid.SampledFrom(corpus).Draw(t, "a"), rapid.SampledFrom(corpus).Draw(t, "b")
			formula := a[:rapid.IntRange(0, len(a)).Draw(t, "end")] + b[rapid.IntRange(0, len(b)).Draw(t, "start"):]
			if markup, _ := d.MathML(formula, true); strings.ContainsAny(ours.ReplaceAllString(markup, ""), `<>"`) {
				t.Fatalf("%s gives %s", formula, markup)
			}
		}
	})
}
