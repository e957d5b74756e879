package lower

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/rt"
)

// A call costs as much as ten other operations. So small functions that call
// no others, such as abs and safe, are written out where they are called.
// So are small methods that are called through an interface, behind a test of the type.
const (
	smallLeaf    = 12   // instructions: always worth it
	largeLeaf    = 100  // worth it in a function with a loop
	inlineBudget = 3000 // for one caller
	mostMethods  = 4    // for one call through an interface
)

// A definition is one version of a function of the user's.
type definition struct {
	fn   *ssa.Function
	live bool // it is the version that a call would reach now
}

// leafSize counts fn's instructions. It is too large for any budget if fn cannot be written into another function, or
// makes a call of an interpreted one that is not excused.
func leafSize(fn *ssa.Function, excused []*ssa.CallCommon) (size int) {
	if fn.Blocks == nil || fn.Recover != nil || fn.AnonFuncs != nil || fn.FreeVars != nil {
		return inlineBudget + 1
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			size++
			if call, ok := instr.(ssa.CallInstruction); ok && !slices.Contains(excused, call.Common()) {
				name, callee := builtinName(call.Common()), call.Common().StaticCallee()
				if name == "recover" || name == "" && (callee == nil || callee.Blocks != nil || isUsers(callee)) {
					return inlineBudget + 1
				}
			}
		}
	}
	return size
}

func (w *writer) worthExpanding(callee *ssa.Function) bool {
	size := leafSize(callee, nil)
	return !w.machine.Plain && size <= largeLeaf && (size <= smallLeaf || w.loops || w.selfCalls != nil) && w.inlined+size <= inlineBudget
}

// expand writes the body of callee in place of a call, if that is worth it.
func (w *writer) expand(callee *ssa.Function, f *rt.Function, args []string) (results []string, ok bool) {
	var version *definition
	if obj := w.declaration(callee); obj != nil && !w.whole {
		version = w.latest[obj]
		if version == nil {
			return nil, false
		}
		callee = version.fn
	}
	if f.IsNative() || !w.worthExpanding(callee) {
		return nil, false
	}
	results = w.temps(f.Results)
	inner := w.inner(callee, leafSize(callee, nil), args, results)
	if version != nil {
		w.emit("if *%s {\ngoto %sB0\n}", w.export("K", version, func() reflect.Value { return reflect.ValueOf(&version.live) }), inner.label)
		w.callInto(results, f, args)
		w.emit("goto %sE", inner.label)
	}
	w.writeOut(inner)
	return results, true
}

// inner returns a writer for the body of callee within this function.
func (w *writer) inner(callee *ssa.Function, size int, args, results []string) *writer {
	w.inlined += size
	inner := newWriter(w.batch, callee, w.body, w.pool)
	inner.label, inner.outputs, inner.loops = fmt.Sprintf("I%d", w.inlined), results, true
	for i, param := range callee.Params {
		inner.atoms[param] = args[i]
	}
	return inner
}

// writeOut writes that body. Its label B0 begins it, and the code goes on from its label E.
func (w *writer) writeOut(inner *writer) {
	inner.writeBlocks()
	w.emit("%sU:", inner.label)
	w.emit("At(f, %d)\ngoto %sU", w.site(), w.label)
	w.emit("%sE:", inner.label)
	w.free = slices.Concat(w.free, inner.kept)
}

// callMethod writes a call through an interface. Invoke makes it for any type whose method is not written out.
func (w *writer) callMethod(call *ssa.CallCommon, invoke *rt.Function, args []string) (results []string) {
	results = w.temps(invoke.Results)
	var cases []rt.MethodCase
	var bodies []*writer
	var chosen []string
	for _, version := range w.methodsFor(call) {
		if len(cases) < mostMethods && w.worthExpanding(version.fn) {
			receiver := w.temp(w.typeOf(version.fn.Params[0]).Rep)
			chosen = append(chosen, w.temp(boolRep))
			cases = append(cases, rt.MethodCase{Function: w.function(version.fn), Live: &version.live, Receiver: w.share(receiver), Chosen: w.share(chosen[len(cases)])})
			body := w.inner(version.fn, leafSize(version.fn, nil), append([]string{receiver}, args[1:]...), results)
			if w.typeOf(version.fn.Params[0]).Kind == reflect.Pointer { // a nil one takes the ordinary way
				body.facts[fact{"not nil", [2]ssa.Value{version.fn.Params[0]}}] = finding{block: version.fn.Blocks[0]}
			}
			bodies = append(bodies, body)
		}
	}
	if cases == nil {
		w.callInto(results, invoke, args)
		return results
	}
	choose := rt.ChooseMethod(w.methodSpec(call.Method), cases, w.share(w.variable(call.Value)))
	w.emit("%s", w.op(choose, func() string { return fmt.Sprintf("the choice in %v of a method %s", chosen, call.Method.Name()) }))
	for i, body := range bodies {
		w.emit("if %s {\ngoto %sB0\n}", chosen[i], body.label)
	}
	w.callInto(results, invoke, args)
	for _, body := range bodies {
		w.emit("goto %sE", bodies[len(bodies)-1].label)
		w.writeOut(body)
	}
	return results
}

// methodsFor returns the user's methods that a call through an interface could reach as things stand, the newest first.
func (w *writer) methodsFor(call *ssa.CallCommon) (versions []*definition) {
	iface, _ := call.Value.Type().Underlying().(*types.Interface)
	for obj, version := range w.latest {
		if recv := obj.Signature().Recv(); iface != nil && recv != nil && obj.Name() == call.Method.Name() && types.Implements(recv.Type(), iface) &&
			types.Identical(version.fn.Signature, call.Method.Type()) {
			versions = append(versions, version)
		}
	}
	slices.SortFunc(versions, func(a, b *definition) int { return cmp.Compare(b.fn.Pos(), a.fn.Pos()) })
	return versions
}
