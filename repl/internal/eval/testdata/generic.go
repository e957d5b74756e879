package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

type Item struct{ Key, ID int }
type Items []Item
type Tree struct{ Kids []Tree }
type Forest map[string]Forest
type Name string

func byKey(a, b Item) int { return cmp.Compare(a.Key, b.Key) }

func try(f func()) {
	defer func() { fmt.Println("recovered:", recover()) }()
	f()
}

// show prints the spare capacity too, which Delete and its like must zero.
func show(s []int) { fmt.Println(s == nil, s, s[:min(cap(s), len(s)+3)]) }

var sink []int

func numbers(r *rand.Rand, n int) []int {
	s := make([]int, n, n+r.IntN(4))
	for i := range s {
		s[i] = 1 + r.IntN(4)
	}
	sink = s
	return s
}

func sorts(r *rand.Rand) {
	for _, n := range []int{0, 1, 5, 12, 13, 49, 50, 300} {
		var items Items
		for i := range n {
			items = append(items, Item{r.IntN(7), i})
		}
		calls := 0
		counted := func(a, b Item) int { calls = (calls*31 + a.ID*7 + b.ID) % 1_000_003; return byKey(a, b) }
		fmt.Println(slices.SortedFunc(slices.Values(items), counted), slices.SortedStableFunc(slices.Values(items), counted), calls)
		stable := slices.Clone(items)
		slices.SortStableFunc(stable, counted)
		slices.SortFunc(items, counted)
		fmt.Printf("%T %v %v %v\n", stable, items, slices.Equal(items, stable), slices.IsSortedFunc(items, counted))
		fmt.Println(slices.BinarySearchFunc(items, 3, func(e Item, key int) int { calls += e.ID; return e.Key - key }))
		try(func() { fmt.Println(slices.MinFunc(items, counted), slices.MaxFunc(items, counted), calls) })
	}
	zero := 0.0
	floats := []float64{2, math.NaN(), -zero, 0, math.Inf(-1), 0, -zero}
	fmt.Println(slices.Max(floats), slices.Min(floats[2:4]), slices.Max(floats[2:4]), slices.Index(floats, math.NaN()), slices.Max([]float32{1, 2.5}))
	slices.Sort(floats)
	fmt.Println(floats, slices.IsSorted(floats), slices.Compare(floats, floats), cmp.Less(floats[0], 1), cmp.Compare(floats[0], floats[0]))
	names := []Name{"b", "", "ab"}
	slices.Sort(names)
	fmt.Printf("%q %T\n", names, slices.Max(names))
	fmt.Println(slices.BinarySearch(names, "b"))
	try(func() { slices.Max([]int{}) })
	try(func() { slices.SortFunc(names, nil) })
}

func edits(r *rand.Rand) {
	for range 150 {
		s, i, j := numbers(r, r.IntN(7)), r.IntN(8)-1, r.IntN(8)
		v := numbers(r, r.IntN(4))
		if r.IntN(3) == 0 {
			v = s[len(s)/2:]
		}
		try(func() {
			switch choice := r.IntN(9); choice {
			case 0:
				show(slices.Insert(s, i, v...))
			case 1:
				show(slices.Delete(s, i, j))
			case 2, 3:
				show(slices.Replace(s, i, j, v...))
			case 4:
				show(slices.Compact(s))
			case 5:
				show(slices.DeleteFunc(s, func(x int) bool { fmt.Print(x); return x%2 == 0 }))
			case 6:
				show(slices.CompactFunc(s, func(a, b int) bool { fmt.Print(a, b, ";"); return a == b+1 }))
			case 7:
				show(slices.Repeat(v, i))
				show(slices.Concat(s, nil, v))
			case 8:
				fmt.Println(cap(slices.Grow(s, i)) >= len(s)+i, cap(slices.Clip(s)), slices.Collect(slices.Chunk(s, i)))
				slices.Reverse(s)
			}
		})
		fmt.Println(s, slices.Compare(s, v), slices.Contains(s, 2), slices.IndexFunc(s, func(x int) bool { return x > 2 }))
	}
	fmt.Println(slices.Clone([]int(nil)) == nil, slices.Clone([]int{}) == nil, slices.Concat[[]int]() == nil, slices.Repeat([]int(nil), 0) == nil)
	fmt.Println(slices.Collect(slices.Values([]int{})) == nil, slices.Insert([]int(nil), 0) == nil, slices.Delete([]int(nil), 0, 0) == nil)
}

func iterators() {
	words := strings.Fields("a b c")
	all := slices.All(words)
	words = nil
	for range 2 {
		for i, w := range all {
			if fmt.Print(i, w); i == 1 {
				break
			}
		}
	}
	for i, w := range slices.Backward([]any{1, Name("x"), nil}) {
		fmt.Printf("%d %T;", i, w)
	}
	fmt.Println(slices.AppendSeq([]string{"z"}, strings.SplitSeq("x,y", ",")), slices.Sorted(strings.FieldsSeq("q p")))
	trees := []Tree{{}, {[]Tree{{}}}}
	slices.Reverse(trees)
	fmt.Println(slices.Concat(trees, slices.Clone(trees)), slices.Collect(slices.Chunk(trees, math.MaxInt)))
	fmt.Println(slices.EqualFunc(trees, []int{1, 0}, func(t Tree, n int) bool { return len(t.Kids) == n }))
	fmt.Println(slices.CompareFunc([]string{"a", "c"}, []string{"a", "b", "c"}, strings.Compare), slices.ContainsFunc([]error{nil}, func(e error) bool { return e == nil }))
	fmt.Println(slices.Index([]any{1, Item{1, 2}}, any(Item{1, 2})), cmp.Or(0, 0, 3), cmp.Or[string](), cmp.Or(Item{}, Item{1, 1}), cmp.Or[any](nil, 0))
	try(func() { slices.Contains([]any{Items{}}, any(Items{})) })
}

func mappings() {
	m := map[Name]int{"a": 1, "b": 2, "c": 3}
	clone := maps.Clone(m)
	maps.DeleteFunc(clone, func(k Name, v int) bool { return k == "a" || v == 3 })
	fmt.Println(clone, maps.Equal(m, clone), slices.Sorted(maps.Keys(m)), slices.Sorted(maps.Values(m)), maps.Clone(Forest(nil)) == nil)
	maps.Copy(clone, m)
	fmt.Println(maps.Equal(m, clone), maps.Equal(m, maps.Collect(maps.All(m))), maps.Collect(slices.All([]string{"x"})))
	fmt.Println(maps.EqualFunc(m, map[Name]string{"a": "x", "b": "xx", "c": "xxx"}, func(n int, s string) bool { return len(s) == n }))
	forest := Forest{"oak": Forest{"ash": nil}}
	maps.Insert(forest, maps.All(forest["oak"]))
	fmt.Printf("%v %T\n", forest, maps.Clone(forest))
	for range maps.All(m) {
		break
	}
	try(func() { maps.Copy(map[Name]int(nil), m) })
	try(func() { maps.Collect(func(yield func(any, int) bool) { yield(Items{}, 1) }) })
}

func main() {
	r := rand.New(rand.NewPCG(1, 2))
	sorts(r)
	edits(r)
	iterators()
	mappings()
}
