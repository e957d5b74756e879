package scope

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"queenslab/repl/diagnostic"
	"queenslab/repl/source"
	"queenslab/repl/step"
)

const (
	maxSteps    = 1_000
	maxRefusals = 5 // of the compiler's complaints
)

// record runs the program. It returns a problem with the set-up; those of the program go into t.
func (t *Trace) record(ctx context.Context) error {
	runner := step.RunnerOf(ctx)
	if runner == nil && runtime.GOOS != "js" { // a constant, so that a browser's runtime leaves the go command out
		runner = compiler{}
	} else if runner == nil {
		return errors.New("in a browser, the stepper runs only inside a session")
	}
	if t.p.file.Name.Name != "main" || t.p.pkg.Scope().Lookup("main") == nil {
		t.problems = []problem{{0, "there is nothing to run: a program needs package main and func main"}}
		return nil
	}
	// The probe uses every variable, so the runner must first see the program as written.
	refusals, err := runner.Check(ctx, t.p.code.Text)
	t.problems = t.p.refusals(refusals)
	if err != nil || t.problems != nil {
		return err
	}
	plan, err := step.ForProgram(t.p.code, step.Options{MaxSteps: maxSteps, MaxOutput: step.MaxOutput})
	if refusal, ok := errors.AsType[*source.Error](err); ok {
		line, _ := refusal.Place()
		t.problems = []problem{{line, refusal.Message}}
		return nil
	} else if err != nil {
		return err
	}
	outcome, err := runner.Run(ctx, source.Apply(t.p.code.Text, plan.Edits))
	if outcome.Refused != nil {
		return fmt.Errorf("the program is valid Go, but the stepper cannot follow it: %w", joinProblems(t.p.refusals(outcome.Refused)))
	}
	if err == nil {
		t.conclude(plan, outcome)
	}
	return err
}

func (p *program) refusals(list []step.Problem) (problems []problem) {
	for _, refusal := range list {
		problems = append(problems, problem{min(refusal.Line, p.lastLine()), refusal.Message})
	}
	slices.SortStableFunc(problems, func(a, b problem) int { return a.line - b.line })
	return problems[:min(len(problems), maxRefusals)]
}

func (t *Trace) conclude(plan *step.Plan, o step.Outcome) {
	t.output = o.Output[:min(len(o.Output), step.MaxOutput)]
	line, failure := 0, step.Stopped(o.Recording)
	switch {
	case failure != nil:
	case o.TimedOut:
		failure = fmt.Errorf("the stepper stops a program after %d seconds", step.MaxRunTime/time.Second)
	case o.Crash != nil:
		line, failure = o.Crash.Line, &diagnostic.Crash{Message: o.Crash.Message}
	case o.Exit != nil:
		failure = fmt.Errorf("the program ended with %w", o.Exit)
	}
	var refusal error
	t.steps, refusal = plan.Trace(o.Recording, failure)
	if refusal != nil {
		t.output, line, failure = "", 0, refusal
	}
	if failure != nil {
		t.problems = []problem{{line, failure.Error()}}
	}
}
