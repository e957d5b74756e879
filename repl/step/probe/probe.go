// Package probe is what a program calls while it is being stepped. Package step inserts those
// calls, so there is no reason to import it by hand. It runs inside the program, compiled or on
// the evaluator, and so the two record the same steps.
//
// The program reports each variable once, by its address. At every step the recorder looks at the
// variables in view, and describes again only those whose memory has changed (describe.go). A step
// shares all the rest with the one before, which makes it cheap enough to record every step of a long
// run and let go of the middle. At the end the kept steps become a [Recording], in tables.
package probe

import (
	"embed"
	"slices"
	"sync/atomic"
	"unsafe"

	"queenslab/internal/literal"
)

// Source holds this package, for a program that is compiled away from the module.
//
//go:embed probe.go describe.go recording.go compiled.go
var Source embed.FS

// Path is this package's import path.
const Path = "queenslab/repl/step/probe"

// The limits of a recording.
const (
	FirstSteps = 40_000  // are kept from the start of a run
	LastSteps  = 2_000   // and from its end
	MaxDepth   = 200_000 // calls in progress, past which the program is stopped
	ShownCalls = 6       // have their variables in a step: the first, and the latest
	maxPrinted = 2_000   // bytes that are kept of what one step prints
	maxLinked  = 60      // variables in a step, before pointers are no longer followed
)

// Off is the frame of a call that is not being recorded.
const Off = -1

// A Stop is why recording ended before the program did.
type Stop int

// The reasons.
const (
	NotStopped Stop = iota
	TooManySteps
	TooMuchOutput
	TooDeep
	Concurrent // this alone does not end the program
)

// Settings are those of one run.
type Settings struct {
	// Run tells this run's code from a closure that an earlier run left at the prompt.
	Run int
	// First is the function with whose call recording begins, or -1 to begin at once.
	First int
	// The program is stopped past these. MaxOutput is in bytes, and 0 means no limit.
	MaxSteps, MaxOutput int
}

// A Recorder follows one run. Its methods take variables as pairs of a name's number and a pointer.
type Recorder struct {
	Look    func(any) literal.Value // opens what the program passed
	Printed func() string           // returns what has gone to standard output since it was last called
	Quit    func()                  // ends the program

	settings Settings
	stop     Stop
	started  bool
	busy     atomic.Bool // a library's String method may call back into the program

	frames    []*frame
	globals   frame
	elsewhere frame // what is reached only through pointers and closures
	unwinding int   // the number of frames that a panic has left, or 0 for no panic

	byAddress         map[unsafe.Pointer][]*variable
	closures          map[unsafe.Pointer]closure
	remembered        int // how many entries those two had when they were last pruned
	variables, calls  int // how many there have been
	steps, printed    int
	first, last       []step   // last is a ring
	groups            []*group // of the latest step
	queue             []*variable
	fingerprintBuffer []byte
}

// A variable is one of the program's. A declaration makes a new one each time that it runs.
type variable struct {
	id, name    int
	at          unsafe.Pointer
	value       literal.Value // holding it keeps its address from being used again
	fingerprint []byte
	links       []*variable
	box         *box // as it was last described
	visited     int  // in which step
}

// A frame is a call in progress.
type frame struct {
	call      *call
	site      int
	captured  int // how many of its first variables it has captured
	variables []*variable
	group     *group // as it was last recorded
}

type closure struct {
	line     int
	captured []*variable
}

// Start begins a run.
func (r *Recorder) Start(s Settings) {
	r.settings, r.started = s, s.First < 0
	r.byAddress, r.closures = map[unsafe.Pointer][]*variable{}, map[unsafe.Pointer]closure{}
}

// IsOf reports whether it is recording a run.
func (r *Recorder) IsOf(run int) bool { return run == r.settings.Run }

// IsBusy reports whether it is describing a value, during which that goroutine must not call it again.
// Unlike its other methods, this is safe for concurrent use.
func (r *Recorder) IsBusy() bool { return r.busy.Load() }

func (r *Recorder) isOff(frame int) bool {
	return frame == Off || frame >= len(r.frames) || r.stop != NotStopped
}

// find returns nil for a variable that is hidden where it is reported, and so has no pointer.
func (r *Recorder) find(name, pointer any) *variable {
	if pointer == nil {
		return nil
	}
	p := r.Look(pointer)
	at := p.Raw().UnsafePointer()
	// Variables of size 0 share an address, and a struct shares one with its first field.
	if i := slices.IndexFunc(r.byAddress[at], func(v *variable) bool { return v.name == name }); i >= 0 {
		return r.byAddress[at][i]
	}
	r.variables++
	v := &variable{id: r.variables, name: name.(int), at: at, value: p.Elem()}
	r.byAddress[at] = append(r.byAddress[at], v)
	return v
}

func (r *Recorder) findAll(list []*variable, pairs []any) []*variable {
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, r.find(pair[0], pair[1]))
	}
	return list
}

// Global notes package-level variables.
func (r *Recorder) Global(pairs []any) { r.globals.variables = r.findAll(r.globals.variables, pairs) }

// Closure notes what the function value f, which is written on a line, has captured.
func (r *Recorder) Closure(run int, f unsafe.Pointer, line int, pairs []any) {
	if r.IsOf(run) && r.stop == NotStopped {
		r.closures[f] = closure{line, r.findAll(nil, pairs)}
	}
}

// Enter starts a call, and returns the number of its frame. The pairs are what it has captured, and then its parameters.
func (r *Recorder) Enter(run, function, captured int, pairs []any) int {
	if !r.started && r.IsOf(run) && function == r.settings.First {
		r.started = true
		r.Printed() // what came out before this belongs to no step
	}
	if !r.IsOf(run) || !r.started || r.stop != NotStopped {
		return Off
	}
	if len(r.frames) == MaxDepth {
		r.quit(TooDeep)
		return Off
	}
	r.calls++
	f := &frame{call: &call{serial: r.calls, function: function, depth: len(r.frames)}, captured: captured, variables: r.findAll(nil, pairs)}
	if len(r.frames) > 0 {
		f.call.parent = r.frames[len(r.frames)-1].call
	}
	for _, v := range f.variables[captured:] {
		r.refresh(v)
		f.call.arguments = append(f.call.arguments, v.box.value)
	}
	r.frames = append(r.frames, f)
	return len(r.frames) - 1
}

// Note says which variables are in scope. Scopes nest, so those are the first few of the last report, and then some new ones.
func (r *Recorder) Note(frame, kept int, pairs []any) {
	if !r.isOff(frame) {
		f := r.frames[frame]
		f.variables = r.findAll(f.variables[:min(kept, len(f.variables))], pairs)
	}
}

// At is Note, and records a step.
func (r *Recorder) At(frame, site, kept int, pairs []any) {
	if r.isOff(frame) {
		return
	}
	r.Note(frame, kept, pairs)
	if frame < r.unwinding { // the panic was recovered
		r.unwinding = 0
	}
	r.frames[frame].site = site
	r.record(r.frames[frame], Running)
}

// Leave ends a call. It is given pointers to the results.
func (r *Recorder) Leave(frame int, panicking bool, results []any) {
	if r.isOff(frame) {
		return
	}
	f := r.frames[frame]
	switch {
	case !panicking:
		if frame < r.unwinding {
			r.unwinding = 0
		}
		for _, pointer := range results {
			described, _ := r.describe(r.Look(pointer).Elem())
			f.call.results = append(f.call.results, described)
		}
		f.call.returned = true
		r.record(f, Returning)
	case r.unwinding == 0:
		r.record(f, Failing)
		fallthrough
	default:
		r.unwinding = max(frame, 1)
	}
	r.frames = r.frames[:frame]
}

// Fail records a last step where a run was ended from outside, with no chance to leave its calls.
func (r *Recorder) Fail() {
	if len(r.frames) > 0 && r.unwinding == 0 && r.stop == NotStopped {
		r.record(r.frames[len(r.frames)-1], Failing)
	}
}

// GiveUp ends the recording of a program that has been found to run on several goroutines.
func (r *Recorder) GiveUp() { r.stop = Concurrent }

func (r *Recorder) quit(why Stop) {
	r.stop = why
	r.Quit()
}

func (r *Recorder) record(active *frame, kind Kind) {
	printed := r.Printed()
	r.printed += len(printed)
	switch {
	case kind == Failing:
	case r.settings.MaxOutput > 0 && r.printed > r.settings.MaxOutput:
		r.quit(TooMuchOutput)
		return
	case r.steps == r.settings.MaxSteps:
		r.quit(TooManySteps)
		return
	}
	r.steps++
	r.observe(active)
	s := step{number: r.steps, site: active.site, kind: kind, call: active.call, groups: r.groups, printed: withoutPictures(printed)}
	switch {
	case len(r.first) < FirstSteps:
		r.first = append(r.first, s)
	case len(r.last) < LastSteps:
		r.last = append(r.last, s)
	default:
		r.last[(r.steps-FirstSteps-1)%LastSteps] = s
	}
	if len(r.byAddress)+len(r.closures) > 2*r.remembered+4096 {
		r.prune()
	}
}

// observe brings r.groups up to date: the package's variables, those of each shown call, and those that they lead to.
func (r *Recorder) observe(active *frame) {
	r.queue = r.queue[:0]
	groups := make([]*group, 0, ShownCalls+3) // which stays on the stack, unless something has changed
	groups = append(groups, r.groupOf(&r.globals))
	latest := max(1, len(r.frames)-ShownCalls+1)
	groups = append(groups, r.groupOf(r.frames[0]))
	if 0 < active.call.depth && active.call.depth < latest { // the body of a loop over a deep iterator
		groups = append(groups, r.groupOf(active))
	}
	for _, f := range r.frames[min(latest, len(r.frames)):] {
		groups = append(groups, r.groupOf(f))
	}
	r.elsewhere.variables = r.elsewhere.variables[:0]
	for i := 0; i < len(r.queue) && len(r.elsewhere.variables) < maxLinked; i++ {
		if v := r.queue[i]; v.visited != r.steps {
			r.visit(v)
			r.elsewhere.variables = append(r.elsewhere.variables, v)
		}
	}
	groups = append(groups, r.groupOf(&r.elsewhere))
	if !slices.Equal(groups, r.groups) {
		r.groups = slices.Clone(groups)
	}
}

// visit looks at a variable once in a step, and queues those that it leads to.
func (r *Recorder) visit(v *variable) {
	if v.visited != r.steps {
		v.visited = r.steps
		r.refresh(v)
		r.queue = append(r.queue, v.links...)
	}
}

// groupOf returns a frame's variables as they are now, which is mostly the group that it returned before.
func (r *Recorder) groupOf(f *frame) *group {
	boxes := make([]*box, 0, 16)
	for i, v := range f.variables {
		switch {
		case v == nil:
		case i < f.captured: // it belongs to another call, which may have returned
			r.refresh(v)
			r.queue = append(r.queue, v)
			boxes = append(boxes, v.box)
		default:
			r.visit(v)
			boxes = append(boxes, v.box)
		}
	}
	if f.group == nil || !slices.Equal(boxes, f.group.boxes) {
		f.group = &group{call: f.call, captured: f.captured, boxes: slices.Clone(boxes)}
	}
	return f.group
}

// prune forgets the variables and closures that nothing in view leads to, of which a long loop makes millions.
func (r *Recorder) prune() {
	live := map[*variable]bool{}
	for _, f := range slices.Concat(r.frames, []*frame{&r.globals, &r.elsewhere}) {
		for _, v := range f.variables {
			live[v] = true
		}
	}
	for at, list := range r.byAddress {
		r.byAddress[at] = slices.DeleteFunc(list, func(v *variable) bool { return !live[v] })
		if len(r.byAddress[at]) == 0 {
			delete(r.byAddress, at)
		}
	}
	for at, c := range r.closures {
		if slices.ContainsFunc(c.captured, func(v *variable) bool { return !live[v] }) || len(r.closures) > 1000 {
			delete(r.closures, at)
		}
	}
	r.remembered = len(r.byAddress) + len(r.closures)
}
