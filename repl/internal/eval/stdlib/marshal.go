package stdlib

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// marshal gives finish a value that package json writes as it would x.
func marshal(c rt.Call, x any, finish func(any) ([]byte, error)) ([]byte, error) {
	if _, ok := x.(rt.Box); !ok {
		return finish(x)
	}
	e := &jsonEncoder{Call: c, within: map[referencePair]bool{}}
	e.inInterface(x)
	if e.err != nil {
		return nil, e.err
	}
	return finish(json.RawMessage(e.out.Bytes()))
}

type jsonEncoder struct {
	rt.Call
	out    bytes.Buffer
	err    error
	within map[referencePair]bool
}

// known writes a value that package json can see for itself. Whether to escape HTML is left to the last step.
func (e *jsonEncoder) known(x any) {
	encoder := json.NewEncoder(&e.out)
	encoder.SetEscapeHTML(false)
	if e.err == nil {
		e.err = encoder.Encode(x)
	}
}

func (e *jsonEncoder) inInterface(x any) {
	if box, ok := x.(rt.Box); ok {
		e.value(reflect.ValueOf(box.Value), box.Type)
	} else {
		e.known(x)
	}
}

func (e *jsonEncoder) value(v reflect.Value, t *erase.Type) {
	e.Check()
	switch isNil := (t.Kind == reflect.Pointer || t.Kind == reflect.Map || t.Kind == reflect.Slice) && v.IsNil(); {
	case e.err != nil:
	case knownToJSON(t) && v.CanAddr():
		e.known(erase.Cast(v, t.Exact).Addr().Interface())
	case knownToJSON(t):
		e.known(erase.Cast(v, t.Exact).Interface())
	case !isNilPointer(v, t) && e.byMethod(v, t):
	case isNil:
		e.known(nil)
	default:
		e.byKind(v, t)
	}
}

func isNilPointer(v reflect.Value, t *erase.Type) bool { return t.Kind == reflect.Pointer && v.IsNil() }

var marshalMethod func() ([]byte, error)

func (e *jsonEncoder) byMethod(v reflect.Value, t *erase.Type) bool {
	for _, name := range []string{"MarshalJSON", "MarshalText"} {
		call := jsonMethod(e.Call, v, t, name, marshalMethod)
		if call == nil {
			continue
		}
		results := call()
		data, err := results[0].Bytes(), e.Machine().AsError(results[1].Interface())
		if err == nil && name == "MarshalText" {
			e.known(string(data))
		} else if err == nil {
			err = json.Compact(&e.out, data)
		}
		if err != nil && name == "MarshalText" { // a MarshalerError names that method only in a private field
			e.err = fmt.Errorf("json: error calling MarshalText for type %s: %w", t.Name, err)
		} else if err != nil {
			e.err = &json.MarshalerError{Type: library(e.Call).typeFor(t), Err: err}
		}
		return true
	}
	return false
}

func (e *jsonEncoder) byKind(v reflect.Value, t *erase.Type) {
	if t.Kind == reflect.Pointer || t.Kind == reflect.Map || t.Kind == reflect.Slice {
		here := referencePair{a: v.UnsafePointer(), t: t}
		if t.Kind == reflect.Slice {
			here.length = v.Len()
		}
		if e.within[here] {
			e.err = &json.UnsupportedValueError{Value: mirror{v: v, t: t}.value(), Str: "encountered a cycle via " + t.Name}
			return
		}
		e.within[here] = true
		defer delete(e.within, here)
		v = t.Open(v)
	}
	switch t.Kind {
	case reflect.Interface:
		e.inInterface(v.Interface())
	case reflect.Pointer:
		e.value(v.Elem(), t.Elem)
	case reflect.Struct:
		e.fields(v, t)
	case reflect.Map:
		e.entries(v, t)
	case reflect.Array, reflect.Slice:
		if t.Kind == reflect.Slice && t.Elem.Kind == reflect.Uint8 && !e.hasMarshaler(t.Elem) {
			e.known(v.Bytes())
			return
		}
		e.out.WriteByte('[')
		for i := range v.Len() {
			if i > 0 {
				e.out.WriteByte(',')
			}
			e.value(v.Index(i), t.Elem)
		}
		e.out.WriteByte(']')
	case reflect.Func, reflect.Chan, reflect.Complex64, reflect.Complex128:
		e.err = &json.UnsupportedTypeError{Type: library(e.Call).typeFor(t)}
	default:
		e.known(v.Interface())
	}
}

func (e *jsonEncoder) hasMarshaler(t *erase.Type) bool {
	v := reflect.New(t.Rep).Elem()
	return jsonMethod(e.Call, v, t, "MarshalJSON", marshalMethod) != nil || jsonMethod(e.Call, v, t, "MarshalText", marshalMethod) != nil
}

// key begins a member of an object.
func (e *jsonEncoder) key(name string) {
	if !bytes.HasSuffix(e.out.Bytes(), []byte("{")) {
		e.out.WriteByte(',')
	}
	e.known(name)
	e.out.WriteByte(':')
}

func (e *jsonEncoder) fields(v reflect.Value, t *erase.Type) {
	e.out.WriteByte('{')
	for _, f := range library(e.Call).jsonFields(t) {
		field := f.in(v, func(fieldStep) bool { return false })
		if !field.IsValid() || f.has("omitempty") && isEmpty(field, f.t()) || f.has("omitzero") && e.isZero(field, f.t()) {
			continue
		}
		e.key(f.name)
		start := e.out.Len()
		e.value(field, f.t())
		if f.quoted() && !e.hasMarshaler(f.t()) && !isNilPointer(field, f.t()) {
			text := strings.TrimSpace(string(e.out.Bytes()[start:]))
			e.out.Truncate(start)
			e.known(text)
		}
	}
	e.out.WriteByte('}')
}

func isEmpty(v reflect.Value, t *erase.Type) bool {
	switch t.Kind {
	case reflect.Array, reflect.Map, reflect.Slice:
		return t.Open(v).Len() == 0
	case reflect.Struct, reflect.Func, reflect.Chan:
		return false
	}
	return v.IsZero()
}

func (e *jsonEncoder) isZero(v reflect.Value, t *erase.Type) bool {
	if call := jsonMethod(e.Call, erase.Addressable(v), t, "IsZero", (func() bool)(nil)); call != nil && !isNilPointer(v, t) {
		return call()[0].Bool()
	}
	return v.IsZero()
}

func (e *jsonEncoder) entries(v reflect.Value, t *erase.Type) {
	zero := reflect.Zero(t.Key.Rep)
	asText := t.Key.Kind != reflect.String && jsonMethod(e.Call, zero, t.Key, "MarshalText", marshalMethod) != nil
	if !asText && t.Key.Kind != reflect.String && !zero.CanInt() && !zero.CanUint() {
		e.err = &json.UnsupportedTypeError{Type: library(e.Call).typeFor(t)}
		return
	}
	type entry struct {
		name string
		elem reflect.Value
	}
	var entries []entry
	for key, elem := range v.Seq2() {
		name := fmt.Sprint(key)
		if asText {
			results := jsonMethod(e.Call, key, t.Key, "MarshalText", marshalMethod)()
			name = string(results[0].Bytes())
			if !results[1].IsNil() {
				e.err = fmt.Errorf("json: encoding error for type %q: %q", t.Name, e.Machine().AsError(results[1].Interface()).Error())
			}
		}
		entries = append(entries, entry{name, elem})
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	e.out.WriteByte('{')
	for _, entry := range entries {
		e.key(entry.name)
		e.value(entry.elem, t.Elem)
	}
	e.out.WriteByte('}')
}

// EncodeJSON implements [rt.Library].
func (l *Library) EncodeJSON(c rt.Call, box rt.Box) ([]byte, error) {
	return marshal(c, box, func(x any) ([]byte, error) { return x.(json.RawMessage), nil })
}
