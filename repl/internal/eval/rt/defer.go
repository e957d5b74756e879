package rt

import (
	"reflect"
	"slices"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
)

type pendingCall struct {
	closure *Closure
	args    []reflect.Value
}

// pending reads a function value and its arguments.
func pending(args []reflect.Value) pendingCall {
	return pendingCall{closureOf(args[0]), slices.Clone(args[1:])}
}

// NewDeferStack returns the list in which one call of a function keeps its deferred calls.
func NewDeferStack() unsafe.Pointer { return unsafe.Pointer(new([]pendingCall)) }

// Defer takes a defer stack, a function value and its arguments.
func Defer(args []reflect.Type) *Function {
	return Native(append(reps(erase.Pointer, erase.Pointer), args...), nil, func(c Call) []reflect.Value {
		stack := (*[]pendingCall)(c.Args[0].UnsafePointer())
		*stack = append(*stack, pending(c.Args[1:]))
		return nil
	})
}

// Go takes a function value and its arguments.
func Go(args []reflect.Type) *Function {
	return Native(append(reps(erase.Pointer), args...), nil, func(c Call) []reflect.Value {
		call := pending(c.Args)
		if call.closure == nil {
			panic(fatal("go of nil func value"))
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

// RunDefers makes a function's deferred calls, whether it is returning or
// unwinding. Afterwards g.Halt says whether a panic is still under way.
func RunDefers(g *G, depth int, stackPointer unsafe.Pointer) {
	stack := (*[]pendingCall)(stackPointer)
	current, ok := g.takePanic()
	for ok && len(*stack) > 0 {
		last := len(*stack) - 1
		call := (*stack)[last]
		*stack = (*stack)[:last]

		g.deferring = &deferFrame{current, depth + 1, g.deferring}
		call.closure.enter(g, depth, call.args)
		g.deferring = g.deferring.outer

		var next *Panic
		if next, ok = g.takePanic(); next != nil {
			next.during, current = current, next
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
			return values(iface(frame.panic.value))
		}
	}
	return values(iface(nil))
}
