package runner

import (
	"errors"
	"regexp"

	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// Complete returns the word that ends at a byte of a cell's text, and what it could become.
func (r *Runner) Complete(id, text string, cursor int) (word string, candidates []string) {
	return r.yaegi.Complete(r.Overview(id, text), code(text[:cursor]))
}

// Document explains the name at a byte of a cell's text, or the function whose arguments are being typed there.
func (r *Runner) Document(id, text string, cursor int) (string, error) {
	const letters = `[\pL\d_]*`
	before, after := code(text[:cursor]), regexp.MustCompile(`^`+letters).FindString(text[cursor:])
	for _, pattern := range []string{`([\pL_][\pL\d_.]*)$`, `([\pL_][\pL\d_.]*)\([^()]*$`} {
		if m := regexp.MustCompile(pattern).FindStringSubmatch(before + after); m != nil {
			if page, err := r.yaegi.Document(r.Overview(id, text), m[1]); err == nil {
				return page, nil
			}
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
