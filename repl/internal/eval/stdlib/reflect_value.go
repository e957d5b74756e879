package stdlib

import (
	"fmt"
	"go/token"
	"reflect"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// A mirror is what the program's [reflect.Value] holds: the real one would let it set any field, since
// erasure exports them all. The program can call only the methods in this file, so it never sees the mirror.
type mirror struct {
	v reflect.Value
	t *erase.Type // nil if v has its real type

	addressable bool
	private     bool // it was reached through an unexported field
	embedded    bool // it is an unexported embedded field, whose own exported fields are public
}

func mirrorOf(x any) mirror {
	switch x := x.(type) {
	case rt.Box:
		return mirror{v: reflect.ValueOf(x.Value), t: x.Type}
	case rt.RuntimeError, reflect.Type:
		refuse("reflect.ValueOf on a " + rt.TypeName(x))
	}
	return mirror{v: reflect.ValueOf(x)}
}

// value returns the program's reflect.Value.
func (m mirror) value() reflect.Value {
	if !m.v.IsValid() {
		return reflect.Value{}
	}
	return reflect.ValueOf(&m)
}

// mirrorIn undoes value. Only package json hands out other Values, in its errors.
func mirrorIn(v reflect.Value) mirror {
	if !v.IsValid() {
		return mirror{}
	}
	m, ok := reflect.TypeAssert[*mirror](v)
	if !ok {
		refuse("the Value in an error of package json")
	}
	return *m
}

// open returns the value in a form of which package reflect can be asked directly.
func (m mirror) open() reflect.Value {
	if m.t == nil {
		return m.v
	}
	return m.t.Open(m.v)
}

func (m mirror) kind() reflect.Kind {
	if m.t == nil {
		return m.v.Kind()
	}
	return m.t.Kind
}

func (m mirror) typ(c rt.Call) reflect.Type {
	if m.t == nil {
		return m.v.Type()
	}
	return library(c).typeFor(m.t)
}

func (m mirror) hidden() bool { return m.private || m.embedded }

// element returns the mirror of v, which is an element of m.
func (m mirror) element(v reflect.Value, addressable bool) mirror {
	element := mirror{v: v, addressable: addressable, private: m.hidden()}
	if m.t != nil && v.IsValid() {
		element.t = m.t.Elem
	}
	return element
}

func (m mirror) index(i int) mirror {
	return m.element(m.open().Index(i), m.kind() == reflect.Slice || m.kind() == reflect.Array && m.addressable)
}

func (m mirror) elem(c rt.Call) mirror {
	if m.kind() != reflect.Interface {
		target := m.element(m.open().Elem(), true)
		target.private, target.embedded = m.private, m.embedded
		return target
	}
	held := mirrorOf(c.Machine().Undisguise(m.v.Interface()))
	held.private = m.hidden()
	return held
}

func (m mirror) field(c rt.Call, i int) mirror {
	field := mirror{v: m.v.Field(i), addressable: m.addressable, private: m.private}
	if m.t == nil || m.t.Compiled {
		if !field.v.CanInterface() { // the evaluator's own state lies behind some of these
			refuse("reflect on the unexported fields of " + m.typ(c).String())
		}
		return field
	}
	own := m.t.Fields[i]
	field.t = own.Type
	field.embedded = !own.Exported() && own.Embedded()
	field.private = m.private || !own.Exported() && !own.Embedded()
	return field
}

func (m mirror) fieldByName(c rt.Call, name string) mirror {
	if m.kind() != reflect.Struct {
		panic(&reflect.ValueError{Method: "reflect.Value.FieldByName", Kind: m.kind()})
	}
	found, ok := m.typ(c).FieldByName(name)
	if !ok {
		return mirror{}
	}
	for _, i := range found.Index {
		if m.kind() == reflect.Pointer && m.v.IsNil() {
			panic("reflect: indirection through nil pointer to embedded struct")
		}
		if m.kind() == reflect.Pointer {
			m = m.elem(c)
		}
		m = m.field(c, i)
	}
	return m
}

// held returns the value as one of the program's interfaces holds it.
func (m mirror) held(c rt.Call) any {
	switch {
	case !m.v.IsValid():
		panic(&reflect.ValueError{Method: "reflect.Value.Interface"})
	case m.hidden():
		panic("reflect.Value.Interface: cannot return value obtained from unexported field or method")
	case m.t != nil:
		return c.Wrap(m.v, m.t)
	case m.v.Kind() != reflect.Interface && erase.NeedsBox(m.v.Type()):
		refuse("reflect.Value.Interface on a " + m.v.Type().String() + " inside a compiled value")
	}
	return c.Machine().Undisguise(m.v.Interface())
}

func (m mirror) mustBePublic(method string) {
	if !m.v.IsValid() {
		panic(&reflect.ValueError{Method: "reflect.Value." + method})
	}
	if m.hidden() {
		panic("reflect: reflect.Value." + method + " using value obtained using unexported field")
	}
}

// settable returns the variable that a method is about to set.
func (m mirror) settable(method string) reflect.Value {
	m.mustBePublic(method)
	switch {
	case !m.addressable:
		panic("reflect: reflect.Value." + method + " using unaddressable value")
	case m.t == nil && m.v.Type().PkgPath() != "" && !token.IsExported(m.v.Type().Name()):
		refuse("setting a " + m.v.Type().String() + " by reflect")
	}
	return m.v
}

// assignedTo returns m as a value for the variable dest. Of the assignments between types that are not
// identical, only those to an empty interface are made.
func (m mirror) assignedTo(c rt.Call, dest mirror, method string) reflect.Value {
	held, from, to := m.held(c), m.typ(c), dest.typ(c)
	switch {
	case to == erase.Any, from == to && dest.t != nil && dest.kind() == reflect.Interface:
		return rt.AsInterface(held)
	case from == to && dest.t != nil:
		v, _ := c.Machine().Unwrap(held, dest.t)
		return v
	case from == to && erase.Plain(to):
		return reflect.ValueOf(held)
	case from != to && to.Kind() != reflect.Interface && (from.Kind() != to.Kind() || from.Name() != "" && to.Name() != ""):
		panic(fmt.Sprintf("%s: value of type %s is not assignable to type %s", method, from, to))
	}
	refuse(fmt.Sprintf("%s from a %s to a %s", method, from, to))
	return reflect.Value{}
}

// key returns the mirror of v, which is a key of the map m.
func (m mirror) key(v reflect.Value) mirror {
	key := mirror{v: v, private: m.hidden()}
	if m.t != nil {
		key.t = m.t.Key
	}
	return key
}

func (m mirror) mapIndex(c rt.Call, key mirror) mirror {
	if m.kind() != reflect.Map {
		panic(&reflect.ValueError{Method: "reflect.Value.MapIndex", Kind: m.kind()})
	}
	m.private = m.private || key.hidden()
	key.private, key.embedded = false, false
	entries := m.open()
	wanted := key.assignedTo(c, m.key(reflect.Zero(entries.Type().Key())), "reflect.Value.MapIndex")
	rt.CheckHashable(wanted)
	return m.element(entries.MapIndex(wanted), false)
}

func (m mirror) text(c rt.Call) string {
	if m.v.IsValid() && m.kind() != reflect.String {
		return "<" + m.typ(c).String() + " Value>"
	}
	return m.v.String()
}

// asked returns the stand-in for a method that the real Value can answer.
func asked[T any](method func(reflect.Value) T) any {
	return func(_ rt.Call, v reflect.Value) T { return method(mirrorIn(v).open()) }
}

// setter returns the stand-in for a method that sets a number, a string or a bool.
func setter[T any](name string, method func(reflect.Value, T)) any {
	return func(_ rt.Call, v reflect.Value, x T) { method(mirrorIn(v).settable(name), x) }
}

func reflectReplacement(name string) any {
	type value = reflect.Value
	switch name {
	case "reflect.DeepEqual":
		return func(c rt.Call, x, y any) bool { return comparison{}.interfaces(c, x, y) }
	case "reflect.TypeOf":
		return typeOf
	case "reflect.ValueOf":
		return func(_ rt.Call, x any) value { return mirrorOf(x).value() }
	case "reflect.Indirect":
		return func(c rt.Call, v value) value {
			if m := mirrorIn(v); m.kind() == reflect.Pointer {
				return m.elem(c).value()
			}
			return v
		}
	case "reflect.Value.Kind":
		return func(_ rt.Call, v value) reflect.Kind { return mirrorIn(v).kind() }
	case "reflect.Value.Type":
		return func(c rt.Call, v value) reflect.Type { return mirrorIn(v).typ(c) }
	case "reflect.Value.String":
		return func(c rt.Call, v value) string { return mirrorIn(v).text(c) }
	case "reflect.Value.Interface":
		return func(c rt.Call, v value) any { return mirrorIn(v).held(c) }
	case "reflect.Value.CanInterface":
		return func(_ rt.Call, v value) bool { return mirrorIn(v).v.CanInterface() && !mirrorIn(v).hidden() }
	case "reflect.Value.CanAddr":
		return func(_ rt.Call, v value) bool { return mirrorIn(v).addressable }
	case "reflect.Value.CanSet":
		return func(_ rt.Call, v value) bool { return mirrorIn(v).addressable && !mirrorIn(v).hidden() }
	case "reflect.Value.Elem":
		return func(c rt.Call, v value) value { return mirrorIn(v).elem(c).value() }
	case "reflect.Value.Index":
		return func(_ rt.Call, v value, i int) value { return mirrorIn(v).index(i).value() }
	case "reflect.Value.Field":
		return func(c rt.Call, v value, i int) value { return mirrorIn(v).field(c, i).value() }
	case "reflect.Value.FieldByName":
		return func(c rt.Call, v value, name string) value { return mirrorIn(v).fieldByName(c, name).value() }
	case "reflect.Value.MapIndex":
		return func(c rt.Call, v, key value) value { return mirrorIn(v).mapIndex(c, mirrorIn(key)).value() }
	case "reflect.Value.MapKeys":
		return func(_ rt.Call, v value) []value {
			m := mirrorIn(v)
			keys := m.open().MapKeys()
			for i, key := range keys {
				keys[i] = m.key(key).value()
			}
			return keys
		}
	case "reflect.Value.Set":
		return func(c rt.Call, v, x value) {
			dest, source := mirrorIn(v), mirrorIn(x)
			variable := dest.settable("Set")
			source.mustBePublic("Set")
			variable.Set(source.assignedTo(c, dest, "reflect.Set"))
		}
	}
	return simpleValueMethods[name]
}

var simpleValueMethods = map[string]any{
	"reflect.Value.IsValid":   asked(reflect.Value.IsValid),
	"reflect.Value.IsNil":     asked(reflect.Value.IsNil),
	"reflect.Value.IsZero":    asked(reflect.Value.IsZero),
	"reflect.Value.Len":       asked(reflect.Value.Len),
	"reflect.Value.Cap":       asked(reflect.Value.Cap),
	"reflect.Value.NumField":  asked(reflect.Value.NumField),
	"reflect.Value.Bool":      asked(reflect.Value.Bool),
	"reflect.Value.Int":       asked(reflect.Value.Int),
	"reflect.Value.Uint":      asked(reflect.Value.Uint),
	"reflect.Value.Float":     asked(reflect.Value.Float),
	"reflect.Value.Complex":   asked(reflect.Value.Complex),
	"reflect.Value.CanInt":    asked(reflect.Value.CanInt),
	"reflect.Value.CanUint":   asked(reflect.Value.CanUint),
	"reflect.Value.CanFloat":  asked(reflect.Value.CanFloat),
	"reflect.Value.SetBool":   setter("SetBool", reflect.Value.SetBool),
	"reflect.Value.SetInt":    setter("SetInt", reflect.Value.SetInt),
	"reflect.Value.SetUint":   setter("SetUint", reflect.Value.SetUint),
	"reflect.Value.SetFloat":  setter("SetFloat", reflect.Value.SetFloat),
	"reflect.Value.SetString": setter("SetString", reflect.Value.SetString),
}

// reflected prints what one of the program's reflect.Values holds, as fmt does when it is given one.
func (p *printer) reflected(m mirror) {
	switch {
	case !m.v.IsValid():
		p.write("<invalid reflect.Value>")
	case m.t != nil:
		p.value(m.v, m.t, 0, !m.hidden())
	case m.hidden():
		p.inInterface(m.v.Interface(), &erase.Type{Name: m.v.Type().String()}, 0, false)
	default:
		p.argument(p.Machine().Undisguise(m.v.Interface()))
	}
}
