package rt

import (
	"errors"
	"go/types"
	"reflect"

	"queenslab/repl/internal/eval/erase"
)

// Package errors finds types and methods by reflection, which sees only proxies.

func errorsReplacement(name string) any {
	switch name {
	case "errors.Unwrap":
		return func(c Call, err any) any {
			if box, ok := err.(Box); ok {
				return errorProxy{proxy{box}}.Unwrap()
			}
			return errors.Unwrap(c.machine().asError(err))
		}
	case "errors.Is":
		return Call.errorsIs
	}
	return nil
}

// findError visits err and the errors that it wraps, depth first, until found returns true.
func (c Call) findError(err any, found func(err any) bool) bool {
	c.Depth++
	if c.Depth > MaxDepth {
		panic(stackOverflow())
	}
	if err == nil {
		return false
	}
	if found(err) {
		return true
	}
	var inner []any
	switch e := err.(type) {
	case Box:
		if method := e.methodOfType("Unwrap", (func() error)(nil)); method != nil {
			inner = append(inner, c.callMethod(e, method)[0].Interface())
		} else if method := e.methodOfType("Unwrap", (func() []error)(nil)); method != nil {
			inner = c.callMethod(e, method)[0].Interface().([]any)
		}
	case interface{ Unwrap() error }:
		inner = append(inner, e.Unwrap())
	case interface{ Unwrap() []error }:
		for _, one := range e.Unwrap() {
			inner = append(inner, one)
		}
	}
	for _, one := range inner {
		if c.findError(c.machine().unwrap(one), found) {
			return true
		}
	}
	return false
}

func (c Call) errorsIs(err, target any) bool {
	if err == nil || target == nil {
		return err == nil && target == nil
	}
	comparable := reflect.TypeOf(target).Comparable()
	if box, ok := target.(Box); ok {
		comparable = box.Type.Comparable
	}
	return c.findError(err, func(err any) bool {
		if comparable && equal(iface(err), iface(target)) {
			return true
		}
		switch e := err.(type) {
		case Box:
			method := e.methodOfType("Is", (func(error) bool)(nil))
			return method != nil && c.callMethod(e, method, iface(target))[0].Bool()
		case interface{ Is(error) bool }:
			return e.Is(c.machine().asError(target))
		}
		return false
	})
}

// errorsAs stores the first error of the right type through pointer, whose type is t.
func (c Call) errorsAs(err any, pointer reflect.Value, t *erase.Type, methods []MethodSpec) bool {
	return c.findError(err, func(err any) bool {
		if v, ok := c.machine().assert(err, t.Elem, methods); ok {
			t.Open(pointer).Elem().Set(v)
			return true
		}
		return c.asMethod(err, c.wrap(pointer, t))
	})
}

// asMethod asks err's own As method, if it has one.
func (c Call) asMethod(err, target any) bool {
	switch e := err.(type) {
	case Box:
		method := e.methodOfType("As", (func(any) bool)(nil))
		return method != nil && c.callMethod(e, method, iface(target))[0].Bool()
	case interface{ As(any) bool }:
		return e.As(target)
	}
	return false
}

// ErrorsAs is errors.As. Describe gives the methods of an interface type.
func ErrorsAs(describe func(*erase.Type) []MethodSpec) *Function {
	return Native(reps(boolRep), func(c Call) []reflect.Value {
		err, target := c.Args[0].Interface(), c.Args[1].Interface()
		box, ok := target.(Box)
		if err == nil {
			return values(false)
		}
		if !ok {
			errors.As(unwinding{}, target) // only to refuse a bad target in its own words
			return values(c.findError(err, func(err any) bool {
				if variable := reflect.ValueOf(target).Elem(); reflect.TypeOf(err) == variable.Type() {
					variable.Set(reflect.ValueOf(err))
					return true
				}
				return c.asMethod(err, target)
			}))
		}
		pointer := reflect.ValueOf(box.Value)
		if box.Type.Kind != reflect.Pointer || pointer.IsNil() {
			panic("errors: target must be a non-nil pointer")
		}
		if elem := box.Type.Elem; !types.IsInterface(elem.Go) && !isError(Box{Type: elem, m: box.m}) {
			panic("errors: *target must be interface or implement error")
		}
		return values(c.errorsAs(err, pointer, box.Type, describe(box.Type.Elem)))
	})
}

// ErrorsAsType is errors.AsType, for the type that t points to.
func ErrorsAsType(t *erase.Type, methods []MethodSpec) *Function {
	return Native(reps(t.Elem.Rep, boolRep), func(c Call) []reflect.Value {
		found := reflect.New(t.Elem.Rep)
		ok := c.errorsAs(c.Args[0].Interface(), t.Close(found), t, methods)
		return values(found.Elem(), ok)
	})
}
