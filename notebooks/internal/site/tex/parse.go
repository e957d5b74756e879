package tex

import (
	"errors"
	"fmt"
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A parser reads one formula. It fails by a panic with a refusal, at anything that it does not know how to set.
type parser struct {
	*Document
	rest         string
	added, depth int // by macros, and of nesting
	style
	line *line // being read, if it may have a number
}

// A style lasts to the end of a group.
type style struct {
	display bool
	script  bool // so operators have no space round them
	font    *font
}

type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

var errUnmatched = errors.New("its brackets do not match, or a command lacks its argument")

// An atom is one MathML element.
type atom struct {
	markup string
	class  class
	symbol string // if it is a single operator
	limits bool   // its scripts go below and above
	spaced bool   // it is no mo, and so needs the spaces of its class added
}

func element(name, attributes string, children ...string) string {
	return "<" + strings.TrimSpace(name+" "+attributes) + ">" + strings.Join(children, "") + "</" + name + ">"
}

func operator(text, attributes string) string {
	return element("mo", attributes, html.EscapeString(text))
}

func gap(width string) string {
	if width[0] == '-' { // no element may have a negative width
		return element("mspace", `style="margin-left:`+width+`"`)
	}
	return element("mspace", `width="`+width+`"`)
}

const unspaced = `lspace="0" rspace="0"`

// peek returns the next token that is no space, comment, definition or macro, and "" at the end.
func (p *parser) peek() string {
	for {
		p.rest = strings.TrimLeftFunc(p.rest, unicode.IsSpace)
		token, after := nextToken(p.rest)
		if token == "%" {
			_, p.rest, _ = strings.Cut(after, "\n")
		} else if !p.expand(token, after) {
			return token
		}
	}
}

func (p *parser) next() string {
	token := p.peek()
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) accept(token string) bool { return p.peek() == token && p.next() == token }

func (p *parser) expect(token string) {
	if !p.accept(token) {
		panic(refusal{errUnmatched})
	}
}

// raw returns the next argument as it was written.
func (p *parser) raw() (value string) {
	if p.peek() == "" {
		panic(refusal{errUnmatched})
	}
	value, p.rest = argument(p.rest)
	return value
}

var enders = []string{"", "}", "&", `\\`, `\cr`, `\newline`, `\end`, `\right`, `\middle`}

// list reads up to one of the enders, or the further one.
func (p *parser) list(further string) (atoms []atom) {
	defer func(outer style) { p.style = outer }(p.style)
	for {
		token := p.peek()
		if slices.Contains(enders, token) || token == further {
			return atoms
		}
		f, isFont := fontSwitches[token]
		switch attributes := switches[token]; {
		case isFont:
			p.next()
			p.font = f
		case attributes != "" || token == `\color`:
			p.next()
			if token == `\color` {
				attributes = fmt.Sprintf(`style="--own-ink:%s;color:%[1]s"`, p.colour()) // for the dark theme to lighten
			} else if strings.HasSuffix(token, "style") {
				p.display, p.script = token == `\displaystyle`, strings.HasPrefix(token, `\script`)
			}
			return append(atoms, atom{markup: element("mstyle", attributes, p.nested(func() string { return row(p.list(further)) }))})
		case token == `\over` || token == `\choose` || token == `\atop`:
			p.next()
			p.display = false
			return []atom{{markup: fraction(token, row(atoms), p.nested(func() string { return row(p.list(further)) }))}}
		case token == `\label` || token == `\tag` || token == `\nonumber` || token == `\notag`:
			p.annotate(p.next())
		case token == "^" || token == "_" || token == "'":
			atoms = append(atoms, p.scripts(atom{markup: "<mrow></mrow>"}))
		default:
			atoms = append(atoms, p.scripts(p.atom(true)))
		}
	}
}

func (p *parser) nested(read func() string) string {
	const deepest = 100
	p.depth++
	if p.depth > deepest {
		refuse("it is nested more than %d deep", deepest)
	}
	defer func() { p.depth-- }()
	return read()
}

// row joins atoms, with the spaces that TeX would put in and a browser would not.
func row(atoms []atom) string {
	var parts []string
	previous := opening
	for _, a := range atoms {
		isName := func(c class) bool { return c == function || c == limiting }
		switch {
		case a.class == binary && (previous != ordinary && previous != closing):
			a.class, a.spaced = ordinary, false
			if a.symbol != "" { // a sign
				a.markup = strings.Replace(a.markup, "<mo>", "<mo "+unspaced+">", 1)
			}
		case isName(a.class) && (previous == ordinary || previous == closing), isName(previous) && (a.class == ordinary || isName(a.class)):
			parts = append(parts, gap("0.167em"))
		}
		if width := map[class]string{binary: "0.222em", relation: "0.278em"}[a.class]; a.spaced && width != "" {
			parts = append(parts, gap(width), a.markup, gap(width))
		} else {
			parts = append(parts, a.markup)
		}
		if a.class != space {
			previous = a.class
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return element("mrow", "", parts...)
}

// argument reads a group, or else a single symbol or command.
func (p *parser) argument() []atom {
	var atoms []atom
	p.nested(func() string {
		if p.accept("{") {
			atoms = p.list("")
			p.expect("}")
		} else {
			atoms = []atom{p.atom(false)}
		}
		return ""
	})
	return atoms
}

// small reads a script.
func (p *parser) small() string { return p.inStyle(style{script: true, font: p.font}) }

// half reads a part of a fraction.
func (p *parser) half() string { return p.inStyle(style{script: !p.display, font: p.font}) }

func (p *parser) inStyle(s style) string {
	defer func(outer style) { p.style = outer }(p.style)
	p.style = s
	return row(p.argument())
}

func (p *parser) optional() (markup string) {
	if p.accept("[") {
		markup = p.nested(func() string { return row(p.list("]")) })
		p.expect("]")
	}
	return markup
}

func (p *parser) scripts(base atom) atom {
	var below, above, primes string
	for {
		switch token := p.peek(); {
		case token == `\limits` || token == `\nolimits`:
			base.limits = p.next() == `\limits`
		case token == "'" && above == "":
			p.next()
			primes += operator("′", unspaced+` class="prime"`)
		case token == "^" && above == "":
			p.next()
			above = p.small()
		case token == "_" && below == "":
			p.next()
			below = p.small()
		case token == "^" || token == "_" || token == "'":
			refuse("it has a double %s, which needs braces", token)
		default:
			if primes != "" {
				above = element("mrow", "", primes, above)
			}
			base.markup = scripted(base.markup, below, above, base.limits)
			return base
		}
	}
}

func scripted(base, below, above string, limits bool) string {
	names := [...]string{"msub", "msup", "msubsup"}
	if limits {
		names = [...]string{"munder", "mover", "munderover"}
	}
	switch {
	case below == "" && above == "":
		return base
	case above == "":
		return element(names[0], "", base, below)
	case below == "":
		return element(names[1], "", base, above)
	}
	return element(names[2], "", base, below, above)
}

// atom reads a symbol, a group or a command. Of digits it takes one, unless a whole number is wanted.
func (p *parser) atom(wholeNumber bool) atom {
	token := p.peek()
	if slices.Contains(enders, token) {
		panic(refusal{errUnmatched})
	} else if token == "{" {
		return atom{markup: element("mrow", "", row(p.argument()))}
	}
	if digits := number().FindString(p.rest); digits != "" {
		if !wholeNumber {
			digits = token
		}
		p.rest = p.rest[len(digits):]
		return atom{markup: element("mn", "", strings.Map(p.font.set, digits))}
	}
	p.next()
	if s, ok := symbols()[token]; ok {
		return p.symbol(s)
	} else if r, _ := utf8.DecodeRuneInString(token); unicode.IsLetter(r) || r > unicode.MaxASCII && unicode.IsGraphic(r) {
		return p.symbol(symbol{token, ordinary})
	}
	var a atom
	p.nested(func() string { a = p.command(token); return "" })
	return a
}

func (p *parser) symbol(s symbol) atom {
	a := atom{class: s.class, symbol: s.text}
	switch r, _ := utf8.DecodeRuneInString(s.text); {
	case s.class == function || s.class == limiting:
		a.markup, a.symbol, a.limits = element("mi", "", s.text), "", s.class == limiting && p.display
	case s.class == ordinary && (unicode.IsLetter(r) || r == '∂'):
		attributes := ""
		if p.font == nil && unicode.IsUpper(r) && unicode.Is(unicode.Greek, r) || p.font != nil && p.font.upright {
			attributes = `mathvariant="normal"`
		}
		a.markup, a.symbol = element("mi", attributes, string(p.font.set(r))), ""
		if attributes != "" { // or Firefox puts spaces round it
			a.markup = element("mpadded", `lspace="0"`, a.markup)
		}
	case s.class == ordinary || s.class == opening || s.class == closing:
		a.markup = operator(s.text, unspaced+` stretchy="false"`)
	case s.class == large || s.class == integral:
		a.markup, a.limits = operator(s.text, `movablelimits="false"`), s.class == large && p.display
	case p.script && (s.class == relation || s.class == binary):
		a.markup = operator(s.text, unspaced+` stretchy="false"`)
	case s.class == relation:
		// TeX has no space between two relations, as in :=, and stretches no arrow.
		if s.text == ":" && p.accept("=") {
			a.symbol = ":="
		}
		a.markup = operator(a.symbol, `lspace="0.278em" rspace="0.278em" stretchy="false"`)
	default:
		a.markup = operator(s.text, "")
	}
	return a
}
