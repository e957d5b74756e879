package rt

import (
	"cmp"
	"fmt"
	"go/token"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// A Site is a place in the user's code through which a panic passed.
type Site struct {
	Function string
	Pos      token.Pos
	Repeats  int // further calls from the same place, in a recursion
}

// A Panic is a panic or a fatal error of the program.
type Panic struct {
	Trace   []Site // innermost first; of a long one, the two ends
	Omitted int    // sites left out after the first TraceEnds

	value     any
	locate    func(token.Pos) string
	text      string
	fatal     bool // runs no deferred call and cannot be recovered
	recovered bool
	during    *Panic // the panic that was unwinding when this one began
}

// TraceEnds is the number of sites kept from each end of a long trace.
const TraceEnds = 5

// FatalError returns the panic value that ends a program, with no deferred calls.
func FatalError(text string) *Panic { return &Panic{fatal: true, text: text} }

// Error gives the panic's value alone, as compiled code that recovers it would expect.
func (p *Panic) Error() string { return p.text }

// Fatal and Where tell package check what Go's own stack would. Where is the innermost of the user's lines.
func (p *Panic) Fatal() bool { return p.fatal }

func (p *Panic) Where() string {
	for _, site := range p.Trace {
		if line := p.locate(site.Pos); line != "" {
			return line
		}
	}
	return ""
}

// Heading gives the lines with which Go reports the panic.
func (p *Panic) Heading() string {
	if p.fatal {
		return "fatal error: " + p.text
	}
	heading := "panic: " + strings.ReplaceAll(p.text, "\n", "\n\t")
	if p.during == nil {
		return heading
	}
	earlier := p.during.Heading()
	if p.during.recovered {
		if p.during.text == p.text {
			return earlier + " [recovered, repanicked]"
		}
		earlier += " [recovered]"
	}
	return earlier + "\n\t" + heading
}

// describe works out the text, which may mean calling the value's Error or String method.
func (p *Panic) describe(from *G) {
	g := from.job.newG()
	defer g.release()
	for ; p != nil && p.text == ""; p = p.during {
		p.text = "(a value that could not be printed)"
		func() {
			defer g.catch()
			p.text = Call{G: g}.panicText(p.value)
		}()
	}
}

func (c Call) panicText(value any) string {
	box, ok := value.(Box)
	if !ok || c.stringMethod(box) != nil {
		return c.Machine().Library.Sprintf(c, "%v", value)
	}
	switch box.Type.Kind {
	case reflect.String:
		return fmt.Sprintf("%s(\"%s\")", box.Type.Name, box.Value)
	case reflect.Array, reflect.Chan, reflect.Func, reflect.Map, reflect.Pointer, reflect.Slice, reflect.Struct:
		return c.Machine().Library.Sprintf(c, "(%T) %[1]v", value)
	}
	return fmt.Sprintf("%s(%v)", box.Type.Name, box.Value)
}

// raise starts unwinding. It takes both the program's values and those of Go panics in compiled code.
func (g *G) raise(value any) {
	switch v := value.(type) {
	case *Panic:
		g.panic = v
	case nil:
		g.panic = &Panic{value: new(runtime.PanicNilError)}
	default:
		g.panic = &Panic{value: g.job.m.Undisguise(v)}
	}
	g.Halt = true
}

// takePanic stops unwinding and returns its cause, unless the goroutine has to end.
func (g *G) takePanic() (p *Panic, ok bool) {
	if g.panic != nil && g.panic.fatal {
		return nil, false
	}
	p, g.panic, g.Halt = g.panic, nil, false
	g.poll()
	return p, !g.Halt
}

// unwinding is the Go panic that carries Halt out of a native function.
type unwinding struct{}

func (unwinding) Error() string { return ErrInterrupted.Error() }

// catch, deferred, turns a Go panic into one of the program's.
func (g *G) catch() {
	switch r := recover().(type) {
	case nil:
	case Quit:
		g.job.whole().stop(Exit(0))
	case unwinding:
		g.Halt = true
	default:
		g.raise(r)
	}
}

// Passed records that an unwinding panic, or an interrupt, passed a site.
func (g *G) Passed(site Site) {
	switch {
	case !site.Pos.IsValid():
	case g.panic != nil:
		g.panic.passed(site)
	case !g.aside:
		g.job.ending.Lock()
		defer g.job.ending.Unlock()
		g.job.halted.passed(site)
	}
}

// Halted returns the places through which the job's first goroutine unwound when it was stopped from outside.
func (j *Job) Halted() *Panic {
	j.ending.Lock()
	defer j.ending.Unlock()
	return &Panic{Trace: slices.Clone(j.halted.Trace), Omitted: j.halted.Omitted}
}

// follow records that p began in a call that an earlier panic had set off, if there was one.
// Go's stack still has the earlier one's calls then, so its trace shows where the trouble started.
func (p *Panic) follow(earlier *Panic) {
	if earlier == nil {
		return
	}
	p.during = earlier
	for _, site := range earlier.Trace {
		p.passed(site)
	}
	p.Omitted += earlier.Omitted
}

func (p *Panic) passed(site Site) {
	if last := len(p.Trace) - 1; last >= 0 && p.Trace[last].Pos == site.Pos {
		p.Trace[last].Repeats += 1 + site.Repeats
		return
	}
	if len(p.Trace) == 2*TraceEnds {
		p.Omitted += 1 + p.Trace[TraceEnds].Repeats
		p.Trace = append(p.Trace[:TraceEnds], p.Trace[TraceEnds+1:]...)
	}
	p.Trace = append(p.Trace, site)
}

// A Fault is a check that lowered code makes for itself.
type Fault int

// The faults.
const (
	NilPointer Fault = iota
	BadIndex
	DivideByZero
	NegativeShift
	NilMap
	YieldAfterExit
	IteratorRecovered
)

// Fail panics as compiled code does for the fault. Where it can, it commits
// the same mistake, so that the words and the type are the Go run time's own.
func (g *G) Fail(fault Fault, index, length int) {
	defer g.catch()
	switch fault {
	case NilPointer:
		nilDereference()
	case BadIndex:
		_ = make([]struct{}, length)[index]
	case DivideByZero:
		_ = 1 / index
	case NegativeShift:
		_ = 1 << (index - 1)
	case NilMap:
		missingMap[0] = 0
	case YieldAfterExit:
		panic(RuntimeError("runtime error: range function continued iteration after function for loop body returned false"))
	case IteratorRecovered:
		panic(RuntimeError("runtime error: range function recovered a loop body panic and did not resume panicking"))
	}
}

var (
	missingMap     map[int]int
	missingPointer *int
)

func nilDereference() { *missingPointer = 0 }

// StackOverflow is the fatal error of a recursion that is too deep.
func StackOverflow() *Panic {
	return FatalError(fmt.Sprintf("stack overflow: more than %d calls deep; does the recursion ever stop?", MaxDepth))
}

// A RuntimeError is a [runtime.Error] that needs one of the user's type names in it.
type RuntimeError string

func (e RuntimeError) Error() string { return string(e) }
func (RuntimeError) RuntimeError()   {}

// GoType names the type that Go's run time gives the same error.
func (e RuntimeError) GoType() string {
	switch kind, _, _ := strings.Cut(string(e), ":"); kind {
	case "interface conversion":
		return "*runtime.TypeAssertionError"
	case "runtime error":
		return "runtime.errorString"
	}
	return "runtime.plainError"
}

// stringMethod returns the box's Error method, or else its String method, or nil.
func (c Call) stringMethod(box Box) *Method {
	return cmp.Or(box.Method("Error", (func() string)(nil)), box.Method("String", (func() string)(nil)))
}

// Value returns what the program panicked with.
func (p *Panic) Value() any { return p.value }
