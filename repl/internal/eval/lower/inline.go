package lower

import (
	"fmt"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/rt"
)

// A call costs as much as ten other operations. So small functions that call
// no others, such as abs and safe, are written out where they are called.
const (
	smallLeaf    = 12   // instructions: always worth it
	largeLeaf    = 100  // worth it in a function with a loop
	inlineBudget = 3000 // for one caller
)

// A definition is one version of a function of the user's.
type definition struct {
	fn   *ssa.Function
	live bool // it is the version that a call would reach now
}

// leafSize returns the number of instructions in fn, or -1 if it is not a leaf.
func leafSize(fn *ssa.Function) (size int) {
	if fn.Blocks == nil || fn.Recover != nil || fn.AnonFuncs != nil || fn.FreeVars != nil {
		return -1
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			call, ok := instr.(ssa.CallInstruction)
			if size++; !ok {
				continue
			}
			name, callee := builtinName(call.Common()), call.Common().StaticCallee()
			if name == "recover" || name == "" && (callee == nil || callee.Blocks != nil || isUsers(callee)) {
				return -1
			}
		}
	}
	return size
}

// expand writes the body of callee in place of a call, if that is worth it.
func (w *writer) expand(callee *ssa.Function, f *rt.Function, args []string) (results []string, ok bool) {
	var version *definition
	if obj := w.declaration(callee); obj != nil && !w.whole {
		if version = w.latest[obj]; version == nil {
			return nil, false
		}
		callee = version.fn
	}
	size := leafSize(callee)
	if f.IsNative() || size < 0 || size > largeLeaf || size > smallLeaf && !w.loops || w.inlined+size > inlineBudget {
		return nil, false
	}
	w.inlined += size
	for _, out := range f.Results {
		results = append(results, w.temp(out))
	}

	inner := newWriter(w.batch, callee, w.body, w.pool)
	inner.label, inner.outputs, inner.loops = fmt.Sprintf("I%d", w.inlined), results, true
	for i, param := range callee.Params {
		inner.atoms[param] = args[i]
	}
	if version != nil {
		w.emit("if *%s { goto %sB0 }", w.export("K", version, func() reflect.Value { return reflect.ValueOf(&version.live) }), inner.label)
		w.callInto(results, f, args)
		w.emit("goto %sE", inner.label)
	}
	inner.writeBlocks()
	w.emit("%sU:", inner.label)
	w.emit("At(f, %d)\ngoto U", w.site())
	w.emit("%sE:", inner.label)
	w.free = slices.Concat(w.free, inner.kept)
	return results, true
}
