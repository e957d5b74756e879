package lower

import (
	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/rt"
)

// In a browser nothing else runs until lowered code allows it: not Stop, nor the
// watchdog. So there it counts its loops and calls in the batch's variable beats.
const (
	beatsPerYield = 512
	beatsPerCall  = 16 // each takes room on the browser's stack
)

// poll is written wherever code could otherwise go on for ever.
func (w *writer) poll(beats int) {
	if rt.Cooperative {
		w.emit("beats += %d\nif beats > %d { beats = 0; Yield(); if g.Halt { goto %sU } }", beats, beatsPerYield, w.label)
	} else {
		w.emit("if g.Halt { goto %sU }", w.label)
	}
}

// reserveToJoin checks for room before a long string or slice is added to another.
// Doubling one fills a browser's memory in fewer beats than it takes to yield.
func (w *writer) reserveToJoin(head, tail ssa.Value, elementSize uintptr) {
	_, constant := tail.(*ssa.Const)
	if slice, ok := tail.(*ssa.Slice); ok {
		_, constant = slice.X.(*ssa.Alloc)
	}
	if !rt.Cooperative || constant || elementSize == 0 {
		return
	}
	length := w.assign(intRep, "len(%s)", w.variable(tail))
	w.emit("if %s > %d {", length, rt.LargeAllocation/elementSize)
	w.invoke(rt.Reserve(elementSize), w.assign(intRep, "%s + len(%s)", length, w.variable(head)))
	w.emit("}")
}
