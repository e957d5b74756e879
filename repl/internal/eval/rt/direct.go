package rt

import (
	oldrand "math/rand"
	"math/rand/v2"
	"reflect"
	"strings"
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
	case func(string) string:
		return func(c Call) []reflect.Value { takeTurns(); return result(c, fn(c.Args[0].String())) }
	case func(*rand.Rand) float64:
		return unary(fn)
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
