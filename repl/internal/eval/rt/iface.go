package rt

import (
	"cmp"
	"fmt"
	"reflect"

	"queenslab/repl/internal/eval/erase"
)

// A Box is what an interface holds for a type that compiled code does not have.
// Values of all other types are held as themselves.
type Box struct {
	Type  *erase.Type
	Value any // of type Type.Rep

	m *Machine
}

var boxType = reflect.TypeFor[Box]()

// Wrap converts v to an interface.
func (c Call) Wrap(v reflect.Value, t *erase.Type) any {
	switch {
	case t.Kind == reflect.Interface:
		return v.Interface()
	case t.Boxed:
		return Box{t, v.Interface(), c.Machine()}
	}
	return c.toCompiled(v, t, t.Exact).Interface()
}

// Unwrap returns the value in x if its type is t. An interface type accepts any x.
func (m *Machine) Unwrap(x any, t *erase.Type) (reflect.Value, bool) {
	if t.Kind == reflect.Interface {
		return AsInterface(x), true
	}
	if box, ok := x.(Box); ok {
		return reflect.ValueOf(box.Value), box.Type == t
	}
	if x == nil || reflect.TypeOf(x) != t.Exact {
		return reflect.Value{}, false
	}
	return m.fromCompiled(reflect.ValueOf(x), t), true
}

// Raw returns what x holds with its name forgotten, for compiled code that looks only at structure.
func Raw(x any) any {
	if box, ok := x.(Box); ok {
		return box.Type.Open(reflect.ValueOf(box.Value)).Interface()
	}
	return x
}

// TypeName names the type of x as %T would in the compiled program.
func TypeName(x any) string {
	switch x := x.(type) {
	case Box:
		return x.Type.Name
	case interface{ GoType() string }:
		return x.GoType()
	}
	return fmt.Sprintf("%T", x)
}

// MakeInterface converts a value of type t to an interface.
func MakeInterface(t *erase.Type) *Function {
	return Native(reps(erase.Any), func(c Call) []reflect.Value {
		*variable[any](c.Out[0]) = c.Wrap(c.Args[0], t)
		return nil
	})
}

// A MethodSpec is a method that an interface demands.
type MethodSpec struct {
	Name string
	Type *erase.Type // without the receiver
}

// An Assertion is a type assertion x.(To), where x has type From.
type Assertion struct {
	From, To *erase.Type
	Methods  []MethodSpec // of To, if it is an interface
	CommaOk  bool
}

// Function takes x, and returns the value and whether it had the type.
func (a Assertion) Function() *Function {
	failed := Values(reflect.Zero(a.To.Rep), false)
	return Native(reps(a.To.Rep, boolRep), func(c Call) []reflect.Value {
		x := c.Args[0].Interface()
		v, ok := c.Machine().Assert(x, a.To, a.Methods)
		switch {
		case ok:
			return Values(v, true)
		case a.CommaOk:
			return failed
		}
		panic(RuntimeError("interface conversion: " + a.explain(c.Machine(), x)))
	})
}

// Assert is x.(to). Methods are those of to, if it is an interface.
func (m *Machine) Assert(x any, to *erase.Type, methods []MethodSpec) (reflect.Value, bool) {
	if x == nil || m.missingMethod(x, methods) != "" {
		return reflect.Value{}, false
	}
	return m.Unwrap(x, to)
}

func (a Assertion) explain(m *Machine, x any) string {
	switch toInterface := a.To.Kind == reflect.Interface; {
	case x == nil && toInterface:
		return "interface is nil, not " + a.To.Name
	case x == nil:
		return a.From.Name + " is nil, not " + a.To.Name
	case toInterface:
		return fmt.Sprintf("%s is not %s: missing method %s", TypeName(x), a.To.Name, m.missingMethod(x, a.Methods))
	case TypeName(x) == a.To.Name:
		return fmt.Sprintf("%s is %s, not %[2]s (types from different scopes)", a.From.Name, a.To.Name)
	}
	return fmt.Sprintf("%s is %s, not %s", a.From.Name, TypeName(x), a.To.Name)
}

// Equal compares two values of a type that has interfaces in it.
func Equal(t *erase.Type) *Function {
	return Native(reps(boolRep), func(c Call) []reflect.Value {
		c.Out[0].SetBool(Equals(c.Args[0], c.Args[1]))
		return nil
	})
}

// Equals is ==, but it knows which boxes cannot be compared, and their names.
func Equals(a, b reflect.Value) bool {
	switch a.Kind() {
	case reflect.Interface:
		if a.IsNil() || b.IsNil() {
			return a.IsNil() == b.IsNil()
		}
		a, b = a.Elem(), b.Elem()
		if a.Type() != b.Type() {
			return false
		}
		if a.Type() != boxType || !a.CanInterface() {
			if a.CanInterface() {
				return a.Interface() == b.Interface()
			}
			return a.Equal(b)
		}
		x, y := a.Interface().(Box), b.Interface().(Box)
		if x.Type == y.Type && !x.Type.Comparable {
			panic(RuntimeError("runtime error: comparing uncomparable type " + x.Type.Name))
		}
		return x.Type == y.Type && Equals(reflect.ValueOf(x.Value), reflect.ValueOf(y.Value))
	case reflect.Array, reflect.Struct:
		for i := range numParts(a) {
			if !Equals(part(a, i), part(b, i)) {
				return false
			}
		}
		return true
	}
	return a.Equal(b)
}

// CheckHashable panics if a box in the key cannot be a map key.
func CheckHashable(key reflect.Value) {
	switch key.Kind() {
	case reflect.Interface:
		if !key.CanInterface() {
			return
		}
		if box, ok := key.Interface().(Box); ok {
			if !box.Type.Comparable {
				panic(RuntimeError("runtime error: hash of unhashable type " + box.Type.Name))
			}
			CheckHashable(reflect.ValueOf(box.Value))
		}
	case reflect.Array, reflect.Struct:
		for i := range numParts(key) {
			CheckHashable(part(key, i))
		}
	}
}

func numParts(v reflect.Value) int {
	if v.Kind() == reflect.Struct {
		return v.NumField()
	}
	return v.Len()
}

func part(v reflect.Value, i int) reflect.Value {
	if v.Kind() == reflect.Struct {
		return v.Field(i)
	}
	return v.Index(i)
}

// Compare orders map keys as fmt does, which for numbers and strings is as package cmp does.
func Compare(a, b reflect.Value) int {
	switch {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.CanComplex():
		return cmp.Or(cmp.Compare(real(a.Complex()), real(b.Complex())), cmp.Compare(imag(a.Complex()), imag(b.Complex())))
	case IsReference(a.Kind()):
		return cmp.Compare(a.Pointer(), b.Pointer())
	case a.Kind() == reflect.Interface && a.CanInterface():
		// Go orders different types by their addresses, which no program can rely on.
		x, y := a.Interface(), b.Interface()
		if order := cmp.Compare(TypeName(x), TypeName(y)); order != 0 || x == nil || reflect.TypeOf(Raw(x)) != reflect.TypeOf(Raw(y)) {
			return order
		}
		return Compare(reflect.ValueOf(Raw(x)), reflect.ValueOf(Raw(y)))
	case a.Kind() == reflect.Array || a.Kind() == reflect.Struct:
		for i := range numParts(a) {
			if order := Compare(part(a, i), part(b, i)); order != 0 {
				return order
			}
		}
		return 0
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) // false before true
}
