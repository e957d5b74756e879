package tex

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

type macro struct {
	parameters int
	body       string
}

// expand takes the definitions out of a formula and applies them. The converter
// could, but it has no limit: ten macros that each call the next ten times would
// fill the memory.
func (d *Document) expand(rest string) (string, error) {
	var out strings.Builder
	for expansions, depth := 0, 0; ; {
		if out.Len()+len(rest) > MaxSize || expansions > 1000 {
			return "", fmt.Errorf("it passes the limit of %d bytes, or a macro calls itself", MaxSize)
		}
		if depth < 0 || rest == "" && depth > 0 {
			return "", errUnmatched
		}
		if rest == "" {
			return out.String(), nil
		}
		var name string
		name, rest = nextToken(rest)
		if after, starred := strings.CutPrefix(rest, "*"); starred && name == `\operatorname` {
			name, rest = name+"*", after
		}
		m, defined := d.macros[name]
		if !defined {
			m, defined = standard(name)
		}
		switch {
		case name == "%": // a comment
			_, rest, _ = strings.Cut(rest, "\n")
			rest = " " + rest
		case name == `\begin` || name == `\end`:
			var which string
			if which, rest = argument(rest); environment(which) == "" {
				return "", fmt.Errorf("the environment %.40q is unknown", which)
			}
			out.WriteString(name + "{" + environment(which) + "}")
		case name == `\def` || name == `\newcommand` || name == `\renewcommand` || name == `\providecommand` || name == `\DeclareMathOperator`:
			var err error
			if rest, err = d.define(name, rest); err != nil {
				return "", err
			}
		case name == `\text`: // whose ~ and % are not TeX's to expand
			var text string
			text, rest = argument(rest)
			out.WriteString(name + "{" + strings.ReplaceAll(text, "~", " ") + "}")
		case defined:
			var pairs []string
			for i := range m.parameters {
				var value string
				value, rest = argument(rest)
				if strings.Contains(value, `\`) {
					value += " " // or a letter after it could lengthen a command's name
				}
				pairs = append(pairs, fmt.Sprint("#", i+1), value)
			}
			rest = " " + strings.NewReplacer(pairs...).Replace(m.body) + " " + rest
			expansions++
		default:
			switch name {
			case "{":
				depth++
			case "}":
				depth--
			}
			out.WriteString(name)
		}
	}
}

// define reads what follows a command such as \newcommand, and returns the rest.
func (d *Document) define(command, rest string) (string, error) {
	name, rest := argument(strings.TrimPrefix(rest, "*"))
	parameters, _, found := strings.Cut(rest, "{")
	if !found || strings.Count(parameters, "[") > 1 || !strings.HasPrefix(name, `\`) {
		return "", errors.New("it defines a macro in a way that is not supported")
	}
	var m macro
	if i := strings.LastIndexAny(parameters, "123456789"); i >= 0 { // of [2], or of #1#2
		m.parameters = int(parameters[i] - '0')
	}
	m.body, rest = argument(rest[len(parameters):])
	if command == `\DeclareMathOperator` {
		m.body = `\operatorname{` + m.body + `}`
	}
	if d.macros == nil {
		d.macros = map[string]macro{}
	}
	d.macros[strings.TrimSpace(name)] = m
	return rest, nil
}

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
		switch value, rest = nextToken(rest); value {
		case "{":
			depth++
		case "}":
			if depth--; depth == 0 {
				return inside[:len(inside)-len(rest)-1], rest
			}
		}
	}
	return inside, ""
}
