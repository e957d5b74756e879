package rt

import (
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"

	"queenslab/repl/internal/eval/erase"
)

// Instance returns an instance of a generic library function, or nil if it is not served.
func Instance(name string, sig Signature) *Function {
	if member, ok := strings.CutPrefix(name, "slices."); ok {
		if body := slicesFunction(strings.CutSuffix(member, "Func")); body != nil {
			return sig.Native(func(c Call) []reflect.Value { takeTurns(); return body(sliceCall{c, sig}) })
		}
	}
	if member, ok := strings.CutPrefix(name, "maps."); ok {
		if body := mapsFunction(member, sig); body != nil {
			return sig.Native(func(c Call) []reflect.Value { takeTurns(); return body(c) })
		}
	}
	switch name {
	case "math/rand/v2.N":
		return sig.Native(func(c Call) []reflect.Value {
			n := c.Args[0]
			if n.IsZero() || n.CanInt() && n.Int() < 0 {
				panic("invalid argument to N")
			}
			return values(reflect.ValueOf(rand.Uint64N(n.Convert(reflect.TypeFor[uint64]()).Uint())).Convert(n.Type()))
		})
	case "iter.Pull", "iter.Pull2":
		return sig.Native(func(c Call) []reflect.Value { return c.pull(sig) })
	case "sync.OnceValue", "sync.OnceValues":
		return sig.Native(func(c Call) []reflect.Value {
			f, job := closureOf(c.Args[0]), c.G.job
			once := sync.OnceValue(func() (results []reflect.Value) {
				job.current().reenter(f.Function, func(c Call) { results = c.call(f) })
				return results
			})
			return values(Signature{Results: sig.Results[0].Results}.Native(func(Call) []reflect.Value { return once() }).Value())
		})
	case "cmp.Compare":
		return sig.Native(func(c Call) []reflect.Value { return values(compareValues(c.Args[0], c.Args[1])) })
	case "cmp.Less":
		return sig.Native(func(c Call) []reflect.Value { return values(compareValues(c.Args[0], c.Args[1]) < 0) })
	case "cmp.Or":
		zero := reflect.Zero(sig.Results[0].Rep)
		return sig.Native(func(c Call) []reflect.Value {
			x := sig.Params[0].Open(c.Args[0])
			if i := find(x, func(e reflect.Value) bool { return !equal(e, zero) }); i >= 0 {
				return values(x.Index(i))
			}
			return values(zero)
		})
	}
	return nil
}

// pull is iter.Pull, for any number of values at a time.
func (c Call) pull(sig Signature) []reflect.Value {
	seq, job := closureOf(c.Args[0]), c.G.job
	yieldType, nextType := sig.Params[0].Params[0], sig.Results[0]
	var g *G // the iterator's, which works for whoever asks for the next value
	next, stop := iter.Pull(func(yield func([]reflect.Value) bool) {
		send := Signature{yieldType.Params, yieldType.Results}.Native(func(c Call) []reflect.Value {
			c.G.release() // a parked iterator is not running code
			more := yield(slices.Clone(c.Args))
			job.current().adopt(g)
			return values(more)
		})
		g = job.current().newG()
		g.aside = true
		defer g.release()
		seq.enter(g, 0, values(send.Value()))
		if g.panic != nil {
			panic(g.panic)
		} else if g.Halt {
			panic(unwinding{})
		}
	})
	end := variables(erase.Reps(nextType.Results))
	return values(
		Signature{Results: nextType.Results}.Native(func(Call) []reflect.Value {
			if item, ok := next(); ok {
				return append(item, reflect.ValueOf(true))
			}
			return end
		}).Value(),
		Signature{}.Native(func(Call) []reflect.Value { stop(); return nil }).Value(),
	)
}
