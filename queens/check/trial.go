package check

import (
	"fmt"
	"reflect"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"queenslab/queens/internal/watch"
)

// The processor time that one call may take. A call that waits instead of
// working, as on a busy machine, gets waitFactor times as long on the clock.
const (
	callLimit   = 700 * time.Millisecond
	searchLimit = 4 * time.Second // for Solve, on all but tiny boards
	waitFactor  = 5
	tick        = 20 * time.Millisecond
)

// The memory that one call may add. Endless recursion and endless appending pass
// these long before Go would end the program, so they are marked as hangs are.
const (
	stackLimit = 64 << 20
	heapLimit  = 256 << 20
)

// runaway is set once a call has been given up. It may still be growing, and
// other calls must not be blamed for that.
var runaway atomic.Bool

// A trial is one check in progress. Its body runs on a goroutine of its own, so
// that the caller can walk away from a hang.
type trial struct {
	size int // the n of the sheet

	mu        sync.Mutex
	findings  []finding
	calls     int           // begun so far
	current   func() string // describes the call in progress; nil between calls
	hang      mistake       // what a hang would mean now
	limit     time.Duration // for the coming calls
	library   *watch.Watch
	abandoned bool
}

// usage is what the program has taken so far.
type usage struct {
	processor   time.Duration
	stack, heap int64
}

func used() usage {
	samples := []metrics.Sample{{Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	return usage{processorTime(), int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64())}
}

// try runs body, and returns what it found. The library's closed functions would do the work that is being marked.
func try(size int, closed []string, body func(*trial)) []finding {
	t := &trial{size: size, hang: hangs, limit: callLimit, library: watch.New(closed)}
	defer t.library.Stop()
	done := make(chan struct{})
	go func() {
		defer close(done)
		t.library.Start()
		body(t)
	}()
	// Ticks are counted, not timed, so a machine that sleeps does not cause a hang.
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var waited time.Duration
	var start usage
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
		now := used()
		waited += tick
		if t.current == nil || t.calls != watched {
			watched, waited, start = t.calls, 0, now
		}
		if cause, isTime := t.excess(waited, start, now); cause != "" {
			t.abandoned = true
			runaway.Store(true)
			t.mu.Unlock()
			hang := t.hang
			if isTime && isInterpreted() {
				hang = hang.onInterpreter()
			}
			return append(t.findings, *hang.shownBy("%s\ngot  %s", t.current(), cause))
		}
		t.mu.Unlock()
	}
}

// isInterpreted reports whether the check was called by code that yaegi is running.
func isInterpreted() bool {
	var stack [64]uintptr
	return slices.ContainsFunc(stack[:runtime.Callers(0, stack[:])], func(pc uintptr) bool {
		return strings.HasPrefix(runtime.FuncForPC(pc).Name(), "github.com/traefik/yaegi/")
	})
}

// onInterpreter rewords a hang that rests only on the clock. The limits are set for compiled
// code, so on the interpreter they do not show that a call would never end.
func (m mistake) onInterpreter() mistake {
	slow := slowHere.costing(m.cost)
	if m.name != hangs.name {
		slow.hint += " If it never ends, the likely mistake is this. " + m.name + ". " + m.hint
	}
	return slow
}

// excess says which limit the call in progress has passed, if any, and whether that is the one on time.
func (t *trial) excess(waited time.Duration, start, now usage) (cause string, isTime bool) {
	// The interpreter is slow to reach the limits on memory, which would show that the call is endless.
	limit := t.limit
	if isGrowing := now.stack-start.stack >= stackLimit/16 || now.heap-start.heap >= heapLimit/16; isGrowing && waited >= limit && isInterpreted() {
		limit *= waitFactor
	}
	switch {
	case now.stack-start.stack >= stackLimit && !runaway.Load():
		return "a stack overflow: the recursion never reaches its base case", false
	case now.heap-start.heap >= heapLimit && !runaway.Load():
		return fmt.Sprintf("no result, and over %d MB of memory taken", heapLimit>>20), false
	case waited >= waitFactor*limit || waited >= limit && now.processor-start.processor >= limit:
		return fmt.Sprintf("no result after %v", waited), true
	}
	return "", false
}

// call runs the student's code, and returns a finding if it panics.
func (t *trial) call(describe func() string, f func()) (panicked *finding) {
	t.mu.Lock()
	t.calls++
	t.current = describe
	t.mu.Unlock()
	t.library.On.Store(true)
	crash, fatal := caught(f)
	t.library.On.Store(false)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.abandoned {
		runtime.Goexit() // the report has gone, so touch nothing more
	}
	t.current = nil
	switch {
	case t.library.Seen() != "":
		t.findings = []finding{*borrows.shownBy("%s\ncalls the library's %s", describe(), t.library.Seen())}
		runtime.Goexit()
	case fatal: // the evaluator met its own limit first
		t.findings = append(t.findings, *t.hang.shownBy("%s\ngot  %s", describe(), crash))
		runtime.Goexit()
	case crash != "":
		return panics.shownBy("%s\ngot  %s", describe(), crash)
	}
	return nil
}

// An evaluated failure comes from code that runs on the evaluator, which leaves no trace on Go's stack.
type evaluated interface {
	Where() string
	Fatal() bool
}

// caught runs f, and describes its panic, if it has one, with the line.
func caught(f func()) (crash string, fatal bool) {
	p := catch(f)
	if p == nil {
		return "", false
	}
	return p.String(), p.Fatal
}

// A Panic is how a call ended that did not return.
type Panic struct {
	Value string
	Where string // such as "cell 3:2", or empty
	Fatal bool   // it is a fatal error, such as a stack overflow
}

// String gives the value and, on a second line, the place.
func (p Panic) String() string {
	text := p.Value
	if !p.Fatal {
		text = "panic: " + text
	}
	if p.Where != "" {
		text += "\nat   " + p.Where
	}
	return text
}

// catch runs f, and returns nil unless it panics.
func catch(f func()) (p *Panic) {
	defer func() {
		var where string
		var fatal bool
		value := recover()
		if failure, ok := value.(evaluated); ok {
			where, fatal = failure.Where(), failure.Fatal()
		} else if value != nil {
			where = panickingLine()
		} else {
			return
		}
		p = &Panic{clip(fmt.Sprint(value)), where, fatal}
	}()
	f()
	return nil
}

// panickingLine finds the innermost line on the stack that is neither Go's nor the library's.
func panickingLine() string {
	var stack [64]uintptr
	for frames, more := runtime.CallersFrames(stack[:runtime.Callers(3, stack[:])]), true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "main.") || strings.HasSuffix(frame.File, "_test.go") {
			return fmt.Sprintf("%s:%d", frame.File[strings.LastIndexByte(frame.File, '/')+1:], frame.Line)
		}
	}
	return ""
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

// allow sets the time limit for the coming calls. One in progress starts afresh.
func (t *trial) allow(limit time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.limit = limit
	t.calls++
}

// addSmallest records f, which was found at the sheet's size, with the evidence
// from the first size, counting up from least, at which probe finds the same.
func (t *trial) addSmallest(f *finding, least int, probe func(n int) *finding) {
	t.add(f)
	defer t.onHang(t.hang)
	t.onHang(hangs.costing(0)) // looking for a better example must not cost marks
	for n := least; n < t.size; n++ {
		if smaller := probe(n); smaller != nil && smaller.name == f.name {
			i := slices.IndexFunc(t.findings, func(g finding) bool { return g.name == f.name })
			t.findings[i].evidence, t.findings[i].picture = smaller.evidence, smaller.picture
			return
		}
	}
}

// onlyOneSize is the mistake of a function that is right for the sheet's n alone.
func onlyOneSize(n int) mistake {
	return mistake{fmt.Sprintf("It works for %d queens, but not for every size", n), 2,
		fmt.Sprintf("Look for a number that is right only when n is %d, and try this size by hand.", n)}
}

var otherSize = mistake{"It goes wrong in another way at another size", 2, "Look for a number that does not follow the size of the board, and try this size by hand."}

// laterHang is a hang in a function that has passed the sheet's case. It costs what a wrong answer there would.
var laterHang = hangs.costing(2)

// A part is what a check marks.
type part struct {
	name   string
	own    any      // the library's function for it, which may be checked as an example
	closed []string // the library's functions that would do its work
}

// closedTo returns the functions that f must not call.
func (p part) closedTo(f any) []string {
	if p.own != nil && reflect.ValueOf(f).Pointer() == reflect.ValueOf(p.own).Pointer() {
		return nil
	}
	return p.closed
}

// operator marks f, one of the operators, out of 5.
func (n Size) operator(p part, f any, body func(*trial)) Report {
	if n < smallestSize || n > largestSize {
		panic(fmt.Sprintf("check.Size(%d).%s: the size must be from %d to %d", n, p.name, smallestSize, largestSize))
	}
	if reflect.ValueOf(f).IsNil() {
		return tallied(deduct(p.name, 5, []finding{{mistake: notWritten}}))
	}
	findings := try(int(n), p.closedTo(f), body)
	// A function with another mistake must not be told that it works for the sheet's size.
	for i, f := range findings {
		isOther := func(g finding) bool { return g.cost > 0 && g.name != f.name }
		if f.name == onlyOneSize(int(n)).name && slices.ContainsFunc(findings, isOther) {
			findings[i].mistake = otherSize.costing(f.cost)
		}
	}
	return tallied(deduct(p.name, 5, findings))
}
