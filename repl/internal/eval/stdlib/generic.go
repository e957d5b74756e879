package stdlib

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"sync"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// Instance returns an instance of a generic library function, or nil if it is not served.
func Instance(name string, sig rt.Signature) *rt.Function {
	if member, ok := strings.CutPrefix(name, "slices."); ok {
		if body := slicesFunction(strings.CutSuffix(member, "Func")); body != nil {
			return sig.Native(func(c rt.Call) []reflect.Value { rt.TakeTurns(); return body(sliceCall{c, sig}) })
		}
	}
	if member, ok := strings.CutPrefix(name, "maps."); ok {
		if body := mapsFunction(member, sig); body != nil {
			return sig.Native(func(c rt.Call) []reflect.Value { rt.TakeTurns(); return body(c) })
		}
	}
	switch name {
	case "math/rand/v2.N":
		return sig.Native(func(c rt.Call) []reflect.Value {
			n := c.Args[0]
			if n.IsZero() || n.CanInt() && n.Int() < 0 {
				panic("invalid argument to N")
			}
			return rt.Values(reflect.ValueOf(rand.Uint64N(n.Convert(reflect.TypeFor[uint64]()).Uint())).Convert(n.Type()))
		})
	case "iter.Pull", "iter.Pull2":
		return sig.Native(func(c rt.Call) []reflect.Value { return c.Pull(sig) })
	case "sync.OnceValue", "sync.OnceValues":
		return sig.Native(func(c rt.Call) []reflect.Value {
			once := sync.OnceValue(c.Detached(rt.ClosureOf(c.Args[0])))
			return rt.Values(rt.Signature{Results: sig.Results[0].Results}.Native(func(rt.Call) []reflect.Value { return once() }).Value())
		})
	case "cmp.Compare":
		return sig.Native(func(c rt.Call) []reflect.Value { return rt.Values(rt.Compare(c.Args[0], c.Args[1])) })
	case "cmp.Less":
		return sig.Native(func(c rt.Call) []reflect.Value { return rt.Values(rt.Compare(c.Args[0], c.Args[1]) < 0) })
	case "cmp.Or":
		zero := reflect.Zero(sig.Results[0].Rep)
		return sig.Native(func(c rt.Call) []reflect.Value {
			x := sig.Params[0].Open(c.Args[0])
			if i := find(x, func(e reflect.Value) bool { return !rt.Equals(e, zero) }); i >= 0 {
				return rt.Values(x.Index(i))
			}
			return rt.Values(zero)
		})
	}
	return nil
}

// TypeFor is reflect.TypeFor, for t.
func (l *Library) TypeFor(t *erase.Type, sig rt.Signature) *rt.Function {
	return sig.Native(func(rt.Call) []reflect.Value { return rt.Values(rt.AsInterface(l.typeFor(t))) })
}
