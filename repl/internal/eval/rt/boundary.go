package rt

import (
	"reflect"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"queenslab/repl/internal/eval/erase"
)

// Convertible reports whether values can cross to compiled code as type t and back.
// Functions and interfaces are converted, so they cannot be shared behind a pointer or in a map.
func Convertible(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Interface:
		return true
	case reflect.Slice:
		return Convertible(t.Elem())
	case reflect.Func:
		for in := range t.Ins() {
			if !Convertible(in) {
				return false
			}
		}
		for out := range t.Outs() {
			if !Convertible(out) {
				return false
			}
		}
		return true
	}
	return erase.Plain(t)
}

// Opaque is the type argument for generic compiled code that only passes the program's values along. It holds one in its Rep.
type Opaque any

var opaqueType = reflect.TypeFor[Opaque]()

// toCompiled converts v, of the program's type t, to the compiled type to.
func (c Call) toCompiled(v reflect.Value, t *erase.Type, to reflect.Type) reflect.Value {
	switch {
	case v.Type() == to:
		return v
	case to == opaqueType:
		return reflect.ValueOf(new(Opaque(v.Interface()))).Elem()
	case to.Kind() == reflect.Struct && erase.IsGA(t.Go):
		return mapFields(to, func(i int) reflect.Value { return c.toCompiled(v.Field(i), t.Fields[i].Type, to.Field(i).Type) })
	case to.Kind() == reflect.Interface:
		out := reflect.New(to).Elem()
		if x := v.Interface(); x != nil {
			out.Set(c.Machine().implement(x, to))
		}
		return out
	case to.Kind() == reflect.Func:
		return c.callback(ClosureOf(v), t, to)
	case to.Kind() == reflect.Slice && !erase.Plain(to):
		return mapSlice(v, to, func(e reflect.Value) reflect.Value { return c.toCompiled(e, t.Elem, to.Elem()) })
	}
	return erase.Cast(v, to)
}

// fromCompiled converts a compiled value to the program's type t.
func (m *Machine) fromCompiled(v reflect.Value, t *erase.Type) reflect.Value {
	switch {
	case v.Type() == opaqueType && v.IsNil():
		return reflect.Zero(t.Rep)
	case v.Type() == opaqueType:
		return v.Elem().Convert(t.Rep)
	case t.Kind == reflect.Interface:
		return AsInterface(m.Undisguise(v.Interface()))
	case v.Type() == t.Rep:
		return v
	case v.Kind() == reflect.Func:
		if v.IsNil() {
			return reflect.Zero(erase.Pointer)
		}
		v = reflect.ValueOf(v.Interface()) // not the variable that it came from
		f := m.Bind(Signature{t.Params, t.Results}, v, nil)
		f.compiled = v
		return f.Value()
	case v.Kind() == reflect.Slice && (!erase.Plain(v.Type()) || v.Type().Elem() == opaqueType):
		return t.Close(mapSlice(v, t.View, func(e reflect.Value) reflect.Value { return m.fromCompiled(e, t.Elem) }))
	case v.Kind() == reflect.Struct && erase.IsGA(t.Go):
		return mapFields(t.Rep, func(i int) reflect.Value { return m.fromCompiled(v.Field(i), t.Fields[i].Type) })
	}
	return erase.Cast(v, t.Rep)
}

func mapFields(to reflect.Type, convert func(field int) reflect.Value) reflect.Value {
	out := reflect.New(to).Elem()
	for i := range out.NumField() {
		out.Field(i).Set(convert(i))
	}
	return out
}

func mapSlice(v reflect.Value, to reflect.Type, convert func(reflect.Value) reflect.Value) reflect.Value {
	if v.IsNil() {
		return reflect.Zero(to)
	}
	out := reflect.MakeSlice(to, v.Len(), v.Len())
	for i := range v.Len() {
		out.Index(i).Set(convert(v.Index(i)))
	}
	return out
}

// callback lets compiled code call a function of the program.
func (c Call) callback(closure *Closure, t *erase.Type, to reflect.Type) reflect.Value {
	if closure == nil {
		return reflect.Zero(to)
	}
	if original := closure.Function.compiled; original.IsValid() && original.Type().ConvertibleTo(to) {
		return original.Convert(to)
	}
	job := c.G.job
	if fn := directCallback(&bridge{job: job, closure: closure, t: t}, to); fn != nil && !job.m.Plain {
		return reflect.ValueOf(fn).Convert(to)
	}
	return reflect.MakeFunc(to, func(in []reflect.Value) (out []reflect.Value) {
		job.current().reenter(closure.Function, func(c Call) {
			args := make([]reflect.Value, len(in))
			for i := range in {
				args[i] = job.m.fromCompiled(in[i], t.Params[i])
			}
			for i, result := range c.Run(closure, args...) {
				out = append(out, c.toCompiled(result, t.Results[i], to.Out(i)))
			}
		})
		return out
	})
}

// ReentryDepth is what a call through compiled code counts for, since the depth
// of the calls that led to it is not known.
const ReentryDepth = 25

// reenter runs body, which calls f, on behalf of compiled code. A failure reaches that code as a Go panic.
func (j *Job) reenter(f *Function, body func(Call)) { j.reenterAs(new(G), f, body) }

// reenterAs takes the memory for the goroutine's state.
func (j *Job) reenterAs(g *G, f *Function, body func(Call)) {
	*g = G{site: &nowhere, foreign: j.m.Stepping.Load() && isForeignGoroutine()}
	j.adopt(g)
	defer g.release()
	defer f.entries.Add(-1)
	depth := int(f.entries.Add(1)) * ReentryDepth
	func() {
		defer g.catch()
		c := Call{G: g, Depth: depth}
		c.Check()
		if depth > MaxDepth {
			panic(StackOverflow())
		}
		body(c)
	}()
	if g.stopped() {
		panic(unwinding{})
	}
	if g.panic != nil {
		g.panic.describe(g)
		g.panic.locate = j.m.Locate
		panic(g.panic)
	}
}

// isForeignGoroutine reports whether compiled code started the calling goroutine.
// If the program had called that code on this one, some of yaegi's frames would be on the stack.
func isForeignGoroutine() bool {
	var callers [256]uintptr
	n := runtime.Callers(0, callers[:])
	return n < len(callers) && !slices.ContainsFunc(callers[:n], func(pc uintptr) bool {
		return strings.HasPrefix(runtime.FuncForPC(pc).Name(), "github.com/traefik/yaegi/")
	})
}

// Bind lets the program call a compiled function. If first is set, it supplies an extra first argument.
func (m *Machine) Bind(sig Signature, fn reflect.Value, first func(Call) reflect.Value) *Function {
	if body := direct(fn.Interface()); body != nil && first == nil && !m.Plain {
		return sig.Native(body)
	}
	call := fn.Call
	if fn.Type().IsVariadic() {
		call = fn.CallSlice
	}
	params := slices.Collect(fn.Type().Ins())
	return sig.Native(func(c Call) []reflect.Value {
		TakeTurns()
		in := make([]reflect.Value, 0, len(params))
		if first != nil {
			in = append(in, first(c))
		}
		for i, arg := range c.Args {
			in = append(in, c.toCompiled(arg, sig.Params[i], params[len(in)]))
		}
		out := call(in)
		c.G.poll() // an interrupted call returns early, with results that must not be used
		c.Check()
		if extra := out[len(sig.Results):]; len(extra) > 0 && !extra[0].IsNil() {
			panic(extra[0].Interface())
		}
		for i, t := range sig.Results {
			c.Out[i].Set(m.fromCompiled(out[i], t))
		}
		return nil
	})
}

// LoadCompiled reads a variable or field that compiled code owns, through a pointer to it.
func LoadCompiled(t *erase.Type) *Function {
	return Native(reps(t.Rep), func(c Call) []reflect.Value {
		return Values(c.Machine().fromCompiled(c.Args[0].Elem(), t))
	})
}

// StoreCompiled is the reverse of LoadCompiled.
func StoreCompiled(t *erase.Type, stored reflect.Type) *Function {
	return Native(nil, func(c Call) []reflect.Value {
		c.Args[0].Elem().Set(c.toCompiled(c.Args[1], t, stored))
		return nil
	})
}

// Cast reinterprets a value as another type with the same layout.
func Cast(to reflect.Type) *Function {
	return Native(reps(to), func(c Call) []reflect.Value { return Values(erase.Cast(c.Args[0], to)) })
}

// ConvertHook gives yaegi its conversions between pointers, which reflect
// refuses; from integers to float32, which reflect rounds twice; and
// other common ones, for which reflect allocates.
func ConvertHook(from, to reflect.Type) func(src, dest reflect.Value) {
	switch zero, result := reflect.Zero(from), reflect.Zero(to); {
	case zero.CanInt() && result.CanInt():
		return func(src, dest reflect.Value) { dest.SetInt(src.Int()) }
	case zero.CanInt() && result.CanUint():
		return func(src, dest reflect.Value) { dest.SetUint(uint64(src.Int())) }
	case zero.CanUint() && result.CanInt():
		return func(src, dest reflect.Value) { dest.SetInt(int64(src.Uint())) }
	case zero.CanUint() && result.CanUint():
		return func(src, dest reflect.Value) { dest.SetUint(src.Uint()) }
	case from == erase.Pointer || to == erase.Pointer:
		return func(src, dest reflect.Value) { *variable[unsafe.Pointer](dest) = src.UnsafePointer() }
	case to.Kind() == reflect.Float32 && zero.CanInt():
		return func(src, dest reflect.Value) { dest.SetFloat(float64(float32(src.Int()))) }
	case to.Kind() == reflect.Float32 && zero.CanUint():
		return func(src, dest reflect.Value) { dest.SetFloat(float64(float32(src.Uint()))) }
	case to.Kind() == reflect.Float64 && zero.CanInt():
		return func(src, dest reflect.Value) { dest.SetFloat(float64(src.Int())) }
	}
	return nil
}
