package rt

import (
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
)

// A Closure is what a function value points to. Its captured variables follow it in memory.
type Closure struct {
	Code     unsafe.Pointer // a Go func of type Function.Type
	Function *Function
}

// A Function can be called by lowered code. Whether yaegi runs it or the run time
// does, its arguments start with the goroutine, the depth of calls and the closure.
type Function struct {
	Closure // the function as a value, with nothing captured
	Type    reflect.Type
	Name    string // as the Go run time gives it; empty for a closure

	native   func(Call) []reflect.Value
	zeros    []reflect.Value // its results when it fails
	compiled reflect.Value   // set if it only forwards to this compiled function
	entries  atomic.Int64    // calls from compiled code that are in progress
}

// A Signature lists a function's parameters, receiver first, and its results.
type Signature struct{ Params, Results []*erase.Type }

// A Call is a call of a native function in progress.
type Call struct {
	G     *G
	Depth int
	Args  []reflect.Value
}

var hiddenParams = []reflect.Type{reflect.TypeFor[*G](), reflect.TypeFor[int](), erase.Pointer}

// FuncType returns the Go type of lowered functions with the given parameters and results.
func FuncType(params, results []reflect.Type) reflect.Type {
	if len(hiddenParams)+len(params)+len(results) > 128 {
		panic(erase.Unsupported("a function with more than 125 parameters and results"))
	}
	return reflect.FuncOf(slices.Concat(hiddenParams, params), results, false)
}

// NewFunction returns a function that has yet to be given its code.
func NewFunction(params, results []reflect.Type) *Function {
	f := &Function{Type: FuncType(params, results)}
	f.Function = f
	for _, t := range results {
		f.zeros = append(f.zeros, reflect.Zero(t))
	}
	return f
}

// Variable returns the variable that holds f's code. Setting it redefines f for all its callers.
func (f *Function) Variable() reflect.Value {
	return reflect.NewAt(f.Type, unsafe.Pointer(&f.Code)).Elem()
}

// Value returns f as a function value of the program.
func (f *Function) Value() reflect.Value { return reflect.ValueOf(unsafe.Pointer(&f.Closure)) }

// Native returns a function that the run time implements. A Go panic in body is a panic of the program.
func Native(params, results []reflect.Type, body func(Call) []reflect.Value) *Function {
	f := NewFunction(params, results)
	f.native = body
	f.Variable().Set(reflect.MakeFunc(f.Type, func(in []reflect.Value) []reflect.Value {
		return f.runNative(Call{(*G)(in[0].UnsafePointer()), int(in[1].Int()), in[len(hiddenParams):]})
	}))
	return f
}

// Native is [Native] for a signature.
func (s Signature) Native(body func(Call) []reflect.Value) *Function {
	return Native(erase.Reps(s.Params), erase.Reps(s.Results), body)
}

func (f *Function) runNative(c Call) (results []reflect.Value) {
	results = f.zeros //nolint:wastedassign // returned after a panic
	defer c.G.catch()
	takeTurns()
	return f.native(c)
}

// An InternalError is a fault of the prompt, not of the program.
type InternalError struct{ Cause any }

func (e InternalError) Error() string {
	return fmt.Sprintf("the prompt could not run this (%v); the fault is in Queens Lab, not in your code", e.Cause)
}

// enter calls the closure. If g.Halt is then set, the results mean nothing.
func (c *Closure) enter(g *G, depth int, args []reflect.Value) (results []reflect.Value) {
	if c == nil {
		g.Fail(NilPointer, 0, 0)
		return nil
	}
	f := c.Function
	if f.native != nil {
		return f.runNative(Call{g, depth, args})
	}
	defer func() {
		// Lowered code checks for every fault itself, so this is yaegi's own.
		if r := recover(); r != nil {
			g.raise(fatal(InternalError{r}.Error()))
		}
	}()
	in := make([]reflect.Value, 0, len(hiddenParams)+len(args))
	in = append(in, reflect.ValueOf(g), reflect.ValueOf(depth), reflect.ValueOf(unsafe.Pointer(c)))
	return f.Variable().Call(append(in, args...))
}

// call is enter for native functions: on failure it does not return.
func (c Call) call(closure *Closure, args ...reflect.Value) []reflect.Value {
	results := closure.enter(c.G, c.Depth, args)
	c.check()
	return results
}

func (c Call) check() {
	if c.G.Halt {
		panic(unwinding{})
	}
}

func (c Call) machine() *Machine { return c.G.job.m }

func closureOf(v reflect.Value) *Closure { return (*Closure)(v.UnsafePointer()) }

func values(list ...any) []reflect.Value {
	out := make([]reflect.Value, len(list))
	for i, x := range list {
		if v, ok := x.(reflect.Value); ok {
			out[i] = v
		} else {
			out[i] = reflect.ValueOf(x)
		}
	}
	return out
}

// keep returns a copy of v, which may be a variable that will change.
func keep(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// iface returns x as a value of the Rep of interfaces.
func iface(x any) reflect.Value { return reflect.ValueOf(&x).Elem() }

func reps(list ...reflect.Type) []reflect.Type { return list }

var (
	intRep  = reflect.TypeFor[int]()
	boolRep = reflect.TypeFor[bool]()
)

// Compiled returns the compiled function to which f forwards, if that is all it does.
func (f *Function) Compiled() reflect.Value { return f.compiled }

// IsNative reports whether the run time implements f.
func (f *Function) IsNative() bool { return f.native != nil }
