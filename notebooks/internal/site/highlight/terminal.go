package highlight

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// A pen is how a terminal draws text. Its colours are CSS, or "" for the usual.
type pen struct {
	ink, paper                            string
	bold, dim, italic, underline, inverse bool
}

type glyph struct {
	char rune
	pen  *pen
}

var escapeSequence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])?`)
})

// Terminal returns printed text as a terminal would leave it: in colour, and with
// only the last state of a line that was written over, as a progress bar is.
func Terminal(printed string) string {
	var out strings.Builder
	var line []glyph
	column, current := 0, new(pen)
	for i := 0; i < len(printed); {
		char, size := utf8.DecodeRuneInString(printed[i:])
		switch {
		case char == '\x1b':
			sequence := escapeSequence().FindString(printed[i:])
			size = len(sequence)
			if codes, ok := strings.CutPrefix(sequence, "\x1b["); ok && strings.HasSuffix(codes, "m") {
				current = current.after(strings.TrimSuffix(codes, "m"))
			} else if codes == "K" || codes == "0K" {
				line = line[:column]
			} else if codes == "2K" {
				line, column = line[:0], 0
			}
		case char == '\n':
			writeLine(&out, line)
			out.WriteByte('\n')
			line, column = line[:0], 0
		case char == '\r':
			column = 0
		case char == '\b':
			column = max(0, column-1)
		case char < ' ' && char != '\t':
		case column < len(line):
			line[column] = glyph{char, current}
			column++
		default:
			line = append(line, glyph{char, current})
			column++
		}
		i += size
	}
	writeLine(&out, line)
	return out.String()
}

func writeLine(out *strings.Builder, line []glyph) {
	for len(line) > 0 {
		var run strings.Builder
		p := line[0].pen
		for ; len(line) > 0 && line[0].pen == p; line = line[1:] {
			run.WriteRune(line[0].char)
		}
		if *p == (pen{}) {
			out.WriteString(html.EscapeString(run.String()))
		} else {
			fmt.Fprintf(out, `<span style="%s">%s</span>`, p.css(), html.EscapeString(run.String()))
		}
	}
}

// after returns the pen that the codes of a "select graphic rendition" leave.
func (p pen) after(list string) *pen {
	var codes []int
	for field := range strings.SplitSeq(strings.ReplaceAll(strings.ReplaceAll(list, "::", ";"), ":", ";"), ";") {
		code, _ := strconv.Atoi(field) // an empty code means 0
		codes = append(codes, min(code, 255))
	}
	for i := 0; i < len(codes); i++ {
		colour := &p.ink
		if codes[i]/10 == 4 || codes[i]/10 == 10 {
			colour = &p.paper
		}
		switch code := codes[i]; code {
		case 0:
			p = pen{}
		case 1:
			p.bold = true
		case 2:
			p.dim = true
		case 22:
			p.bold, p.dim = false, false
		case 3, 23:
			p.italic = code == 3
		case 4, 24:
			p.underline = code == 4
		case 7, 27:
			p.inverse = code == 7
		case 39, 49:
			*colour = ""
		case 38, 48:
			if rest := codes[i+1:]; len(rest) >= 2 && rest[0] == 5 {
				*colour, i = palette(rest[1]), i+2
			} else if len(rest) >= 4 && rest[0] == 2 {
				*colour, i = fmt.Sprintf("#%02x%02x%02x", rest[1], rest[2], rest[3]), i+4
			}
		default:
			if tens := code / 10; code%10 < 8 && (tens == 3 || tens == 4 || tens == 9 || tens == 10) {
				*colour = palette(code % 10)
			}
		}
	}
	return &p
}

// palette gives one of xterm's 256 colours. The named ones follow the page's theme.
func palette(n int) string {
	level := func(i int) int { return min(i, 1)*55 + i*40 }
	switch {
	case n < 16:
		return "var(--" + [...]string{"ink", "red", "green", "amber", "blue", "purple", "teal", "soft"}[n%8] + ")"
	case n < 232:
		n -= 16
		return fmt.Sprintf("#%02x%02x%02x", level(n/36), level(n/6%6), level(n%6))
	}
	return fmt.Sprintf("#%02x%02[1]x%02[1]x", 8+10*(n-232))
}

func (p pen) css() string {
	if p.inverse {
		if p.ink == "" {
			p.ink = "var(--ink)"
		}
		p.ink, p.paper = p.paper, p.ink
	}
	if strings.HasPrefix(p.paper, "var") {
		// A tint keeps the text legible in both themes, and on paper.
		p.paper = "color-mix(in srgb," + p.paper + " 22%,transparent)"
	}
	var rules []string
	for _, rule := range []struct {
		applies bool
		css     string
	}{
		{p.ink != "", "color:" + p.ink}, {p.paper != "", "background:" + p.paper}, {p.bold, "font-weight:bold"},
		{p.dim, "opacity:.7"}, {p.italic, "font-style:italic"}, {p.underline, "text-decoration:underline"},
	} {
		if rule.applies {
			rules = append(rules, rule.css)
		}
	}
	return strings.Join(rules, ";")
}
