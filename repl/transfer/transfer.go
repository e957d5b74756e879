// Package transfer takes variables from the prompt to a compiled program, and back.
//
// It is part of the prompt's :fast command, and not for other use. Both sides run this same
// code. What shares memory on one side shares it on the other, and what comes back is written
// into the memory that it left, so that a slice or a pointer that stayed behind sees the change.
//
// A message has two parts. The first lists the blocks of memory that the values lie in, so that the
// receiver can make them all, and can then turn any of the sender's addresses into one of its own.
// The second is the values, in the order in which a breadth-first walk from the variables meets them.
package transfer

import (
	"errors"
	"fmt"
	"io"
	oldrand "math/rand"
	"math/rand/v2"
	"reflect"
	"syscall"
	"unsafe"
)

// MaxSize is the size of the largest message, in bytes.
const MaxSize = 1 << 30

// A Variable is the same variable on both sides.
type Variable struct {
	Name    string
	Address unsafe.Pointer
	Type    *Type
}

// A Link is one side of a round trip. The two sides must list the same things in the same order.
type Link struct {
	Variables []Variable
	// Types are those that an interface may hold, besides the commonest of the standard library's.
	Types []*Type
	// Functions are those that a function value may be. Each is the one word of such a value.
	Functions []unsafe.Pointer
	// Sentinels are errors such as io.EOF, which are known by their identity and so must not be copied.
	Sentinels []error
	// Unbox returns the value that an interface holds, and its type. It may be nil where that is [reflect.ValueOf].
	Unbox func(any) (reflect.Value, *Type)

	// These carry over from the first message to the second.
	started bool
	blocks  []block // the variables, and then all other memory
	parts   []part
	maps    []reflect.Value
	mapIDs  map[unsafe.Pointer]int
	covered map[extent]int // how many elements before each end are in parts

	described map[*Type]bool // the library's structs whose fields have been compared
}

// A block is one allocation, or as much of it as the variables can reach.
type block struct {
	start unsafe.Pointer
	size  uintptr
}

// A part is some values that are side by side in memory or, if start is nil, the entries of a map.
type part struct {
	start unsafe.Pointer
	t     *Type
	count int // of the values, or the map's place in Link.maps
	origin
}

// An origin says how a value was reached.
type origin struct {
	variable  string
	inLibrary bool // by way of a library's struct, in which the prompt holds functions and interfaces in another form
}

// An extent stands for all the slices of one array that end at the same place.
type extent struct {
	end uintptr
	t   *Type
}

// start is called before each message.
func (l *Link) start() {
	l.described = map[*Type]bool{}
	if l.started {
		return
	}
	l.started, l.mapIDs, l.covered = true, map[unsafe.Pointer]int{}, map[extent]int{}
	l.Sentinels = append(l.Sentinels, io.EOF, io.ErrUnexpectedEOF)
	for _, example := range libraryValues() {
		l.Types = append(l.Types, Of(reflect.TypeOf(example)))
	}
	for _, v := range l.Variables {
		l.blocks = append(l.blocks, block{v.Address, v.Type.Rep.Size()})
		l.parts = append(l.parts, part{v.Address, v.Type, 1, origin{variable: v.Name}})
	}
}

// libraryValues has the types that the library puts in an interface without the program's naming them.
func libraryValues() []any {
	plain := errors.New("")
	return []any{
		plain, fmt.Errorf("%w", plain), fmt.Errorf("%w%w", plain, plain), errors.Join(plain), syscall.Errno(0),
		oldrand.NewSource(0), new(rand.PCG), new(rand.ChaCha8),
		false, 0, 0.0, "", []any{}, map[string]any{},
	}
}

func (l *Link) addMap(m reflect.Value, t *Type, from origin) {
	l.mapIDs[m.UnsafePointer()] = len(l.maps)
	l.parts = append(l.parts, part{nil, t, len(l.maps), from})
	l.maps = append(l.maps, m)
}

// reach notes that count values lie at start, and returns how many of them, from the first, had not been met before.
func (l *Link) reach(start unsafe.Pointer, t *Type, count int) (fresh int) {
	key := extent{uintptr(start) + uintptr(count)*t.Rep.Size(), t}
	fresh = max(0, count-l.covered[key])
	l.covered[key] += fresh
	return fresh
}

// at returns the variable of type t at an address.
func at(address unsafe.Pointer, t *Type) reflect.Value { return reflect.NewAt(t.Rep, address).Elem() }

// A sliceHeader is the memory of any slice.
type sliceHeader struct {
	start            unsafe.Pointer
	length, capacity int
}

// What is sent in place of an address, a map's number or a type's number, before those begin.
const (
	isNil     = iota
	isSpecial // a pointer to nothing at all, a map that is new, or a sentinel
	firstNumber
)

// A Refusal says that a variable holds something that cannot travel.
type Refusal struct {
	Variable, What string
	// One of these is set if the value could travel, were it in the Link's tables.
	Type     *Type
	Function unsafe.Pointer
}

func (r *Refusal) Error() string { return r.Variable + " holds " + r.What }
