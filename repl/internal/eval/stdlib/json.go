package stdlib

import (
	"cmp"
	"encoding/json"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// Package json cannot see the names, tags or methods of the user's types. So they
// are taken apart here, and it is given syntax and the types that it knows.

func jsonReplacement(name string) any {
	switch strings.TrimPrefix(name, "encoding/json.") {
	case "Marshal":
		return func(c rt.Call, x any) ([]byte, error) { return marshal(c, x, json.Marshal) }
	case "MarshalIndent":
		return func(c rt.Call, x any, prefix, indent string) ([]byte, error) {
			return marshal(c, x, func(x any) ([]byte, error) { return json.MarshalIndent(x, prefix, indent) })
		}
	case "Encoder.Encode":
		return func(c rt.Call, e *json.Encoder, x any) error {
			_, err := marshal(c, x, func(x any) ([]byte, error) { return nil, e.Encode(x) })
			return err
		}
	case "Unmarshal":
		return func(c rt.Call, data []byte, target any) error {
			return unmarshal(c, target, jsonOptions{}, func(x any) error { return json.Unmarshal(data, x) })
		}
	case "Decoder.Decode":
		return func(c rt.Call, d *json.Decoder, target any) error {
			return unmarshal(c, target, *library(c).optionsOf(d), d.Decode)
		}
	case "Decoder.UseNumber":
		return func(c rt.Call, d *json.Decoder) { d.UseNumber(); library(c).keptOptions(d).numbers = true }
	case "Decoder.DisallowUnknownFields":
		return func(c rt.Call, d *json.Decoder) { d.DisallowUnknownFields(); library(c).keptOptions(d).strict = true }
	}
	return nil
}

// jsonOptions are those of a [json.Decoder], which does not tell them.
type jsonOptions struct{ numbers, strict bool }

func (l *Library) keptOptions(d *json.Decoder) *jsonOptions {
	options, _ := l.decoders.LoadOrStore(d, new(jsonOptions))
	return options.(*jsonOptions)
}

func (l *Library) optionsOf(d *json.Decoder) *jsonOptions {
	if options, ok := l.decoders.Load(d); ok {
		return options.(*jsonOptions)
	}
	return new(jsonOptions)
}

// knownToJSON reports whether package json can be left to deal with values of the type.
func knownToJSON(t *erase.Type) bool { return t.Plain && !t.Boxed && t.Kind != reflect.Interface }

// jsonMethod finds a method of v, or of its address if it has one, and returns a way to call it.
func jsonMethod(c rt.Call, v reflect.Value, t *erase.Type, name string, example any) func(...any) []reflect.Value {
	if t.Kind == reflect.Interface {
		return nil
	}
	if t.Kind != reflect.Pointer && v.CanAddr() {
		t = library(c).pointerTo(t)
		v = t.Close(v.Addr())
	}
	method := c.Machine().EmptyBox(t).Method(name, example)
	if method == nil {
		return nil
	}
	c.Depth += rt.ReentryDepth
	return func(args ...any) []reflect.Value { return c.CallMethod(v.Interface(), method, rt.Values(args...)...) }
}

func (l *Library) pointerTo(t *erase.Type) *erase.Type {
	pointer, ok := l.pointers.Load(t)
	if !ok {
		pointer = l.machine.Describe(types.NewPointer(t.Go))
		l.pointers.Store(t, pointer)
	}
	return pointer.(*erase.Type)
}

// A jsonField is a member of the object that stands for a struct.
type jsonField struct {
	name    string
	tagged  bool
	options []string
	path    []fieldStep // through embedded structs
}

type fieldStep struct {
	index int
	*types.Var
	t *erase.Type
}

func (f jsonField) t() *erase.Type         { return f.path[len(f.path)-1].t }
func (f jsonField) has(option string) bool { return slices.Contains(f.options, option) }

// quoted reports whether the field's number, boolean or string is to be written inside a string.
func (f jsonField) quoted() bool {
	t := f.t()
	if t.Kind == reflect.Pointer {
		t = t.Elem
	}
	return f.has("string") && (t.Kind == reflect.String || t.Kind <= reflect.Float64)
}

// in returns the field of v. If a nil pointer is in the way, it is filled if fill allows that; or else the result is not valid.
func (f jsonField) in(v reflect.Value, fill func(fieldStep) bool) reflect.Value {
	for i, step := range f.path {
		v = v.Field(step.index)
		if v.Type() != step.t.Rep {
			v = erase.Cast(v, step.t.Rep)
		}
		if i < len(f.path)-1 && step.t.Kind == reflect.Pointer {
			v = step.t.Open(v)
			if v.IsNil() {
				if !fill(step) {
					return reflect.Value{}
				}
				v.Set(reflect.New(step.t.Elem.Rep))
			}
			v = v.Elem()
		}
	}
	return v
}

// jsonFields lists a struct's members in order. As with Go's selectors, the
// shallowest of a name hides the rest; a tag breaks a tie, and otherwise none is left.
func (l *Library) jsonFields(t *erase.Type) []jsonField {
	if known, ok := l.objects.Load(t); ok {
		return known.([]jsonField)
	}
	all := l.allFields(t, nil, nil)
	rank := func(f jsonField) int {
		if f.tagged {
			return 2*len(f.path) - 1
		}
		return 2 * len(f.path)
	}
	var fields []jsonField
	for i, f := range all {
		others := slices.Concat(all[:i], all[i+1:])
		if !slices.ContainsFunc(others, func(other jsonField) bool { return other.name == f.name && rank(other) <= rank(f) }) {
			fields = append(fields, f)
		}
	}
	l.objects.Store(t, fields)
	return fields
}

func (l *Library) allFields(t *erase.Type, path []fieldStep, within []*erase.Type) (fields []jsonField) {
	if slices.Contains(within, t) {
		return nil
	}
	s := t.Go.Underlying().(*types.Struct)
	for i := range s.NumFields() {
		v, tag := s.Field(i), reflect.StructTag(s.Tag(i)).Get("json")
		if tag == "-" || !v.Exported() && (t.Compiled || !v.Embedded()) {
			continue
		}
		step := fieldStep{t.FieldIndex(i), v, l.machine.Describe(v.Type())}
		if t.Compiled && !knownToJSON(step.t) {
			panic(rt.FatalError(erase.Unsupported("JSON for a type of your own made from " + t.Name).Error()))
		}
		words := strings.Split(tag, ",")
		if strings.ContainsFunc(words[0], func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < ' ' || r > '~' || strings.ContainsRune("\"'\\`", r))
		}) {
			words[0] = ""
		}
		inner, longer := step.t, append(slices.Clip(path), step)
		if inner.Kind == reflect.Pointer {
			inner = inner.Elem
		}
		if isStruct := inner.Kind == reflect.Struct; v.Embedded() && isStruct && words[0] == "" {
			fields = append(fields, l.allFields(inner, longer, append(within, t))...)
		} else if v.Exported() || isStruct {
			fields = append(fields, jsonField{cmp.Or(words[0], v.Name()), words[0] != "", words[1:], longer})
		}
	}
	return fields
}
