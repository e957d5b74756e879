package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

// A writer writes one function. In what it writes, g is the goroutine, d the
// depth of calls and e the closure; label U unwinds and label E is the end.
//
// yaegi allocates every variable and subexpression of a function at each call,
// so the writer reuses variables and leaves out the checks that it can prove.
type writer struct {
	*batch
	fn     *ssa.Function
	users  bool // fn is the user's code, so its lines mean something to them
	body   *strings.Builder
	order  map[*ssa.BasicBlock]int
	loops  bool
	block  *ssa.BasicBlock
	pos    token.Pos
	atoms  map[ssa.Value]string   // a variable or a constant that holds the value
	tuples map[ssa.Value][]string // likewise for several results
	places map[ssa.Value]place    // what a pointer points to, where that is known
	notNil map[ssa.Value]*ssa.BasicBlock
	registers

	label   string   // begins each label, if fn is being written into another function
	outputs []string // the variables for fn's results
	inlined int      // instructions of other functions written into this one
}

func newWriter(b *batch, fn *ssa.Function, body *strings.Builder, variables *pool) *writer {
	return &writer{
		batch: b, fn: fn, users: isUsers(fn), pos: fn.Pos(), body: body,
		registers: registers{pool: variables, expiring: map[int][]register{}},
		atoms:     map[ssa.Value]string{}, tuples: map[ssa.Value][]string{},
		places: map[ssa.Value]place{}, notNil: map[ssa.Value]*ssa.BasicBlock{},
	}
}

func writeFunction(out *strings.Builder, b *batch, fn *ssa.Function) {
	w := newWriter(b, fn, new(strings.Builder), &pool{zeros: map[reflect.Type]string{}})
	params := []string{"g " + w.typeName(reflect.TypeFor[*rt.G]()), "d int", "e " + w.typeName(erase.Pointer)}
	for i, p := range fn.Params {
		w.atoms[p] = fmt.Sprint("p", i)
		params = append(params, w.atoms[p]+" "+w.typeName(w.typeOf(p).Rep))
	}
	var results []string
	for i, t := range w.types.Tuple(fn.Signature.Results()) {
		w.outputs = append(w.outputs, fmt.Sprint("r", i))
		results = append(results, w.outputs[i]+" "+w.typeName(t.Rep))
	}

	w.prologue()
	w.writeBlocks()
	w.emit("U:")
	if fn.Recover != nil {
		w.emit("RunDefers(g, d, stack)")
		w.emit("if !g.Halt { goto B%d }", fn.Recover.Index)
	}
	// A label on a bare return can hang yaegi, so all paths fall off the end.
	w.emit("E: d = 0")

	// Variables start at zero anyway; jumping over their declarations saves making them twice.
	fmt.Fprintf(out, "func %s(%s) (%s) {\ngoto S\n", b.members[fn].name, strings.Join(params, ", "), strings.Join(results, ", "))
	for _, v := range w.all {
		fmt.Fprintf(out, "var %s %s\n", v.name, w.typeName(v.rep))
	}
	fmt.Fprintf(out, "S:\n%s}\n", joinLabels(w.body.String()))
}

// joinLabels gives each label a statement of its own: yaegi loses the jump when two labels share one.
func joinLabels(body string) string {
	lines := strings.SplitAfter(body, "\n")
	labelled := true // by S
	for i, line := range lines {
		isLabel := strings.HasSuffix(line, ":\n")
		if labelled && (isLabel || strings.HasPrefix(line, "E:")) {
			lines[i] = "goto " + line[:strings.IndexByte(line, ':')] + "\n" + line
		}
		labelled = isLabel
	}
	return strings.Join(lines, "")
}

func isUsers(fn *ssa.Function) bool {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	if obj := fn.Object(); obj != nil {
		return obj.Pkg() != nil && obj.Pkg().Path() == "main" && !isWrapper(fn)
	}
	return fn.Pkg != nil && fn.Pkg.Pkg.Path() == "main"
}

func (w *writer) emit(format string, args ...any) { fmt.Fprintf(w.body, format+"\n", args...) }

func (w *writer) typeOf(v interface{ Type() types.Type }) *erase.Type { return w.types.Of(v.Type()) }

func (w *writer) prologue() {
	// A wrapper does not count as a call, so that the method behind it can recover.
	if !isWrapper(w.fn) && makesCalls(w.fn) {
		w.emit("d++")
		w.pos = token.NoPos // the caller's line says more
		w.emit("if d > %d { Fail(g, %d, %d, 0, 0); goto E }", rt.MaxDepth, w.site(), rt.TooDeep)
		w.pos = w.fn.Pos()
	}
	if w.fn.Recover != nil {
		w.declare("stack", erase.Pointer)
		w.emit("stack = NewDeferStack()")
	}
	if rt.Cooperative && makesCalls(w.fn) {
		w.poll(beatsPerCall)
	}
	if len(w.fn.FreeVars) > 0 {
		env := w.convert("e", reflect.PointerTo(w.environment(w.fn)))
		for i, v := range w.fn.FreeVars {
			w.emit("%s = %s.%s", w.define(v), env, erase.FieldName(i+1))
		}
	}
	w.keepAll()
}

func makesCalls(fn *ssa.Function) bool {
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if call, ok := instr.(ssa.CallInstruction); ok {
				if _, isCall := call.(*ssa.Call); !isCall || builtinName(call.Common()) == "" || builtinName(call.Common()) == "recover" {
					return true
				}
			}
		}
	}
	return false
}

// environment is the layout of a closure of fn: an [rt.Closure], then what it captures.
func (w *writer) environment(fn *ssa.Function) reflect.Type {
	fields := []reflect.StructField{{Name: erase.FieldName(0), Type: reflect.TypeFor[rt.Closure]()}}
	for i, v := range fn.FreeVars {
		fields = append(fields, reflect.StructField{Name: erase.FieldName(i + 1), Type: w.typeOf(v).Rep})
	}
	return reflect.StructOf(fields)
}

// sortBlocks returns the blocks in reverse postorder: a value is defined before
// it is used, and only a loop jumps backwards.
func (w *writer) sortBlocks() []*ssa.BasicBlock {
	var blocks []*ssa.BasicBlock
	w.order = map[*ssa.BasicBlock]int{}
	var visit func(*ssa.BasicBlock)
	visit = func(block *ssa.BasicBlock) {
		if _, seen := w.order[block]; seen {
			return
		}
		w.order[block] = 0
		for _, next := range slices.Backward(block.Succs) {
			visit(next)
		}
		blocks = append(blocks, block)
	}
	if w.fn.Recover != nil {
		visit(w.fn.Recover)
	}
	visit(w.fn.Blocks[0])
	slices.Reverse(blocks)
	for i, block := range blocks {
		w.order[block] = i
	}
	for _, block := range blocks {
		for _, next := range block.Succs {
			w.loops = w.loops || w.order[next] <= w.order[block]
		}
		for _, instr := range block.Instrs {
			if phi, ok := instr.(*ssa.Phi); ok {
				w.define(phi)
			}
		}
	}
	w.keepAll()
	return blocks
}

func (w *writer) writeBlocks() {
	blocks := w.sortBlocks()
	for i, block := range blocks {
		w.block = block
		w.emit("%sB%d:", w.label, block.Index)
		w.writeBlock(block, blocks[i+1:])
	}
}

func (w *writer) writeBlock(block *ssa.BasicBlock, following []*ssa.BasicBlock) {
	instrs := w.compilersOrder(block.Instrs)
	lives := newLifetimes(block, instrs)
	for i, instr := range instrs {
		if instr.Pos().IsValid() {
			if w.pos = instr.Pos(); w.users {
				w.batch.pos = w.pos
			}
		}
		switch instr := instr.(type) {
		case *ssa.If:
			w.branch(instr, following)
		case *ssa.Jump:
			w.jump(block.Succs[0], following)
		default:
			w.instruction(instr)
		}
		w.settle(i, lives.end(instr))
	}
}

func (w *writer) branch(instr *ssa.If, following []*ssa.BasicBlock) {
	yes, no := w.block.Succs[0], w.block.Succs[1]
	var condition string
	if compare, ok := instr.Cond.(*ssa.BinOp); ok && feedsBranch(compare) {
		condition = w.comparison(compare)
	} else {
		condition = w.variable(instr.Cond)
	}
	w.emit("if %s {", condition)
	w.jump(yes, nil)
	w.emit("}")
	w.jump(no, following)
}

// feedsBranch reports whether v is used only as the condition that ends its block.
func feedsBranch(v *ssa.BinOp) bool {
	users := *v.Referrers()
	if len(users) != 1 {
		return false
	}
	_, ok := users[0].(*ssa.If)
	return ok && users[0].Block() == v.Block()
}

// jump gives the target's φ-nodes their values, all at once, and goes there.
func (w *writer) jump(to *ssa.BasicBlock, following []*ssa.BasicBlock) {
	edge := slices.Index(to.Preds, w.block)
	var targets, sources []string
	for _, instr := range to.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		source := w.atom(phi.Edges[edge])
		if source == w.atoms[phi] {
			continue
		}
		if slices.Contains(targets, source) { // it is about to be overwritten
			source = w.assign(w.typeOf(phi).Rep, "%s", source)
		}
		targets, sources = append(targets, w.atoms[phi]), append(sources, source)
	}
	for i := range targets {
		w.emit("%s = %s", targets[i], sources[i])
	}
	if w.order[to] <= w.order[w.block] {
		w.poll(1)
	}
	if len(following) == 0 || following[0] != to {
		w.emit("goto %sB%d", w.label, to.Index)
	}
}

// site numbers the current place for stack traces.
func (w *writer) site() int {
	site := rt.Site{}
	if w.users {
		site = rt.Site{Function: displayName(w.fn), Pos: w.pos}
	}
	w.sites = append(w.sites, site)
	return len(w.sites) - 1
}

// displayName is empty for the statements of an input.
func displayName(fn *ssa.Function) string {
	switch {
	case fn.Parent() != nil && fn.Synthetic != "": // the body of a range loop
		return displayName(fn.Parent())
	case fn.Parent() != nil:
		return strings.TrimPrefix(displayName(fn.Parent())+".func"+fn.Name()[strings.LastIndex(fn.Name(), "$")+1:], ".")
	case fn.Object() == nil || !token.IsIdentifier(fn.Object().Name()):
		return ""
	case fn.Signature.Recv() != nil:
		recv := types.TypeString(fn.Signature.Recv().Type(), func(*types.Package) string { return "" })
		return strings.TrimPrefix(recv, "*") + "." + fn.Object().Name()
	}
	return fn.Object().Name()
}

// failIf makes a check of Go's that yaegi would skip or report in other words.
func (w *writer) failIf(condition string, fault rt.Fault, index, length string) {
	w.emit("if %s { Fail(g, %d, %d, %s, %s); goto %sU }", condition, w.site(), fault, index, length, w.label)
}

// unwindIfHalted follows every call that can fail.
func (w *writer) unwindIfHalted() { w.emit("if g.Halt { At(g, %d); goto %sU }", w.site(), w.label) }
