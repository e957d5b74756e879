package lower

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/rt"
)

func builtinName(call *ssa.CallCommon) string {
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// helper returns a run-time function that the batch makes only once for each key.
func (b *batch) helper(key any, create func() *rt.Function) *rt.Function {
	if b.helpers[key] == nil {
		b.helpers[key] = create()
	}
	return b.helpers[key]
}

func (w *writer) functionValue(f *rt.Function) string { return w.export("K", &f.Closure, f.Value) }

// invoke calls f through its variable and returns the variables that hold its results.
func (w *writer) invoke(f *rt.Function, args ...string) []string {
	return w.emitCall(w.callee(f), f.Type, "e", args)
}

func (w *writer) emitCall(callee string, t reflect.Type, closure string, args []string) []string {
	var results []string
	for out := range t.Outs() {
		results = append(results, w.temp(out))
	}
	w.callInto(results, callee, closure, args)
	return results
}

func (w *writer) callInto(results []string, callee, closure string, args []string) {
	call := fmt.Sprintf("%s(%s)", callee, strings.Join(append([]string{"g", "d", closure}, args...), ", "))
	if len(results) > 0 {
		call = strings.Join(results, ", ") + " = " + call
	}
	w.emit("%s", call)
	w.unwindIfHalted()
}

func (w *writer) arguments(call *ssa.CallCommon) (args []string, types []*erase.Type) {
	values := call.Args
	if call.IsInvoke() {
		values = append([]ssa.Value{call.Value}, values...)
	}
	for _, arg := range values {
		args, types = append(args, w.atom(arg)), append(types, w.typeOf(arg))
	}
	return args, types
}

// target returns the function that a call is certain to reach, or nil for a function value.
func (w *writer) target(call *ssa.CallCommon, params []*erase.Type) *rt.Function {
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		return rt.Builtin(callee.Name(), rt.Signature{Params: params, Results: w.types.Tuple(call.Signature().Results())})
	case *ssa.Function:
		f := w.function(callee)
		if compiled := f.Compiled(); compiled.IsValid() {
			for i, arg := range call.Args {
				w.checkImplements(arg, compiled.Type().In(i))
			}
		}
		return f
	}
	if call.IsInvoke() {
		spec := w.methodSpec(call.Method)
		return w.helper(spec, func() *rt.Function { return rt.Invoke(spec) })
	}
	return nil
}

// checkImplements refuses, before anything runs, a value that compiled code could not be given as type t.
func (w *writer) checkImplements(v ssa.Value, t reflect.Type) {
	if made, ok := v.(*ssa.MakeInterface); ok && w.typeOf(made.X).Boxed && !rt.CanImplement(t) {
		panic(rt.Unimplementable(t))
	}
}

func (w *writer) call(call *ssa.CallCommon) []string {
	if result := w.spellOut(call); result != "" {
		return []string{result}
	}
	args, params := w.arguments(call)
	f := w.target(call, params)
	callee, closure := call.StaticCallee(), "e"
	if made, ok := call.Value.(*ssa.MakeClosure); ok {
		f, closure = w.function(callee), w.atom(made)
	}
	if callee != nil {
		if results, ok := w.expand(callee, f, args); ok {
			return results
		}
	}
	if f != nil {
		// A direct call is quicker, but it would outlast a redefinition, and yaegi turns its -0.0 arguments into 0.0.
		m, here := w.members[callee]
		if here && (w.whole || callee == w.fn || w.declaration(callee) == nil) && !slices.ContainsFunc(params, holdsFloat) {
			return w.emitCall(m.name, f.Type, closure, args)
		}
		return w.emitCall(w.callee(f), f.Type, closure, args)
	}

	closure = w.variable(call.Value)
	if !w.knownNotNil(call.Value) {
		w.failIf(closure+" == nil", rt.NilPointer, "0", "0")
		w.notNil[call.Value] = w.block
	}
	t := w.typeOf(call.Value)
	code := rt.FuncType(erase.Reps(t.Params), erase.Reps(t.Results))
	view := reflect.PointerTo(reflect.StructOf([]reflect.StructField{{Name: "Code", Type: code}}))
	return w.emitCall(w.convert(closure, view)+".Code", code, closure, args)
}

// delayed evaluates the function and arguments of a defer or go statement.
func (w *writer) delayed(call *ssa.CallCommon) (operands []string, argReps []reflect.Type) {
	args, params := w.arguments(call)
	if call.IsInvoke() {
		w.failIf(w.variable(call.Value)+" == nil", rt.NilPointer, "0", "0")
	}
	if f := w.target(call, params); f != nil {
		return append([]string{w.functionValue(f)}, args...), erase.Reps(params)
	}
	return append([]string{w.atom(call.Value)}, args...), erase.Reps(params)
}

// spellOut writes out the calls that are common in loops and safe in yaegi. It returns "" for the rest.
func (w *writer) spellOut(call *ssa.CallCommon) string {
	name := builtinName(call)
	if name == "ssa:deferstack" {
		if w.fn.Recover == nil {
			return w.zero(erase.Pointer)
		}
		return "stack"
	}
	if len(call.Args) == 0 {
		return ""
	}
	t := w.typeOf(call.Args[0])
	switch name {
	case "len", "cap":
		if t.Kind == reflect.String || t.Kind == reflect.Slice || t.Kind == reflect.Map && t.Rep == t.View {
			return w.assign(intRep, "%s(%s)", name, w.variable(call.Args[0]))
		}
	case "append":
		if t.Rep == t.View && w.typeOf(call.Args[1]).Rep == t.Rep {
			w.reserveToJoin(call.Args[0], call.Args[1], t.Elem.Rep.Size())
			return w.assign(t.Rep, "append(%s, %s...)", w.variable(call.Args[0]), w.variable(call.Args[1]))
		}
	case "min", "max":
		if holdsFloat(t) {
			return ""
		}
		best := w.assign(t.Rep, "%s", w.atom(call.Args[0]))
		for _, arg := range call.Args[1:] {
			w.emit("if %[1]s %[2]s %[3]s { %[1]s = %[3]s }", best, map[string]string{"min": ">", "max": "<"}[name], w.atom(arg))
		}
		return best
	case "":
		// Package math neither panics nor blocks, and has only basic types.
		fn, ok := call.Value.(*ssa.Function)
		if ok && fn.Pkg != nil && fn.Pkg.Pkg.Path() == "math" && fn.Signature.Results().Len() == 1 {
			compiled, _ := host.Value(fn.Object())
			args, _ := w.arguments(call)
			return w.assign(compiled.Type().Out(0), "%s(%s)", w.export("H", fn, func() reflect.Value { return compiled }), strings.Join(args, ", "))
		}
	}
	return ""
}

func (w *writer) closure(v *ssa.MakeClosure) {
	fn := v.Fn.(*ssa.Function)
	layout := w.environment(fn)
	env := w.assign(reflect.PointerTo(layout), "new(%s)", w.typeName(layout))
	w.emit("%s.%s = *%s", env, erase.FieldName(0), w.constant(reflect.ValueOf(&w.function(fn).Closure)))
	for i, captured := range v.Bindings {
		w.emit("%s.%s = %s", env, erase.FieldName(i+1), w.atom(captured))
	}
	w.atoms[v] = w.convert(env, erase.Pointer)
}
