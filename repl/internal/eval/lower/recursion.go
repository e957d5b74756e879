package lower

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// A function that calls itself does so within one of yaegi's frames. The run time puts the variables aside
// and sets the parameters, and the code jumps to its own start. A return brings the variables back, and sets
// resume to the number of the call, from 1, or to minus that if the goroutine is unwinding.

// selfCalls returns the calls that fn can make in that way.
func selfCalls(fn *ssa.Function) (calls []*ssa.CallCommon) {
	if fn.Recover != nil || fn.FreeVars != nil { // each call needs its own deferred calls, or its own closure
		return nil
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if call, ok := instr.(*ssa.Call); ok && call.Call.Value == fn {
				calls = append(calls, &call.Call)
			}
		}
	}
	return calls
}

// Even so, a call costs as much as several other operations. So a small function is also written out in itself.
const (
	recursionLevels = 2
	recursionBudget = 60 // instructions, for one level
)

// recurse writes one such call, and returns the variables for its results.
func (w *writer) recurse(call *ssa.CallCommon) (results []string) {
	copies := 1
	for range w.nesting + 1 {
		copies *= len(w.selfCalls)
	}
	if size := leafSize(w.fn, w.selfCalls); w.nesting < recursionLevels && copies*size <= recursionBudget {
		args, _ := w.arguments(call)
		results = w.temps(erase.Reps(w.types.Tuple(w.fn.Signature.Results())))
		inner := w.inner(w.fn, size, args, results)
		inner.selfCalls, inner.nesting, inner.loops = w.selfCalls, w.nesting+1, w.loops
		w.writeOut(inner)
		return results
	}

	self := &rt.SelfCall{Number: len(w.resumptions) + 1, Site: w.here(), Depth: w.nesting + 1}
	unchanged := slices.Concat(w.frameOutputs, slices.Collect(maps.Values(w.zeros)), w.hoisted)
	for i, param := range w.fn.Params {
		if slices.ContainsFunc(w.selfCalls, func(c *ssa.CallCommon) bool { return c.Args[i] != param }) {
			self.Args, self.Params = append(self.Args, w.share(w.variable(call.Args[i]))), append(self.Params, w.share(w.frameParams[i]))
		} else {
			unchanged = append(unchanged, w.frameParams[i])
		}
	}
	for _, v := range w.all {
		if !slices.Contains(w.free, v) && !slices.Contains(unchanged, v.name) {
			self.Saved = append(self.Saved, w.share(v.name))
		}
	}
	results = w.temps(erase.Reps(w.types.Tuple(w.fn.Signature.Results())))
	for i, result := range results {
		self.Outputs, self.Results = append(self.Outputs, w.share(w.frameOutputs[i])), append(self.Results, w.share(result))
	}
	w.resumptions = append(w.resumptions, w.label)
	w.emit("%s", w.op(self.Begin, func() string {
		return fmt.Sprintf("call %d of the function by itself, giving %v", self.Number, results)
	}))
	w.emit("if halt {\ngoto %sU\n}\ngoto B0\nR%d:", w.label, self.Number)
	return results
}

// resumption is the code that goes on after whichever call has returned. If that is not one of these, it falls through.
func (w *writer) resumption() (code string) {
	if w.resumptions == nil {
		return ""
	}
	var search func(low, high int) string
	search = func(low, high int) string {
		if low == high {
			return fmt.Sprintf("goto R%d\n", low)
		}
		middle := (low + high) / 2
		return fmt.Sprintf("if resume <= %d {\n%s}\n%s", middle, search(low, middle), search(middle+1, high))
	}
	code = "if resume > 0 {\n" + search(1, len(w.resumptions)) + "}\n"
	for i, label := range w.resumptions {
		code += fmt.Sprintf("if resume+%d == 0 {\ngoto %sU\n}\n", i+1, label)
	}
	return code
}
