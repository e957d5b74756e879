package stdlib

import (
	"reflect"

	"queenslab/repl/internal/eval/rt"
)

// mapsFunction serves package maps, as slicesFunction does package slices.
func mapsFunction(name string, sig rt.Signature) func(rt.Call) []reflect.Value {
	open := func(c rt.Call, i int) reflect.Value { return rt.Keep(sig.Params[i].Open(c.Args[i])) }
	switch name {
	case "All", "Keys", "Values":
		return func(c rt.Call) []reflect.Value {
			m := open(c, 0)
			return rt.Values(iterator(sig.Results[0], func(yield func(...reflect.Value) bool) {
				for key, elem := range m.Seq2() {
					if name == "All" && !yield(key, elem) || name == "Keys" && !yield(key) || name == "Values" && !yield(elem) {
						return
					}
				}
			}))
		}
	case "Clone":
		return func(c rt.Call) []reflect.Value {
			if c.Args[0].IsNil() {
				return c.Args[:1]
			}
			clone := reflect.MakeMap(sig.Params[0].View)
			copyEntries(clone, open(c, 0))
			return rt.Values(sig.Results[0].Close(clone))
		}
	case "Copy":
		return func(c rt.Call) []reflect.Value { copyEntries(open(c, 0), open(c, 1)); return nil }
	case "Collect":
		return func(c rt.Call) []reflect.Value {
			m := reflect.MakeMap(sig.Results[0].View)
			each(c, c.Args[0], sig.Params[0], inserter(m))
			return rt.Values(sig.Results[0].Close(m))
		}
	case "Insert":
		return func(c rt.Call) []reflect.Value { each(c, c.Args[1], sig.Params[1], inserter(open(c, 0))); return nil }
	case "DeleteFunc":
		return func(c rt.Call) []reflect.Value {
			m := open(c, 0)
			for key, elem := range m.Seq2() {
				if c.Run(rt.ClosureOf(c.Args[1]), key, elem)[0].Bool() {
					m.SetMapIndex(key, reflect.Value{})
				}
			}
			return nil
		}
	case "Equal", "EqualFunc":
		return func(c rt.Call) []reflect.Value {
			a, b, alike := open(c, 0), open(c, 1), sliceCall{c, sig}.match(name == "EqualFunc")
			same := a.Len() == b.Len()
			for entry := a.MapRange(); same && entry.Next(); {
				other := b.MapIndex(entry.Key())
				same = other.IsValid() && alike(entry.Value(), other)
			}
			return rt.Values(same)
		}
	}
	return nil
}

func copyEntries(to, from reflect.Value) {
	for key, elem := range from.Seq2() {
		to.SetMapIndex(key, elem)
	}
}

func inserter(m reflect.Value) func(entry []reflect.Value) {
	return func(entry []reflect.Value) {
		rt.CheckHashable(entry[0])
		m.SetMapIndex(entry[0], entry[1])
	}
}
