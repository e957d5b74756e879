package scope

import (
	"context"
	"fmt"
	"strings"

	"queenslab/queens/draw/figure"
	"queenslab/repl/internal/probe"
)

// A Trace is one run of a program, which plays a line at a time.
type Trace struct {
	p        *program
	sites    []site
	steps    []probe.Step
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
	if len(t.steps) == 0 {
		return nil
	}
	return t.narrate()
}

// String returns the numbered source, a sentence for each step, and the output.
func (t *Trace) String() string {
	parts := []string{t.p.numbered()}
	if len(t.steps) > 0 {
		var player figure.Player
		for _, sentence := range t.narrate() {
			player.Add(sentence)
		}
		parts = append(parts, player.String())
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
	if len(t.steps) == 0 {
		return figure.Frame("", t.p.listing(t.problems)+problemsHTML(t.problems), t.output)
	}
	player := figure.Player{Note: "▶ marks the line that runs next. The small number after a name is the line that declares it."}
	if err := t.Err(); err != nil {
		player.Note = err.Error() + "\n" + player.Note
	}
	source, height, busiest, arrows := t.p.highlight(false), 0, 0, false
	lastSeen := map[int]string{}
	for i, sentence := range t.narrate() {
		step := t.steps[min(i, len(t.steps)-1)]
		line, sign, colour, printed := t.line(step), "▶", figure.Blue, t.output[:min(step.Printed, len(t.output))]
		if i == len(t.steps) {
			line, printed = 0, t.output
			if t.problems != nil {
				line, sign, colour = t.problems[0].line, "!", figure.Red
			}
		}
		code := make([]string, len(source))
		for j, markup := range source {
			code[j] = figure.Line(fmt.Sprintf("%4d", j+1), markup, "")
			if j+1 == line {
				code[j] = strings.Replace(figure.Line(fmt.Sprintf("%s%3d", sign, j+1), markup, colour), "<div", "<div data-follow", 1)
			}
		}
		m := t.drawMemory(step, lastSeen)
		height = max(height, m.y)
		if m.interest >= busiest && i < len(t.steps) {
			busiest, player.Still = m.interest, i+1
		}
		arrows = arrows || m.arrows != nil
		player.Add(sentence, code, m.pieces, outputLines(printed))
	}
	if arrows {
		player.Note += " An arrow leads to a variable that is captured or pointed to."
	}
	player.Panels = []figure.Panel{{Label: "The program"}, {Label: "The variables", Width: memoryWidth, Height: height}, {Label: "The output"}}
	return player.HTML()
}

// line returns the line that a step is about to run.
func (t *Trace) line(step probe.Step) int {
	if step.Returning {
		return t.p.place(t.sites[step.Site].in.body.Rbrace).line
	}
	return t.sites[step.Site].line
}
