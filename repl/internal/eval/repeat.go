package eval

import (
	"context"
	"go/types"
	"hash/maphash"
	"reflect"
	"time"
	"unsafe"

	"queenslab/internal/literal"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/stdlib"
	"queenslab/repl/internal/eval/typecheck"
)

// Repeat runs the input that was run last so many more times, and returns how long that took. It shows no results.
func (s *Session) Repeat(ctx context.Context, input *Input, times int) (took time.Duration, err error) {
	s.repeating.Store(true)
	defer s.repeating.Store(false)
	job, elapsed := s.machine.Begin(), make(chan time.Duration, 1)
	_ = job.Run(ctx, rt.Native(nil, func(c rt.Call) []reflect.Value {
		start := time.Now()
		for range times {
			for _, code := range input.code {
				for _, step := range code.Steps {
					c.Run(&step.Closure)
				}
			}
		}
		elapsed <- time.Since(start)
		return nil
	}))
	if err := job.End(); err != nil {
		return 0, s.describe(err)
	}
	return <-elapsed, nil
}

// Watch returns a function that reports whether the variables that the session has now, and all that they
// lead to, are still as they are now. It returns nil if there would be no telling.
func (s *Session) Watch() (unchanged func() bool) {
	var values []literal.Value
	s.Inspect(func(c *typecheck.Checker) {
		for _, obj := range c.Names() {
			if v, ok := obj.(*types.Var); ok && v.Pkg().Path() == "main" {
				values = append(values, stdlib.LookAt(s.program.Variable(v)))
			}
		}
	})
	take := func() (sum uint64, ok bool) {
		const mostParts = 2_000_000
		if !s.machine.IsIdle() {
			return 0, false // looking at a map that a goroutine is changing would end the process
		}
		f := fingerprint{budget: mostParts, seen: map[reference]bool{}}
		for i, v := range values {
			f.add(v, uint64(i))
		}
		return f.sum, f.budget > 0
	}
	before, ok := take()
	if !ok {
		return nil
	}
	return func() bool { after, ok := take(); return ok && after == before }
}

var fingerprintSeed = maphash.MakeSeed()

// A fingerprint adds up a hash of each part of a value together with the path to it, so the order of a map does not matter.
type fingerprint struct {
	sum    uint64
	budget int // how many more parts to look at; 0 once it has given up
	seen   map[reference]bool
}

type reference struct {
	at     unsafe.Pointer
	t      reflect.Type
	length int
}

func along[T comparable](path uint64, x T) uint64 {
	return maphash.Comparable(fingerprintSeed, struct {
		path uint64
		x    T
	}{path, x})
}

func (f *fingerprint) add(v literal.Value, path uint64) {
	f.budget--
	if f.budget <= 0 || literal.IsNil(v) {
		return
	}
	raw := v.Raw()
	if kind := v.Kind(); kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		to := reference{raw.UnsafePointer(), raw.Type(), 0}
		if kind != reflect.Pointer {
			to.length = raw.Len()
		}
		// What it leads to is counted once, by its own address, whichever way is taken first.
		f.sum += along(path, to)
		if f.seen[to] {
			return
		}
		f.seen[to], path = true, along(0, to)
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		f.add(v.Elem(), path)
	case reflect.Slice, reflect.Array:
		for i := 0; i < raw.Len() && f.budget > 0; i++ {
			f.add(v.Index(i), along(path, i))
		}
	case reflect.Struct:
		for i := range raw.NumField() {
			_, field := v.Field(i)
			f.add(field, along(path, i))
		}
	case reflect.Map:
		for key, value := range v.Entries() {
			f.add(value, along(path, literal.Format{Depth: 3}.Write(key)))
		}
	case reflect.Chan:
		f.sum += along(path, raw.Len())
	case reflect.Func, reflect.UnsafePointer:
		f.sum += along(path, raw.Pointer())
		if v.Kind() == reflect.Func && raw.Kind() == reflect.UnsafePointer {
			if closure := rt.ClosureOf(raw); closure != &closure.Function.Closure {
				f.budget = 0 // what it has captured cannot be seen
			}
		}
	default:
		f.sum += along(path, literal.Format{}.Write(v))
	}
}
