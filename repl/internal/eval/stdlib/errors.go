package stdlib

import (
	"errors"
	"go/types"
	"reflect"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// Package errors finds types and methods by reflection, which sees only proxies.

func errorsReplacement(name string) any {
	switch name {
	case "errors.Unwrap":
		return func(c rt.Call, err any) any {
			return errors.Unwrap(c.Machine().AsError(err))
		}
	case "errors.Is":
		return errorsIs
	}
	return nil
}

// findError visits err and the errors that it wraps, depth first, until found returns true.
func findError(c rt.Call, err any, found func(err any) bool) bool {
	c = c.Deeper()
	if err == nil {
		return false
	}
	if found(err) {
		return true
	}
	var inner []any
	switch e := err.(type) {
	case rt.Box:
		if method := e.Method("Unwrap", (func() error)(nil)); method != nil {
			inner = append(inner, c.CallMethod(e, method)[0].Interface())
		} else if method := e.Method("Unwrap", (func() []error)(nil)); method != nil {
			inner = c.CallMethod(e, method)[0].Interface().([]any)
		}
	case interface{ Unwrap() error }:
		inner = append(inner, e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, one := range e.Unwrap() {
			inner = append(inner, one)
		}
	}
	for _, one := range inner {
		if findError(c, c.Machine().Undisguise(one), found) {
			return true
		}
	}
	return false
}

func errorsIs(c rt.Call, err, target any) bool {
	if err == nil || target == nil {
		return err == nil && target == nil
	}
	comparable := reflect.TypeOf(target).Comparable()
	if box, ok := target.(rt.Box); ok {
		comparable = box.Type.Comparable
	}
	return findError(c, err, func(err any) bool {
		if comparable && rt.Equals(rt.AsInterface(err), rt.AsInterface(target)) {
			return true
		}
		switch e := err.(type) {
		case rt.Box:
			method := e.Method("Is", (func(error) bool)(nil))
			return method != nil && c.CallMethod(e, method, rt.AsInterface(target))[0].Bool()
		case interface{ Is(error) bool }:
			return e.Is(c.Machine().AsError(target))
		}
		return false
	})
}

// errorsAs stores the first error of the right type through pointer, whose type is t.
func errorsAs(c rt.Call, err any, pointer reflect.Value, t *erase.Type, methods []rt.MethodSpec) bool {
	return findError(c, err, func(err any) bool {
		if v, ok := c.Machine().Assert(err, t.Elem, methods); ok {
			t.Open(pointer).Elem().Set(v)
			return true
		}
		return asMethod(c, err, c.Wrap(pointer, t))
	})
}

// asMethod asks err's own As method, if it has one.
func asMethod(c rt.Call, err, target any) bool {
	switch e := err.(type) {
	case rt.Box:
		method := e.Method("As", (func(any) bool)(nil))
		return method != nil && c.CallMethod(e, method, rt.AsInterface(target))[0].Bool()
	case interface{ As(any) bool }:
		return e.As(target)
	}
	return false
}

// ErrorsAs is errors.As. Describe gives the methods of an interface type.
func ErrorsAs(describe func(*erase.Type) []rt.MethodSpec) *rt.Function {
	return rt.Native([]reflect.Type{reflect.TypeFor[bool]()}, func(c rt.Call) []reflect.Value {
		err, target := c.Args[0].Interface(), c.Args[1].Interface()
		box, ok := target.(rt.Box)
		if err == nil {
			return rt.Values(false)
		}
		if !ok {
			errors.As(errors.New(""), target) // only to refuse a bad target in its own words
			return rt.Values(findError(c, err, func(err any) bool {
				if variable := reflect.ValueOf(target).Elem(); reflect.TypeOf(err) == variable.Type() {
					variable.Set(reflect.ValueOf(err))
					return true
				}
				return asMethod(c, err, target)
			}))
		}
		pointer := reflect.ValueOf(box.Value)
		if box.Type.Kind != reflect.Pointer || pointer.IsNil() {
			panic("errors: target must be a non-nil pointer")
		}
		if elem := box.Type.Elem; !types.IsInterface(elem.Go) && !isError(c.Machine().EmptyBox(elem)) {
			panic("errors: *target must be interface or implement error")
		}
		return rt.Values(errorsAs(c, err, pointer, box.Type, describe(box.Type.Elem)))
	})
}

// ErrorsAsType is errors.AsType, for the type that t points to.
func ErrorsAsType(t *erase.Type, methods []rt.MethodSpec) *rt.Function {
	return rt.Native([]reflect.Type{t.Elem.Rep, reflect.TypeFor[bool]()}, func(c rt.Call) []reflect.Value {
		found := reflect.New(t.Elem.Rep)
		ok := errorsAs(c, c.Args[0].Interface(), t.Close(found), t, methods)
		return rt.Values(found.Elem(), ok)
	})
}
