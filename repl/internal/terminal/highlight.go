package terminal

import (
	"strings"

	"queenslab/repl/cell"
	"queenslab/repl/internal/prompt"
)

var styles = map[cell.Class]style{
	cell.Keyword: styleKeyword, cell.String: styleString, cell.Comment: styleComment, cell.Number: styleLiteral, cell.Builtin: styleLiteral,
}

// highlight colours Go, or a command and the Go that follows it.
func (p *terminal) highlight(text string) string {
	if !p.screen.colour {
		return text
	}
	var out strings.Builder
	if prompt.IsCommand(text) {
		name, _ := prompt.SplitCommand(text)
		end := strings.Index(text, ":") + 1 + len(name)
		out.WriteString(p.screen.paint(styleStrong, text[:end]))
		text = text[end:]
		if p.FindCommand(name) == nil || !p.FindCommand(name).TakesCode {
			return out.String() + text
		}
	}
	done := 0
	for _, span := range cell.Colour(text) {
		out.WriteString(text[done:span.Start] + p.screen.paint(styles[span.Class], text[span.Start:span.End]))
		done = span.End
	}
	return out.String() + text[done:]
}
