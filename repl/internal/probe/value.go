package probe

import (
	"cmp"
	"fmt"
	"iter"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

const (
	maxText  = 72 // characters of a value
	maxCells = 6
	maxDepth = 4
	maxKeys  = 1_000 // in a map that is sorted to be shown
)

// A Value is a value of the program. It is a [reflect.Value] in compiled code,
// while the evaluator holds values in another form and knows their types apart.
type Value interface {
	Kind() reflect.Kind
	// Raw is addressable. It tells a number, a string, a length or an address, and whether it is nil.
	Raw() reflect.Value
	// Type is comparable. It is a reflect.Type if that says all about the value.
	Type() any
	Elem() Value // of a pointer or an interface
	Index(i int) Value
	Field(i int) (name string, value Value)
	Entries() iter.Seq2[Value, Value]
	FuncName() string
}

type reflected struct{ reflect.Value }

// Look returns the Value of x, which must not be nil.
func Look(x any) Value { return Reflect(reflect.ValueOf(x)) }

// Reflect returns v as a Value.
func Reflect(v reflect.Value) Value {
	if v.CanAddr() {
		return reflected{reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()} // opens an unexported field
	}
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return reflected{copied}
}

func (v reflected) Raw() reflect.Value { return v.Value }
func (v reflected) Type() any          { return v.Value.Type() }
func (v reflected) Elem() Value        { return Reflect(v.Value.Elem()) }
func (v reflected) Index(i int) Value  { return Reflect(v.Value.Index(i)) }
func (v reflected) FuncName() string   { return runtime.FuncForPC(v.Pointer()).Name() }

func (v reflected) Field(i int) (string, Value) {
	return v.Value.Type().Field(i).Name, Reflect(v.Value.Field(i))
}

func (v reflected) Entries() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		for key, elem := range v.Seq2() {
			if !yield(Reflect(key), Reflect(elem)) {
				return
			}
		}
	}
}

// cells opens up a short list of functions or pointers, so that each can have its own arrow.
func cells(v Value) []Value {
	if k := v.Kind(); k != reflect.Slice && k != reflect.Array || v.Raw().Len() < 2 || v.Raw().Len() > maxCells {
		return []Value{v}
	}
	if k := v.Index(0).Kind(); k != reflect.Func && k != reflect.Pointer {
		return []Value{v}
	}
	var all []Value
	for i := range v.Raw().Len() {
		all = append(all, v.Index(i))
	}
	return all
}

// A writer describes a value without calling the program's own methods, which might change something.
type writer struct {
	*Recorder
	text  strings.Builder
	links []*variable
}

func (w *writer) String() string {
	if text := []rune(w.text.String()); len(text) > maxText {
		return string(text[:maxText-1]) + "…"
	}
	return w.text.String()
}

func (w *writer) print(parts ...any) { fmt.Fprint(&w.text, parts...) }

func (w *writer) write(value Value, depth int) {
	switch v, k := value.Raw(), value.Kind(); {
	case depth > maxDepth:
		w.print("…")
	case slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Func, reflect.Interface, reflect.Slice, reflect.Map, reflect.Chan}, k) && v.IsNil():
		w.print("nil")
	case k == reflect.Interface:
		w.write(value.Elem(), depth)
	case k == reflect.Pointer && w.byAddress[addressOf(value)] != nil:
		w.print("pointer")
		w.links = append(w.links, w.byAddress[addressOf(value)][0])
	case value.Type() == v.Type() && w.library(v):
	case k == reflect.Pointer:
		w.print("&")
		w.write(value.Elem(), depth+1)
	case k == reflect.Func:
		w.function(value)
	case k == reflect.String:
		w.print(strconv.Quote(v.String()[:min(v.Len(), 4*maxText)]))
	case k == reflect.Slice, k == reflect.Array:
		w.list("[", v.Len(), "]", func(i int) { w.write(value.Index(i), depth+1) })
	case k == reflect.Struct:
		w.list("{", v.NumField(), "}", func(i int) {
			name, field := value.Field(i)
			w.print(name, ":")
			w.write(field, depth+1)
		})
	case k == reflect.Map:
		w.entries(value, depth)
	case k == reflect.Chan:
		w.print("channel holding ", v.Len())
	case k == reflect.UnsafePointer:
		w.print("pointer")
	case k == reflect.Float32:
		w.print(float32(v.Float()))
	case v.CanFloat():
		w.print(v.Float())
	case v.CanInt():
		w.print(v.Int())
	case v.CanUint():
		w.print(v.Uint())
	case v.CanComplex():
		w.print(v.Complex())
	default:
		w.print(v.Bool())
	}
}

// library describes a value whose type is from another package, if that has a way of its own.
func (w *writer) library(v reflect.Value) bool {
	if v.Kind() != reflect.Pointer {
		v = v.Addr()
	}
	t := v.Type().Elem()
	if t.PkgPath() == "" || t.PkgPath() == "main" {
		return false
	}
	switch value := v.Interface().(type) {
	case error:
		w.print("error ", strconv.Quote(fmt.Sprint(value))) // fmt survives a method that panics
	case fmt.Stringer:
		w.print(strings.ReplaceAll(fmt.Sprint(value), "\n", `\n`))
	default:
		if t.Kind() != reflect.Struct || t.NumField() == 0 || t.Field(0).IsExported() {
			return false
		}
		w.print(t.String())
	}
	return true
}

func (w *writer) function(v Value) {
	if c, ok := w.closures[*(*unsafe.Pointer)(v.Raw().Addr().UnsafePointer())]; ok {
		w.print("func on line ", c.line)
		w.links = append(w.links, c.captured...)
		return
	}
	// What a library's closure is called depends on what the compiler inlined.
	if name := v.FuncName(); name == "" || strings.Contains(name, ".func") || strings.Contains(name, "-range") {
		w.print("func")
	} else {
		w.print("func ", strings.TrimSuffix(strings.TrimPrefix(name, "main."), "-fm"))
	}
}

func (w *writer) list(open string, n int, end string, item func(int)) {
	w.print(open)
	for i := 0; i < n && w.text.Len() <= 4*maxText; i++ {
		if i > 0 {
			w.print(" ")
		}
		item(i)
	}
	w.print(end)
}

func (w *writer) entries(v Value, depth int) {
	if v.Raw().Len() > maxKeys {
		w.print("map of ", v.Raw().Len(), " entries")
		return
	}
	type entry struct {
		key    string
		number float64 // the key, if it is one
		value  Value
	}
	var all []entry
	for key, value := range v.Entries() {
		k := writer{Recorder: w.Recorder}
		k.write(key, depth+1)
		number, _ := strconv.ParseFloat(k.String(), 64)
		all = append(all, entry{k.String(), number, value})
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.key, b.key)) })
	w.list("map[", len(all), "]", func(i int) {
		w.print(all[i].key, ":")
		w.write(all[i].value, depth+1)
	})
}
