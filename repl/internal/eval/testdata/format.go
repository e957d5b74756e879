package main

import (
	"container/list"
	"errors"
	"fmt"
	"math/big"
	"os"
	"strings"
	"sync/atomic"
	"time"
)

type (
	Row    int
	Name   string
	Bytes  []byte
	Colour int
	Square struct{ X, Y int }
	Inner  struct {
		C Colour
		d Colour
	}
	hidden struct{ C Colour }
	Outer  struct {
		Inner
		hidden
		Name  Name
		Wait  time.Duration
		wait  time.Duration
		Big   *big.Int
		Any   any
		Err   error
		Rows  map[Square][]Row
		F     func()
		Bytes Bytes
	}
	Node struct {
		Value int
		Next  *Node
	}
	Pair[K comparable, V any] struct {
		Key   K
		Value V
	}
	Loud    struct{}
	Custom  struct{ n int }
	Failure struct{ Code int }
	Tree    map[string]Tree
)

func (c Colour) String() string { return [...]string{"red", "green"}[c] }
func (Loud) GoString() string   { return "LOUD" }
func (c Custom) Format(s fmt.State, verb rune) {
	w, _ := s.Width()
	fmt.Fprintf(s, "<%c %d %v>", verb, w, s.Flag('+'))
}
func (f *Failure) Error() string { return fmt.Sprint("code ", f.Code) }

type coded struct{ Code int }

func (coded) Error() string { return "coded" }

func local[T, U any](x T) []any {
	type box struct{ v T }
	type pair[V any] struct{ v V }
	return []any{box{x}, pair[bool]{}, func() any { type inner int; return []inner{} }()}
}

func standIns() {
	var held atomic.Value
	held.Store(coded{3})
	wrapped := fmt.Errorf("w: %w", coded{1})
	for _, x := range []any{wrapped, errors.Join(coded{1}, coded{2}), fmt.Errorf("%w %w", coded{}, coded{4}), &held, list.Element{Value: coded{5}}} {
		fmt.Printf("%#v %[1]v %+[1]v %[1]T\n", x)
	}
	for _, x := range append(local[int, string](1), local[coded, int](coded{})...) {
		fmt.Printf("%T\n", x)
	}
}

func main() {
	standIns()
	outer := Outer{Inner{1, 1}, hidden{1}, "n", time.Second, time.Second, nil, Row(3), errors.New("e"), map[Square][]Row{{2, 1}: {1}, {1, 5}: nil}, nil, Bytes("hi")}
	values := []any{
		Row(65), Name("é\n"), Bytes("ab"), Colour(1), Colour(7), []Colour{0, 1}, Square{1, -2}, &Square{3, 4}, (*Square)(nil),
		Node{1, nil}, Pair[string, Row]{"k", 1}, Loud{}, []Loud{{}}, Custom{}, []Custom{{}}, &Failure{2}, (*Failure)(nil), []error{(*Failure)(nil), nil},
		struct{ A any }{nil}, []any{1, "a", Row(2), nil, 2.5}, map[Name]bool{"b": true, "a": false}, [2]Row{1, 2}, []Row(nil), map[Row]Row(nil),
		Tree{"a": {"b": nil}}, struct{ N *big.Int }{big.NewInt(12)}, struct{ F float64 }{1.0 / 3}, [2]struct{ b byte }{{1}, {2}},
		struct{ T time.Month }{3}, (func(Row, ...string) error)(nil), (<-chan Row)(nil), map[any]int{Row(2): 1, Row(1): 2},
	}
	for _, v := range values {
		for _, format := range strings.Fields("%v %+v %#v %T %d %s %q %x %5v %-6d| %08.3f %c %t %20T %.2v %U") {
			if _, addresses := v.(struct{ N *big.Int }); addresses && strings.ContainsAny(format, "fctU") {
				continue
			}
			fmt.Printf("%s: "+format+"\n", format, v)
		}
	}
	fmt.Printf("%v\n%+v\n", outer, outer)
	fmt.Print(Name("a"), Name("b"), Row(1), Row(2), "c", Colour(0), Colour(1), "\n")
	fmt.Println(fmt.Sprint(Row(1), nil, Name("x"), 2))
	for _, format := range []string{"%*d|", "%-*d|", "%.*f", "%[2]d %[1]d", "%[1]v is %[1]T", "%d", "%d %d %d", "%[5]d", "%", "%!", "%z%%", "%w", "%[2]*[1]d", "%6.2v|%+d"} {
		fmt.Fprintf(os.Stdout, format+"\n", Row(5), Row(3))
	}
	var row Row
	var name Name
	n, err := fmt.Sscan("4 x", &row, &name)
	fmt.Println(n, err, row, name)
	err = fmt.Errorf("%w, %w and %v", &Failure{1}, os.ErrNotExist, Row(1))
	fmt.Printf("%v %T %T\n", err, err, fmt.Errorf("%w", &Failure{1}))
}
