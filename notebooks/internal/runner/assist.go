package runner

import (
	"errors"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"queenslab/internal/lexer"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// Complete returns the word that ends at a byte of a cell's text, and what it could become.
func (r *Runner) Complete(id, text string, cursor int) (word string, candidates []string) {
	return r.yaegi.Complete(r.Overview(id, text), code(text[:cursor]))
}

// Document explains the call in whose arguments a byte of a cell's text is, or else the name there.
// On the name of a function that is being called, it explains that function.
func (r *Runner) Document(id, text string, cursor int) (string, error) {
	rest := strings.TrimLeftFunc(text[cursor:], func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	upToName := code(text[:len(text)-len(rest)])
	var open []lexer.Token // the brackets around the cursor, innermost last
	tokens, _ := lexer.Tokens(upToName)
	for _, t := range tokens {
		if t.Nesting() > 0 {
			open = append(open, t)
		} else if t.Nesting() < 0 && len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	// Each subject is the code up to the end of something that could be explained.
	var subjects []string
	for _, bracket := range slices.Backward(open) {
		if bracket.Token == token.LPAREN {
			subjects = append(subjects, upToName[:bracket.Start])
		}
	}
	isArgument := len(subjects) > 0 && open[len(open)-1].Token == token.LPAREN && strings.IndexAny(rest, "({") != 0
	if isArgument {
		subjects = slices.Insert(subjects, 1, upToName)
	} else {
		subjects = slices.Insert(subjects, 0, upToName)
	}
	overview := r.Overview(id, text)
	for _, subject := range subjects {
		if page, err := r.yaegi.DocumentLast(overview, subject); err == nil {
			return page, nil
		}
	}
	return "", errors.New("no documentation here")
}

// Overview returns all that is declared for a cell with this text.
func (r *Runner) Overview(id, text string) *source.Source {
	return r.Notebook.Overview(id, notebook.Read(&source.Source{Name: "this cell", Text: text}))
}

// code is the start of a cell as Go, with its statements in a block, where their variables have types.
func code(text string) string {
	c := notebook.Read(&source.Source{Text: text})
	body := c.Statements
	for _, command := range c.Commands {
		if command.StartsMain() {
			body = source.Position{Source: c.Source, Offset: command.End}
		}
	}
	if body.Source == nil {
		return c.Source.Text
	}
	return "{\n" + c.Source.Text[body.Offset:]
}
