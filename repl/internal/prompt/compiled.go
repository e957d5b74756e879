package prompt

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"io"
	"slices"

	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/internal/export"
	"queenslab/repl/source"
	"queenslab/repl/transfer"
)

// A Compiler builds a program and runs it. It gives the program a message of package transfer, and returns its answer.
type Compiler func(ctx context.Context, program *source.Source, message []byte, stdout io.Writer) ([]byte, error)

// EvaluateCompiled is [Prompt.Evaluate], with a compiled program in place of the interpreter. If that fails, the session is as it was.
// It is no method, since the linker would then keep it in live pages, which cannot use it.
func EvaluateCompiled(ctx context.Context, p *Prompt, code *source.Source, compiler Compiler) error {
	input, err := p.compile(code)
	if input == nil {
		return err
	}
	excerpt, link, message, err := p.pack(input)
	var program *source.Source
	if err == nil {
		p.evaluator.Inspect(func(*typecheck.Checker) { program, err = excerpt.Source() })
	}
	if err != nil {
		p.evaluator.Discard()
		return err
	}
	return p.record(&Entry{Text: code.Text, command: ":fast "}, input, func() error {
		answer, err := compiler(ctx, program, message, p.stdout())
		if err == nil {
			err = link.Receive(answer)
		}
		if err != nil {
			p.evaluator.Discard()
			return err
		}
		return p.evaluator.Adopt(ctx, input, excerpt.Shown)
	})
}

// pack finds what an input needs, and makes the message that takes its variables along.
func (p *Prompt) pack(input *eval.Input) (excerpt *export.Excerpt, link *transfer.Link, message []byte, err error) {
	var typed, ran []*typecheck.Unit
	for _, e := range p.Entries {
		typed, ran = append(typed, e.Units...), append(ran, e.ran...)
	}
	p.evaluator.Inspect(func(c *typecheck.Checker) { excerpt, err = export.NewExcerpt(c, typed, ran, input.Units()) })
	if err != nil {
		return nil, nil, nil, err
	}
	for _, v := range excerpt.Variables {
		if _, isChannel := v.Type().Underlying().(*types.Chan); isChannel {
			return nil, nil, nil, cannotTravel(&transfer.Refusal{Variable: excerpt.Name(v), What: "a channel"})
		}
	}
	// Only the values tell which functions and types the program needs besides those that the input leads to.
	porter := eval.NewPorter(p.evaluator)
	for {
		link = newLink(excerpt, porter)
		message, err = link.Send()
		refusal, refused := errors.AsType[*transfer.Refusal](err)
		if !refused {
			return excerpt, link, message, err
		}
		if !takeMissing(refusal, excerpt, porter, ran) {
			return nil, nil, nil, cannotTravel(refusal)
		}
	}
}

func cannotTravel(r *transfer.Refusal) error {
	return fmt.Errorf("%w, which cannot travel between the prompt and a compiled program; nothing has run.\nMake it in a function, and call that with :fast", r)
}

func newLink(excerpt *export.Excerpt, porter *eval.Porter) *transfer.Link {
	link := porter.Link()
	for _, v := range excerpt.Variables {
		link.Variables = append(link.Variables, porter.Variable(excerpt.Name(v), v))
	}
	excerpt.Types = slices.DeleteFunc(excerpt.Types, func(t types.Type) bool { return porter.Dynamic(t) == nil })
	for _, t := range excerpt.Types {
		link.Types = append(link.Types, porter.Dynamic(t))
	}
	for _, fn := range excerpt.Functions {
		link.Functions = append(link.Functions, porter.Function(fn))
	}
	link.Functions = append(link.Functions, excerpt.Literals...)
	for _, v := range excerpt.Sentinels {
		link.Sentinels = append(link.Sentinels, porter.Sentinel(v))
	}
	return link
}

// takeMissing adds to the program the function or the type for want of which a value was refused, if it can.
func takeMissing(r *transfer.Refusal, excerpt *export.Excerpt, porter *eval.Porter, session []*typecheck.Unit) bool {
	switch {
	case r.Function != nil:
		return excerpt.TakeFunction(func(fn *types.Func) bool { return porter.Function(fn) == r.Function }) ||
			excerpt.TakeLiteral(porter.Position(r.Function), r.Function)
	case r.Type == nil:
		return false
	case porter.TypeOf(r.Type) != nil:
		return excerpt.TakeType(porter.TypeOf(r.Type))
	}
	// It is a type of the library's, or one such as []int, which some expression of the session has had.
	for _, u := range session {
		for _, value := range u.Info.Types {
			if value.IsValue() && excerpt.CanName(value.Type) && porter.Dynamic(value.Type) == r.Type {
				return excerpt.TakeType(value.Type)
			}
		}
	}
	return false
}
