package transfer

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"unsafe"
)

// A writer builds a message.
type writer struct{ data []byte }

func (w *writer) number(n int) { w.data = binary.AppendUvarint(w.data, uint64(n)) }

func (w *writer) text(s string) {
	w.number(len(s))
	w.data = append(w.data, s...)
}

// A reader takes a message apart. It panics with a failure if the message is not one.
type reader struct{ data []byte }

// A failure is an error on its way out of a walk.
type failure struct{ error }

// catch, deferred, turns a failure into an error.
func catch(err *error) {
	if r := recover(); r != nil {
		f, ok := r.(failure)
		if !ok {
			panic(r)
		}
		*err = f.error
	}
}

var errDamaged = errors.New("the values were damaged on their way between the prompt and the compiled program")

func (r *reader) number() int {
	n, size := binary.Uvarint(r.data)
	if size <= 0 {
		panic(failure{errDamaged})
	}
	r.data = r.data[size:]
	return int(n)
}

func (r *reader) bytes(n int) (taken []byte) {
	if n > len(r.data) {
		panic(failure{errDamaged})
	}
	taken, r.data = r.data[:n], r.data[n:]
	return taken
}

func (r *reader) text() string { return string(r.bytes(r.number())) }

// layout writes as much of a type as the garbage collector needs to know: its size, and where its pointers are.
func (w *writer) layout(t reflect.Type) {
	w.number(int(t.Kind()))
	switch t.Kind() {
	case reflect.Array:
		w.number(t.Len())
		w.layout(t.Elem())
	case reflect.Struct:
		w.number(t.NumField())
		for field := range t.Fields() {
			w.layout(field.Type)
		}
	}
}

// layout returns a type with the layout that was written.
func (r *reader) layout() reflect.Type {
	switch kind := reflect.Kind(r.number()); kind {
	case reflect.Array:
		length := r.number()
		return reflect.ArrayOf(length, r.layout())
	case reflect.Struct:
		fields := make([]reflect.StructField, r.number())
		for i := range fields {
			fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: r.layout()}
		}
		return reflect.StructOf(fields)
	case reflect.Interface:
		return reflect.TypeFor[any]()
	default:
		for _, example := range layouts {
			if t := reflect.TypeOf(example); t.Kind() == kind {
				return t
			}
		}
		return reflect.TypeFor[unsafe.Pointer]() // as are maps, channels and functions
	}
}

var layouts = []any{
	false, 0, int8(0), int16(0), int32(0), int64(0), uint(0), uint8(0), uint16(0), uint32(0), uint64(0), uintptr(0),
	float32(0), 0.0, complex64(0), 0i, "", []byte{},
}
