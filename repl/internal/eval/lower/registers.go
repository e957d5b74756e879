package lower

import (
	"fmt"
	"go/constant"
	"go/token"
	"math"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
)

type register struct {
	name string
	rep  reflect.Type
}

// A pool is the variables of one written function.
type pool struct {
	all, free []register
	zeros     map[reflect.Type]string
	shared    []string       // with the run time
	numbers   map[string]int // their places in shared
	inlined   int            // instructions of other functions written into this one
	preamble  string         // gives the hoisted variables a value for all calls
	hoisted   []string
	constants map[string]string // the hoisted variable that holds each

	frameParams, frameOutputs []string
	resumptions               []string // for each call that stays in the frame, how the labels around it begin
}

func (p *pool) hoist(name, value string) {
	p.preamble, p.hoisted = p.preamble+name+" = "+value+"\n", append(p.hoisted, name)
}

// share returns the number by which the run time knows a variable.
func (p *pool) share(name string) int {
	if _, ok := p.numbers[name]; !ok {
		p.numbers[name], p.shared = len(p.shared), append(p.shared, name)
	}
	return p.numbers[name]
}

// registers hands out a function's variables. Those taken while writing an
// instruction are free again after the last use of that instruction's value.
type registers struct {
	*pool
	taken    []register
	expiring map[int][]register // by position in the block
	kept     []register         // needed beyond their block
}

const forever = math.MaxInt

func (r *registers) declare(name string, rep reflect.Type) string {
	r.all = append(r.all, register{name, rep})
	return name
}

// fresh returns a variable that nothing else will use.
func (r *registers) fresh(rep reflect.Type) string {
	return r.declare(fmt.Sprint("t", len(r.all)), rep)
}

func (r *registers) temp(rep reflect.Type) string {
	reg := register{rep: rep}
	if i := slices.IndexFunc(r.free, func(free register) bool { return free.rep == rep }); i >= 0 {
		reg = r.free[i]
		r.free = slices.Delete(r.free, i, i+1)
	} else {
		reg.name = r.fresh(rep)
	}
	r.taken = append(r.taken, reg)
	return reg.name
}

func (r *registers) temps(reps []reflect.Type) (names []string) {
	for _, rep := range reps {
		names = append(names, r.temp(rep))
	}
	return names
}

func (r *registers) keepAll() { r.kept, r.taken = append(r.kept, r.taken...), nil }

// settle ends the instruction at position now, whose variables are needed until position end.
func (r *registers) settle(now, end int) {
	if end == forever {
		r.keepAll()
	} else {
		r.expiring[end], r.taken = append(r.expiring[end], r.taken...), nil
	}
	r.free = append(r.free, r.expiring[now]...)
	delete(r.expiring, now)
}

// lifetimes finds where in a block each value is last needed.
type lifetimes struct {
	block    *ssa.BasicBlock
	position map[ssa.Instruction]int
}

func newLifetimes(block *ssa.BasicBlock, instrs []ssa.Instruction) lifetimes {
	l := lifetimes{block, make(map[ssa.Instruction]int, len(instrs))}
	for i, instr := range instrs {
		l.position[instr] = i
	}
	return l
}

func (l lifetimes) end(instr ssa.Instruction) int {
	end := l.position[instr]
	v, ok := instr.(ssa.Value)
	if !ok {
		return end
	}
	for _, user := range *v.Referrers() {
		switch phi, isPhi := user.(*ssa.Phi); {
		case isPhi:
			for i, edge := range phi.Edges {
				if edge == v && phi.Block().Preds[i] != l.block {
					return forever
				}
			}
			end = max(end, len(l.position)-1)
		case user.Block() != l.block:
			return forever
		case borrows(user):
			end = max(end, l.end(user))
		default:
			end = max(end, l.position[user])
		}
	}
	return end
}

// borrows reports whether instr's value may go on living in its operands' variables.
func borrows(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.ChangeType, *ssa.ChangeInterface, *ssa.Convert, *ssa.Extract:
		return true
	case *ssa.FieldAddr, *ssa.IndexAddr:
		return onlyAccessed(instr.(ssa.Value), true)
	case *ssa.BinOp:
		return feedsBranch(instr) || isSubexpression(instr)
	case *ssa.UnOp:
		return readInPlace(instr)
	}
	return false
}

// define returns the variable in which v is to be put.
func (w *writer) define(v ssa.Value) string {
	w.atoms[v] = w.temp(w.typeOf(v).Rep)
	return w.atoms[v]
}

// assign evaluates an expression into a new variable.
func (w *writer) assign(rep reflect.Type, format string, args ...any) string {
	name := w.temp(rep)
	w.emit("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (w *writer) convert(x string, to reflect.Type) string {
	return w.assign(to, "%s(%s)", w.typeName(to), x)
}

// A fact is something already worked out or checked, which holds in the blocks that its own dominates.
type fact struct {
	what string
	of   [2]ssa.Value
}

type finding struct {
	block *ssa.BasicBlock
	atom  string
}

// once returns what find returned for the same fact on every way here, or else calls it.
func (w *writer) once(f fact, find func() string) string {
	known, ok := w.facts[f]
	if !ok || w.machine.Plain || !known.block.Dominates(w.block) {
		known = finding{w.block, find()}
		w.facts[f] = known
	}
	return known.atom
}

// lasting is assign, to a variable that nothing else will use.
func (w *writer) lasting(rep reflect.Type, format string, args ...any) string {
	name := w.fresh(rep)
	w.emit("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

// atom returns a variable or constant that holds v.
func (w *writer) atom(v ssa.Value) string {
	if name, ok := w.atoms[v]; ok {
		return name
	}
	switch v := v.(type) {
	case *ssa.Const:
		return w.literal(v)
	case *ssa.Function:
		return w.functionValue(w.function(v))
	}
	return w.address(w.place(v), w.typeOf(v))
}

// variable is atom for where yaegi must not see a constant: it would fold the
// operation by other rules, or refuse what Go leaves until run time.
func (w *writer) variable(v ssa.Value) string {
	name := w.atom(v)
	if !w.isConstant(name) {
		return name
	}
	const mostHoisted = 32 // each costs a step in a frame that serves one call
	if w.machine.Plain || len(w.constants) >= mostHoisted {
		return w.assign(w.typeOf(v).Rep, "%s", name)
	}
	if w.constants[name] == "" {
		w.constants[name] = w.fresh(w.typeOf(v).Rep)
		w.hoist(w.constants[name], name)
	}
	return w.constants[name]
}

func (w *writer) isConstant(atom string) bool {
	_, err := strconv.Atoi(atom)
	return err == nil || w.symbols[atom].IsValid()
}

func (w *writer) literal(c *ssa.Const) string {
	rep := w.typeOf(c).Rep
	if c.Value == nil {
		return w.zero(rep)
	}
	v := reflect.New(rep).Elem()
	part := func(x constant.Value, bits int) float64 {
		if bits == 32 {
			f, _ := constant.Float32Val(x)
			return float64(f) + 0 // constants have no -0
		}
		f, _ := constant.Float64Val(x)
		return f + 0
	}
	switch {
	case rep.Kind() == reflect.Bool:
		v.SetBool(constant.BoolVal(c.Value))
	case rep.Kind() == reflect.String && c.Value.Kind() == constant.String:
		v.SetString(constant.StringVal(c.Value))
	case rep.Kind() == reflect.String: // a rune, converted in generic code
		v.Set(reflect.ValueOf(c.Int64()).Convert(rep))
	case rep.Kind() == reflect.Int && c.Int64() >= 0:
		return strconv.FormatInt(c.Int64(), 10)
	case v.CanInt():
		v.SetInt(c.Int64())
	case v.CanUint():
		v.SetUint(c.Uint64())
	case v.CanFloat():
		v.SetFloat(part(c.Value, rep.Bits()))
	default:
		v.SetComplex(complex(part(constant.Real(c.Value), rep.Bits()/2), part(constant.Imag(c.Value), rep.Bits()/2)))
	}
	return w.constant(reflect.ValueOf(v.Interface()))
}

// zero returns a variable that is never assigned. yaegi mistakes a nil constant for a type.
func (w *writer) zero(rep reflect.Type) string {
	if w.zeros[rep] == "" {
		w.zeros[rep] = w.fresh(rep)
	}
	return w.zeros[rep]
}

// integer returns v as an int, for use as an index, a bound or a size.
func (w *writer) integer(v ssa.Value) string {
	if w.typeOf(v).Rep == intRep {
		return w.atom(v)
	}
	return w.convert(w.variable(v), intRep)
}

var (
	intRep  = reflect.TypeFor[int]()
	boolRep = reflect.TypeFor[bool]()
)

func isConstant(v ssa.Value, test func(constant.Value) bool) bool {
	c, ok := v.(*ssa.Const)
	return ok && c.Value != nil && test(c.Value)
}

func between(low, high int64) func(constant.Value) bool {
	return func(c constant.Value) bool {
		return c.Kind() == constant.Int && constant.Compare(c, token.GEQ, constant.MakeInt64(low)) && constant.Compare(c, token.LEQ, constant.MakeInt64(high))
	}
}

func holdsFloat(t *erase.Type) bool {
	return erase.Holds(t.Rep, reflect.Float32, reflect.Float64, reflect.Complex64, reflect.Complex128)
}
