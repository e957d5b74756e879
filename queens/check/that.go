package check

import (
	"fmt"
	"time"

	"queenslab/queens/draw"
)

// That marks a function out of 1 by any test of its behaviour. It passes unless the test calls [Trial.Fail],
// or the function panics or hangs.
func That(name string, test func(t *Trial)) Report {
	return tallied(deduct(name, 1, try(0, nil, func(inner *trial) {
		t := &Trial{trial: inner}
		if crash, _ := caught(func() { test(t) }); crash != "" && !t.ended {
			inner.add(panics.shownBy("%s", crash))
		}
	})))
}

// A Trial is a test by [That] in progress. Only the goroutine that it was given to may use it.
type Trial struct {
	trial   *trial
	picture *draw.Picture
	ended   bool
}

// Call runs the function that is being marked, under the limits of time and memory. If it
// panics or hangs, the test ends, and the report shows the description of the call.
func (t *Trial) Call(description string, call func()) {
	fault := t.trial.call(func() string { return description }, call)
	if t.ended { // by a Fail within the call
		panic(ending)
	}
	if fault != nil {
		t.end(fault)
	}
}

// Allow gives the coming calls more time than the usual 0.7 s, as a whole search needs.
// From a callback, it starts the time of the call in progress afresh, so a search can be given so long for each step.
func (t *Trial) Allow(limit time.Duration) { t.trial.allow(limit) }

// Show gives a picture of the case in hand, for if it fails.
func (t *Trial) Show(picture draw.Picture) { t.picture = &picture }

// Fail names a mistake, and ends the test. The evidence is formatted as by [fmt.Sprintf].
// A callback that the marked function was given may call it, and so stop a loop that would never end.
func (t *Trial) Fail(name, hint, evidence string, args ...any) {
	t.end(&finding{mistake: mistake{name, 1, hint}, evidence: fmt.Sprintf(evidence, args...)})
}

func (t *Trial) end(f *finding) {
	f.picture = t.picture
	t.trial.add(f)
	t.ended = true
	panic(ending)
}

// ending is the panic that ends a test. Unlike runtime.Goexit, it passes through evaluated code too.
const ending = "the check has ended"
