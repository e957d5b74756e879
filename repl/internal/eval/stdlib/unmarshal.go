package stdlib

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/types"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// unmarshal fills in what target points to. Read gives the next JSON value to a target that package json knows.
func unmarshal(c rt.Call, target any, options jsonOptions, read func(any) error) error {
	box, ok := target.(rt.Box)
	if !ok {
		return read(target)
	}
	var data json.RawMessage
	if err := read(&data); err != nil {
		return err
	}
	v := reflect.ValueOf(box.Value)
	if box.Type.Kind != reflect.Pointer || v.IsNil() {
		return &json.InvalidUnmarshalError{Type: library(c).typeFor(box.Type)}
	}
	d := &jsonDecoder{Call: c, jsonOptions: options}
	d.value(jsonText{data, 0}, box.Type.Open(v).Elem(), box.Type.Elem)
	return cmp.Or(d.failure, d.mismatch)
}

// A jsonDecoder goes on after a value that does not fit its place, and reports the first.
// Any other failure stops it.
type jsonDecoder struct {
	rt.Call
	jsonOptions
	mismatch, failure error

	owner *erase.Type // of the field being read
	path  []string
}

// A jsonText is one valid value, and where it starts in the whole.
type jsonText struct {
	data   []byte
	offset int64
}

// parts yields an object's names and values, or an array's values.
func (text jsonText) parts() iter.Seq2[string, jsonText] {
	return func(yield func(string, jsonText) bool) {
		d := json.NewDecoder(bytes.NewReader(text.data))
		for opening, _ := d.Token(); d.More(); {
			var name json.Token = ""
			if opening == json.Delim('{') {
				name, _ = d.Token()
			}
			var part json.RawMessage
			if d.Decode(&part) != nil || !yield(name.(string), jsonText{part, text.offset + d.InputOffset() - int64(len(part))}) {
				return
			}
		}
	}
}

func (text jsonText) isNull() bool { return text.data[0] == 'n' }

// misfit records that what is described cannot go in a t.
func (d *jsonDecoder) misfit(text jsonText, what string, t *erase.Type) {
	end := int64(len(text.data))
	if text.data[0] == '{' || text.data[0] == '[' {
		end = 1
	}
	what = cmp.Or(what, map[byte]string{'{': "object", '[': "array", '"': "string", 't': "bool", 'f': "bool"}[text.data[0]], "number")
	d.mismatch = cmp.Or(d.mismatch, d.placed(&json.UnmarshalTypeError{Value: what, Type: library(d.Call).typeFor(t), Offset: text.offset + end}))
}

// placed adds the field that is being read to an error about a type.
func (d *jsonDecoder) placed(err error) error {
	if e, ok := err.(*json.UnmarshalTypeError); ok && d.owner != nil { //nolint:errorlint // as in package json
		if e.Struct == "" && !strings.HasPrefix(d.owner.Name, "struct {") {
			_, e.Struct, _ = strings.Cut(d.owner.Name, ".")
		}
		e.Field = strings.TrimSuffix(strings.Join(d.path, ".")+"."+e.Field, ".")
	}
	return err
}

// known reads into a variable that package json can see for itself. Unless t is nil, that is what its type is called.
func (d *jsonDecoder) known(text jsonText, v reflect.Value, t *erase.Type) {
	decoder := json.NewDecoder(bytes.NewReader(text.data))
	if d.numbers {
		decoder.UseNumber()
	}
	if d.strict {
		decoder.DisallowUnknownFields()
	}
	err := decoder.Decode(v.Addr().Interface())
	if e, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		e.Offset += text.offset
		if t != nil && e.Type == v.Type() {
			e.Type = library(d.Call).typeFor(t)
		}
		d.mismatch = cmp.Or(d.mismatch, d.placed(e))
	} else {
		d.failure = err
	}
}

func (d *jsonDecoder) value(text jsonText, v reflect.Value, t *erase.Type) {
	d.Check()
	if d.failure != nil {
		return
	}
	switch opening := text.data[0]; {
	case knownToJSON(t):
		d.known(text, erase.Cast(v, t.Exact), nil)
	case t.Kind == reflect.Pointer && !text.isNull():
		v = t.Open(v)
		if v.IsNil() {
			v.Set(reflect.New(t.Elem.Rep))
		}
		d.value(text, v.Elem(), t.Elem)
	case t.Kind != reflect.Pointer && d.byMethod(text, v, t):
	case text.isNull():
		if slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Interface, reflect.Map, reflect.Slice}, t.Kind) {
			v.SetZero()
		}
	case t.Kind == reflect.Interface:
		d.inInterface(text, v, t)
	case t.Kind == reflect.Struct && opening == '{':
		d.fields(text, v, t)
	case t.Kind == reflect.Map && opening == '{':
		d.entries(text, t.Open(v), t)
	case (t.Kind == reflect.Slice || t.Kind == reflect.Array) && opening == '[':
		d.elements(text, t.Open(v), t)
	case t.Kind <= reflect.Float64 || t.Kind == reflect.String || t.Kind == reflect.Slice && t.Elem.Kind == reflect.Uint8:
		d.known(text, v, t)
	default:
		d.misfit(text, "", t)
	}
}

var unmarshalMethod func([]byte) error

func (d *jsonDecoder) byMethod(text jsonText, v reflect.Value, t *erase.Type) bool {
	data, call := text.data, jsonMethod(d.Call, v, t, "UnmarshalJSON", unmarshalMethod)
	if call == nil {
		var s string
		call = jsonMethod(d.Call, v, t, "UnmarshalText", unmarshalMethod)
		if call == nil || text.isNull() {
			return false
		} else if json.Unmarshal(data, &s) != nil {
			d.misfit(text, "", t)
			return true
		}
		data = []byte(s)
	}
	d.failure = d.placed(d.Machine().AsError(call(data)[0].Interface()))
	return true
}

func (d *jsonDecoder) inInterface(text jsonText, v reflect.Value, t *erase.Type) {
	box, isBox := v.Interface().(rt.Box)
	switch held := reflect.ValueOf(box.Value); {
	case isBox && box.Type.Kind == reflect.Pointer && !held.IsNil() && held.UnsafePointer() != v.Addr().UnsafePointer():
		d.value(text, box.Type.Open(held).Elem(), box.Type.Elem)
	case t.Go.Underlying().(*types.Interface).Empty():
		d.known(text, v, nil)
	default:
		d.misfit(text, "", t)
	}
}

func (d *jsonDecoder) elements(text jsonText, v reflect.Value, t *erase.Type) {
	count := 0
	for _, part := range text.parts() {
		if t.Kind == reflect.Slice && count == v.Len() {
			v.Grow(1)
			v.SetLen(count + 1)
		}
		if count < v.Len() {
			d.value(part, v.Index(count), t.Elem)
			count++
		}
	}
	switch {
	case t.Kind == reflect.Array:
		v.Slice(count, v.Len()).Clear()
	case count == 0:
		v.Set(reflect.MakeSlice(v.Type(), 0, 0))
	default:
		v.SetLen(count)
	}
}

func (d *jsonDecoder) fields(text jsonText, v reflect.Value, t *erase.Type) {
	fields, owner, path := library(d.Call).jsonFields(t), d.owner, d.path
	defer func() { d.owner, d.path = owner, path }()
	for name, part := range text.parts() {
		i := slices.IndexFunc(fields, func(f jsonField) bool { return f.name == name })
		if i < 0 {
			i = slices.IndexFunc(fields, func(f jsonField) bool { return strings.EqualFold(f.name, name) })
		}
		if i < 0 {
			if d.strict {
				d.mismatch = cmp.Or(d.mismatch, fmt.Errorf("json: unknown field %q", name))
			}
			continue
		}
		f := fields[i]
		d.owner, d.path = t, slices.Clip(path)
		for _, step := range f.path[:len(f.path)-1] {
			d.path = append(d.path, step.Name())
		}
		d.path = append(d.path, f.name)
		field := f.in(v, func(step fieldStep) bool {
			if !step.Exported() {
				d.mismatch = cmp.Or(d.mismatch, errors.New("json: cannot set embedded pointer to unexported struct: "+step.t.Elem.Name))
			}
			return step.Exported()
		})
		if field.IsValid() && (!f.quoted() || d.unquote(&part, f.t())) {
			d.value(part, field, f.t())
		}
	}
}

// unquote replaces a string by the value that is written in it, if it has one.
func (d *jsonDecoder) unquote(text *jsonText, t *erase.Type) bool {
	var inner, problem string
	switch {
	case text.isNull():
	case json.Unmarshal(text.data, &inner) != nil:
		problem = "unquoted value"
	case !json.Valid([]byte(inner)) || inner != strings.TrimSpace(inner):
		problem = strconv.Quote(inner)
	default:
		text.data = []byte(inner)
	}
	if problem != "" {
		d.mismatch = cmp.Or(d.mismatch, fmt.Errorf("json: invalid use of ,string struct tag, trying to unmarshal %s into %s", problem, t.Name))
	}
	return problem == ""
}

func (d *jsonDecoder) entries(text jsonText, v reflect.Value, t *erase.Type) {
	key := reflect.New(t.Key.Rep).Elem()
	fromText := jsonMethod(d.Call, key, t.Key, "UnmarshalText", unmarshalMethod)
	if fromText == nil && t.Key.Kind != reflect.String && !key.CanInt() && !key.CanUint() {
		d.misfit(text, "", t)
		return
	}
	if v.IsNil() {
		v.Set(reflect.MakeMap(v.Type()))
	}
	for name, part := range text.parts() {
		elem := reflect.New(t.Elem.Rep).Elem()
		d.value(part, elem, t.Elem)
		if d.failure != nil {
			return
		}
		var err error
		key.SetZero()
		switch {
		case fromText != nil:
			d.failure = d.Machine().AsError(fromText([]byte(name))[0].Interface())
		case t.Key.Kind == reflect.String:
			key.SetString(name)
		case key.CanInt():
			var n int64
			n, err = strconv.ParseInt(name, 10, key.Type().Bits())
			key.SetInt(n)
		default:
			var n uint64
			n, err = strconv.ParseUint(name, 10, key.Type().Bits())
			key.SetUint(n)
		}
		if err != nil {
			d.misfit(part, "number "+name, t.Key)
		} else if d.failure == nil {
			v.SetMapIndex(key, elem)
		}
	}
}
