package tex

import (
	"html"
	"slices"
	"strings"
)

var (
	number     = pattern(`^\d+(?:\.\d+)?`)
	length     = pattern(`^\s*(-?(?:\d+\.?\d*|\.\d+))\s*(em|ex|pt|pc|px|cm|mm|in)`)
	colourName = pattern(`^(?:#[0-9A-Fa-f]{3}|#[0-9A-Fa-f]{6}|[A-Za-z]+)$`)
)

// command reads the arguments of a command that is not a symbol.
func (p *parser) command(name string) atom {
	if width, ok := spaces[name]; ok {
		return atom{markup: gap(width), class: space}
	} else if f, ok := fontCommands[name]; ok {
		defer func(outer *font) { p.font = outer }(p.font)
		p.font = f
		return atom{markup: element("mrow", "", row(p.argument()))}
	} else if css, ok := textStyles[name]; ok {
		return atom{markup: p.text(p.raw(), css)}
	} else if mark, ok := accents[name]; ok {
		attributes := `stretchy="false"`
		if strings.HasPrefix(name, `\wide`) || strings.HasPrefix(name, `\over`) {
			attributes = `stretchy="true"`
		} else if name == `\vec` {
			attributes += ` mathsize="70%"`
		}
		return atom{markup: element("mover", `accent="true"`, element("mrow", "", row(p.argument())), operator(mark, attributes))}
	} else if c, ok := classCommands[name]; ok {
		return atom{markup: element("mpadded", "", row(asOrdinary(p.argument()))), class: c, spaced: true, limits: c == limiting && p.display}
	} else if slices.Contains(decorations, name) {
		return atom{markup: element("mrow", `class="`+name[1:]+`"`, row(p.argument()))}
	} else if size, ok := bigSizes[strings.TrimRight(name, "lrm")]; ok {
		c := map[byte]class{'l': opening, 'r': closing, 'm': relation}[name[len(name)-1]]
		return atom{markup: p.delimiter(unspaced + ` minsize="` + size + `" maxsize="` + size + `"`), class: c, spaced: true}
	}
	switch name {
	case `\frac`, `\binom`:
		return atom{markup: fraction(name, p.half(), p.half())}
	case `\sqrt`:
		if index := p.optional(); index != "" {
			return atom{markup: element("mroot", "", row(p.argument()), index)}
		}
		return atom{markup: element("msqrt", "", row(p.argument()))}
	case `\left`:
		parts := []string{p.delimiter(unspaced), row(p.list(""))}
		for p.accept(`\middle`) {
			parts = append(parts, p.delimiter(`lspace="0.1em" rspace="0.1em"`), row(p.list("")))
		}
		p.expect(`\right`)
		return atom{markup: element("mrow", "", append(parts, p.delimiter(unspaced))...)}
	case `\operatorname`:
		starred := p.accept("*")
		defer func(outer *font) { p.font = outer }(p.font)
		p.font = roman
		return atom{markup: element("mrow", "", row(asOrdinary(p.argument()))), class: function, limits: starred && p.display}
	case `\overset`, `\underset`:
		mark, base := p.small(), p.argument()
		a := atom{markup: scripted(row(base), "", mark, true)}
		if name == `\underset` {
			a.markup = scripted(row(base), mark, "", true)
		}
		if len(base) == 1 {
			a.class = base[0].class
		}
		return a
	case `\overbrace`:
		return atom{markup: scripted(element("mrow", "", row(p.argument())), "", operator("⏞", `stretchy="true"`), true), limits: true}
	case `\underbrace`:
		return atom{markup: scripted(element("mrow", "", row(p.argument())), operator("⏟", `stretchy="true"`), "", true), limits: true}
	case `\xrightarrow`, `\xleftarrow`:
		arrow, below := operator(symbols()[`\`+name[2:]].text, `stretchy="true" minsize="1.6em"`), p.optional()
		return atom{markup: scripted(arrow, below, element("mrow", "", gap("0.3em"), p.small(), gap("0.3em")), true), class: relation}
	case `\not`:
		a := p.atom(false)
		if a.class != relation && a.symbol != "∃" || a.symbol == "" {
			refuse(`\not is set only before a relation`)
		}
		return p.symbol(symbol{negated(a.symbol), a.class})
	case `\dots`:
		if next := symbols()[p.peek()]; next.class == binary || next.class == relation || next.class == large {
			return p.symbol(symbols()[`\cdots`])
		}
		return p.symbol(symbols()[`\ldots`])
	case `\phantom`:
		return atom{markup: element("mphantom", "", row(p.argument()))}
	case `\vphantom`:
		return atom{markup: element("mpadded", `width="0"`, element("mphantom", "", row(p.argument())))}
	case `\hphantom`:
		return atom{markup: element("mpadded", `height="0" depth="0"`, element("mphantom", "", row(p.argument())))}
	case `\hspace`:
		p.accept("*")
		width, rest := dimension(p.raw())
		if strings.TrimSpace(rest) != "" {
			refuse("%.20q is not a length", rest)
		}
		return atom{markup: gap(width), class: space}
	case `\kern`, `\hskip`:
		var width string
		width, p.rest = dimension(p.rest)
		return atom{markup: gap(width), class: space}
	case `\ref`, `\eqref`:
		return atom{markup: element("mtext", "", html.EscapeString(p.reference(name, p.raw())))}
	case `\begin`:
		return atom{markup: p.environment(p.raw())}
	}
	refuse("%.40q is unknown or misused", strings.TrimPrefix(name, `\`))
	return atom{}
}

// asOrdinary takes the spaces from round the operators in a name, or in what is given another class.
func asOrdinary(atoms []atom) []atom {
	for i, a := range atoms {
		if a.symbol != "" && strings.HasPrefix(a.markup, "<mo") && !strings.HasPrefix(a.markup, "<mover") && (a.class == binary || a.class == relation) {
			atoms[i] = atom{markup: operator(a.symbol, unspaced+` stretchy="false"`)}
		}
	}
	return atoms
}

func fraction(command, above, below string) string {
	switch command {
	case `\frac`, `\over`:
		return element("mfrac", "", above, below)
	case `\atop`:
		return element("mfrac", `linethickness="0"`, above, below)
	}
	return fenced("(", fraction(`\atop`, above, below), ")")
}

const stretchy = `stretchy="true" symmetric="true" `

func fenced(left, content, right string) string {
	fence := func(text string) string {
		if text == "" {
			return ""
		}
		return operator(text, stretchy+unspaced)
	}
	return element("mrow", "", fence(left), content, fence(right))
}

func (p *parser) delimiter(attributes string) string {
	token := p.next()
	if token == "." {
		return gap("0.1em")
	}
	text := strings.NewReplacer("<", "⟨", ">", "⟩").Replace(symbols()[token].text)
	if text == "" || !strings.Contains(`()[]{}⟨⟩⌊⌋⌈⌉⟦⟧|‖/\↑↓↕⇑⇓`, text) {
		refuse("%.20q is not a bracket", token)
	}
	return operator(text, stretchy+attributes)
}

func dimension(text string) (css, rest string) {
	m := length().FindStringSubmatch(text)
	if m == nil {
		refuse("%.20q is not a length", text)
	}
	return m[1] + m[2], text[len(m[0]):]
}

func (p *parser) colour() string {
	name := strings.TrimSpace(p.raw())
	if !colourName().MatchString(name) {
		refuse("the colour %.20q is unknown", name)
	}
	return name
}

// text sets words, which may have formulas and other styles among them.
func (p *parser) text(rest, css string) string {
	var parts []string
	var words strings.Builder
	add := func(markup string) {
		if attributes := ""; words.Len() > 0 {
			if css != "" { // fonts for maths have one style
				attributes = `style="font-family:serif;` + css + `"`
			}
			parts = append(parts, element("mtext", attributes, html.EscapeString(words.String())))
		}
		words.Reset()
		parts = append(parts, markup)
	}
	for rest != "" {
		var token, value string
		token, rest = nextToken(rest)
		more, isStyle := textStyles[token]
		switch s := symbols()[token]; {
		case isStyle:
			value, rest = argument(rest)
			add(p.nested(func() string { return p.text(value, css+more) }))
		case token == "$" || token == `\(`:
			outer, outerStyle, ender := p.rest, p.style, map[string]string{"$": "$", `\(`: `\)`}[token]
			p.rest, p.style = rest, style{}
			add(p.nested(func() string { return element("mrow", "", row(p.list(ender))) }))
			p.expect(ender)
			rest, p.rest, p.style = p.rest, outer, outerStyle
		case token == `\ref` || token == `\eqref`:
			value, rest = argument(rest)
			words.WriteString(p.reference(token, value))
		case strings.TrimSpace(token) == "":
			words.WriteString("\u00a0")
			rest = strings.TrimLeft(rest, " \t\n")
		case spaces[token] != "":
			add(gap(spaces[token]))
		case token == `\ldots` || token == `\dots`:
			words.WriteString("…")
		case len(token) == 2 && strings.Contains(`\#\$\%\&\_\{\}`, token):
			words.WriteString(s.text)
		case token[0] == '\\':
			refuse("%.40q is unknown within text", token[1:])
		case token != "{" && token != "}":
			words.WriteString(token)
		}
	}
	add("")
	return element("mrow", "", parts...)
}
