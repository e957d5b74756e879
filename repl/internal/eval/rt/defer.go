package rt

import (
	"reflect"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
)

type pendingCall struct {
	closure *Closure
	args    []reflect.Value
}

// pending reads a function value and its arguments.
func pending(args []reflect.Value) pendingCall {
	call := pendingCall{closure: ClosureOf(args[0])}
	for _, arg := range args[1:] {
		call.args = append(call.args, Keep(arg))
	}
	return call
}

// NewDeferStack returns the list in which one call of a function keeps its deferred calls.
func NewDeferStack() *Function {
	return Native(reps(erase.Pointer), func(Call) []reflect.Value { return Values(unsafe.Pointer(new([]pendingCall))) })
}

// Defer takes a defer stack, a function value and its arguments.
func Defer() *Function {
	return Native(nil, func(c Call) []reflect.Value {
		stack := (*[]pendingCall)(c.Args[0].UnsafePointer())
		*stack = append(*stack, pending(c.Args[1:]))
		return nil
	})
}

// Go takes a function value and its arguments.
func Go() *Function {
	return Native(nil, func(c Call) []reflect.Value {
		call := pending(c.Args)
		if call.closure == nil {
			panic(FatalError("go of nil func value"))
		}
		c.G.job.spawn(func(g *G) { call.closure.enter(g, 0, call.args) }, nil)
		return nil
	})
}

// A deferFrame says which function may recover a panic: the one called at this depth.
type deferFrame struct {
	panic *Panic
	depth int
	outer *deferFrame
}

// RunDefers takes a defer stack and makes its calls, whether the function is returning or unwinding.
func RunDefers() *Function {
	return Native(nil, func(c Call) []reflect.Value {
		c.G.runDefers(c.Depth, (*[]pendingCall)(c.Args[0].UnsafePointer()))
		return nil
	})
}

// runDefers leaves g.Halt saying whether a panic is still under way.
func (g *G) runDefers(depth int, stack *[]pendingCall) {
	current, ok := g.takePanic()
	for ok && len(*stack) > 0 {
		last := len(*stack) - 1
		call := (*stack)[last]
		*stack = (*stack)[:last]

		g.deferring = &deferFrame{current, depth + 1, g.deferring}
		call.closure.enter(g, depth, call.args)
		g.deferring = g.deferring.outer

		var next *Panic
		next, ok = g.takePanic()
		if next != nil {
			next.follow(current)
			current = next
		} else if current != nil && current.recovered {
			current = nil
		}
	}
	if ok && current != nil {
		g.raise(current)
	}
}

func recoverPanic(c Call) []reflect.Value {
	for frame := c.G.deferring; frame != nil && frame.depth >= c.Depth; frame = frame.outer {
		if frame.depth == c.Depth && frame.panic != nil && !frame.panic.recovered {
			frame.panic.recovered = true
			return Values(AsInterface(frame.panic.value))
		}
	}
	return Values(AsInterface(nil))
}
