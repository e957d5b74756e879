package prompt

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"queenslab/internal/lexer"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
	"queenslab/repl/step"
)

// stepCommand steps through some code, or the last input.
func (p *Prompt) stepCommand(ctx context.Context, code *source.Source) error {
	if code.Text == "" {
		if p.Last == "" {
			return errors.New("use :step CODE, or enter some code and then :step")
		}
		code = &source.Source{Name: code.Name, Text: p.Last}
	}
	trace, err := p.StepInput(ctx, code)
	if trace != nil {
		p.Entries[len(p.Entries)-1].stepped = true
		p.recordPicture("", trace, "")
	}
	switch {
	case trace == nil:
	case p.front.Steps != nil:
		p.front.Steps(trace)
	case p.front.Picture != nil:
		p.front.Picture("", trace)
	}
	return err
}

// StepInput is [Prompt.Evaluate], and also returns the steps of the run, if it took any.
//
// The input runs in this very session, on the real variables. For as long as it does, each
// of the user's functions is replaced by its instrumented twin, as if that had been typed.
func (p *Prompt) StepInput(ctx context.Context, code *source.Source) (*step.Trace, error) {
	var plain []*typecheck.Unit
	var functions []source.Chunk
	var variables, unsteppable []string
	var err error
	p.Last = code.Text
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		plain, err = c.Input(code) // the probes use every variable, and so would hide some errors
		c.Rollback(0)
		functions, unsteppable = c.Repeatable()
		variables = c.Variables()
	})
	if err != nil {
		return nil, err
	}
	plan, instrumented, err := step.ForPrompt(code, functions, variables)
	if err != nil {
		return nil, err
	}
	for _, name := range unsteppable {
		if slices.Contains(lexer.Words(code.Text), name) {
			p.front.Note("each call of " + name + " is one step: the stepper cannot enter a variable's function from an earlier input, " +
				"a function that keeps an old definition, or a method of a generic type. For the first two, declare it anew with func")
		}
	}
	ran := false
	recording, failure := p.evaluator.Record(func() error {
		input, err := p.compileUnnoted(instrumented)
		if err != nil {
			return fmt.Errorf("the code is valid Go, but the stepper cannot follow it:\n%w", err)
		}
		ran = true
		return p.run(ctx, code, input)
	})
	if !ran {
		return nil, failure
	}
	// The record of the session has the input as it was typed.
	e := p.Entries[len(p.Entries)-1]
	e.Err, e.Units = failure, nil
	if failure == nil {
		e.Units = plain
		for _, u := range plain {
			for _, note := range u.Notes {
				p.front.Note(note)
			}
		}
	}
	if err := p.removeProbes(functions, code); err != nil {
		return nil, errors.Join(failure, err)
	}
	trace, err := plan.Trace(recording, failure)
	if err != nil {
		p.front.Note(err.Error() + ", so there are no steps to show")
	}
	return trace, failure
}

// compileUnnoted compiles an input that the user did not type, so that nothing is said of what it declares again.
func (p *Prompt) compileUnnoted(code *source.Source) (*eval.Input, error) {
	var follows func(string) bool
	p.evaluator.Inspect(func(c *typecheck.Checker) { follows, c.Follows = c.Follows, func(string) bool { return true } })
	defer p.evaluator.Inspect(func(c *typecheck.Checker) { c.Follows = follows })
	return p.evaluator.Compile(code)
}

// removeProbes declares the earlier functions again as they were typed, and so those that the code has declared.
func (p *Prompt) removeProbes(earlier []source.Chunk, code *source.Source) error {
	var current []source.Chunk
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		current, _ = c.Repeatable()
		c.Forget(step.ProbeName)
	})
	typedAt := map[source.Position]bool{}
	for _, chunk := range current {
		typedAt[chunk.At(0)] = true
	}
	var originals source.Builder
	for _, chunk := range slices.Concat(earlier, source.Split(code)) {
		if typedAt[chunk.At(0)] {
			originals.Copy(chunk)
			originals.Add("\n")
		}
	}
	input, err := p.compileUnnoted(originals.Source(new(source.Source)))
	if err != nil {
		return err
	}
	return p.evaluator.Run(context.Background(), input)
}
