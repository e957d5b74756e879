// Package probe records a run of an instrumented program, a line of JSON for each
// step. The stepper compiles a copy of it beside the program, so it imports only
// the standard library.
package probe

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"runtime"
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

// TraceVariable names the environment variable that says where to write.
const TraceVariable = "QUEENSLAB_TRACE"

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

type variable struct {
	id, name int
	value    reflect.Value // holding it keeps its address from being used again
}

type address struct {
	at  unsafe.Pointer
	typ reflect.Type
}

type closure struct {
	line     int
	captured []*variable
}

// A Frame is the probe's side of a call.
type Frame struct {
	serial, function, site int
	variables              []*variable
}

var (
	trace          *json.Encoder
	output         = os.Stdout // the program may change os.Stdout
	frames         []*Frame
	globals, known []*variable // known is by ID
	byAddress      = map[address][]*variable{}
	closures       = map[unsafe.Pointer]closure{}
	calls, steps   int
	busy           bool // a library's String method may call back into the program
)

func write(step Step) {
	if trace == nil {
		file, err := os.Create(os.Getenv(TraceVariable))
		if err != nil {
			panic(err)
		}
		trace = json.NewEncoder(file)
	}
	if err := trace.Encode(step); err != nil {
		panic(err)
	}
}

// Why the probe stops a program.
const (
	TooManySteps  = "Cut short: the stepper stops a program after 1,000 steps. Does this one ever end?"
	TooMuchOutput = "Cut short: the stepper stops a program after 64,000 bytes of output."
	Concurrent    = "The stepper follows one goroutine, and this program runs on more."
)

func stop(reason string) {
	write(Step{Stopped: reason})
	os.Exit(0)
}

func find(name int, pointer any) *variable {
	v := reflect.ValueOf(pointer)
	key := address{v.UnsafePointer(), v.Type()}
	// Variables of size 0 share an address.
	if i := slices.IndexFunc(byAddress[key], func(w *variable) bool { return w.name == name }); i >= 0 {
		return byAddress[key][i]
	}
	w := &variable{len(known), name, v.Elem()}
	known, byAddress[key] = append(known, w), append(byAddress[key], w)
	return w
}

// Global notes a package-level variable.
func Global(name int, pointer any) int {
	globals = append(globals, find(name, pointer))
	return 0
}

// Closure notes what a function value has captured, as pairs of a name and a
// pointer, and returns the function.
func Closure[F any](f F, line int, pairs ...any) F {
	c := closure{line: line}
	for i := 0; i < len(pairs); i += 2 {
		c.captured = append(c.captured, find(pairs[i].(int), pairs[i+1]))
	}
	closures[*(*unsafe.Pointer)(unsafe.Pointer(&f))] = c
	return f
}

// Enter starts a call.
func Enter(function int) *Frame {
	var header [16]byte
	if runtime.Stack(header[:], false); !bytes.HasPrefix(header[:], []byte("goroutine 1 ")) {
		stop(Concurrent)
	}
	calls++
	f := &Frame{serial: calls, function: function}
	frames = append(frames, f)
	return f
}

// Note says where a call is and which variables are in scope, as pairs of a name
// and a pointer. A hidden variable cannot be pointed to, and has 0 instead.
func (f *Frame) Note(site int, pairs ...any) {
	before := f.variables
	f.site, f.variables = site, nil
	for i := 0; i < len(pairs); i += 2 {
		name := pairs[i].(int)
		if _, hidden := pairs[i+1].(int); !hidden {
			f.variables = append(f.variables, find(name, pairs[i+1]))
		} else if j := slices.IndexFunc(before, func(v *variable) bool { return v.name == name }); j >= 0 {
			f.variables = append(f.variables, before[j])
		}
	}
}

// At is Note, and records a step. It returns 0, so that it fits in a condition.
func (f *Frame) At(site int, pairs ...any) int {
	f.Note(site, pairs...)
	f.record(false)
	return 0
}

// Leave ends a call. It must be deferred.
func (f *Frame) Leave() {
	if pc, _, _, ok := runtime.Caller(1); !ok || runtime.FuncForPC(pc).Name() != "runtime.gopanic" {
		f.record(true)
	}
	frames = frames[:len(frames)-1]
}

func (f *Frame) record(returning bool) {
	if busy {
		return
	}
	printed, _ := output.Seek(0, io.SeekCurrent) // 0 once the program has closed it
	if printed > MaxOutput {
		stop(TooMuchOutput)
	}
	if steps++; steps > MaxSteps {
		stop(TooManySteps)
	}
	busy = true
	defer func() { busy = false }()
	step := Step{Site: f.site, Returning: returning, Active: f.serial, Printed: int(printed)}
	var queue []*variable
	visit := func(variables []*variable) (ids []int) {
		for _, v := range variables {
			if ids = append(ids, v.id); !slices.Contains(queue, v) {
				queue = append(queue, v)
			}
		}
		return ids
	}
	step.Globals = visit(globals)
	for i, frame := range frames {
		if i == 0 || i > len(frames)-maxCalls || frame == f {
			step.Calls = append(step.Calls, Call{frame.serial, frame.function, visit(frame.variables)})
		}
	}
	step.Omitted = len(frames) - len(step.Calls)
	for i := 0; i < len(queue); i++ {
		box := Box{ID: queue[i].id, Name: queue[i].name}
		for _, value := range cells(queue[i].value) {
			var w writer
			w.write(value, 0)
			if len(queue) > maxBoxes {
				w.links = slices.DeleteFunc(w.links, func(v *variable) bool { return !slices.Contains(queue, v) })
			}
			box.Cells = append(box.Cells, Cell{w.String(), visit(w.links)})
		}
		step.Boxes = append(step.Boxes, box)
	}
	write(step)
}
