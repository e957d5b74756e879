package rt

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
)

// maxAllocation is the size beyond which Go panics without trying.
const maxAllocation = 1 << 48

// checkSize reports whether Go would try to allocate n elements, and stops the program if they cannot fit.
func checkSize(n int, elem reflect.Type) bool {
	bytes := float64(n) * float64(elem.Size())
	if n < 0 || bytes > maxAllocation {
		return false
	}
	reserve(uint64(bytes))
	return true
}

// MakeSlice takes a length and a capacity.
func MakeSlice(t *erase.Type) *Function {
	return Native(reps(intRep, intRep), reps(t.Rep), func(c Call) []reflect.Value {
		length, capacity := int(c.Args[0].Int()), int(c.Args[1].Int())
		if length < 0 || float64(length)*float64(t.Elem.Rep.Size()) > maxAllocation {
			panic(runtimeError("runtime error: makeslice: len out of range"))
		}
		if capacity < length || !checkSize(capacity, t.Elem.Rep) {
			panic(runtimeError("runtime error: makeslice: cap out of range"))
		}
		return values(t.Close(reflect.MakeSlice(t.View, length, capacity)))
	})
}

// Reserve takes the number of values of a size for which lowered code is about to allocate.
func Reserve(size uintptr) *Function {
	return Native(reps(intRep), nil, func(c Call) []reflect.Value {
		reserve(uint64(c.Args[0].Int()) * uint64(size))
		return nil
	})
}

// Slice takes a string, a slice or a pointer to an array, then as many bounds
// as the expression spells out: low; low and high; or all three.
func Slice(from, to *erase.Type, bounds int) *Function {
	return Native(append(reps(from.Rep), slices.Repeat(reps(intRep), bounds)...), reps(to.Rep), func(c Call) []reflect.Value {
		x := from.Open(c.Args[0])
		if from.Kind == reflect.Pointer {
			x = Dereference(from)(x)
		}
		low, high := int(c.Args[1].Int()), x.Len()
		if bounds > 1 {
			high = int(c.Args[2].Int())
		}
		if from.Kind == reflect.String {
			return values(x.String()[low:high])
		}
		limit := x.Cap()
		if bounds > 2 {
			limit = int(c.Args[3].Int())
		}
		if low < 0 || low > high || high > limit || limit > x.Cap() {
			badBounds(x, low, high, limit, bounds)
		}
		return values(to.Close(x.Slice3(low, high, limit)))
	})
}

// badBounds repeats the mistake on a compiled slice, to get the Go run time's words for it.
func badBounds(x reflect.Value, low, high, limit, bounds int) {
	if x.Kind() == reflect.Array {
		defer func() { panic(runtimeError(strings.Replace(recover().(error).Error(), "capacity", "length", 1))) }()
	}
	if bounds > 2 {
		_ = twin(x)[low:high:limit]
	}
	_ = twin(x)[low:high]
}

// SliceToArrayPointer converts a slice to the pointer type to.
func SliceToArrayPointer(from, to *erase.Type) *Function {
	return Native(reps(from.Rep), reps(to.Rep), func(c Call) []reflect.Value {
		x := c.Args[0]
		if want := to.Elem.Rep.Len(); x.Len() < want {
			panic(runtimeError(fmt.Sprintf("runtime error: cannot convert slice with length %d to array or pointer to array with length %d", x.Len(), want)))
		}
		return values(erase.Cast(reflect.ValueOf(x.UnsafePointer()), to.Rep))
	})
}

// MakeMap ignores the size hint, which no program can observe.
func MakeMap(t *erase.Type) *Function {
	return Native(nil, reps(t.Rep), func(Call) []reflect.Value { return values(t.Close(reflect.MakeMap(t.View))) })
}

// MapLookup takes a map and a key, and returns the element and whether it was there.
func MapLookup(t *erase.Type) *Function {
	missing := values(reflect.Zero(t.Elem.Rep), false)
	return Native(reps(t.Rep, t.Key.Rep), reps(t.Elem.Rep, boolRep), func(c Call) []reflect.Value {
		checkHashable(c.Args[1])
		if v := t.Open(c.Args[0]).MapIndex(c.Args[1]); v.IsValid() {
			return values(v, true)
		}
		return missing
	})
}

// MapUpdate takes a map, a key and an element.
func MapUpdate(t *erase.Type) *Function {
	return Native(reps(t.Rep, t.Key.Rep, t.Elem.Rep), nil, func(c Call) []reflect.Value {
		checkHashable(c.Args[1])
		t.Open(c.Args[0]).SetMapIndex(c.Args[1], c.Args[2])
		return nil
	})
}

// Range takes a map or a string, and returns an iterator for Next.
func Range(t *erase.Type) *Function {
	return Native(reps(t.Rep), reps(erase.Pointer), func(c Call) []reflect.Value {
		if t.Kind == reflect.String {
			return values(unsafe.Pointer(&stringIterator{text: c.Args[0].String()}))
		}
		return values(unsafe.Pointer(t.Open(c.Args[0]).MapRange()))
	})
}

type stringIterator struct {
	text string
	at   int
}

// Next takes an iterator over type t, and returns whether there was another entry, its key and its value.
func Next(t *erase.Type) *Function {
	if t.Kind == reflect.String {
		return Native(reps(erase.Pointer), reps(boolRep, intRep, reflect.TypeFor[rune]()), func(c Call) []reflect.Value {
			it := (*stringIterator)(c.Args[0].UnsafePointer())
			r, size := utf8.DecodeRuneInString(it.text[it.at:])
			it.at += size
			return values(size > 0, it.at-size, r)
		})
	}
	end := values(false, reflect.Zero(t.Key.Rep), reflect.Zero(t.Elem.Rep))
	return Native(reps(erase.Pointer), reps(boolRep, t.Key.Rep, t.Elem.Rep), func(c Call) []reflect.Value {
		if it := (*reflect.MapIter)(c.Args[0].UnsafePointer()); it.Next() {
			return values(true, it.Key(), it.Value())
		}
		return end
	})
}

// ConvertText converts to or from a string.
func ConvertText(from, to *erase.Type) *Function {
	return Native(reps(from.Rep), reps(to.Rep), func(c Call) []reflect.Value { return values(c.Args[0].Convert(to.Rep)) })
}
