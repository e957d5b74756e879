package rt

import (
	oldrand "math/rand"
	"math/rand/v2"
	"reflect"
	"strings"
	"sync/atomic"

	"queenslab/queens"
	"queenslab/repl/internal/eval/erase"
)

// direct returns a way to call fn without reflection, if it has one of the signatures that are common in loops.
func direct(fn any) func(Call) []reflect.Value {
	switch fn := fn.(type) {
	case func() float64:
		return func(c Call) []reflect.Value { return result(c, fn()) }
	case func(int) int:
		return unary(fn)
	case func(int) string:
		return unary(fn)
	case func(float64) float64:
		return unary(fn)
	case func(rune) bool:
		return unary(fn)
	case func(uint) int:
		return unary(fn)
	case func(uint64) int:
		return unary(fn)
	case func([]bool) int:
		return unary(fn)
	case func(string) string:
		return func(c Call) []reflect.Value { TakeTurns(); return result(c, fn(c.Args[0].String())) }
	case func(*rand.Rand) float64:
		return unary(fn)
	case func(*queens.Rand) float64:
		return unary(fn)
	case func(*queens.Rand, int) int:
		return binary(fn)
	case func(*oldrand.Rand) float64:
		return unary(fn)
	case func(float64, float64) float64:
		return binary(fn)
	case func(*rand.Rand, int) int:
		return binary(fn)
	case func(*oldrand.Rand, int) int:
		return binary(fn)
	case func(*strings.Builder, byte) error: // a Builder never fails
		return binary(func(b *strings.Builder, x byte) any { return fn(b, x) })
	case func(*strings.Builder, string) (int, error):
		return func(c Call) []reflect.Value {
			n, _ := fn(argument[*strings.Builder](c, 0), c.Args[1].String())
			c.Out[1].SetZero()
			return result(c, n)
		}
	}
	return nil
}

func unary[A, R any](fn func(A) R) func(Call) []reflect.Value {
	return func(c Call) []reflect.Value { return result(c, fn(argument[A](c, 0))) }
}

func binary[A, B, R any](fn func(A, B) R) func(Call) []reflect.Value {
	return func(c Call) []reflect.Value { return result(c, fn(argument[A](c, 0), argument[B](c, 1))) }
}

func argument[T any](c Call, i int) T {
	x, _ := reflect.TypeAssert[T](c.Args[i])
	return x
}

func result[T any](c Call, x T) []reflect.Value {
	*variable[T](c.Out[0]) = x
	return nil
}

// A bridge lets compiled code call a closure with no reflection and no allocation.
type bridge struct {
	job     *Job
	closure *Closure
	t       *erase.Type
	spare   atomic.Pointer[crossing]
}

// A crossing is the memory for one call over a bridge.
type crossing struct {
	g         G
	args, out []reflect.Value
}

// directCallback returns a function that converts to type to, if that is one that our library calls again and again.
func directCallback(b *bridge, to reflect.Type) any {
	switch {
	case to == reflect.TypeFor[func(queens.Step) bool]():
		return callWithOne[queens.Step, bool](b)
	case to == reflect.TypeFor[func(queens.Board) bool]():
		return callWithOne[queens.Board, bool](b)
	case to == reflect.TypeFor[func(queens.Board) int]():
		return callWithOne[queens.Board, int](b)
	case to == reflect.TypeFor[func(queens.Board) float64]():
		return callWithOne[queens.Board, float64](b)
	case to == reflect.TypeFor[func([]bool) float64]():
		return callWithOne[[]bool, float64](b)
	case to == reflect.TypeFor[func([]int) float64]():
		return callWithOne[[]int, float64](b)
	case to == reflect.TypeFor[func([]float64) float64]():
		return callWithOne[[]float64, float64](b)
	case to == reflect.TypeFor[func(int) queens.Board]():
		return callWithOne[int, queens.Board](b)
	case to == reflect.TypeFor[func(queens.Board, float64) queens.Board]():
		return func(g queens.Board, p float64) queens.Board {
			x := b.take()
			*variable[queens.Board](x.args[0]), *variable[float64](x.args[1]) = g, p
			return cross[queens.Board](b, x)
		}
	}
	return nil
}

func callWithOne[A, R any](b *bridge) func(A) R {
	return func(a A) R {
		x := b.take()
		*variable[A](x.args[0]) = a
		return cross[R](b, x)
	}
}

func (b *bridge) take() *crossing {
	x := b.spare.Swap(nil)
	if x == nil {
		x = &crossing{args: variables(erase.Reps(b.t.Params)), out: b.closure.variables()}
	}
	return x
}

func cross[R any](b *bridge, x *crossing) R {
	b.job.current().reenterAs(&x.g, b.closure.Function, func(c Call) {
		c.Args, c.Out = x.args, x.out
		b.closure.run(c)
	})
	defer b.spare.Store(x)
	return *variable[R](x.out[0])
}
