package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// In SSA form, i++ makes a new value that is copied back on the way round the
// loop. A copy costs yaegi as much as a sum, so here a φ-node shares its variable
// with the values that flow into it, wherever no two are needed at once.

// A liveRange says where a value is still needed: after all of a block, or up to an instruction of it.
type liveRange struct {
	through map[*ssa.BasicBlock]bool
	until   map[*ssa.BasicBlock]int
}

type liveness struct {
	position map[ssa.Instruction]int // in its block, as it will be written
	ranges   map[ssa.Instruction]liveRange
}

func (l liveness) rangeOf(def ssa.Instruction) liveRange {
	r, ok := l.ranges[def]
	if ok {
		return r
	}
	r = liveRange{map[*ssa.BasicBlock]bool{}, map[*ssa.BasicBlock]int{}}
	var outOf, into func(*ssa.BasicBlock)
	outOf = func(block *ssa.BasicBlock) {
		if !r.through[block] {
			r.through[block] = true
			into(block)
		}
	}
	into = func(block *ssa.BasicBlock) {
		if block != def.Block() {
			for _, before := range block.Preds {
				outOf(before)
			}
		}
	}
	var uses func(v ssa.Value)
	uses = func(v ssa.Value) {
		for _, user := range *v.Referrers() {
			if phi, ok := user.(*ssa.Phi); ok {
				for i, edge := range phi.Edges {
					if edge == v {
						outOf(phi.Block().Preds[i])
					}
				}
				continue
			}
			r.until[user.Block()] = max(r.until[user.Block()], l.position[user])
			into(user.Block())
			if borrows(user) {
				uses(user.(ssa.Value))
			}
		}
	}
	uses(def.(ssa.Value))
	l.ranges[def] = r
	return r
}

// overwrites reports whether defining b in a's variable would lose a value that is still needed.
func (l liveness) overwrites(b, a ssa.Instruction) bool {
	block := b.Block()
	if _, isPhi := a.(*ssa.Phi); a.Block() == block && l.position[a] > l.position[b] {
		return isPhi // φ-nodes get their values all at once
	}
	r := l.rangeOf(a)
	_, isPhi := b.(*ssa.Phi)
	return r.through[block] || r.until[block] > l.position[b] || isPhi && a.Block() == block
}

// coalesce gives each φ-node a variable, and the same one to the values that can share it.
func (w *writer) coalesce(blocks []*ssa.BasicBlock, instrs [][]ssa.Instruction) {
	const largestGroup = 16
	l := liveness{map[ssa.Instruction]int{}, map[ssa.Instruction]liveRange{}}
	var phis []*ssa.Phi
	groups := map[ssa.Instruction][]ssa.Instruction{}
	for b := range blocks {
		for i, instr := range instrs[b] {
			l.position[instr] = i
			if phi, ok := instr.(*ssa.Phi); ok {
				phis, groups[instr] = append(phis, phi), []ssa.Instruction{instr}
			} else if v, ok := instr.(*ssa.BinOp); ok && isNumber(v) {
				groups[instr] = []ssa.Instruction{instr}
			}
		}
	}
	for _, phi := range slices.Backward(phis) { // inner loops first
		for _, edge := range phi.Edges {
			def, _ := edge.(ssa.Instruction)
			ours, theirs := groups[phi], groups[def]
			if w.machine.Plain || theirs == nil || ours[0] == theirs[0] || len(ours)+len(theirs) > largestGroup || slices.ContainsFunc(ours, func(a ssa.Instruction) bool {
				return slices.ContainsFunc(theirs, func(b ssa.Instruction) bool { return l.overwrites(a, b) || l.overwrites(b, a) })
			}) {
				continue
			}
			joined := slices.Concat(ours, theirs)
			for _, member := range joined {
				groups[member] = joined
			}
		}
	}
	for _, phi := range phis {
		if w.atoms[phi] == "" {
			name := w.define(phi)
			for _, member := range groups[phi] {
				w.atoms[member.(ssa.Value)] = name
			}
		}
	}
	w.keepAll()
}

func isNumber(v ssa.Value) bool {
	t, ok := v.Type().Underlying().(*types.Basic)
	return ok && t.Info()&types.IsNumeric != 0
}

// readInPlace reports whether v is a value in memory that its one user can read for itself, as in x[i] < y or if used[i].
// Only arithmetic may come between the two.
func readInPlace(v *ssa.UnOp) bool {
	users := *v.Referrers()
	if v.Op != token.MUL || len(users) != 1 || users[0].Block() != v.Block() {
		return false
	}
	switch user := users[0].(type) {
	case *ssa.BinOp:
		return isNumber(v) && !isShift(user)
	case *ssa.If:
		_, isElement := v.X.(*ssa.IndexAddr)
		return isElement
	}
	return false
}

// isSubexpression reports whether v can be written inside the expression of its one user, with no brackets, which would cost a step.
func isSubexpression(v *ssa.BinOp) bool {
	users := *v.Referrers()
	if len(users) != 1 || users[0].Block() != v.Block() || !isNumber(v) || isShift(v) {
		return false
	}
	switch user := users[0].(type) {
	case *ssa.BinOp:
		return !isShift(user) && (v.Op.Precedence() > user.Op.Precedence() || v.Op.Precedence() == user.Op.Precedence() && user.X == v)
	case *ssa.Return:
		return len(user.Results) == 1
	}
	return false
}

func isShift(v *ssa.BinOp) bool { return v.Op == token.SHL || v.Op == token.SHR }

// onlyArithmetic reports whether nothing can change memory before the whole expression with the user in it is worked out.
func onlyArithmetic(following []ssa.Instruction, user ssa.Instruction) bool {
	for _, instr := range following {
		switch instr.(type) {
		case *ssa.If, *ssa.Return:
			return true
		case *ssa.BinOp, *ssa.UnOp, *ssa.IndexAddr, *ssa.FieldAddr, *ssa.Convert:
			if hasEffect(instr) {
				return false
			} else if instr == user && borrows(user) {
				user = (*user.(ssa.Value).Referrers())[0]
			} else if instr == user {
				return true
			}
		default:
			return false
		}
	}
	return false
}
