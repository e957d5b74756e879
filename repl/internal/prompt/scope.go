package prompt

import (
	"context"
	"errors"
	"slices"
	"strings"

	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/internal/export"
	"queenslab/repl/scope"
	"queenslab/repl/source"
)

// explainScope explains some code, a function by its name, or the last input.
func (p *Prompt) explainScope(_ context.Context, argument *source.Source) error {
	code, earlier, isDefinition := argument.Text, p.Entries, false
	if code == "" {
		code = strings.Trim(p.Last, "\n")
		if code == "" {
			return errors.New("use :scope CODE, or enter some code and then :scope")
		}
	} else if definition := p.Definition(code); definition != "" {
		code, isDefinition = definition, true
	}
	// Code that has run means what it meant then.
	for i, e := range slices.Backward(earlier) {
		if strings.Contains(e.Text, code) && (code != argument.Text) {
			if isDefinition { // it may use what was declared with it
				earlier = earlier[:i+1]
			} else {
				code, earlier = e.Text, earlier[:i]
			}
			break
		}
	}
	explanation := p.explainAfter(earlier, code)
	if isDefinition {
		explanation = explanation.OfLast(1 + strings.Count(code, "\n"))
	}
	p.front.Say(explanation.String())
	return nil
}

// oneScope, as a statement, makes the variables below it those of the code's own function.
const oneScope = "{} // the prompt's variables are in one scope, where := can reuse one\n"

func (p *Prompt) explainAfter(earlier []*Entry, code string) *scope.Explanation {
	explain := scope.Explainer{Importer: host.NewImporter(), AtPrompt: true}.Explain
	src := &source.Source{Text: code}
	if startsFile(src) {
		return explain(code)
	}
	var units []*typecheck.Unit
	for _, e := range earlier {
		units = append(units, e.Units...)
	}
	var background string
	var reuses bool
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		background, reuses = export.Background(c, units, code), c.MayReuse(src, units)
	})
	plain := explain(background + code)
	if reuses {
		if shared := explain(oneScope + background + code); shared.Err() == nil || plain.Err() != nil {
			return shared
		}
	}
	return plain
}
