package figure

import (
	"fmt"
	"go/token"
	"html"
	"strings"

	"queenslab/internal/lexer"
)

var styles = map[lexer.Class]string{
	lexer.Keyword: "font-weight:bold", lexer.Comment: "font-style:italic;opacity:0.7", lexer.String: "color:" + Green,
}

// Highlight returns each line of Go source as HTML. If name is not nil, it is
// asked for the HTML of each identifier, whose line and byte column count from 1,
// and may return "" to leave it plain.
func Highlight(source string, name func(line, column int, name string) string) []string {
	source = strings.ReplaceAll(source, "\r", "")
	classes := map[int]lexer.Class{}
	for _, span := range lexer.Colour(source) {
		classes[span.Start] = span.Class
	}
	file := token.NewFileSet().AddFile("", -1, len(source))
	file.SetLinesForContent([]byte(source))
	var out strings.Builder
	done := 0
	tokens, _ := lexer.Tokens(source)
	for _, t := range tokens {
		text, markup := source[t.Start:t.End], ""
		if at := file.Position(file.Pos(t.Start)); t.Token == token.IDENT && name != nil {
			markup = name(at.Line, at.Column, text)
		}
		if class, isColoured := classes[t.Start]; markup == "" && text != "" && isColoured && styles[class] != "" {
			markup = styled(text, styles[class])
		}
		if markup != "" {
			out.WriteString(html.EscapeString(source[done:t.Start]) + markup)
			done = t.End
		}
	}
	out.WriteString(html.EscapeString(source[done:]))
	return strings.Split(strings.ReplaceAll(strings.TrimRight(out.String(), " \t\n"), "\t", "    "), "\n")
}

// styled closes its span on every line, so that lines can be shown apart.
func styled(text, style string) string {
	open := `<span style="` + style + `">`
	return open + strings.ReplaceAll(html.EscapeString(text), "\n", "</span>\n"+open) + "</span>"
}

// Line returns one line of a [Listing]: a plain-text gutter and then HTML. It is
// marked in a colour, unless that is "".
func Line(gutter, markup, colour string) string {
	style := ""
	if colour != "" {
		style = ` style="background-color:` + Tint(colour, 0.2) + `"`
	}
	return fmt.Sprintf(`<div%s><span style="opacity:0.65">%s </span>%s </div>`, style, html.EscapeString(gutter), markup)
}

// Listing returns lines in a box, which scrolls sideways on a narrow page.
func Listing(lines ...string) string {
	return `<div style="font-family:` + Monospace + `;font-size:12.5px;line-height:1.55;white-space:pre;overflow:auto;padding:8px 0;margin-bottom:6px;border-radius:6px;background-color:rgba(128,128,136,0.08)">` +
		strings.Join(lines, "") + "</div>"
}
