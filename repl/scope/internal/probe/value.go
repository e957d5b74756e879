package probe

import (
	"cmp"
	"fmt"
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

// cells opens up a short list of functions or pointers, so that each can have its own arrow.
func cells(v reflect.Value) []reflect.Value {
	if k := v.Kind(); k != reflect.Slice && k != reflect.Array || v.Len() < 2 || v.Len() > maxCells {
		return []reflect.Value{v}
	}
	if k := v.Type().Elem().Kind(); k != reflect.Func && k != reflect.Pointer {
		return []reflect.Value{v}
	}
	var all []reflect.Value
	for i := range v.Len() {
		all = append(all, v.Index(i))
	}
	return all
}

// A writer describes a value without calling the program's own methods, which
// might change something. Every value that it is given is addressable.
type writer struct {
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

func addressable(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	return copied
}

func (w *writer) write(v reflect.Value, depth int) {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem() // opens an unexported field
	switch k := v.Kind(); {
	case depth > maxDepth:
		w.print("…")
	case v.IsZero() && slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Func, reflect.Interface, reflect.Slice, reflect.Map, reflect.Chan}, k):
		w.print("nil")
	case k == reflect.Interface:
		w.write(addressable(v.Elem()), depth)
	case k == reflect.Pointer && byAddress[address{v.UnsafePointer(), v.Type()}] != nil:
		w.print("pointer")
		w.links = append(w.links, byAddress[address{v.UnsafePointer(), v.Type()}][0])
	case w.library(v):
	case k == reflect.Pointer:
		w.print("&")
		w.write(v.Elem(), depth+1)
	case k == reflect.Func:
		w.function(v)
	case k == reflect.String:
		w.print(strconv.Quote(v.String()[:min(v.Len(), 4*maxText)]))
	case k == reflect.Slice, k == reflect.Array:
		w.list("[", v.Len(), "]", func(i int) { w.write(v.Index(i), depth+1) })
	case k == reflect.Struct:
		w.list("{", v.NumField(), "}", func(i int) {
			w.print(v.Type().Field(i).Name, ":")
			w.write(v.Field(i), depth+1)
		})
	case k == reflect.Map:
		w.entries(v, depth)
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

func (w *writer) function(v reflect.Value) {
	if c, ok := closures[*(*unsafe.Pointer)(v.Addr().UnsafePointer())]; ok {
		w.print("func on line ", c.line)
		w.links = append(w.links, c.captured...)
		return
	}
	w.print("func ", strings.TrimSuffix(strings.TrimPrefix(runtime.FuncForPC(v.Pointer()).Name(), "main."), "-fm"))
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

func (w *writer) entries(v reflect.Value, depth int) {
	if v.Len() > maxKeys {
		w.print("map of ", v.Len(), " entries")
		return
	}
	type entry struct {
		key    string
		number float64 // the key, if it is one
		value  reflect.Value
	}
	var all []entry
	for key, value := range v.Seq2() {
		var k writer
		k.write(addressable(key), depth+1)
		number, _ := strconv.ParseFloat(k.String(), 64)
		all = append(all, entry{k.String(), number, addressable(value)})
	}
	slices.SortFunc(all, func(a, b entry) int { return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.key, b.key)) })
	w.list("map[", len(all), "]", func(i int) {
		w.print(all[i].key, ":")
		w.write(all[i].value, depth+1)
	})
}
