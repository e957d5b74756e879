package tex

import "strings"

// standard gives the commands of LaTeX and MathJax that the converter lacks or misreads,
// in terms of those that it knows.
func standard(name string) (m macro, ok bool) {
	switch name {
	case `\|`:
		return macro{0, `\Vert`}, true
	case "~":
		return macro{0, `\ `}, true
	case `\hline`, `\nonumber`, `\notag`:
		return macro{}, true
	case `\label`:
		return macro{1, ``}, true
	case `\tag`:
		return macro{1, `\qquad\text{(#1)}`}, true
	case `\operatorname`:
		return macro{1, `\,\mathrm{#1}\,`}, true
	case `\operatorname*`:
		return macro{1, `\mathop{#1}\,`}, true
	case `\mbox`, `\hbox`, `\textrm`, `\textnormal`:
		return macro{1, `\text{#1}`}, true
	case `\textbf`, `\textit`, `\texttt`, `\textsf`:
		return macro{1, `\class{` + name[1:] + `}{\text{#1}}`}, true
	case `\boxed`, `\overline`:
		return macro{1, `\class{` + name[1:] + `}{{#1}}`}, true
	case `\bm`:
		return macro{1, `\boldsymbol{#1}`}, true
	case `\dbinom`:
		return macro{2, `{\displaystyle\binom{#1}{#2}}`}, true
	case `\stackrel`:
		return macro{2, `\overset{#1}{#2}`}, true
	case `\xrightarrow`, `\xleftarrow`:
		return macro{1, `\overset{#1}{\long` + name[2:] + `}`}, true
	}
	return macro{}, false
}

// classesToStyles finishes what standard starts with \class.
func classesToStyles(mathML string) string {
	return strings.NewReplacer(`class="boxed"`, `style="border:1px solid;padding:.25em"`,
		`class="overline"`, `style="border-top:1px solid;padding-top:.12em"`,
		`class="textbf"`, `style="font-family:serif;font-weight:bold"`, `class="textit"`, `style="font-family:serif;font-style:italic"`,
		`class="texttt"`, `style="font-family:monospace"`, `class="textsf"`, `style="font-family:sans-serif"`).Replace(mathML)
}

// environment gives the converter's name for an environment, or "" if it has none.
// It would set an unknown one as a single line.
func environment(name string) string {
	switch strings.TrimSuffix(name, "*") {
	case "matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "Vmatrix", "array", "subarray", "align", "aligned", "cases", "equation":
		return name
	case "eqnarray", "split", "flalign":
		return "aligned"
	case "gather", "gathered", "multline", "smallmatrix":
		return "matrix"
	case "dcases":
		return "cases"
	case "displaymath", "math":
		return "equation"
	}
	return ""
}

// explicit spells out what TeX leaves unsaid and the converter then gets wrong:
// that \frac12 has two arguments, that x^10 raises only the 1, and what
// {a \over b} and dollars within \text mean.
func explicit(rest string) string {
	var out strings.Builder
	braced := func(count int) {
		for range count {
			var value string
			value, rest = argument(rest)
			out.WriteString("{" + explicit(value) + "}")
		}
	}
	for rest != "" {
		var token string
		before := rest
		switch token, rest = nextToken(rest); token {
		case "{":
			rest = before
			braced(1)
		case `\over`, `\choose`:
			command := map[string]string{`\over`: `\frac`, `\choose`: `\binom`}[token]
			return command + "{" + out.String() + "}{" + explicit(rest) + "}"
		case `\frac`, `\dfrac`, `\tfrac`, `\binom`, `\tbinom`:
			out.WriteString(token)
			braced(2)
		case `\sqrt`, "^", "_":
			out.WriteString(token)
			next := strings.TrimSpace(rest) + " "
			if '0' <= next[0] && next[0] <= '9' || token == `\sqrt` && next[0] != '[' {
				braced(1)
			}
		case `\text`:
			var text string
			text, rest = argument(rest)
			out.WriteString("{")
			for i, part := range strings.Split(strings.ReplaceAll(text, `\$`, "\x00"), "$") {
				if part = strings.ReplaceAll(part, "\x00", `\$`); i%2 == 1 {
					out.WriteString(explicit(part))
				} else if part != "" {
					out.WriteString(`\text{` + part + "}")
				}
			}
			out.WriteString("}")
		default:
			out.WriteString(token)
		}
	}
	return out.String()
}
