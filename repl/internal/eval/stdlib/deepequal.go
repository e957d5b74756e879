package stdlib

import (
	"reflect"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// A comparison is one call of reflect.DeepEqual. It holds the references that it has begun to compare.
type comparison map[referencePair]bool

type referencePair struct {
	a, b   unsafe.Pointer
	length int
	t      *erase.Type
}

func (seen comparison) interfaces(c rt.Call, x, y any) bool {
	a, isBox := x.(rt.Box)
	b, isBoxToo := y.(rt.Box)
	if !isBox {
		if !isBoxToo {
			return reflect.DeepEqual(x, y)
		}
		a, y = b, x
	}
	other, sameType := c.Machine().Unwrap(y, a.Type)
	return sameType && seen.values(c, reflect.ValueOf(a.Value), other, a.Type)
}

func (seen comparison) values(c rt.Call, a, b reflect.Value, t *erase.Type) bool {
	c = c.Deeper()
	a, b = t.Open(a), t.Open(b)
	switch t.Kind {
	case reflect.Func:
		return a.IsNil() && b.IsNil()
	case reflect.Interface:
		return seen.interfaces(c, a.Interface(), b.Interface())
	case reflect.Pointer, reflect.Map, reflect.Slice:
		pair := referencePair{a.UnsafePointer(), b.UnsafePointer(), 0, t}
		if t.Kind != reflect.Pointer {
			pair.length = a.Len()
		}
		if a.IsNil() != b.IsNil() || t.Kind != reflect.Pointer && a.Len() != b.Len() {
			return false
		} else if pair.a == pair.b || seen[pair] {
			return true
		}
		seen[pair] = true
	}
	switch {
	case t.Kind == reflect.Pointer:
		return seen.values(c, a.Elem(), b.Elem(), t.Elem)
	case t.Kind == reflect.Map:
		for key, elem := range a.Seq2() {
			if other := b.MapIndex(key); !other.IsValid() || !seen.values(c, elem, other, t.Elem) {
				return false
			}
		}
	case t.Kind == reflect.Array || t.Kind == reflect.Slice:
		for i := range a.Len() {
			if !seen.values(c, a.Index(i), b.Index(i), t.Elem) {
				return false
			}
		}
	case t.Kind == reflect.Struct && !t.Compiled:
		for i, field := range t.Fields {
			if !seen.values(c, a.Field(i), b.Field(i), field.Type) {
				return false
			}
		}
	default:
		return reflect.DeepEqual(a.Interface(), b.Interface())
	}
	return true
}
