package lower

import (
	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/rt"
)

// poll is written before each jump back to the start of a loop. In a browser it
// counts in the batch's variable beats, and lets others run now and then.
func (w *writer) poll(to *ssa.BasicBlock) {
	if !rt.Cooperative {
		w.emit("if *stop {\nAt(f, %d)\ngoto %sU\n}", w.site(), w.label)
		return
	}
	w.emit("beats++\nif beats > %d {\nbeats = 0", rt.BeatsPerYield)
	w.invoke(rt.Yield())
	w.emit("goto %sB%d\n}", w.label, to.Index)
}

// reserveToJoin checks for room before a long string is added to another.
// Doubling one fills a browser's memory in fewer beats than it takes to yield.
func (w *writer) reserveToJoin(head, tail ssa.Value) {
	if _, constant := tail.(*ssa.Const); !rt.Cooperative || constant {
		return
	}
	length := w.assign(intRep, "len(%s)", w.variable(tail))
	w.emit("if %s > %d {", length, rt.LargeAllocation)
	w.invoke(rt.Reserve(1), w.assign(intRep, "%s + len(%s)", length, w.variable(head)))
	w.emit("}")
}
