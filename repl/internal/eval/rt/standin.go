package rt

import (
	"context"
	"iter"
	"reflect"
	"slices"

	"queenslab/repl/internal/eval/erase"
)

// A Library is what the machine needs of the packages that programs import. Package stdlib
// has the one there is. The rest of this file is what that needs of the machine in return.
type Library interface {
	// Method returns a method of the compiled type t.
	Method(t reflect.Type, name string, sig Signature) *Function
	// Sprintf and EncodeJSON are fmt.Sprintf and json.Marshal, for values that may be boxes.
	Sprintf(c Call, format string, args ...any) string
	EncodeJSON(c Call, box Box) ([]byte, error)
}

// Context ends when the call's job is stopped.
func (c Call) Context() context.Context { return c.G.job.ctx }

// LastingContext is Context for a result, such as an iterator, that later inputs may use.
func (c Call) LastingContext() context.Context {
	return Polite(jobContext{context.Background(), c.G.job})
}

// Polite returns ctx, but gives others a turn whenever compiled code asks it whether to go on.
func Polite(ctx context.Context) context.Context { return politeContext{ctx} }

// Exit ends the call's job as os.Exit would a program. It does not return.
func (c Call) Exit(status int) {
	c.G.job.whole().current().stop(Exit(status))
	panic(unwinding{})
}

// Go starts a function value as a goroutine of the program, then calls finish if there is one.
func (c Call) Go(f *Closure, finish func()) {
	c.G.job.spawn(func(g *G) { f.enter(g, 0, nil) }, finish)
}

// Later returns a function that starts f as a goroutine of the program, for a timer to call.
func (c Call) Later(f *Closure) func() {
	job := c.G.job
	return func() { job.spawn(func(g *G) { f.enter(g, 0, nil) }, nil) }
}

// Detached returns a way to call f, which has no parameters, after this call has returned.
func (c Call) Detached(f *Closure) func() []reflect.Value {
	job := c.G.job
	return func() (results []reflect.Value) {
		job.current().reenter(f.Function, func(c Call) { results = c.Run(f) })
		return results
	}
}

// Try calls a method of x, and catches its panic as fmt does.
func (c Call) Try(x any, method *Method, args ...reflect.Value) (results []reflect.Value, failure *Panic) {
	func() {
		defer c.G.catch()
		c.Depth += ReentryDepth
		results = c.CallMethod(x, method, args...)
	}()
	failure, _ = c.G.takePanic()
	return results, failure
}

// Deeper counts one more level of a recursion in compiled code.
func (c Call) Deeper() Call {
	c.Depth++
	if c.Depth > MaxDepth {
		panic(StackOverflow())
	}
	return c
}

// Line names the user's line that made the call.
func (c Call) Line() string { return c.Machine().Locate(c.G.site.Pos) }

// Quit is the panic with which a native function ends the program, as os.Exit(0) does.
type Quit struct{}

// Concurrent reports whether the call is on another goroutine than the one that the input began on.
// It knows of those that compiled code has started only while [Machine.Stepping] is set.
func (c Call) Concurrent() bool { return c.G.aside || c.G.foreign }

// Panicking reports whether the call is a deferred one that a panic has set off.
func (c Call) Panicking() bool { return c.G.deferring != nil && c.G.deferring.panic != nil }

// Forwards records that f does nothing but call fn, which compiled code can then be given in its place.
func (f *Function) Forwards(fn reflect.Value) { f.compiled = fn }

// Around returns a native function with wrapper deciding how it is called.
func (f *Function) Around(wrapper func(c Call, call func(Call))) *Function {
	return Native(f.Results, func(c Call) (results []reflect.Value) {
		wrapper(c, func(c Call) { results = f.native(c) })
		return results
	})
}

// InOwnJob makes a call of package check. A check gives up on a function that
// hangs; with a job of its own, that function is then stopped too.
func InOwnJob(c Call, call func(Call)) {
	m := c.Machine()
	job := m.newJob(c.G.job.ctx)
	job.parent = c.G.job
	g := job.newG()
	m.live.Add(1) // the check's own clock will end a deadlock
	defer func() {
		m.live.Add(-1)
		g.release()
		job.stop(ErrInterrupted)
	}()
	c.G = g
	call(c)
}

// Pull is iter.Pull, for any number of values at a time.
func (c Call) Pull(sig Signature) []reflect.Value {
	seq, job := ClosureOf(c.Args[0]), c.G.job
	yieldType, nextType := sig.Params[0].Params[0], sig.Results[0]
	var g *G // the iterator's, which works for whoever asks for the next value
	next, stop := iter.Pull(func(yield func([]reflect.Value) bool) {
		send := Signature{yieldType.Params, yieldType.Results}.Native(func(c Call) []reflect.Value {
			c.G.release() // a parked iterator is not running code
			more := yield(slices.Clone(c.Args))
			job.current().adopt(g)
			return Values(more)
		})
		g = job.current().newG()
		g.aside = true
		defer g.release()
		seq.enter(g, 0, Values(send.Value()))
		if g.panic != nil {
			panic(g.panic)
		} else if g.Halt {
			panic(unwinding{})
		}
	})
	end := variables(erase.Reps(nextType.Results))
	return Values(
		Signature{Results: nextType.Results}.Native(func(Call) []reflect.Value {
			if item, ok := next(); ok {
				return append(item, reflect.ValueOf(true))
			}
			return end
		}).Value(),
		Signature{}.Native(func(Call) []reflect.Value { stop(); return nil }).Value(),
	)
}

// Block waits for acquire to return. If the job is stopped first, release undoes it when it does.
func (c Call) Block(acquire, release func()) {
	result, stopped := make(chan any), c.G.job.ctx.Done()
	go func() {
		defer func() {
			failure := recover()
			select {
			case result <- failure:
			case <-stopped:
				if failure == nil {
					release()
				}
			}
		}()
		acquire()
	}()
	if _, failure, _ := c.wait(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(result)}); !failure.IsNil() {
		panic(failure.Interface())
	}
}
