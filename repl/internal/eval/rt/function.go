package rt

import (
	"cmp"
	"fmt"
	"go/token"
	"path"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"

	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval/erase"
)

// A Closure is what a function value points to. Its captured variables follow it in memory.
type Closure struct{ Function *Function }

// A Function can be called by lowered code. Either yaegi runs it or the run time does.
type Function struct {
	Closure // the function as a value, with nothing captured
	Results []reflect.Type
	Name    string    // as the Go run time gives it; empty for a closure
	Pos     token.Pos // where it was written
	// Code is set if yaegi runs it. Setting it again redefines the function for all its callers.
	Code atomic.Pointer[Code]

	native   func(Call) []reflect.Value
	compiled reflect.Value // set if it only forwards to this compiled function
	entries  atomic.Int64  // calls from compiled code that are in progress
}

// A Signature lists a function's parameters, receiver first, and its results.
type Signature struct{ Params, Results []*erase.Type }

// A Call is a call in progress. Args may be the caller's own variables, so
// they must not be set, and what outlasts the call needs [Keep].
type Call struct {
	G     *G
	Depth int
	Args  []reflect.Value
	Out   []reflect.Value // the variables for its results
}

// NewFunction returns a function that has yet to be given its code.
func NewFunction(results []reflect.Type) *Function {
	f := &Function{Results: results}
	f.Function = f
	return f
}

// Value returns f as a function value of the program.
func (f *Function) Value() reflect.Value { return reflect.ValueOf(unsafe.Pointer(&f.Closure)) }

// Native returns a function that the run time implements. Its body returns the
// results, or sets them in Out and returns nil. A Go panic there is a panic of the program.
func Native(results []reflect.Type, body func(Call) []reflect.Value) *Function {
	f := NewFunction(results)
	f.native = body
	return f
}

// Native is [Native] for a signature.
func (s Signature) Native(body func(Call) []reflect.Value) *Function {
	return Native(erase.Reps(s.Results), body)
}

func (f *Function) runNative(c Call) {
	defer c.G.catch()
	beat(1)
	for i, result := range f.native(c) {
		c.Out[i].Set(result)
	}
}

// An InternalError is a fault of the prompt, not of the program.
type InternalError struct{ Cause any }

func (e InternalError) Error() string {
	return fmt.Sprintf("%s (%v); the fault is in Queens Lab, not in your code", diagnostic.NotInterpreted, e.Cause)
}

// run calls the closure. If G.Halt is then set, the results mean nothing.
func (c *Closure) run(call Call) {
	switch {
	case c == nil:
		call.G.Fail(NilPointer, 0, 0)
	case c.Function.native != nil:
		c.Function.runNative(call)
	default:
		c.Function.Code.Load().run(call, c)
	}
}

// variables returns new variables for the closure's results.
func (c *Closure) variables() []reflect.Value {
	if c == nil {
		return nil
	}
	return variables(c.Function.Results)
}

func variables(list []reflect.Type) []reflect.Value {
	out := make([]reflect.Value, len(list))
	for i, t := range list {
		out[i] = reflect.New(t).Elem()
	}
	return out
}

// enter is run, with the results in new variables.
func (c *Closure) enter(g *G, depth int, args []reflect.Value) []reflect.Value {
	out := c.variables()
	c.run(Call{g, depth, args, out})
	return out
}

// Repeated is Run, for many calls of a closure with one result. Each overwrites the last one's.
func (c Call) Repeated(closure *Closure) func(args ...reflect.Value) reflect.Value {
	c.Out = closure.variables()
	return func(args ...reflect.Value) reflect.Value {
		call := c
		call.Args = args
		closure.run(call)
		c.Check()
		return c.Out[0]
	}
}

// Run is enter for native functions: on failure it does not return.
func (c Call) Run(closure *Closure, args ...reflect.Value) []reflect.Value {
	results := closure.enter(c.G, c.Depth, args)
	c.Check()
	return results
}

// Check does not return if the goroutine is to unwind.
func (c Call) Check() {
	if c.G.Halt {
		panic(unwinding{})
	}
}

// Machine returns the one on which the call runs.
func (c Call) Machine() *Machine { return c.G.job.m }

// ClosureOf returns what a function value points to.
func ClosureOf(v reflect.Value) *Closure { return (*Closure)(v.UnsafePointer()) }

// Values lists results or arguments. Each is a Go value, or already a [reflect.Value].
func Values(list ...any) []reflect.Value {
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

// Keep returns a copy of v, which may be a variable that will change.
func Keep(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

// AsInterface returns x as a value of the Rep of interfaces.
func AsInterface(x any) reflect.Value { return reflect.ValueOf(&x).Elem() }

func reps(list ...reflect.Type) []reflect.Type { return list }

var (
	intRep  = reflect.TypeFor[int]()
	boolRep = reflect.TypeFor[bool]()
)

// Compiled returns the compiled function to which f forwards, if that is all it does.
func (f *Function) Compiled() reflect.Value { return f.compiled }

// IsNative reports whether the run time implements f.
func (f *Function) IsNative() bool { return f.native != nil }

// variable returns the address of v, whose type has the layout of T.
func variable[T any](v reflect.Value) *T { return (*T)(unsafe.Pointer(v.UnsafeAddr())) }

// String names f for a listing of lowered code.
func (f *Function) String() string {
	switch {
	case f == nil:
		return "a function value"
	case f.Name == "" && f.native != nil:
		return path.Base(runtime.FuncForPC(reflect.ValueOf(f.native).Pointer()).Name())
	}
	return cmp.Or(f.Name, "a closure")
}
