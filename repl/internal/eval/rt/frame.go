package rt

import (
	"iter"
	"reflect"
	"sync"
	"unsafe"
)

// yaegi allocates every variable and subexpression of a function at each call,
// which costs far more than most bodies do. So a lowered function is a loop that
// serves one call after another, and a busy one waits between them as a coroutine.
const (
	coldCalls = 16  // a function's first calls in a job get a new frame each
	maxKept   = 512 // frames of one function; calls beyond them, in a deep recursion, do too
)

// A Link is how lowered code holds its [Frame].
type Link unsafe.Pointer

// An Op is something that lowered code asks of the run time.
type Op func(*Frame)

// A Frame is one of yaegi's frames for a function, and the call that it is serving.
type Frame struct {
	call    Call
	closure *Closure
	code    *Code

	// Variables of the lowered function.
	halt     *bool           // a copy of G.Halt after each Op, quicker to test
	stop     **bool          // points to G.Halt
	env      *unsafe.Pointer // the closure that was called
	resumeAt *int            // says which SelfCall has returned, or 0
	shared   []reflect.Value
	words    []*uint64 // the same, for those that are numbers of that size

	selfCalls   []*SelfCall // in progress
	savedWords  []uint64
	savedValues []reflect.Value

	operands []reflect.Value // room for those of one Op
	serving  bool
	wait     func(struct{}) bool // nil if the frame serves only one call
	resume   func() (struct{}, bool)
	dismiss  func()
}

// Goroutine returns the goroutine for which a frame is working.
func Goroutine(link Link) *G { return (*Frame)(link).call.G }

// Hook returns op in the form of a conversion of a Link, which is how yaegi can call it without reflection.
func (op Op) Hook() func(link, _ reflect.Value) {
	return func(link, _ reflect.Value) { op((*Frame)(link.UnsafePointer())) }
}

// Share gives the run time the addresses of a frame's variables: its parameters, its results, then any that an Op uses.
func Share(link Link, halt *bool, stop **bool, env *unsafe.Pointer, resume *int, variables ...any) {
	f := (*Frame)(link)
	f.halt, f.stop, f.env, f.resumeAt = halt, stop, env, resume
	f.shared, f.words = make([]reflect.Value, len(variables)), make([]*uint64, len(variables))
	for i, pointer := range variables {
		v := reflect.ValueOf(pointer).Elem()
		f.shared[i] = v
		if v.Kind() <= reflect.Float64 && v.Type().Size() == 8 {
			f.words[i] = variable[uint64](v)
		}
	}
}

// NextCall returns from the call in progress, if there is one, and begins
// another. It sets halt if the frame is no longer needed.
func NextCall(f *Frame) {
	if len(f.selfCalls) > 0 {
		f.endSelfCall()
		return
	}
	*f.resumeAt = 0
	if f.serving {
		if !f.call.G.Halt {
			for i, out := range f.call.Out {
				out.Set(f.shared[len(f.call.Args)+i])
			}
		}
		if f.wait == nil || !f.wait(struct{}{}) {
			*f.halt = true
			return
		}
	}
	for i, arg := range f.call.Args {
		f.shared[i].Set(arg)
	}
	f.serving, *f.halt, *f.stop, *f.env = true, false, &f.call.G.Halt, unsafe.Pointer(f.closure)
}

// An Operand is a constant or, if that is not valid, a shared variable.
type Operand struct {
	Constant reflect.Value
	Variable int
}

// CallOp calls callee or, if that is nil, the function value that is the first argument.
func CallOp(callee *Function, args []Operand, results []int, site Site) Op {
	return func(f *Frame) {
		all := f.operands[:0]
		for i := range args {
			if arg := &args[i]; arg.Constant.IsValid() {
				all = append(all, arg.Constant)
			} else {
				all = append(all, f.shared[arg.Variable])
			}
		}
		for _, variable := range results {
			all = append(all, f.shared[variable])
		}
		f.operands = all
		c := Call{f.call.G, f.call.Depth, all[:len(args):len(args)], all[len(args):]}
		c.G.site = &site
		if callee != nil {
			callee.run(c)
		} else {
			c.Args = c.Args[1:]
			ClosureOf(all[0]).run(c)
		}
		*f.halt = c.G.Halt
		if *f.halt {
			c.G.Passed(site)
		}
	}
}

// Code is one version of a lowered function.
type Code struct {
	Body func(Link)
	// Wrapper says that it only adapts a method. It does not count as a call, so that the method can recover.
	Wrapper bool

	mu          sync.Mutex
	idle        []*Frame
	calls, kept int
}

func (code *Code) run(c Call, closure *Closure) {
	if !code.Wrapper {
		c.Depth++
		if c.Depth > MaxDepth {
			c.G.raise(StackOverflow())
			return
		}
	}
	beat(beatsPerCall)
	if c.G.Halt {
		return
	}
	f := code.take(c.Machine())
	f.call, f.closure = c, closure
	if f.resume == nil {
		f.serve()
		return
	}
	_, alive := f.resume()
	code.mu.Lock()
	if alive {
		code.idle = append(code.idle, f)
	} else {
		code.kept--
	}
	code.mu.Unlock()
}

func (code *Code) take(m *Machine) (f *Frame) {
	code.mu.Lock()
	defer code.mu.Unlock()
	if last := len(code.idle) - 1; last >= 0 {
		f, code.idle[last], code.idle = code.idle[last], nil, code.idle[:last]
		return f
	}
	f = &Frame{code: code}
	code.calls++
	if code.calls > coldCalls && code.kept < maxKept && !m.Plain {
		code.kept++
		if code.kept == 1 {
			m.keeping.Store(code, nil)
		}
		f.resume, f.dismiss = iter.Pull(func(wait func(struct{}) bool) {
			f.wait = wait
			f.serve()
		})
	}
	return f
}

func (f *Frame) serve() {
	defer func() {
		// Lowered code checks for every fault itself, so this is yaegi's own.
		if r := recover(); r != nil {
			f.call.G.raise(FatalError(InternalError{r}.Error()))
		}
	}()
	f.code.Body(Link(f))
}

// dismissFrames ends the frames that wait for a call. They hold goroutines, and the values of their last calls.
func (m *Machine) dismissFrames() {
	for key := range m.keeping.Range {
		code := key.(*Code)
		code.mu.Lock()
		idle := code.idle
		code.idle, code.calls = nil, 0
		code.kept -= len(idle)
		if code.kept == 0 {
			m.keeping.Delete(code)
		}
		code.mu.Unlock()
		for _, f := range idle {
			f.dismiss()
		}
	}
}
