package step

import (
	"errors"
	"fmt"
	"strings"

	"queenslab/queens/draw/figure"
	"queenslab/repl/step/probe"
)

// A Trace is one run, ready to be played. It is a picture, with the methods that package show wants.
type Trace struct {
	story
	recording *probe.Recording
	plan      *Plan
}

// Trace makes one of a recording, which may be nil if there was none. Failure is how the run ended, or nil if it ended well.
// It returns nil if there are no steps, and an error instead if the program ran on several goroutines.
func (p *Plan) Trace(recording *probe.Recording, failure error) (*Trace, error) {
	switch {
	case recording != nil && recording.Stop == probe.Concurrent:
		return nil, errors.New(SeveralGoroutines) // how far it had got is the scheduler's choice, so none of it is shown
	case recording == nil || len(recording.Steps) == 0:
		return nil, nil
	}
	t := &Trace{plan: p, recording: recording}
	t.build(failure)
	return t, nil
}

// Stopped returns an error if the probe ended a run at one of its limits, which the run itself reports as a success.
func Stopped(recording *probe.Recording) error {
	if recording == nil {
		return nil
	}
	switch recording.Stop {
	case probe.TooManySteps:
		last := recording.Steps[len(recording.Steps)-1]
		return fmt.Errorf("the stepper stops a program after %s steps: does this one ever end?", figure.Grouped(last.Number))
	case probe.TooMuchOutput:
		return fmt.Errorf("the stepper stops a program after %s bytes of output", figure.Grouped(MaxOutput))
	case probe.TooDeep:
		return fmt.Errorf("the stepper stops a program that is %s calls deep: does the recursion ever stop?", figure.Grouped(probe.MaxDepth))
	}
	return nil
}

// Sentences returns one for each step.
func (t *Trace) Sentences() []string {
	sentences := make([]string, len(t.Sentence))
	for i, index := range t.Sentence {
		sentences[i] = t.Texts[index]
	}
	return sentences
}

// String gives the code, and the sentences of the first and the last few steps.
func (t *Trace) String() string { return t.listing() + "\n\n" + t.Summary() }

// Summary is String without the code.
func (t *Trace) Summary() string { return t.numbered(40, 10) }

// Text gives the code, and the sentence of every step that was kept.
func (t *Trace) Text() string { return t.listing() + "\n\n" + t.numbered(len(t.Sentence), 0) }

func (t *Trace) listing() string {
	var lines []string
	for _, l := range t.Lines {
		lines = append(lines, strings.TrimRight(l.gutter()+l.text(), " "))
	}
	return strings.Join(lines, "\n")
}

func (t *Trace) numbered(head, tail int) string {
	var lines []string
	sentences, previous := t.Sentences(), 0
	for i, sentence := range sentences {
		if i >= head && i < len(sentences)-tail && len(sentences) != head+tail+1 {
			continue
		}
		number := t.number(i)
		if number > previous+1 {
			lines = append(lines, fmt.Sprintf("      … %d more steps …", number-previous-1))
		}
		lines, previous = append(lines, fmt.Sprintf("%4d  %s", number, sentence)), number
	}
	return strings.Join(lines, "\n")
}
