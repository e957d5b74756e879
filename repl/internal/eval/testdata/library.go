package main

import (
	"bufio"
	"bytes"
	"cmp"
	"container/heap"
	"container/list"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math"
	"math/big"
	old "math/rand"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"text/tabwriter"
	"time"
	"unicode"
)

type Item struct {
	Name string
	Cost int
}

type Queue []*Item

func (q Queue) Len() int           { return len(q) }
func (q Queue) Less(i, j int) bool { return q[i].Cost < q[j].Cost }
func (q Queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *Queue) Push(x any)        { *q = append(*q, x.(*Item)) }
func (q *Queue) Pop() any          { last := (*q)[len(*q)-1]; *q = (*q)[:len(*q)-1]; return last }

type Counter struct {
	sync.Mutex
	strings.Builder
	hits atomic.Int64
}

type Upper struct{ io.Writer }

func (u Upper) Write(p []byte) (int, error) { return u.Writer.Write(bytes.ToUpper(p)) }

type Repeat byte

func (r Repeat) Read(p []byte) (int, error) { return copy(p, []byte{byte(r)}), nil }

type Steps struct{ n uint64 }

func (s *Steps) Uint64() uint64 { s.n += 0x9e3779b97f4a7c15; return s.n }

type Code int

func (c Code) Error() string { return "code " + strconv.Itoa(int(c)) }

var nilCode error = (*Code)(nil)

type Wrapped struct{ errs []error }

func (w Wrapped) Error() string   { return "wrapped" }
func (w Wrapped) Unwrap() []error { return w.errs }
func (w Wrapped) Is(e error) bool { return e == io.EOF }

type State func() State

type Kids struct {
	Name string
	Kids []Kids
	Next chan Kids
}

func (k Kids) All(yield func(string) bool) bool {
	return yield(k.Name) && !slices.ContainsFunc(k.Kids, func(kid Kids) bool { return !kid.All(yield) })
}

func sign(x float64) bool {
	return math.Signbit(x) && strings.Contains(fmt.Sprint(x), "-") || x > 1 && sign(x)
}

func try(f func()) {
	defer func() {
		r := recover()
		_, isRuntime := r.(runtime.Error)
		fmt.Println(r, isRuntime)
	}()
	f()
}

func lateDefers() (n int) {
	for range slices.Values([]int{1, 2}) {
		defer func() { n += 10 }()
	}
	return 1
}

func main() {
	q := &Queue{{"c", 3}}
	heap.Push(q, &Item{"a", 1})
	heap.Push(q, &Item{"b", 2})
	fmt.Println(heap.Pop(q), heap.Pop(q), q.Len())

	l := list.New()
	l.PushBack(Item{"x", 1})
	l.PushFront(Code(4))
	for e := l.Front(); e != nil; e = e.Next() {
		item, ok := e.Value.(Item)
		fmt.Println(e.Value, item, ok)
	}

	var c Counter
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() { c.Lock(); defer c.Unlock(); c.WriteByte('x'); c.hits.Add(1) })
	}
	wg.Wait()
	var locker sync.Locker = &c
	locker.Lock()
	fmt.Fprint(&c, "!")
	fmt.Println(&c, c.hits.Load(), sync.OnceValue(func() Item { return Item{"once", 1} })())

	_, _ = io.Copy(Upper{os.Stdout}, io.LimitReader(Repeat('q'), 3))
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 1, '.', 0)
	fmt.Fprint(table, "\na\tb\nccc\td\n")
	table.Flush()
	words := bufio.NewScanner(strings.NewReader("one two"))
	for words.Split(bufio.ScanWords); words.Scan(); {
		fmt.Println(strings.Map(unicode.ToUpper, words.Text()), unicode.Is(unicode.Latin, 'é'))
	}
	fmt.Println(rand.New(&Steps{}).IntN(100), old.New(old.NewSource(1)).Perm(4), rand.N(time.Duration(1)))

	err := fmt.Errorf("outer: %w", Wrapped{[]error{Code(1), &strconv.NumError{Func: "F", Err: strconv.ErrRange}}})
	var code Code
	var number *strconv.NumError
	var many interface{ Unwrap() []error }
	typed, ok := errors.AsType[Code](errors.Join(io.EOF, Code(9)))
	fmt.Println(errors.Is(err, Code(1)), errors.Is(err, Code(2)), errors.Is(err, io.EOF), errors.Is(err, strconv.ErrRange), errors.Is(err, Wrapped{}))
	fmt.Println(errors.As(err, &code), errors.As(err, &number), errors.As(err, &many), errors.Unwrap(err), typed, ok)
	fmt.Println(code, number.Err == strconv.ErrRange, many)

	items := []Item{{"b", 2}, {"a", 2}, {"c", 1}}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Cost, b.Cost), cmp.Compare(a.Name, b.Name)) })
	items = slices.Insert(items, 1, items[1:]...)
	fmt.Println(items, slices.Compact(slices.Clone(items)), slices.Collect(slices.Chunk([]int{1, 2, 3}, 2)))
	sort.Slice(items, func(i, j int) bool { return items[i].Name > items[j].Name })
	ages := map[Item]float64{items[0]: 1}
	twin := maps.Clone(ages)
	clear(ages)
	fmt.Println(items, ages, twin, slices.Collect(strings.SplitSeq("a,b", ",")))

	next, stop := iter.Pull2(slices.All([]string{"x", "y"}))
	fmt.Println(next())
	stop()
	fmt.Println(next())

	tree := Kids{Name: "root", Kids: []Kids{{Name: "left"}}, Next: make(chan Kids, 1)}
	tree.Kids = append(tree.Kids, Kids{Name: "right", Kids: tree.Kids[:1]})
	tree.Next <- tree
	(<-tree.Next).All(func(name string) bool { fmt.Print(name, " "); return true })
	turns := 0
	var state State
	state = func() State { turns++; return map[bool]State{true: state}[turns < 3] }
	for s := state; s != nil; s = s() {
	}
	zero := 0.0
	fmt.Println(turns, sign(-zero), 1/zero, max(zero, math.NaN()), lateDefers(), float32(int64(turns)<<60+1<<36+1))

	ctx, cancel := context.WithTimeout(context.Background(), time.Millisecond)
	defer cancel()
	<-ctx.Done()
	fmt.Println(ctx.Err(), new(big.Int).Lsh(big.NewInt(1), 80), regexp.MustCompile(`\d+`).ReplaceAllStringFunc("a12", strings.ToUpper), time.Date(2020, 1, 2, 0, 0, 0, 0, time.UTC).Add(time.Hour).Weekday())
	info, _ := os.Stat(".")
	fmt.Println(info.IsDir(), info.Mode().Type())

	var none []int
	var nothing any
	var missing *Item
	minus := -1
	for _, f := range []func(){
		func() { _ = none[minus] }, func() { _ = none[:2] }, func() { _ = "ab"[minus+4:] }, func() { _ = new([2]int)[:minus+4] },
		func() { _ = make([]int, minus) }, func() { _ = make([]int, minus+3, 1) }, func() { _ = 1 << minus }, func() { _ = 1 % (minus + 1) },
		func() { missing.Cost++ }, func() { map[int]int(nil)[1] = 1 }, func() { _ = nothing.(Item) }, func() { _ = any(Code(1)).(int) },
		func() { _ = any(Item{}).(error) }, func() { _ = any(Queue{}) == any(Queue{}) }, func() { _ = map[any]int{State(nil): 1} },
		func() { close(chan int(nil)) }, func() { _ = [2]int(none) }, func() { panic(nil) }, func() { strings.Repeat("a", minus) },
		func() { _ = nilCode.Error() }, func() { sort.Slice(items, func(int, int) bool { panic(Code(5)) }) },
		func() {
			for range func(yield func() bool) { yield(); yield() } {
				break
			}
		},
	} {
		try(f)
	}
}
