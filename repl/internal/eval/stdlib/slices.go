package stdlib

import (
	"cmp"
	"reflect"
	"slices"
	"sort"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// Package slices is generic, so it has no compiled form for the program's types.
// Its functions are served here by reflection. Sorts go through package sort,
// which makes the same comparisons and so leaves ties in the same order.

// An order compares two elements; a test picks one out; a match says whether two are alike.
type (
	order func(a, b reflect.Value) int
	test  func(e reflect.Value) bool
	match func(a, b reflect.Value) bool
)

// A sliceCall is a call of a function of package slices.
type sliceCall struct {
	rt.Call
	sig rt.Signature
}

// slice returns argument i, open and safe to keep.
func (c sliceCall) slice(i int) reflect.Value { return rt.Keep(c.sig.Params[i].Open(c.Args[i])) }

func (c sliceCall) integer(i int) int { return int(c.Args[i].Int()) }

func (c sliceCall) result(x reflect.Value) []reflect.Value {
	return rt.Values(c.sig.Results[0].Close(x))
}

// callback returns the last argument if it is the function of a variant such as SortFunc.
func (c sliceCall) callback(variant bool) func(...reflect.Value) reflect.Value {
	if !variant {
		return nil
	}
	return c.Repeated(rt.ClosureOf(c.Args[len(c.Args)-1]))
}

func (c sliceCall) order(variant bool) order {
	if f := c.callback(variant); f != nil {
		return func(a, b reflect.Value) int { return int(f(a, b).Int()) }
	}
	return rt.Compare
}

func (c sliceCall) match(variant bool) match {
	if f := c.callback(variant); f != nil {
		return func(a, b reflect.Value) bool { return f(a, b).Bool() }
	}
	return rt.Equals
}

func (c sliceCall) test(variant bool) test {
	if f := c.callback(variant); f != nil {
		return func(e reflect.Value) bool { return f(e).Bool() }
	}
	return func(e reflect.Value) bool { return rt.Equals(c.Args[1], e) }
}

// slicesFunction takes a name without its suffix Func; variant says that it had one.
func slicesFunction(name string, variant bool) func(sliceCall) []reflect.Value {
	switch name {
	case "Index":
		return func(c sliceCall) []reflect.Value { return rt.Values(find(c.slice(0), c.test(variant))) }
	case "Contains":
		return func(c sliceCall) []reflect.Value { return rt.Values(find(c.slice(0), c.test(variant)) >= 0) }
	case "Equal":
		return func(c sliceCall) []reflect.Value {
			x, y, alike := c.slice(0), c.slice(1), c.match(variant)
			same := x.Len() == y.Len()
			for i := 0; same && i < x.Len(); i++ {
				same = alike(x.Index(i), y.Index(i))
			}
			return rt.Values(same)
		}
	case "Compare":
		return func(c sliceCall) []reflect.Value {
			x, y, compare, sign := c.slice(0), c.slice(1), c.order(variant), 0
			for i := 0; sign == 0 && i < min(x.Len(), y.Len()); i++ {
				sign = compare(x.Index(i), y.Index(i))
			}
			return rt.Values(cmp.Or(sign, cmp.Compare(x.Len(), y.Len())))
		}
	case "Min", "Max":
		return func(c sliceCall) []reflect.Value { return rt.Values(c.extreme(name, variant)) }
	case "BinarySearch":
		return func(c sliceCall) []reflect.Value {
			x, compare := c.slice(0), c.order(variant)
			at := sort.Search(x.Len(), func(i int) bool { return compare(x.Index(i), c.Args[1]) >= 0 })
			return rt.Values(at, at < x.Len() && compare(x.Index(at), c.Args[1]) == 0)
		}
	case "IsSorted":
		return func(c sliceCall) []reflect.Value {
			x := c.slice(0)
			return rt.Values(sort.SliceIsSorted(x.Interface(), c.order(variant).less(x)))
		}
	case "Sort", "SortStable":
		return func(c sliceCall) []reflect.Value { c.sort(c.slice(0), name == "SortStable", variant); return nil }
	case "Sorted", "SortedStable":
		return func(c sliceCall) []reflect.Value {
			x := c.collect(reflect.Zero(c.sig.Results[0].View), 0)
			c.sort(x, name == "SortedStable", variant)
			return c.result(x)
		}
	case "Collect":
		return func(c sliceCall) []reflect.Value { return c.result(c.collect(reflect.Zero(c.sig.Results[0].View), 0)) }
	case "AppendSeq":
		return func(c sliceCall) []reflect.Value { return c.result(c.collect(c.slice(0), 1)) }
	case "All", "Backward", "Values", "Chunk":
		return func(c sliceCall) []reflect.Value { return rt.Values(c.iterate(name)) }
	case "Reverse":
		return func(c sliceCall) []reflect.Value {
			x := c.slice(0)
			swap := reflect.Swapper(x.Interface())
			for i := range x.Len() / 2 {
				swap(i, x.Len()-1-i)
			}
			return nil
		}
	}
	if reshape := reshaper(name, variant); reshape != nil {
		return func(c sliceCall) []reflect.Value { return c.result(reshape(c, c.slice(0))) }
	}
	return nil
}

// reshaper returns the functions that make a slice from their first argument.
func reshaper(name string, variant bool) func(c sliceCall, x reflect.Value) reflect.Value {
	switch name {
	case "Clone":
		return func(_ sliceCall, x reflect.Value) reflect.Value {
			if ints, ok := reflect.TypeAssert[[]int](x); ok {
				return reflect.ValueOf(slices.Clone(ints))
			}
			return reflect.AppendSlice(x.Slice3(0, 0, 0), x)
		}
	case "Clip":
		return func(_ sliceCall, x reflect.Value) reflect.Value { return x.Slice3(0, x.Len(), x.Len()) }
	case "Grow":
		return func(c sliceCall, x reflect.Value) reflect.Value {
			_ = slices.Grow(rt.Twin(x), c.integer(1))
			return grown(c.Call, x, c.integer(1))
		}
	case "Insert":
		return func(c sliceCall, x reflect.Value) reflect.Value {
			_ = slices.Insert(rt.Twin(x), c.integer(1), rt.Twin(c.slice(2))...)
			return splice(x, c.integer(1), c.integer(1), c.slice(2))
		}
	case "Replace":
		return func(c sliceCall, x reflect.Value) reflect.Value {
			_ = slices.Replace(rt.Twin(x), c.integer(1), c.integer(2), rt.Twin(c.slice(3))...)
			return splice(x, c.integer(1), c.integer(2), c.slice(3))
		}
	case "Delete":
		return func(c sliceCall, x reflect.Value) reflect.Value {
			if variant {
				unwanted := c.test(true)
				return sift(x, func(i int) bool { return unwanted(x.Index(i)) })
			}
			_ = slices.Delete(rt.Twin(x), c.integer(1), c.integer(2))
			return splice(x, c.integer(1), c.integer(2), reflect.Zero(x.Type()))
		}
	case "Compact":
		return func(c sliceCall, x reflect.Value) reflect.Value {
			alike := c.match(variant)
			return sift(x, func(i int) bool { return i > 0 && alike(x.Index(i), x.Index(i-1)) })
		}
	case "Repeat":
		return func(c sliceCall, x reflect.Value) reflect.Value {
			size := len(slices.Repeat(rt.Twin(x), c.integer(1)))
			if !c.CheckSize(size, x.Type().Elem()) {
				panic(rt.RuntimeError("runtime error: makeslice: len out of range"))
			}
			out := reflect.MakeSlice(x.Type(), size, size)
			for done := reflect.Copy(out, x); done < size; {
				done += reflect.Copy(out.Slice(done, size), out.Slice(0, done))
			}
			return out
		}
	case "Concat":
		return func(c sliceCall, parts reflect.Value) reflect.Value {
			t, size := c.sig.Results[0], 0
			for _, part := range parts.Seq2() {
				size += part.Len()
			}
			out := grown(c.Call, reflect.Zero(t.View), size)
			for _, part := range parts.Seq2() {
				out = reflect.AppendSlice(out, t.Open(part))
			}
			return out
		}
	}
	return nil
}

func find(x reflect.Value, wanted test) int {
	for i := range x.Len() {
		if wanted(x.Index(i)) {
			return i
		}
	}
	return -1
}

func grown(c rt.Call, x reflect.Value, n int) reflect.Value {
	if !c.CheckSize(n, x.Type().Elem()) {
		panic(rt.RuntimeError("runtime error: growslice: len out of range"))
	}
	x = rt.Keep(x)
	x.Grow(n)
	return x
}

// splice puts middle in the place of x[i:j], and zeroes what x no longer needs.
func splice(x reflect.Value, i, j int, middle reflect.Value) reflect.Value {
	rest := x.Slice(j, x.Len())
	if middle.Len() > 0 { // joined in new memory, since middle may be part of x
		rest = reflect.AppendSlice(reflect.AppendSlice(reflect.Zero(x.Type()), middle), rest)
	}
	out := reflect.AppendSlice(x.Slice(0, i), rest)
	x.Slice(min(out.Len(), x.Len()), x.Len()).Clear()
	return out
}

// sift closes up the elements that are not dropped, and zeroes the rest.
func sift(x reflect.Value, drop func(i int) bool) reflect.Value {
	kept := 0
	for i := range x.Len() {
		if !drop(i) {
			x.Index(kept).Set(x.Index(i))
			kept++
		}
	}
	x.Slice(kept, x.Len()).Clear()
	return x.Slice(0, kept)
}

func (c sliceCall) extreme(name string, variant bool) reflect.Value {
	x := c.slice(0)
	if x.Len() == 0 {
		if variant {
			name += "Func"
		}
		panic("slices." + name + ": empty list")
	}
	best, compare := x.Index(0), c.order(variant)
	for i := 1; i < x.Len(); i++ {
		if e := x.Index(i); !variant {
			best = rt.Extreme(name == "Max", []reflect.Value{best, e})
		} else if sign := compare(e, best); name == "Max" && sign > 0 || name == "Min" && sign < 0 {
			best = e
		}
	}
	return best.Convert(x.Type().Elem())
}

func (compare order) less(x reflect.Value) func(i, j int) bool {
	return func(i, j int) bool { return compare(x.Index(i), x.Index(j)) < 0 }
}

func (c sliceCall) sort(x reflect.Value, stable, variant bool) {
	if ints, ok := x.Interface().([]int); ok && !variant {
		slices.Sort(ints)
	} else if stable {
		sort.SliceStable(x.Interface(), c.order(variant).less(x))
	} else {
		sort.Slice(x.Interface(), c.order(variant).less(x))
	}
}

// collect appends the values of the iterator that is argument i.
func (c sliceCall) collect(x reflect.Value, i int) reflect.Value {
	each(c.Call, c.Args[i], c.sig.Params[i], func(item []reflect.Value) { x = reflect.Append(x, item[0]) })
	return x
}

func (c sliceCall) iterate(name string) reflect.Value {
	x, t, size := c.slice(0), c.sig.Params[0], 1
	if name == "Chunk" {
		size = c.integer(1)
		_ = slices.Chunk(rt.Twin(x), size)
	}
	return iterator(c.sig.Results[0], func(yield func(...reflect.Value) bool) {
		for i, more := 0, true; more && i < x.Len(); i += min(size, x.Len()) {
			switch last := x.Len() - 1; name {
			case "All":
				more = yield(reflect.ValueOf(i), x.Index(i))
			case "Backward":
				more = yield(reflect.ValueOf(last-i), x.Index(last-i))
			case "Values":
				more = yield(x.Index(i))
			case "Chunk":
				end := i + min(size, x.Len()-i)
				more = yield(t.Close(x.Slice3(i, end, end)))
			}
		}
	})
}

// iterator returns a function value of the iter.Seq or iter.Seq2 type t.
func iterator(t *erase.Type, run func(yield func(...reflect.Value) bool)) reflect.Value {
	return rt.Signature{Params: t.Params}.Native(func(c rt.Call) []reflect.Value {
		body := c.Repeated(rt.ClosureOf(c.Args[0]))
		run(func(item ...reflect.Value) bool { return body(item...).Bool() })
		return nil
	}).Value()
}

// each visits all that seq, an iterator of type t, yields.
func each(c rt.Call, seq reflect.Value, t *erase.Type, visit func(item []reflect.Value)) {
	yield, more := t.Params[0], rt.Values(true)
	c.Run(rt.ClosureOf(seq), rt.Signature{Params: yield.Params, Results: yield.Results}.Native(func(c rt.Call) []reflect.Value {
		visit(c.Args)
		return more
	}).Value())
}
