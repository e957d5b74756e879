package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"queenslab/notebooks/show"
	"queenslab/queens/draw/figure"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
	"queenslab/repl/step"
)

// step runs a cell's own program with probes in it, and shows the player.
func (r *Runner) step(ctx context.Context, p *notebook.Program, command notebook.Command) error {
	line, asks := command.Prediction()
	release := func() string { return "" }
	if asks {
		release = r.Output.HoldStdout()
	}
	trace, failure := r.trace(ctx, p)
	printed := release()
	var picture show.Picture = trace
	if lines := strings.Split(strings.TrimSpace(printed), "\n"); failure != nil || trace == nil || printed == "" || line > len(lines) {
		r.Output.Print("stdout", printed)
	} else if line > 0 {
		picture = lineQuestion(line, lines[line-1], trace)
	} else {
		picture = question("What does it print?", printed, trace)
	}
	if trace != nil {
		r.Output.DisplayPastLimits(Event{Data: show.Forms(picture)})
	}
	if failure != nil && trace != nil {
		return stepped{failure}
	}
	return failure
}

// lineQuestion spares the student typing a label that the line starts with.
func lineQuestion(number int, line string, trace *step.Trace) figure.Question {
	if label, rest, hasLabel := strings.Cut(line, ": "); hasLabel {
		return question(fmt.Sprintf("Line %d of what it prints starts with “%s:”. How does it go on?", number, label), rest, trace)
	}
	return question(fmt.Sprintf("What is line %d of what it prints?", number), line, trace)
}

func question(prompt, truth string, trace *step.Trace) figure.Question {
	return figure.Question{Prompt: prompt, Truth: strings.TrimSpace(truth), Below: trace.HTML(), BelowText: trace.String() + "\n"}
}

// stepped is the failure of a run whose steps have been shown, which needs no advice to step it.
type stepped struct{ error }

func (s stepped) Unwrap() error { return s.error }

func (r *Runner) trace(ctx context.Context, p *notebook.Program) (*step.Trace, error) {
	if p.Mode == notebook.AtPrompt {
		return r.yaegi.StepInput(ctx, p.Source)
	}
	// The probes use every variable, so the engine must first see the program as it was written.
	plain := *p
	plain.Mode = notebook.CompileOnly
	if err := r.Engine.Run(ctx, &plain); err != nil {
		return nil, err
	}
	var plan *step.Plan
	recording, failure := r.Engine.Record(ctx, func(path string) (*notebook.Program, error) {
		var err error
		plan, err = step.ForProgram(p.Source, step.Options{Path: path, FromMain: p.Cell.HasMain()})
		if err != nil {
			return nil, err
		}
		return p.Edited(plan.Edits), nil
	})
	switch {
	case plan == nil && failure != nil:
		return nil, errors.New(failure.Error()) // and no error of the compiler's, since the cell's declarations stand
	case source.Errors(failure) != nil:
		return nil, errors.New("the cell is valid Go, but the stepper cannot follow it:\n" + failure.Error())
	case failure != nil && ctx.Err() != nil:
		failure = ErrInterrupted
	}
	trace, err := plan.Trace(recording, failure)
	if err != nil {
		r.yaegi.note(err.Error() + ", so there are no steps to show")
	}
	return trace, failure
}
