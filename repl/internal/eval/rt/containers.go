package rt

import (
	"fmt"
	"reflect"
	"strings"
	"unicode/utf8"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
)

// maxAllocation is the size beyond which Go panics without trying.
const maxAllocation = 1 << 48

// CheckSize reports whether Go would try to allocate n elements, and stops the program if they cannot fit.
func (c Call) CheckSize(n int, elem reflect.Type) bool {
	bytes := float64(n) * float64(elem.Size())
	if n < 0 || bytes > maxAllocation {
		return false
	}
	c.reserve(uint64(bytes))
	return true
}

// MakeSlice takes a length and a capacity.
func MakeSlice(t *erase.Type) *Function {
	return Native(reps(t.Rep), func(c Call) []reflect.Value {
		length, capacity := int(c.Args[0].Int()), int(c.Args[1].Int())
		if length < 0 || float64(length)*float64(t.Elem.Rep.Size()) > maxAllocation {
			panic(RuntimeError("runtime error: makeslice: len out of range"))
		}
		if capacity < length || !c.CheckSize(capacity, t.Elem.Rep) {
			panic(RuntimeError("runtime error: makeslice: cap out of range"))
		}
		return Values(t.Close(reflect.MakeSlice(t.View, length, capacity)))
	})
}

// Reserve takes the number of values of a size for which lowered code is about to allocate.
func Reserve(size uintptr) *Function {
	return Native(nil, func(c Call) []reflect.Value {
		c.reserve(uint64(c.Args[0].Int()) * uint64(size))
		return nil
	})
}

// A sliceHeader is how a slice is held. Package reflect would allocate one for each result.
type sliceHeader struct {
	start            unsafe.Pointer
	length, capacity int
}

// Offset takes a pointer or a slice, and a number of steps. It returns a pointer of type to, so many steps further on.
func Offset(step uintptr, to reflect.Type) *Function {
	return Native(reps(to), func(c Call) []reflect.Value {
		*variable[unsafe.Pointer](c.Out[0]) = unsafe.Add(c.Args[0].UnsafePointer(), uintptr(c.Args[1].Int())*step)
		return nil
	})
}

// Load takes a pointer to a value of type t, and returns the value.
func Load(t reflect.Type) *Function {
	return Native(reps(t), func(c Call) []reflect.Value { return Values(c.Args[0].Elem()) })
}

// Store takes a pointer and a value for it.
func Store() *Function {
	return Native(nil, func(c Call) []reflect.Value { c.Args[0].Elem().Set(c.Args[1]); return nil })
}

// Slice takes a string, a slice or a pointer to an array, then as many bounds
// as the expression spells out: low; low and high; or all three.
func Slice(from, to *erase.Type, bounds int) *Function {
	return Native(reps(to.Rep), func(c Call) []reflect.Value {
		x := from.Open(c.Args[0])
		if from.Kind == reflect.Pointer {
			x = Dereference(from)(x)
		}
		low, high := int(c.Args[1].Int()), x.Len()
		if bounds > 1 {
			high = int(c.Args[2].Int())
		}
		if from.Kind == reflect.String {
			c.Out[0].SetString(x.String()[low:high])
			return nil
		}
		limit := x.Cap()
		if bounds > 2 {
			limit = int(c.Args[3].Int())
		}
		if low < 0 || low > high || high > limit || limit > x.Cap() {
			badBounds(x, low, high, limit, bounds)
		}
		start := from.Open(c.Args[0]).UnsafePointer()
		if low < limit { // an empty slice must not point past its array
			start = unsafe.Add(start, uintptr(low)*to.Elem.Rep.Size())
		}
		*variable[sliceHeader](c.Out[0]) = sliceHeader{start, high - low, limit - low}
		return nil
	})
}

// badBounds repeats the mistake on a compiled slice, to get the Go run time's words for it.
func badBounds(x reflect.Value, low, high, limit, bounds int) {
	if x.Kind() == reflect.Array {
		defer func() { panic(RuntimeError(strings.Replace(recover().(error).Error(), "capacity", "length", 1))) }()
	}
	if bounds > 2 {
		_ = Twin(x)[low:high:limit]
	}
	_ = Twin(x)[low:high]
}

// SliceToArrayPointer converts a slice to the pointer type to.
func SliceToArrayPointer(from, to *erase.Type) *Function {
	return Native(reps(to.Rep), func(c Call) []reflect.Value {
		x := c.Args[0]
		if want := to.Elem.Rep.Len(); x.Len() < want {
			panic(RuntimeError(fmt.Sprintf("runtime error: cannot convert slice with length %d to array or pointer to array with length %d", x.Len(), want)))
		}
		return Values(erase.Cast(reflect.ValueOf(x.UnsafePointer()), to.Rep))
	})
}

// MakeMap ignores the size hint, which no program can observe.
func MakeMap(t *erase.Type) *Function {
	return Native(reps(t.Rep), func(Call) []reflect.Value { return Values(t.Close(reflect.MakeMap(t.View))) })
}

// MapLookup takes a map and a key, and returns the element and whether it was there.
func MapLookup(t *erase.Type) *Function {
	missing := Values(reflect.Zero(t.Elem.Rep), false)
	return Native(reps(t.Elem.Rep, boolRep), func(c Call) []reflect.Value {
		CheckHashable(c.Args[1])
		if v := t.Open(c.Args[0]).MapIndex(c.Args[1]); v.IsValid() {
			return Values(v, true)
		}
		return missing
	})
}

// MapUpdate takes a map, a key and an element.
func MapUpdate(t *erase.Type) *Function {
	return Native(nil, func(c Call) []reflect.Value {
		CheckHashable(c.Args[1])
		t.Open(c.Args[0]).SetMapIndex(c.Args[1], c.Args[2])
		return nil
	})
}

// Range takes a map or a string, and returns an iterator for Next.
func Range(t *erase.Type) *Function {
	return Native(reps(erase.Pointer), func(c Call) []reflect.Value {
		if t.Kind == reflect.String {
			return Values(unsafe.Pointer(&stringIterator{text: c.Args[0].String()}))
		}
		return Values(unsafe.Pointer(Keep(t.Open(c.Args[0])).MapRange()))
	})
}

type stringIterator struct {
	text string
	at   int
}

// Next takes an iterator over type t, and returns whether there was another entry, its key and its value.
func Next(t *erase.Type) *Function {
	if t.Kind == reflect.String {
		return Native(reps(boolRep, intRep, reflect.TypeFor[rune]()), func(c Call) []reflect.Value {
			it := (*stringIterator)(c.Args[0].UnsafePointer())
			r, size := utf8.DecodeRuneInString(it.text[it.at:])
			it.at += size
			c.Out[0].SetBool(size > 0)
			c.Out[1].SetInt(int64(it.at - size))
			c.Out[2].SetInt(int64(r))
			return nil
		})
	}
	return Native(reps(boolRep, t.Key.Rep, t.Elem.Rep), func(c Call) []reflect.Value {
		it := (*reflect.MapIter)(c.Args[0].UnsafePointer())
		c.Out[0].SetBool(it.Next())
		if c.Out[0].Bool() {
			c.Out[1].SetIterKey(it)
			c.Out[2].SetIterValue(it)
		}
		return nil
	})
}

// ConvertText converts to or from a string.
func ConvertText(from, to *erase.Type) *Function {
	return Native(reps(to.Rep), func(c Call) []reflect.Value { return Values(c.Args[0].Convert(to.Rep)) })
}

// Twin has x's length and capacity. The real function is tried on it, and panics in its own words.
func Twin(x reflect.Value) []struct{} { return make([]struct{}, x.Len(), x.Cap()) }
