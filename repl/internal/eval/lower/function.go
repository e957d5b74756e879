package lower

import (
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/rt"
)

// A writer writes one function, as a loop that serves calls: see [rt.Frame]. In what
// it writes, f is the frame and e the closure; label U unwinds and label E returns.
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
	facts  map[fact]finding
	next   []ssa.Instruction // the rest of the block
	registers

	label   string   // begins each label, if fn is being written into another function
	outputs []string // the variables for fn's results

	selfCalls []*ssa.CallCommon // those that stay in the frame
	nesting   int               // how many of them this body has been written out for
}

func newWriter(b *batch, fn *ssa.Function, body *strings.Builder, variables *pool) *writer {
	return &writer{
		batch: b, fn: fn, users: isUsers(fn), pos: fn.Pos(), body: body,
		registers: registers{pool: variables, expiring: map[int][]register{}},
		atoms:     map[ssa.Value]string{}, tuples: map[ssa.Value][]string{},
		places: map[ssa.Value]place{}, facts: map[fact]finding{},
	}
}

func writeFunction(out *strings.Builder, b *batch, fn *ssa.Function) {
	w := newWriter(b, fn, new(strings.Builder), &pool{zeros: map[reflect.Type]string{}, numbers: map[string]int{}, constants: map[string]string{}})
	if !b.machine.Plain {
		w.selfCalls = selfCalls(fn)
	}
	for _, p := range fn.Params {
		w.frameParams = append(w.frameParams, w.define(p))
		w.share(w.atoms[p])
	}
	for _, t := range w.types.Tuple(fn.Signature.Results()) {
		w.outputs = append(w.outputs, w.fresh(t.Rep))
		w.share(w.outputs[len(w.outputs)-1])
	}
	w.frameOutputs = w.outputs
	next := w.op(rt.NextCall, func() string { return "the end of one call, and the start of the next" })
	w.prologue()
	w.writeBlocks()
	w.emit("U:")
	if fn.Recover != nil {
		w.perform(rt.RunDefers(), []string{"stack"}, nil, rt.Site{})
		w.emit("if !halt {\ngoto B%d\n}", fn.Recover.Index)
	}
	w.emit("goto E")

	shared := append([]string{"halt", "stop", "e", "resume"}, w.shared...)
	body, ways := inStages(w.body.String())
	body = arrange(fmt.Sprintf("S:\nShare(f, &%s)\n%sE:\n%s\n%sif halt {\n%sgoto X\n}\n%s", strings.Join(shared, ", &"), w.preamble, next, w.resumption(), ways, body))
	used := map[string]bool{}
	for word := range strings.FieldsFuncSeq(body, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		used[word] = true
	}
	// Variables start at zero anyway; jumping over their declarations saves making them twice.
	fmt.Fprintf(out, "func %s(f Link) {\ngoto S\nvar halt bool\nvar stop *bool\nvar resume int\nvar e %s\n", b.members[fn].name, w.typeName(erase.Pointer))
	for _, v := range w.all {
		if used[v.name] {
			fmt.Fprintf(out, "var %s %s\n", v.name, w.typeName(v.rep))
		}
	}
	// A label on a bare return can hang yaegi, so all paths fall off the end.
	fmt.Fprintf(out, "%sX:\nhalt = false\n}\n", body)
}

func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

func isUsers(fn *ssa.Function) bool {
	fn = outermost(fn)
	if fn.Object() != nil {
		return host.IsUsers(fn.Object().Pkg()) && !isWrapper(fn)
	}
	return fn.Pkg != nil && host.IsUsers(fn.Pkg.Pkg)
}

func (w *writer) emit(format string, args ...any) { fmt.Fprintf(w.body, format+"\n", args...) }

func (w *writer) typeOf(v interface{ Type() types.Type }) *erase.Type { return w.types.Of(v.Type()) }

func (w *writer) prologue() {
	if w.fn.Recover != nil {
		w.perform(rt.NewDeferStack(), nil, []string{w.declare("stack", erase.Pointer)}, rt.Site{})
	}
	if len(w.fn.FreeVars) > 0 {
		env := w.convert("e", reflect.PointerTo(w.environment(w.fn)))
		for i, v := range w.fn.FreeVars {
			w.emit("%s = %s.%s", w.define(v), env, erase.FieldName(i+1))
		}
	}
	w.keepAll()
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
	}
	return blocks
}

// nameLocalTypes tells the table of types which instance of a generic function is being written, until done is called.
func (w *writer) nameLocalTypes() (done func()) {
	before, top := w.types.Lowering, outermost(w.fn)
	if syntax := top.Syntax(); syntax != nil && top.TypeArgs() != nil {
		w.types.Lowering = erase.Instance{Start: syntax.Pos(), End: syntax.End(), Arguments: top.TypeArgs()}
	}
	return func() { w.types.Lowering = before }
}

func (w *writer) writeBlocks() {
	defer w.nameLocalTypes()()
	blocks := w.sortBlocks()
	instrs := make([][]ssa.Instruction, len(blocks))
	for i, block := range blocks {
		instrs[i] = w.compilersOrder(block.Instrs)
	}
	w.coalesce(blocks, instrs)
	for i, block := range blocks {
		w.block = block
		w.emit("%sB%d:", w.label, block.Index)
		if i == 0 {
			for _, p := range w.fn.Params {
				w.measureEarly(p)
			}
		}
		w.writeBlock(block, instrs[i], blocks[i+1:])
	}
}

func (w *writer) writeBlock(block *ssa.BasicBlock, instrs []ssa.Instruction, following []*ssa.BasicBlock) {
	lives := newLifetimes(block, instrs)
	for i, instr := range instrs {
		if instr.Pos().IsValid() {
			w.pos = instr.Pos()
			if w.users {
				w.batch.pos = w.pos
			}
		}
		switch instr := instr.(type) {
		case *ssa.If:
			w.branch(instr, following)
		case *ssa.Jump:
			w.jump(block.Succs[0], following)
		default:
			w.next = instrs[i+1:]
			w.instruction(instr)
			if v, ok := instr.(ssa.Value); ok {
				w.measureEarly(v)
			}
		}
		w.settle(i, lives.end(instr))
	}
}

var opposite = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

func (w *writer) branch(instr *ssa.If, following []*ssa.BasicBlock) {
	yes, no := w.block.Succs[0], w.block.Succs[1]
	var condition string
	if compare, ok := instr.Cond.(*ssa.BinOp); ok && feedsBranch(compare) {
		op := compare.Op
		if len(following) > 0 && following[0] == yes && !holdsFloat(w.typeOf(compare.X)) { // NaN has no opposites
			op, yes, no = opposite[op], no, yes
		}
		condition = w.comparison(compare, op)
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
		w.poll(to)
	}
	if len(following) == 0 || following[0] != to {
		w.emit("goto %sB%d", w.label, to.Index)
	}
}

func (w *writer) here() rt.Site {
	if !w.users {
		return rt.Site{}
	}
	return rt.Site{Function: displayName(w.fn), Pos: w.pos}
}

// site numbers the current place for stack traces.
func (w *writer) site() int {
	w.sites = append(w.sites, w.here())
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
	w.emit("if %s {\nFail(f, %d, %d, %s, %s)\ngoto %sU\n}", condition, w.site(), fault, index, length, w.label)
}
