package lower

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/stdlib"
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

// invoke calls f and returns the variables that hold its results.
func (w *writer) invoke(f *rt.Function, args ...string) []string {
	return w.emitCall(f, f.Results, args)
}

// emitCall calls f or, if that is nil, the function value that is the first argument.
func (w *writer) emitCall(f *rt.Function, resultReps []reflect.Type, args []string) (results []string) {
	results = w.temps(resultReps)
	w.callInto(results, f, args)
	return results
}

func (w *writer) callInto(results []string, f *rt.Function, args []string) {
	w.perform(f, args, results, w.here())
	w.emit("if halt {\ngoto %sU\n}", w.label)
}

// perform has the run time make a call, between variables that it shares.
func (w *writer) perform(f *rt.Function, args, results []string, site rt.Site) {
	in, out := make([]rt.Operand, len(args)), make([]int, len(results))
	for i, arg := range args {
		if n, err := strconv.Atoi(arg); err == nil {
			in[i].Constant = reflect.ValueOf(n)
		} else {
			in[i].Constant = w.symbols[arg]
			if !in[i].Constant.IsValid() {
				in[i].Variable = w.share(arg)
			}
		}
	}
	for i, result := range results {
		out[i] = w.share(result)
	}
	note := func() string { return fmt.Sprintf("a call of %s with %v, giving %v", f, args, results) }
	w.emit("%s", w.op(rt.CallOp(f, in, out, site), note))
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
		stdlib.CheckInvoke(call.Method)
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
	if slices.Contains(w.selfCalls, call) {
		return w.recurse(call)
	}
	args, params := w.arguments(call)
	f := w.target(call, params)
	if call.IsInvoke() {
		return w.callMethod(call, f, args)
	}
	if f == nil {
		return w.emitCall(nil, erase.Reps(w.typeOf(call.Value).Results), append([]string{w.atom(call.Value)}, args...))
	}
	if callee := call.StaticCallee(); callee != nil {
		if results, ok := w.expand(callee, f, args); ok {
			return results
		}
	}
	return w.invoke(f, args...)
}

// delayed evaluates the function and arguments of a defer or go statement.
func (w *writer) delayed(call *ssa.CallCommon) []string {
	args, params := w.arguments(call)
	if call.IsInvoke() {
		w.failIf(w.variable(call.Value)+" == nil", rt.NilPointer, "0", "0")
	}
	if f := w.target(call, params); f != nil {
		return append([]string{w.functionValue(f)}, args...)
	}
	return append([]string{w.atom(call.Value)}, args...)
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
	if len(call.Args) == 0 || w.machine.Plain && name != "append" {
		return ""
	}
	t := w.typeOf(call.Args[0])
	switch name {
	case "len", "cap":
		if name == "len" && hasFixedLength(call.Args[0]) {
			return w.length(call.Args[0])
		}
		if t.Kind == reflect.Slice || t.Kind == reflect.Map && t.Rep == t.View {
			return w.assign(intRep, "%s(%s)", name, w.variable(call.Args[0]))
		}
	case "append":
		if tail, ok := call.Args[1].(*ssa.Slice); ok && onlyAppended(tail.X) {
			return w.invoke(rt.AppendArray(t), w.atom(call.Args[0]), w.places[tail.X].expr)[0]
		}
	case "min", "max":
		if holdsFloat(t) {
			return ""
		}
		best := w.assign(t.Rep, "%s", w.atom(call.Args[0]))
		for _, arg := range call.Args[1:] {
			w.emit("if %[1]s %[2]s %[3]s {\n%[1]s = %[3]s\n}", best, map[string]string{"min": ">", "max": "<"}[name], w.atom(arg))
		}
		return best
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
