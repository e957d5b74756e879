package rt

import (
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"sync"

	"queenslab/repl/internal/eval/erase"
)

// Instance returns an instance of a generic library function that has no source
// here, needs unsafe, or is much faster compiled. It returns nil for the rest.
func Instance(name string, sig Signature) *Function {
	switch name {
	case "math/rand/v2.N":
		return sig.native(func(c Call) []reflect.Value {
			n := c.Args[0]
			if n.IsZero() || n.CanInt() && n.Int() < 0 {
				panic("invalid argument to N")
			}
			return values(reflect.ValueOf(rand.Uint64N(n.Convert(reflect.TypeFor[uint64]()).Uint())).Convert(n.Type()))
		})
	case "iter.Pull", "iter.Pull2":
		return sig.native(func(c Call) []reflect.Value { return c.pull(sig) })
	case "sync.OnceValue", "sync.OnceValues":
		return sig.native(func(c Call) []reflect.Value {
			f, job := closureOf(c.Args[0]), c.G.job
			once := sync.OnceValue(func() (results []reflect.Value) {
				job.current().reenter(f.Function, func(c Call) { results = c.call(f) })
				return results
			})
			return values(Signature{Results: sig.Results[0].Results}.native(func(Call) []reflect.Value { return once() }).Value())
		})
	case "maps.Clone":
		return sig.native(func(c Call) []reflect.Value {
			t := sig.Params[0]
			if c.Args[0].IsNil() {
				return c.Args[:1]
			}
			clone := reflect.MakeMap(t.View)
			for key, elem := range t.Open(c.Args[0]).Seq2() {
				clone.SetMapIndex(key, elem)
			}
			return values(t.Close(clone))
		})
	case "slices.overlaps":
		size := sig.Params[0].Elem.Rep.Size()
		return sig.native(func(c Call) []reflect.Value {
			a, b := c.Args[0], c.Args[1]
			end := func(s reflect.Value) uintptr { return s.Pointer() + uintptr(s.Len())*size }
			return values(a.Len() > 0 && b.Len() > 0 && a.Pointer() < end(b) && b.Pointer() < end(a))
		})
	case "slices.Sort":
		switch reflect.Zero(sig.Params[0].Rep).Interface().(type) {
		case []int:
			return sorter[int](sig)
		case []float64:
			return sorter[float64](sig)
		case []string:
			return sorter[string](sig)
		}
	}
	return nil
}

func sorter[E int | float64 | string](sig Signature) *Function {
	return sig.native(func(c Call) []reflect.Value {
		slices.Sort(c.Args[0].Interface().([]E))
		return nil
	})
}

// pull is iter.Pull, for any number of values at a time.
func (c Call) pull(sig Signature) []reflect.Value {
	seq, job := closureOf(c.Args[0]), c.G.job
	yieldType, nextType := sig.Params[0].Params[0], sig.Results[0]
	var g *G // the iterator's, which works for whoever asks for the next value
	next, stop := iter.Pull(func(yield func([]reflect.Value) bool) {
		send := Signature{yieldType.Params, yieldType.Results}.native(func(c Call) []reflect.Value {
			c.G.release() // a parked iterator is not running code
			more := yield(slices.Clone(c.Args))
			job.current().adopt(g)
			return values(more)
		})
		g = job.current().newG()
		defer g.release()
		if seq.enter(g, 0, values(send.Value())); g.panic != nil {
			panic(g.panic)
		} else if g.Halt {
			panic(unwinding{})
		}
	})
	end := NewFunction(nil, erase.Reps(nextType.Results)).zeros
	return values(
		Signature{Results: nextType.Results}.native(func(Call) []reflect.Value {
			if item, ok := next(); ok {
				return append(item, reflect.ValueOf(true))
			}
			return end
		}).Value(),
		Signature{}.native(func(Call) []reflect.Value { stop(); return nil }).Value(),
	)
}
