package scope

import (
	"context"
	"strings"

	"queenslab/queens/draw/figure"
	"queenslab/repl/step"
)

// A Trace is one run of a program, which plays a line at a time.
type Trace struct {
	p        *program
	steps    *step.Trace // nil if it took none
	output   string
	problems []problem // why it did not run, or did not finish
	err      error     // of the set-up, or the context
}

// Step compiles source with the go command on the PATH, runs it with your rights,
// and records each step. A mistake in the program is part of the trace. Called at
// the prompt, on the yaegi kernel or in a live page, it uses their evaluator instead.
//
// The program gets no input and one goroutine. It is stopped after 1,000 steps,
// 64,000 bytes of output or 10 seconds.
func Step(source string) *Trace { return StepContext(context.Background(), source) }

// StepContext is [Step], giving up when ctx is cancelled.
func StepContext(ctx context.Context, source string) *Trace {
	t := &Trace{p: Explainer{}.read(source)}
	if t.p.file == nil {
		t.problems = t.p.problems
	} else {
		t.err = t.record(ctx)
		if t.err != nil {
			t.problems = append(t.problems, problem{0, t.err.Error()})
		}
	}
	return t
}

// Err says why the program did not compile or did not run to its end, or is nil.
func (t *Trace) Err() error {
	if t.err != nil {
		return t.err
	}
	return joinProblems(t.problems)
}

// Output returns what the program wrote to standard output and standard error.
func (t *Trace) Output() string { return t.output }

// Steps returns a sentence for each step.
func (t *Trace) Steps() []string {
	if t.steps == nil {
		return nil
	}
	return t.steps.Sentences()
}

// String returns the numbered source, a sentence for each step, and the output.
func (t *Trace) String() string {
	parts := []string{t.p.numbered()}
	if t.steps != nil {
		parts = append(parts, t.steps.Summary())
	} else if err := t.Err(); err != nil {
		parts = append(parts, err.Error())
	}
	if t.output != "" {
		parts = append(parts, "Output:\n"+t.output)
	}
	return strings.Trim(strings.Join(parts, "\n\n"), "\n")
}

// HTML returns the player, or the source and what kept it from running.
func (t *Trace) HTML() string {
	if t.steps == nil {
		return figure.Frame("", t.p.listing(t.problems)+problemsHTML(t.problems), t.output)
	}
	if err := t.Err(); err != nil {
		return figure.Frame("", t.steps.HTML(), err.Error())
	}
	return t.steps.HTML()
}
