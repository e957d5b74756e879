package transfer

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
)

// A world has values that share memory in every way that Go allows.
type world struct {
	Slices   [4][]int
	Pointers [4]*int
	Cells    [4]*cell
	Rows     [3][]cell
	Maps     [3]map[int]*cell
	Any      [3]any
}

type cell struct {
	Name  string
	Three [3]int
	Next  *cell
}

func link(w *world) *Link {
	return &Link{Variables: []Variable{Var("w", w)}, Types: []*Type{For[*cell](), For[[]int](), For[cell]()}}
}

// change makes one random change, which depends on nothing but the values and the generator.
func (w *world) change(r *rand.Rand) {
	i, j, k, n := r.IntN(4), r.IntN(4), r.IntN(3), r.IntN(1000)
	s, c := w.Slices[j], w.Cells[j]
	switch choice := r.IntN(15); {
	case choice == 0:
		w.Slices[i] = make([]int, n%5, 6)
	case choice == 1:
		w.Cells[i] = &cell{Name: fmt.Sprint(n), Next: c}
	case choice == 2 && cap(s) > 0:
		low := n % cap(s)
		w.Slices[i] = s[low : low+1 : max(low+1, cap(s)-k)]
	case choice == 3 && len(s) > 0:
		w.Pointers[i] = &s[n%len(s)]
	case choice == 4 && len(s) > 0:
		s[n%len(s)] = n
	case choice == 5 && w.Pointers[j] != nil:
		*w.Pointers[j] = n
	case choice == 6 && c != nil:
		w.Slices[i], w.Cells[j] = c.Three[k:], nil
	case choice == 7 && c != nil:
		c.Next, c.Three[k] = w.Cells[i], n
	case choice == 8:
		w.Rows[k] = make([]cell, 3)
		w.Cells[i] = &w.Rows[k][n%3]
	case choice == 9:
		w.Maps[k] = map[int]*cell{n % 3: c}
	case choice == 10 && w.Maps[k] != nil:
		w.Maps[k][n%3] = c
		delete(w.Maps[k], i)
		w.Maps[j%3] = w.Maps[k]
	case choice == 11:
		w.Any[k] = []any{c, s, cell{Next: c}, n, nil}[n%5]
	case choice == 12 && len(s) < cap(s):
		w.Slices[i] = append(s, n) //nolint:gocritic // it is to share with s
	case choice == 13 && len(w.Rows[k]) > 0:
		w.Rows[j%3] = w.Rows[k][1:]
	}
}

// TestARoundTripIsAsIfNothingHadTravelled changes two equal worlds alike, one of them at the far end of a link. A shallow
// copy of each stays behind, and must see the changes too. Later changes show whether memory is still shared in the same way.
func TestARoundTripIsAsIfNothingHadTravelled(t *testing.T) {
	for seed := range uint64(2000) {
		var home, travelled, far world
		change := func(w *world, stream uint64) {
			r := rand.New(rand.NewPCG(seed, stream))
			for range 30 {
				w.change(r)
			}
		}
		change(&home, 1)
		change(&travelled, 1)
		homeCopy, leftBehind := home, travelled

		near, there := link(&travelled), link(&far)
		carry(t, near, there)
		if seed%100 == 0 {
			runtime.GC() // the new blocks must tell it where their pointers are
		}
		change(&home, 2)
		change(&far, 2)
		carry(t, there, near)

		for stream := range uint64(3) {
			if !reflect.DeepEqual(home, travelled) || !reflect.DeepEqual(homeCopy, leftBehind) {
				t.Fatalf("seed %d, after %d later rounds:\n%+v\n%+v", seed, stream, home, travelled)
			}
			change(&home, 3+stream)
			change(&travelled, 3+stream)
		}
	}
}

func carry(t *testing.T, from, to *Link) {
	t.Helper()
	message, err := from.Send()
	if err == nil {
		err = to.Receive(message)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func copyOf[T any](t *testing.T, x T) (copied T) {
	t.Helper()
	carry(t, &Link{Variables: []Variable{Var("x", &x)}}, &Link{Variables: []Variable{Var("x", &copied)}})
	return copied
}

func TestLibraryValuesGoOnWorking(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	if copied := copyOf(t, r); copied.Uint64() != r.Uint64() {
		t.Error("the generator has lost its state")
	}
	if err := copyOf(t, fmt.Errorf("reading: %w", io.EOF)); !errors.Is(err, io.EOF) || err.Error() != "reading: EOF" {
		t.Errorf("got %v, which does not wrap io.EOF", err)
	}
	if now := time.Now(); !copyOf(t, now).Equal(now) {
		t.Error("the time has changed")
	}
	b := new(strings.Builder)
	b.WriteString("eight ")
	b = copyOf(t, b)
	b.WriteString("queens") // panics unless the copy points to itself
	if b.String() != "eight queens" {
		t.Errorf("got %q", b)
	}
}

func TestRowsOfOneArrayTravelOnce(t *testing.T) {
	const side = 300
	flat, rows := make([]int, side*side), [][]int{}
	for i := range side {
		rows = append(rows, flat[i*side:(i+1)*side])
	}
	message, err := (&Link{Variables: []Variable{Var("rows", &rows)}}).Send()
	if err != nil || len(message) > 9*len(flat) {
		t.Errorf("got %d bytes for %d numbers, and %v", len(message), len(flat), err)
	}
}

func TestRefusalsNameTheVariable(t *testing.T) {
	n := 0
	for want, v := range map[string]Variable{
		"a holds a channel": Var("a", &[]chan int{make(chan int)}),
		"b holds a function that was made while code ran":  Var("b", new(func() { n++ })),
		"c holds a value of type os.File":                  Var("c", &os.Stderr),
		"d holds an interface with a value of type []int8": Var("d", &map[int]any{1: []int8{}}),
	} {
		if _, err := (&Link{Variables: []Variable{v}}).Send(); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
