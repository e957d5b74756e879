package repl

import (
	"go/token"
	"go/types"
	"strings"

	"queenslab/repl/internal/eval/typecheck"
)

// highlight colours Go, or a command and the Go that follows it.
func (s *screen) highlight(text string) string {
	if !s.colour {
		return text
	}
	var out strings.Builder
	if isCommand(text) {
		name, _ := splitCommand(text)
		end := strings.Index(text, ":") + 1 + len(name)
		out.WriteString(s.paint(styleStrong, text[:end]))
		if text = text[end:]; findCommand(name) == nil || !findCommand(name).takesCode {
			return out.String() + text
		}
	}
	tokens, _ := typecheck.Tokens(text)
	done := 0
	for _, t := range tokens {
		if how := styleOf(t.Token, text[t.Start:t.End]); how != "" && t.Start >= done {
			out.WriteString(text[done:t.Start] + s.paint(how, text[t.Start:t.End]))
			done = t.End
		}
	}
	return out.String() + text[done:]
}

func styleOf(tok token.Token, text string) style {
	switch {
	case tok.IsKeyword():
		return styleKeyword
	case tok == token.STRING || tok == token.CHAR:
		return styleString
	case tok == token.COMMENT:
		return styleComment
	case tok == token.IDENT && types.Universe.Lookup(text) == nil:
		return ""
	case tok.IsLiteral():
		return styleLiteral
	}
	return ""
}
