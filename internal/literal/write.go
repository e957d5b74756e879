package literal

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// A Format says how values are written. The zero Format writes them whole. What
// has no literal, such as a channel or the way round a cycle, is put in words or left as "…".
type Format struct {
	Width int // the most characters, if it is not 0
	Depth int // the most levels, if it is not 0
	Keys  int // a map with more than this, if it is not 0, is only counted
	Items int // the most elements or entries in a literal, if it is not 0; the rest are counted
	// Bare leaves out the types of slices, arrays and maps, as in {1, 2}.
	Bare bool
	// Special, unless it is nil, may give the text of any part.
	Special func(Value) (text string, ok bool)

	marks [3]string // in place of a literal's "{", ", " and "}", if they are set
}

// Write returns a value as Go source.
func (f Format) Write(v Value) string {
	w := writer{Format: f}
	w.value(v, 0, false)
	if text := w.text.String(); f.Width == 0 || len(text) <= f.Width {
		return text
	}
	runes := []rune(w.text.String())
	if len(runes) > f.Width {
		runes = append(runes[:f.Width-1], '…')
	}
	return string(runes)
}

type writer struct {
	Format
	text strings.Builder
	open []reference // those that lead to the part being written
}

// A reference is a pointer, a slice or a map. Its kind tells a pointer to an array from a slice of that.
type reference struct {
	at     unsafe.Pointer
	kind   reflect.Kind
	length int
}

func (w *writer) add(text string) { w.text.WriteString(text) }

// isFull is true once the rest would be cut off, even if every character took four bytes.
func (w *writer) isFull() bool { return w.Width > 0 && w.text.Len() > 4*w.Width }

// IsNil reports whether v is a nil pointer, function, interface, slice, map or channel.
func IsNil(v Value) bool {
	switch v.Kind() {
	case reflect.Pointer, reflect.Func, reflect.Interface, reflect.Slice, reflect.Map, reflect.Chan:
		return v.Raw().IsNil()
	}
	return false
}

// value writes any value. Implied says that it is an element of a literal, which need not repeat its type.
func (w *writer) value(v Value, depth int, implied bool) {
	if IsNil(v) {
		w.add("nil")
		return
	}
	if w.Special != nil {
		if text, ok := w.Special(v); ok {
			w.add(text)
			return
		}
	}
	if text, ok := opaque(v); ok {
		w.add(text)
		return
	}
	switch raw := v.Raw(); v.Kind() {
	case reflect.Interface:
		w.value(v.Elem(), depth, false)
	case reflect.Pointer, reflect.Slice, reflect.Map:
		to := reference{raw.UnsafePointer(), v.Kind(), 0}
		if v.Kind() == reflect.Slice {
			to.length = raw.Len()
		}
		if slices.Contains(w.open, to) {
			w.add("…")
			return
		}
		w.open = append(w.open, to)
		w.composite(v, depth, implied)
		w.open = w.open[:len(w.open)-1]
	case reflect.Array, reflect.Struct:
		w.composite(v, depth, implied)
	case reflect.Func:
		w.add(functionName(v))
	case reflect.Chan:
		w.add(fmt.Sprint("channel holding ", raw.Len()))
	case reflect.UnsafePointer:
		w.add("pointer")
	case reflect.String:
		text := raw.String()
		if w.Width > 0 {
			text = text[:min(len(text), 4*w.Width)]
		}
		w.add(strconv.Quote(text))
	default:
		w.add(number(raw))
	}
}

func (w *writer) composite(v Value, depth int, implied bool) {
	kind := v.Kind()
	switch {
	case w.Depth > 0 && depth > w.Depth:
		w.add("…")
		return
	case kind == reflect.Pointer:
		w.pointer(v.Elem(), depth)
		return
	case kind == reflect.Map && w.Keys > 0 && v.Raw().Len() > w.Keys:
		w.add(fmt.Sprint("map of ", v.Raw().Len(), " entries"))
		return
	case !implied && (kind == reflect.Struct || !w.Bare):
		w.add(v.TypeName())
	}
	switch kind {
	case reflect.Struct:
		w.list(v.Raw().NumField(), 0, func(i int) {
			name, field := v.Field(i)
			w.add(name + ": ")
			w.value(field, depth+1, false)
		})
	case reflect.Map:
		entries := w.sortedEntries(v, depth)
		w.list(len(entries), w.Items, func(i int) {
			w.add(entries[i].key + ": ")
			w.value(entries[i].value, depth+1, true)
		})
	default:
		w.list(v.Raw().Len(), w.Items, func(i int) { w.value(v.Index(i), depth+1, true) })
	}
}

func (w *writer) pointer(target Value, depth int) {
	switch target.Kind() {
	case reflect.Struct, reflect.Array, reflect.Slice, reflect.Map:
		w.add("&")
		w.value(target, depth+1, false)
	default:
		w.add("new(")
		w.value(target, depth+1, false)
		w.add(")")
	}
}

func (w *writer) list(n, most int, item func(int)) {
	w.add(cmp.Or(w.marks[0], "{"))
	for i := 0; i < n && !w.isFull(); i++ {
		if i > 0 {
			w.add(cmp.Or(w.marks[1], ", "))
		}
		if most > 0 && i == most {
			w.add(fmt.Sprint("… ", n-most, " more"))
			break
		}
		item(i)
	}
	w.add(cmp.Or(w.marks[2], "}"))
}

type entry struct {
	key    string
	number float64 // the key, if it is one
	value  Value
}

func (w *writer) sortedEntries(m Value, depth int) (entries []entry) {
	for key, value := range m.Entries() {
		k := writer{Format: w.Format, open: w.open}
		k.value(key, depth+1, true)
		number, _ := strconv.ParseFloat(k.text.String(), 64)
		entries = append(entries, entry{k.text.String(), number, value})
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.number, b.number), cmp.Compare(a.key, b.key)) })
	return entries
}

func number(v reflect.Value) string {
	switch {
	case v.CanInt():
		return strconv.FormatInt(v.Int(), 10)
	case v.CanUint():
		return strconv.FormatUint(v.Uint(), 10)
	case v.CanFloat():
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case v.CanComplex():
		return strconv.FormatComplex(v.Complex(), 'g', -1, v.Type().Bits())
	}
	return strconv.FormatBool(v.Bool())
}

func functionName(v Value) string {
	// What a closure is called depends on what the compiler inlined.
	name := v.FuncName()
	if name == "" || strings.Contains(name, ".func") || strings.Contains(name, "-range") {
		return "func"
	}
	return "func " + strings.TrimSuffix(strings.TrimPrefix(name[strings.LastIndex(name, "/")+1:], "main."), "-fm")
}

// opaque describes a library's value whose insides are its own business: an
// error, a struct with unexported fields such as a time.Time, or a number with a name such as a time.Duration.
func opaque(value Value) (text string, ok bool) {
	if !value.IsCompiled() {
		return "", false
	}
	v := value.Raw()
	if v.Kind() != reflect.Pointer {
		v = v.Addr()
	}
	t := v.Type().Elem()
	if t.Kind() == reflect.Slice || t.Kind() == reflect.Map || t.PkgPath() == "" || t.PkgPath() == "main" {
		return "", false
	}
	isClosed := t.Kind() == reflect.Struct && t.NumField() > 0 && !t.Field(0).IsExported()
	switch x := v.Interface().(type) {
	case error:
		return "error " + strconv.Quote(fmt.Sprint(x)), true // fmt survives a method that panics
	case fmt.Stringer:
		if isClosed || t.Kind() != reflect.Struct {
			return strings.ReplaceAll(fmt.Sprint(x), "\n", `\n`), true
		}
	}
	return t.String(), isClosed
}
