package scope

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"runtime"
	"slices"
	"time"

	"queenslab/repl/internal/probe"
)

// maxRefusals is how many of the compiler's complaints are shown.
const maxRefusals = 5

// record runs the program. It returns a problem with the set-up; those of the program go into t.
func (t *Trace) record(ctx context.Context) error {
	runner := probe.RunnerOf(ctx)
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
	refusals, err := runner.Check(ctx, t.p.code)
	t.problems = t.p.refusals(refusals)
	if err != nil || t.problems != nil {
		return err
	}
	for node := range ast.Preorder(t.p.file) {
		if s, ok := node.(*ast.GoStmt); ok {
			t.problems = []problem{{t.p.place(s.Pos()).line, probe.Concurrent}}
			return nil
		}
	}
	var code string
	code, t.sites = t.p.instrument()
	outcome, err := runner.Run(ctx, code)
	if outcome.Refused != nil {
		return fmt.Errorf("the program is valid Go, but the stepper cannot follow it: %w", joinProblems(t.p.refusals(outcome.Refused)))
	}
	if err == nil {
		t.conclude(outcome)
	}
	return err
}

func (p *program) refusals(list []probe.Problem) (problems []problem) {
	for _, refusal := range list {
		problems = append(problems, problem{min(refusal.Line, p.lastLine()), refusal.Message})
	}
	slices.SortStableFunc(problems, func(a, b problem) int { return a.line - b.line })
	return problems[:min(len(problems), maxRefusals)]
}

func (t *Trace) conclude(o probe.Outcome) {
	t.steps, t.output = o.Steps, o.Output[:min(len(o.Output), probe.MaxOutput)]
	end := func(line int, message string) { t.problems = []problem{{line, message}} }
	switch stop := slices.IndexFunc(o.Steps, func(s probe.Step) bool { return s.Stopped != "" }); {
	case stop >= 0 && o.Steps[stop].Stopped == probe.Concurrent:
		// How far it had got is the scheduler's choice, so it is refused whole, as one with a go statement is.
		t.steps, t.output = nil, ""
		end(0, probe.Concurrent)
	case stop >= 0:
		t.steps = o.Steps[:stop]
		end(0, o.Steps[stop].Stopped)
	case o.TimedOut:
		end(0, fmt.Sprintf("Cut short: the stepper stops a program after %d seconds.", probe.MaxRunTime/time.Second))
	case o.Crash != nil && o.Crash.Line == 0 && len(o.Steps) > 0:
		end(t.line(o.Steps[len(o.Steps)-1]), o.Crash.Message)
	case o.Crash != nil:
		end(o.Crash.Line, o.Crash.Message)
	case o.Exit != nil:
		end(0, fmt.Sprintf("The program ended with %v.", o.Exit))
	case len(o.Output) > probe.MaxOutput:
		end(0, probe.TooMuchOutput)
	}
}
