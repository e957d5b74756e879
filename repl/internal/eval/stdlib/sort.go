package stdlib

import (
	"reflect"
	"sort"

	"queenslab/repl/internal/eval/rt"
)

func sortReplacement(name string) any {
	switch name {
	case "sort.Slice":
		return func(c rt.Call, x any, _ func(i, j int) bool) { sort.Slice(rt.Raw(x), lessOf(c)) }
	case "sort.SliceStable":
		return func(c rt.Call, x any, _ func(i, j int) bool) { sort.SliceStable(rt.Raw(x), lessOf(c)) }
	case "sort.SliceIsSorted":
		return func(c rt.Call, x any, _ func(i, j int) bool) bool { return sort.SliceIsSorted(rt.Raw(x), lessOf(c)) }
	}
	return nil
}

// less returns the second argument of sort.Slice, in a form that allocates nothing.
func lessOf(c rt.Call) func(i, j int) bool {
	var pair [2]int
	less, args := c.Repeated(rt.ClosureOf(c.Args[1])), rt.Values(reflect.ValueOf(&pair[0]).Elem(), reflect.ValueOf(&pair[1]).Elem())
	return func(i, j int) bool {
		pair = [2]int{i, j}
		return less(args...).Bool()
	}
}
