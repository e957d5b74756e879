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
// So is a small recursive function, in itself.
const (
	smallLeaf    = 12   // instructions: always worth it
	largeLeaf    = 100  // worth it in a function with a loop
	inlineBudget = 3000 // for one caller

	recursionLevels = 2
	recursionBudget = 60 // for one level; a deep recursion pays for larger frames
)

// A definition is one version of a function of the user's.
type definition struct {
	fn   *ssa.Function
	live bool // it is the version that a call would reach now
}

// measure counts fn's instructions, its calls of itself, and its calls of other interpreted functions.
// The size is too large for any budget if fn cannot be written into another function.
func measure(fn *ssa.Function) (size, own, others int) {
	if fn.Blocks == nil || fn.Recover != nil || fn.AnonFuncs != nil || fn.FreeVars != nil {
		return inlineBudget + 1, 0, 0
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			call, ok := instr.(ssa.CallInstruction)
			size++
			if !ok {
				continue
			}
			switch name, callee := builtinName(call.Common()), call.Common().StaticCallee(); {
			case name == "recover":
				return inlineBudget + 1, 0, 0
			case callee == fn:
				own++
			case name == "" && (callee == nil || callee.Blocks != nil || isUsers(callee)):
				others++
			}
		}
	}
	return size, own, others
}

// worthExpanding decides for a call of callee, and gives its size.
func (w *writer) worthExpanding(callee *ssa.Function) (size int, worth bool) {
	size, own, others := measure(callee)
	if callee == w.fn {
		copies := own // at the next level
		for range w.nesting {
			copies *= own
		}
		return size, w.nesting < recursionLevels && max(copies, 1)*size <= recursionBudget
	}
	return size, own+others == 0 && size <= largeLeaf && (size <= smallLeaf || w.loops) && w.inlined+size <= inlineBudget
}

// expand writes the body of callee in place of a call, if that is worth it.
func (w *writer) expand(callee *ssa.Function, f *rt.Function, args []string) (results []string, ok bool) {
	var version *definition
	if obj := w.declaration(callee); obj != nil && !w.whole && callee != w.fn {
		version = w.latest[obj]
		if version == nil {
			return nil, false
		}
		callee = version.fn
	}
	size, worth := w.worthExpanding(callee)
	if f.IsNative() || !worth || w.machine.Plain {
		return nil, false
	}
	w.inlined += size
	for _, out := range f.Results {
		results = append(results, w.temp(out))
	}

	inner := newWriter(w.batch, callee, w.body, w.pool)
	inner.label, inner.outputs, inner.loops = fmt.Sprintf("I%d", w.inlined), results, w.loops || callee != w.fn
	inner.nesting = w.nesting + 1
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
	w.emit("At(f, %d)\ngoto %sU", w.site(), w.label)
	w.emit("%sE:", inner.label)
	w.free = slices.Concat(w.free, inner.kept)
	return results, true
}
