package transfer

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
)

// A Type describes how values of one of the program's types lie in memory.
type Type struct {
	Name string
	Kind reflect.Kind
	// Rep has the type's layout. At the prompt it is seldom the type itself.
	Rep       reflect.Type
	Elem, Key *Type
	Fields    []*Type
	// Box puts a value in an interface. It is nil where [reflect.Value.Interface] does that.
	Box func(reflect.Value) any
}

var compiled = struct {
	sync.Mutex
	types map[reflect.Type]*Type
}{types: map[reflect.Type]*Type{}}

// Of describes a compiled type.
func Of(t reflect.Type) *Type {
	compiled.Lock()
	defer compiled.Unlock()
	return describe(t)
}

func describe(t reflect.Type) *Type {
	if known := compiled.types[t]; known != nil {
		return known
	}
	d := &Type{Name: strings.ReplaceAll(t.String(), "main.", ""), Kind: t.Kind(), Rep: t}
	compiled.types[t] = d // before its parts, which may lead back to it
	switch t.Kind() {
	case reflect.Map:
		d.Key, d.Elem = describe(t.Key()), describe(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		d.Elem = describe(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			d.Fields = append(d.Fields, describe(field.Type))
		}
	}
	return d
}

// isNumbers reports whether a value is only numbers and booleans, so that its bytes can be sent as they are.
func (t *Type) isNumbers() bool {
	return t.Kind <= reflect.Complex128 || t.Kind == reflect.Array && t.Elem.isNumbers()
}

// library returns the package that declares a struct's fields, or "" if the program does or the prompt holds it as if it did.
func (t *Type) library() string {
	if t.Rep.NumField() == 0 {
		return ""
	}
	if path := t.Rep.PkgPath(); path != "" && path != "main" {
		if strings.HasPrefix(path, "queenslab/") && strings.HasSuffix(t.Rep.Name(), "]") {
			return "" // our generic types
		}
		return path
	}
	if path := t.Rep.Field(0).PkgPath; path != "main" {
		return path // as in: type Stamp time.Time
	}
	return ""
}

// selfContained lists the standard packages whose values refer to nothing else of the process, such as an open file or a package's variable.
var selfContained = []string{
	"bytes", "container/list", "container/ring", "errors", "fmt", "internal/chacha8rand", "internal/sync",
	"math/big", "math/rand", "math/rand/v2", "strings", "sync", "sync/atomic",
}

// canTravel reports whether a copy of a library's struct is as good as the original.
func (t *Type) canTravel() bool {
	for field := range t.Rep.Fields() {
		if !field.IsExported() {
			return strings.HasPrefix(field.PkgPath, "queenslab/") || slices.Contains(selfContained, field.PkgPath)
		}
	}
	return true
}

var timeType = reflect.TypeFor[time.Time]()

// isTime is true of time.Time, which is sent in its own binary form.
func (t *Type) isTime() bool { return t.Rep.ConvertibleTo(timeType) }

// fieldNames tells two versions of a library's struct apart, since the prompt may have been built with another Go.
func (t *Type) fieldNames() string {
	var names []string
	for field := range t.Rep.Fields() {
		names = append(names, field.Name+" "+field.Type.Kind().String())
	}
	return strings.Join(names, "; ")
}

// isProgramsOwn reports whether a compiled type involves one that the program declares.
func (t *Type) isProgramsOwn() bool { return strings.Contains(t.Rep.String(), "main.") }
