package repl

import (
	"context"
	"errors"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/repl/internal/check"
	"queenslab/repl/internal/library"
	"queenslab/repl/scope"
)

// explainScope explains some code, a function by its name, or the last input.
func (p *prompt) explainScope(_ context.Context, argument *check.Source) error {
	code, earlier := argument.Text, p.entries
	if code == "" {
		if code = strings.Trim(p.last, "\n"); code == "" {
			return errors.New("use :scope CODE, or enter some code and then :scope")
		}
	} else if definition := p.definition(code); definition != "" {
		code = definition
	}
	// Code that has run means what it meant then.
	for i, e := range slices.Backward(earlier) {
		if strings.Contains(e.text, code) && (code != argument.Text) {
			code, earlier = e.text, earlier[:i]
			break
		}
	}
	if !startsFile(&check.Source{Text: code}) {
		code = background(code, earlier) + code
	}
	p.screen.say(scope.Explainer{Importer: library.NewImporter(token.NewFileSet())}.Explain(code).String())
	return nil
}

// background returns the earlier declarations of the names in code, which it may use or hide.
func background(code string, earlier []*entry) (text string) {
	wanted, found := map[string]bool{}, map[string]bool{}
	want := func(code string) {
		tokens, _ := check.Tokens(code)
		for _, t := range tokens {
			wanted[code[t.Start:t.End]] = true
		}
	}
	want(code)
	for _, chunk := range check.Split(&check.Source{Text: code}) {
		if tokens, _ := check.Tokens(chunk.Text()); chunk.Kind == check.Declaration && len(tokens) > 1 {
			found[chunk.Text()[tokens[1].Start:tokens[1].End]] = true // code redefines it
		}
	}
	for _, e := range slices.Backward(earlier) {
		for _, u := range slices.Backward(e.units) {
			for _, item := range slices.Backward(u.Items) {
				if !slices.ContainsFunc(item.Declares, func(obj types.Object) bool { return wanted[obj.Name()] && !found[obj.Name()] }) {
					continue
				}
				for _, obj := range item.Declares {
					found[obj.Name()] = true
				}
				want(item.Text())
				text = asDeclaration(item) + "\n" + text
			}
		}
	}
	return text
}

// asDeclaration writes a top-level := as the package-level variable that it is at the prompt.
func asDeclaration(item *check.Item) string {
	if item.Kind == check.Declaration {
		return item.Text()
	}
	return "var " + strings.Replace(item.Text(), ":=", "=", 1)
}
