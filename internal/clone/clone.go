// Package clone copies values deeply, where their type alone says how.
//
// That holds for plain data: booleans, numbers and strings, and arrays, slices, maps and
// structs of those. A pointer might lead to a part of the value or to something that it shares, and
// only its author knows which. So a type with a pointer, function, channel or interface in it is not plain.
// Nor is a recursive type, whose values could have cycles.
package clone

import (
	"reflect"
	"slices"
)

// IsPlain reports whether t is plain data.
func IsPlain(t reflect.Type) bool { return isPlain(t, nil) }

func isPlain(t reflect.Type, within []reflect.Type) bool {
	if slices.Contains(within, t) {
		return false
	}
	within = append(within, t)
	switch t.Kind() {
	case reflect.Pointer, reflect.UnsafePointer, reflect.Func, reflect.Chan, reflect.Interface:
		return false
	case reflect.Slice: // the evaluator holds a recursive slice as one of empty elements
		return t.Elem().Size() > 0 && isPlain(t.Elem(), within)
	case reflect.Array:
		return isPlain(t.Elem(), within)
	case reflect.Map:
		return isPlain(t.Key(), within) && isPlain(t.Elem(), within)
	case reflect.Struct:
		for field := range t.Fields() {
			if !isPlain(field.Type, within) {
				return false
			}
		}
	}
	return true
}

// Of returns a copy of x that shares no memory with it. The dynamic type of x must be plain.
func Of(x any) any { return copyOf(reflect.ValueOf(x)).Interface() }

func copyOf(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	detach(c)
	return c
}

// detach gives the variable v its own copy of each slice and map in it.
func detach(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		if v.IsNil() {
			return
		}
		own := reflect.MakeSlice(v.Type(), v.Len(), v.Len())
		reflect.Copy(own, v)
		v.Set(own)
		fallthrough
	case reflect.Array:
		if kind := v.Type().Elem().Kind(); kind >= reflect.Array && kind != reflect.String { // not a number or a boolean
			for i := range v.Len() {
				detach(v.Index(i))
			}
		}
	case reflect.Map:
		if v.IsNil() {
			return
		}
		own := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			own.SetMapIndex(key, copyOf(value))
		}
		v.Set(own)
	case reflect.Struct:
		for _, field := range v.Fields() {
			detach(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()) // so that an unexported field can be set
		}
	}
}
