package terminal

import (
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/internal/prompt"
)

var styles = map[lexer.Class]style{
	lexer.Keyword: styleKeyword, lexer.String: styleString, lexer.Comment: styleComment, lexer.Number: styleLiteral, lexer.Builtin: styleLiteral,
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
	for _, span := range lexer.Colour(text) {
		out.WriteString(text[done:span.Start] + p.screen.paint(styles[span.Class], text[span.Start:span.End]))
		done = span.End
	}
	return out.String() + text[done:]
}
