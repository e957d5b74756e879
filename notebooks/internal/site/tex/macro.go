package tex

import (
	"strings"
	"unicode/utf8"
)

type macro struct {
	parameters int
	body       string
}

// expand obeys a definition or applies a macro, if that is what the token starts.
func (p *parser) expand(token, after string) bool {
	if len(token) < 2 || token[0] != '\\' {
		return false
	}
	switch token {
	case `\def`, `\newcommand`, `\renewcommand`, `\providecommand`, `\DeclareMathOperator`:
		p.rest = p.define(token, after)
		return true
	case `\require`: // MathJax's way to ask for \cancel or \color
		_, p.rest = argument(after)
		return true
	}
	m, defined := p.macros[token]
	if !defined {
		body := builtIn(token)
		m = (macro{strings.Count(body, "#"), body})
		if body == "" {
			return false
		}
	}
	var pairs []string
	for i := range m.parameters {
		var value string
		if strings.TrimSpace(after) == "" {
			panic(refusal{errUnmatched})
		}
		value, after = argument(after)
		if strings.Contains(value, `\`) {
			value += " " // or a letter after it could lengthen a command's name
		}
		p.added += len(value) * strings.Count(m.body, "#")
		if p.added > MaxSize {
			break
		}
		pairs = append(pairs, "#"+string(rune('1'+i)), value)
	}
	p.added += 1 + len(m.body)
	if p.added > MaxSize {
		refuse("its macros pass the limit of %d bytes, or one calls itself", MaxSize)
	}
	// Nor may an argument lengthen the name before it.
	p.rest = strings.NewReplacer(pairs...).Replace(commandThenParameter().ReplaceAllString(m.body, "$1 #")) + " " + after
	return true
}

// define reads what follows a command such as \newcommand, and returns the rest.
func (d *Document) define(command, rest string) string {
	rest, starred := strings.CutPrefix(rest, "*")
	name, rest := argument(rest)
	name = strings.TrimSpace(name)
	parameters, _, found := strings.Cut(rest, "{")
	if !found || !plainParameters().MatchString(parameters) || !strings.HasPrefix(name, `\`) {
		refuse("it defines a macro in a way that is not supported")
	}
	var m macro
	if i := strings.LastIndexAny(parameters, "123456789"); i >= 0 {
		m.parameters = int(parameters[i] - '0')
	}
	m.body, rest = argument(rest[len(parameters):])
	if command == `\DeclareMathOperator` && starred {
		m.body = `\operatorname*{` + m.body + `}`
	} else if command == `\DeclareMathOperator` {
		m.body = `\operatorname{` + m.body + `}`
	}
	if _, defined := d.macros[name]; command != `\providecommand` || !defined && symbols()[name].text == "" {
		d.macros[name] = m
	}
	return rest
}

var (
	plainParameters      = pattern(`^\s*(\[\d\]|(#\d)*)\s*$`)
	commandThenParameter = pattern(`(\\[A-Za-z]+)#`)
)

// nextToken splits off a command or a character.
func nextToken(s string) (token, rest string) {
	_, size := utf8.DecodeRuneInString(s)
	if after, ok := strings.CutPrefix(s, `\`); ok {
		_, size = utf8.DecodeRuneInString(after)
		letters := len(after) - len(strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		size = 1 + max(size, letters)
	}
	return s[:size], s[size:]
}

// argument splits off a token, or what is between braces.
func argument(s string) (value, rest string) {
	value, inside := nextToken(strings.TrimSpace(s))
	if value != "{" {
		return value, inside
	}
	rest = inside
	for depth := 1; rest != ""; {
		value, rest = nextToken(rest)
		switch value {
		case "{":
			depth++
		case "}":
			depth--
			if depth == 0 {
				return inside[:len(inside)-len(rest)-1], rest
			}
		}
	}
	panic(refusal{errUnmatched})
}
