package rt

import (
	"fmt"
	"reflect"
	"strconv"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
)

// Builtin returns one of Go's built-in functions, for arguments of the given types.
func Builtin(name string, sig Signature) *Function {
	var t *erase.Type
	if len(sig.Params) > 0 {
		t = sig.Params[0]
	}
	void := func(body func(c Call)) *Function {
		return sig.Native(func(c Call) []reflect.Value { body(c); return nil })
	}
	value := func(body func(args []reflect.Value) any) *Function {
		return sig.Native(func(c Call) []reflect.Value {
			return Values(Values(body(c.Args))[0].Convert(sig.Results[0].Rep))
		})
	}
	switch name {
	case "len":
		return value(func(a []reflect.Value) any { return t.Open(a[0]).Len() })
	case "cap":
		return value(func(a []reflect.Value) any { return t.Open(a[0]).Cap() })
	case "append":
		return void(func(c Call) {
			tail := elements(c.Args[1], sig.Params[1])
			reflect.Copy(c.extend(t, tail.Len()).Slice(c.Args[0].Len(), c.Out[0].Len()), tail)
		})
	case "copy":
		return void(func(c Call) {
			c.Out[0].SetInt(int64(reflect.Copy(t.Open(c.Args[0]), elements(c.Args[1], sig.Params[1]))))
		})
	case "min", "max":
		return value(func(a []reflect.Value) any { return Extreme(name == "max", a) })
	case "real":
		return value(func(a []reflect.Value) any { return real(a[0].Complex()) })
	case "imag":
		return value(func(a []reflect.Value) any { return imag(a[0].Complex()) })
	case "complex":
		return value(func(a []reflect.Value) any { return complex(a[0].Float(), a[1].Float()) })
	case "clear":
		return void(func(c Call) { t.Open(c.Args[0]).Clear() })
	case "close":
		return void(func(c Call) { t.Open(c.Args[0]).Close() })
	case "delete":
		return void(func(c Call) {
			CheckHashable(c.Args[1])
			t.Open(c.Args[0]).SetMapIndex(c.Args[1], reflect.Value{})
		})
	case "print", "println":
		return void(func(c Call) { _, _ = c.Machine().Stderr.Write(debugPrint(c.Args, name == "println")) })
	case "panic":
		return void(func(c Call) { c.G.raise(c.Args[0].Interface()) })
	case "recover":
		return sig.Native(recoverPanic)
	case "ssa:wrapnilchk":
		return value(func(a []reflect.Value) any {
			if a[0].IsNil() {
				panic(nilReceiver(t, a[2].String()))
			}
			return a[0]
		})
	}
	panic(erase.Unsupported("the built-in function " + name))
}

// extend sets the call's result to its first argument, a slice of type t, made n longer.
func (c Call) extend(t *erase.Type, n int) reflect.Value {
	c.Out[0].Set(c.Args[0])
	x := t.Open(c.Out[0])
	length := x.Len() + n
	if uint(length) > uint(x.Cap()) {
		if !c.CheckSize(length, t.Elem.Rep) {
			panic(RuntimeError("runtime error: growslice: len out of range"))
		}
		x.Grow(n)
	}
	x.SetLen(length)
	return x
}

// AppendArray takes a slice of type t and an array, as append(s, x, y) does.
func AppendArray(t *erase.Type) *Function {
	return Native(reps(t.Rep), func(c Call) []reflect.Value {
		tail := c.Args[1]
		x := c.extend(t, tail.Len())
		for i := range tail.Len() {
			x.Index(c.Args[0].Len() + i).Set(tail.Index(i))
		}
		return nil
	})
}

// elements returns the second argument of append or copy, which may be a string, as a slice.
func elements(v reflect.Value, t *erase.Type) reflect.Value {
	if t.Kind == reflect.String {
		return reflect.ValueOf([]byte(v.String()))
	}
	return t.Open(v)
}

// Extreme is the built-in max or min.
func Extreme(largest bool, args []reflect.Value) reflect.Value {
	best := args[0]
	for _, v := range args[1:] {
		switch {
		case v.CanFloat() && largest: // the built-ins know about NaN and -0
			best = reflect.ValueOf(max(best.Float(), v.Float()))
		case v.CanFloat():
			best = reflect.ValueOf(min(best.Float(), v.Float()))
		case Compare(v, best) > 0 == largest:
			best = v
		}
	}
	return best
}

// debugPrint formats as the built-in print does.
func debugPrint(args []reflect.Value, line bool) (out []byte) {
	for i, v := range args {
		if line && i > 0 {
			out = append(out, ' ')
		}
		switch {
		case v.CanFloat():
			out = strconv.AppendFloat(out, v.Float(), 'g', -1, v.Type().Bits())
		case v.CanComplex():
			out = append(out, strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())...)
		case v.Kind() == reflect.Interface:
			words := (*[2]unsafe.Pointer)(erase.Addressable(v).Addr().UnsafePointer())
			out = fmt.Appendf(out, "(%p,%p)", words[0], words[1])
		case v.Kind() == reflect.Slice:
			out = fmt.Appendf(out, "[%d/%d]%p", v.Len(), v.Cap(), v.UnsafePointer())
		case IsReference(v.Kind()):
			out = fmt.Appendf(out, "%p", v.UnsafePointer())
		default:
			out = fmt.Append(out, v)
		}
	}
	if line {
		out = append(out, '\n')
	}
	return out
}

// IsReference reports whether values of a kind are one address.
func IsReference(k reflect.Kind) bool {
	return k == reflect.Pointer || k == reflect.UnsafePointer || k == reflect.Map || k == reflect.Chan || k == reflect.Func
}
