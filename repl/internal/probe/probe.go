// Package probe records the steps of a run of an instrumented program, on the
// compiler or on the evaluator. The stepper compiles a copy of it beside the
// program, so it imports only the standard library.
package probe

import (
	"slices"
	"unsafe"
)

// The limits of a run.
const (
	MaxSteps  = 1_000
	MaxOutput = 64_000 // bytes
	maxCalls  = 6      // recorded in a step: the first, and the latest
	maxBoxes  = 60     // in a step, before links are no longer followed
)

// A Step is the state of the program before a statement, or as a function returns.
type Step struct {
	Stopped   string // why the probe ended the program; if set, nothing else is
	Site      int
	Returning bool
	Active    int // the Serial of the running call
	Calls     []Call
	Omitted   int // calls between the first and the second
	Globals   []int
	Boxes     []Box
	Printed   int // bytes so far
}

// A Call is a function that has not yet returned.
type Call struct {
	Serial, Function int
	Boxes            []int // the IDs of its variables in scope, captured ones too
}

// A Box is one variable. A declaration makes a new one each time that it runs.
type Box struct {
	ID, Name int
	Cells    []Cell // one, or one for each function in a list of them
}

// A Cell is a value, and the boxes that it points to or has captured.
type Cell struct {
	Text  string
	Links []int
}

// Why the probe stops a program.
const (
	TooManySteps  = "Cut short: the stepper stops a program after 1,000 steps. Does this one ever end?"
	TooMuchOutput = "Cut short: the stepper stops a program after 64,000 bytes of output."
	Concurrent    = "The stepper follows one goroutine, and this program runs on more."
)

type variable struct {
	id, name int
	value    Value // holding it keeps its address from being used again
}

type address struct {
	at  unsafe.Pointer
	typ any
}

func addressOf(pointer Value) address { return address{pointer.Raw().UnsafePointer(), pointer.Type()} }

type closure struct {
	line     int
	captured []*variable
}

type frame struct {
	serial, function, site int
	variables              []*variable
}

// A Recorder follows one run. Its methods take variables as pairs of a name and a pointer.
type Recorder struct {
	Look    func(any) Value // opens what the program passed
	Printed func() int      // bytes of output so far
	Write   func(Step)      // must not return from a step that is Stopped

	frames         []*frame
	globals, known []*variable // known is by ID
	byAddress      map[address][]*variable
	closures       map[unsafe.Pointer]closure
	calls, steps   int
	busy           bool // a library's String method may call back into the program
}

func (r *Recorder) find(name int, pointer any) *variable {
	v := r.Look(pointer)
	key := addressOf(v)
	// Variables of size 0 share an address.
	if i := slices.IndexFunc(r.byAddress[key], func(w *variable) bool { return w.name == name }); i >= 0 {
		return r.byAddress[key][i]
	}
	if r.byAddress == nil {
		r.byAddress = map[address][]*variable{}
	}
	w := &variable{len(r.known), name, v.Elem()}
	r.known, r.byAddress[key] = append(r.known, w), append(r.byAddress[key], w)
	return w
}

// Global notes a package-level variable.
func (r *Recorder) Global(name int, pointer any) {
	r.globals = append(r.globals, r.find(name, pointer))
}

// Closure notes what the function value f has captured.
func (r *Recorder) Closure(f unsafe.Pointer, line int, pairs []any) {
	c := closure{line: line}
	for i := 0; i < len(pairs); i += 2 {
		c.captured = append(c.captured, r.find(pairs[i].(int), pairs[i+1]))
	}
	if r.closures == nil {
		r.closures = map[unsafe.Pointer]closure{}
	}
	r.closures[f] = c
}

// Enter starts a call, and returns the number by which it is known until it ends.
func (r *Recorder) Enter(function int) int {
	r.calls++
	r.frames = append(r.frames, &frame{serial: r.calls, function: function})
	return len(r.frames) - 1
}

// Note says where a call is and which variables are in scope. A hidden variable
// cannot be pointed to, and has 0 instead.
func (r *Recorder) Note(call, site int, pairs []any) {
	f := r.frames[call]
	before := f.variables
	f.site, f.variables = site, nil
	for i := 0; i < len(pairs); i += 2 {
		name := pairs[i].(int)
		if _, hidden := pairs[i+1].(int); !hidden {
			f.variables = append(f.variables, r.find(name, pairs[i+1]))
		} else if j := slices.IndexFunc(before, func(v *variable) bool { return v.name == name }); j >= 0 {
			f.variables = append(f.variables, before[j])
		}
	}
}

// At is Note, and records a step.
func (r *Recorder) At(call, site int, pairs []any) {
	r.Note(call, site, pairs)
	r.record(r.frames[call], false)
}

// Leave ends a call.
func (r *Recorder) Leave(call int, panicking bool) {
	if !panicking {
		r.record(r.frames[call], true)
	}
	r.frames = r.frames[:call]
}

func (r *Recorder) record(f *frame, returning bool) {
	if r.busy {
		return
	}
	step := Step{Site: f.site, Returning: returning, Active: f.serial, Printed: r.Printed()}
	if step.Printed > MaxOutput {
		r.Write(Step{Stopped: TooMuchOutput})
	}
	r.steps++
	if r.steps > MaxSteps {
		r.Write(Step{Stopped: TooManySteps})
	}
	r.busy = true
	defer func() { r.busy = false }()
	var queue []*variable
	visit := func(variables []*variable) (ids []int) {
		for _, v := range variables {
			ids = append(ids, v.id)
			if !slices.Contains(queue, v) {
				queue = append(queue, v)
			}
		}
		return ids
	}
	step.Globals = visit(r.globals)
	for i, frame := range r.frames {
		if i == 0 || i > len(r.frames)-maxCalls || frame == f {
			step.Calls = append(step.Calls, Call{frame.serial, frame.function, visit(frame.variables)})
		}
	}
	step.Omitted = len(r.frames) - len(step.Calls)
	for i := 0; i < len(queue); i++ {
		box := Box{ID: queue[i].id, Name: queue[i].name}
		for _, value := range cells(queue[i].value) {
			w := writer{Recorder: r}
			w.write(value, 0)
			if len(queue) > maxBoxes {
				w.links = slices.DeleteFunc(w.links, func(v *variable) bool { return !slices.Contains(queue, v) })
			}
			box.Cells = append(box.Cells, Cell{w.String(), visit(w.links)})
		}
		step.Boxes = append(step.Boxes, box)
	}
	r.Write(step)
}
