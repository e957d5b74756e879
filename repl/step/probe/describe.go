package probe

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"queenslab/internal/literal"
)

// How much of a value is described.
const (
	maxWidth    = 100 // characters
	maxLevels   = 4
	maxKeys     = 100 // of a map
	maxElements = 40  // of a slice or an array, which is more than the width holds
	maxCells    = 6
	MaxGrid     = 20 // rows and columns
)

// Pointer is the text of a pointer to one of the program's variables.
const Pointer = "pointer"

// refresh describes a variable again if it may have changed.
func (r *Recorder) refresh(v *variable) {
	now, isComplete := fingerprint(r.fingerprintBuffer[:0], v.value.Raw(), 0)
	r.fingerprintBuffer = now
	if v.box != nil && isComplete && bytes.Equal(now, v.fingerprint) {
		return
	}
	v.fingerprint = append(v.fingerprint[:0], now...)
	var described *Value
	described, v.links = r.describe(v.value)
	if v.box == nil || !described.equals(v.box.value) {
		v.box = &box{id: v.id, name: v.name, value: described}
	}
}

// fingerprint appends the memory on which a value's description depends. That is many times
// quicker than describing it. It is not complete for a value that holds a map, an interface or a function.
func fingerprint(print []byte, v reflect.Value, depth int) (_ []byte, isComplete bool) {
	own := func() []byte {
		return append(print, unsafe.Slice((*byte)(v.Addr().UnsafePointer()), v.Type().Size())...)
	}
	parts := func(n int, part func(int) reflect.Value) ([]byte, bool) {
		for i := range n {
			print, isComplete = fingerprint(print, part(i), depth+1)
			if !isComplete {
				return print, false
			}
		}
		return print, true
	}
	switch kind := v.Kind(); {
	case kind <= reflect.Complex128:
		return own(), true
	case kind == reflect.String:
		text := v.String()
		return append(append(print, text[:min(len(text), 4*maxWidth)]...), 0xff), true
	case depth > maxLevels:
	case kind == reflect.Struct:
		return parts(v.NumField(), v.Field)
	case kind == reflect.Pointer:
		print = own()
		if v.IsNil() {
			return print, true
		}
		return fingerprint(print, v.Elem(), depth+1)
	case kind == reflect.Slice || kind == reflect.Array:
		element, n := v.Type().Elem(), min(v.Len(), maxElements)
		if kind == reflect.Slice {
			print = own()
		}
		switch {
		case n == 0:
			return print, true
		case element.Size() == 0: // the evaluator holds a slice of a recursive type so
			return print, false
		case element.Kind() <= reflect.Complex128:
			return append(print, unsafe.Slice((*byte)(v.Index(0).Addr().UnsafePointer()), n*int(element.Size()))...), true
		}
		return parts(n, v.Index)
	}
	return print, false
}

// describe also returns the variables that the value points to, or has captured.
func (r *Recorder) describe(v literal.Value) (described *Value, linked []*variable) {
	r.busy.Store(true)
	defer r.busy.Store(false)
	described = new(Value)
	for _, part := range cells(v) {
		var links []*variable
		format := literal.Format{Width: maxWidth, Depth: maxLevels, Keys: maxKeys, Bare: true, Special: func(v literal.Value) (string, bool) {
			text, to := r.link(v)
			links = append(links, to...)
			return text, text != ""
		}}
		cell := Cell{Text: format.Write(part)}
		for _, to := range links {
			cell.Links = append(cell.Links, to.id)
		}
		described.Cells, linked = append(described.Cells, cell), append(linked, links...)
	}
	described.explore(v, "", 0)
	return described, linked
}

// link describes a pointer to one of the program's variables, or a closure. For anything else it returns "".
func (r *Recorder) link(v literal.Value) (text string, to []*variable) {
	switch v.Kind() {
	case reflect.Pointer:
		for _, target := range r.byAddress[v.Raw().UnsafePointer()] {
			if "*"+target.value.TypeName() == v.TypeName() {
				return Pointer, []*variable{target}
			}
		}
	case reflect.Func:
		if c, ok := r.closures[*(*unsafe.Pointer)(v.Raw().Addr().UnsafePointer())]; ok {
			return fmt.Sprint("func on line ", c.line), c.captured
		}
	}
	return "", nil
}

func isList(v literal.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

// cells opens up a short list of functions or pointers, so that each can have its own arrow.
func cells(v literal.Value) (all []literal.Value) {
	if !isList(v) || v.Raw().Len() < 2 || v.Raw().Len() > maxCells || v.Index(0).Kind() != reflect.Func && v.Index(0).Kind() != reflect.Pointer {
		return []literal.Value{v}
	}
	for i := range v.Raw().Len() {
		all = append(all, v.Index(i))
	}
	return all
}

// explore finds the first part of a value that can be drawn, and the memory of its slices and arrays. Path leads to v.
func (d *Value) explore(v literal.Value, path string, depth int) {
	switch {
	case depth > 2 || literal.IsNil(v):
	case v.Kind() == reflect.Pointer:
		d.explore(v.Elem(), path, depth+1)
	case v.Kind() == reflect.Struct && (!v.IsCompiled() || v.Raw().Type().PkgPath() == "main" || v.Raw().Type().PkgPath() == ""):
		for i := range v.Raw().NumField() {
			name, field := v.Field(i)
			d.explore(field, path+"."+name, depth+1)
		}
	case isList(v) && v.Raw().Len() > 0:
		first := v.Index(0)
		if d.Grid == nil && !strings.Contains(path, "[") {
			d.Grid = gridOf(v, path)
		}
		if size := first.Raw().Type().Size(); size > 0 {
			start := uintptr(first.Raw().Addr().UnsafePointer())
			d.spans = append(d.spans, span{path, start, start + size*uintptr(v.Raw().Len()), v.Kind() == reflect.Slice})
		}
		for i := 0; i < min(v.Raw().Len(), maxElements) && (first.Kind() == reflect.Slice || first.Kind() == reflect.Struct); i++ {
			d.explore(v.Index(i), path+"["+strconv.Itoa(i)+"]", depth+1)
		}
	}
}

// gridOf returns nil unless a list is a Board, or a list of lists of simple values.
func gridOf(list literal.Value, path string) *Grid {
	n := list.Raw().Len()
	if n > MaxGrid {
		return nil
	}
	if list.TypeName() == "queens.Board" {
		board := &Grid{Path: path}
		for i := range n {
			board.Queens = append(board.Queens, int(list.Raw().Index(i).Int()))
		}
		return board
	}
	if !isList(list.Index(0)) {
		return nil
	}
	grid := &Grid{Path: path, Rows: make([][]string, n)}
	for i := range n {
		row := list.Index(i)
		if row.Raw().Len() > MaxGrid {
			return nil
		}
		grid.Rows[i] = make([]string, row.Raw().Len())
		for j := range grid.Rows[i] {
			square := row.Index(j)
			if square.Kind() > reflect.Complex128 && square.Kind() != reflect.String {
				return nil
			}
			grid.Rows[i][j] = squareText(square)
		}
	}
	return grid
}

// squareText leaves a square empty for a zero value, so that the others stand out.
func squareText(v literal.Value) string {
	switch raw := v.Raw(); {
	case raw.IsZero():
		return ""
	case raw.Kind() == reflect.Bool:
		return "●"
	case raw.Kind() == reflect.String:
		return fmt.Sprintf("%.4s", raw.String())
	case raw.Kind() == reflect.Uint8 && ' ' <= raw.Uint() && raw.Uint() <= '~', raw.Kind() == reflect.Int32 && ' ' <= raw.Int() && raw.Int() <= '~':
		return fmt.Sprintf("%c", raw.Convert(reflect.TypeFor[rune]()).Int())
	case raw.CanFloat():
		return strconv.FormatFloat(raw.Float(), 'g', 3, 64)
	}
	return literal.Format{Width: 6}.Write(v)
}

func (d *Value) equals(other *Value) bool {
	sameCell := func(a, b Cell) bool { return a.Text == b.Text && slices.Equal(a.Links, b.Links) }
	return slices.EqualFunc(d.Cells, other.Cells, sameCell) && slices.Equal(d.spans, other.spans) && reflect.DeepEqual(d.Grid, other.Grid)
}

// withoutPictures keeps the start of some output, less the escape sequences in which pictures leave GoNB.
func withoutPictures(printed string) string {
	text := ""
	for printed != "" && len(text) < maxPrinted {
		before, picture, _ := strings.Cut(printed, "\x1b_")
		_, printed, _ = strings.Cut(picture, "\x1b\\")
		text += before
	}
	if len(text) > maxPrinted {
		return strings.ToValidUTF8(strings.Clone(text[:maxPrinted]), "") + "…\n"
	}
	return text
}
