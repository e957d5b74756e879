// Compiled code must find the optional methods of the program's types, and speak of those types by name.
package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
)

type (
	Plain   struct{}
	Strings struct{}
	To      struct{}
	From    struct{}
)

func (Plain) Write(p []byte) (int, error) { fmt.Print("Write "); return len(p), nil }
func (Plain) Read([]byte) (int, error)    { fmt.Print("Read "); return 0, io.EOF }

func (Strings) WriteString(s string) (int, error) { fmt.Print("WriteString "); return len(s), nil }
func (To) WriteTo(w io.Writer) (int64, error)     { fmt.Printf("WriteTo %T ", w); return 7, nil }
func (From) ReadFrom(r io.Reader) (int64, error) {
	fmt.Printf("ReadFrom %T ", r)
	return 8, io.ErrNoProgress
}

type Runes struct{ *strings.Reader }

type Slow bool

func (Slow) Error() string   { return "slow" }
func (s Slow) Timeout() bool { return bool(s) }

type Fault struct{}

func (Fault) Error() string { return "fault" }

var nilFault error = (*Fault)(nil)

type (
	key   struct{}
	named int
	Point struct{ X int }
)

func (named) String() string { return "a name" }

func try(f func()) {
	defer func() { r := recover(); fmt.Printf("%T %[1]v\n", r) }()
	f()
}

func main() {
	for _, s := range []io.ReadWriter{
		Plain{},
		struct {
			Plain
			Strings
		}{}, struct {
			Plain
			To
		}{}, struct {
			Plain
			From
		}{},
		struct {
			Plain
			Strings
			To
		}{}, struct {
			Plain
			Strings
			From
		}{}, struct {
			Plain
			To
			From
		}{},
		struct {
			Plain
			Strings
			To
			From
		}{},
	} {
		fmt.Println(io.WriteString(s, "abc"))
		fmt.Println(io.Copy(Plain{}, s))
		fmt.Println(io.Copy(s, Plain{}))
		fmt.Println(bufio.NewWriterSize(s, 2).WriteString("abcdef"))
	}

	var a int
	var rest string
	in := Runes{strings.NewReader("12ab")}
	fmt.Fscanf(in, "%d", &a)
	fmt.Fscan(in, &rest)
	fmt.Println(a, rest, os.IsTimeout(Slow(true)), os.IsTimeout(Slow(false)), os.IsTimeout(Fault{}))

	fmt.Println(context.WithValue(context.WithValue(context.Background(), key{}, Point{1}), named(1), named(2)))
	fmt.Println(fmt.Sscan("1 2", &a, &Point{}))
	fmt.Println(fmt.Sscan("1", named(1)))
	fmt.Println(fmt.Sscanf("1", "%d %d", new(named), &a))

	var v atomic.Value
	v.Store(Point{1})
	try(func() { v.Store(Point{2}) })
	try(func() { v.Store(key{}) })
	try(func() { v.Swap(key{}) })
	try(func() { v.CompareAndSwap(Point{2}, key{}) })
	try(func() { v.CompareAndSwap(key{}, key{}) })
	try(func() { _ = v.Load().(key) })
	try(func() { _ = any([]Point{}) == any([]Point{}) })
	try(func() { _ = nilFault.Error() })
}
