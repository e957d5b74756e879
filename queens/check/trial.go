package check

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// sheetSize is the n of the operators' sheet.
const sheetSize = 10

// The processor time that one call may take. A call that waits instead of
// working, as on a busy machine, gets waitFactor times as long on the clock.
const (
	callLimit   = 700 * time.Millisecond
	searchLimit = 4 * time.Second // for Solve, on all but tiny boards
	waitFactor  = 5
	tick        = 20 * time.Millisecond
)

// A trial is one check in progress. Its body runs on a goroutine of its own, so
// that the caller can walk away from a hang.
type trial struct {
	mu        sync.Mutex
	findings  []finding
	calls     int           // begun so far
	current   func() string // describes the call in progress; nil between calls
	hang      mistake       // what a hang would mean now
	limit     time.Duration // for the coming calls
	abandoned bool
}

// try runs body, and returns what it found.
func try(body func(*trial)) []finding {
	t := &trial{hang: hangs, limit: callLimit}
	done := make(chan struct{})
	go func() {
		defer close(done)
		body(t)
	}()
	// Ticks are counted, not timed, so a machine that sleeps does not cause a hang.
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var waited, startCPU time.Duration
	for watched := -1; ; {
		select {
		case <-done:
			if t.current != nil {
				t.add(panics.shownBy("%s\ngot  runtime.Goexit, and no result", t.current()))
			}
			return t.findings
		case <-ticker.C:
		}
		t.mu.Lock()
		if waited += tick; t.current == nil || t.calls != watched {
			watched, waited, startCPU = t.calls, 0, processorTime()
		}
		if waited >= waitFactor*t.limit || waited >= t.limit && processorTime()-startCPU >= t.limit {
			t.abandoned = true
			t.mu.Unlock()
			return append(t.findings, *t.hang.shownBy("%s\ngot  no result after %v", t.current(), waited))
		}
		t.mu.Unlock()
	}
}

// call runs the student's code, and returns a finding if it panics.
func (t *trial) call(describe func() string, f func()) (panicked *finding) {
	t.mu.Lock()
	t.calls++
	t.current = describe
	t.mu.Unlock()
	func() {
		defer func() {
			if value := recover(); value != nil {
				panicked = panics.shownBy("%s\ngot  panic: %s", describe(), clip(fmt.Sprint(value)))
			}
		}()
		f()
	}()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.abandoned {
		runtime.Goexit() // the report has gone, so touch nothing more
	}
	t.current = nil
	// Only the prompt survives an overflow, and each takes it as long as a hang.
	if panicked != nil && strings.Contains(panicked.evidence, "stack overflow") {
		t.findings = append(t.findings, finding{overflows.costing(t.hang.cost), panicked.evidence})
		runtime.Goexit()
	}
	return panicked
}

// add records a finding, unless it is nil or its mistake is already there.
func (t *trial) add(f *finding) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if f != nil && !slices.ContainsFunc(t.findings, func(g finding) bool { return g.name == f.name }) {
		t.findings = append(t.findings, *f)
	}
}

// onHang says what a hang in the coming calls would mean.
func (t *trial) onHang(m mistake) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hang = m
}

// allow sets the time limit for the coming calls.
func (t *trial) allow(limit time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.limit = limit
}

// addSmallest records f, which was found at the sheet's size, with the evidence
// from the first size, counting up from least, at which probe finds the same.
func (t *trial) addSmallest(f *finding, least int, probe func(n int) *finding) {
	t.add(f)
	defer t.onHang(t.hang)
	t.onHang(hangs.costing(0)) // looking for a better example must not cost marks
	for n := least; n < sheetSize; n++ {
		if smaller := probe(n); smaller != nil && smaller.name == f.name {
			i := slices.IndexFunc(t.findings, func(g finding) bool { return g.name == f.name })
			t.findings[i].evidence = smaller.evidence
			return
		}
	}
}

// atAnotherSize renames a finding in a function that was right for 10 queens.
func atAnotherSize(f *finding) *finding { return &finding{onlyTen, f.evidence} }

// operator marks one of the four operators out of 5.
func operator(part string, missing bool, body func(*trial)) Report {
	if missing {
		return deduct(part, 5, []finding{{mistake: notWritten}})
	}
	return deduct(part, 5, try(body))
}
