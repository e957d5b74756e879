package export

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"unsafe"

	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

// An Excerpt is a program that runs one input, with just the declarations that it needs. It
// gets the values of its variables through package transfer, whose tables it lists in this order.
type Excerpt struct {
	Variables []*types.Var
	Types     []types.Type
	Functions []*types.Func
	Literals  []unsafe.Pointer // function values of the session, which come after Functions
	Sentinels []*types.Var
	// Shown has the variables, among the others, that take the values of the input's last statement if it is an expression.
	Shown []*types.Var

	*background
	live         map[source.Position]types.Object
	typed, input []*typecheck.Unit
	literals     []literal
	err          error // the first reason why it cannot be written
}

// A literal is a function literal that the program keeps in a variable.
type literal struct {
	name string
	unit *typecheck.Unit
	node *ast.FuncLit
}

// NewExcerpt prepares the program for an input. Typed has the earlier inputs as they were typed.
// Ran has them as they ran, which for one that was stepped is with probes, and with objects of its own.
func NewExcerpt(c *typecheck.Checker, typed, ran, input []*typecheck.Unit) (*Excerpt, error) {
	units := slices.Concat(typed, input)
	names, _ := chooseNames(c, units)
	e := &Excerpt{background: newBackground(names, units), live: map[source.Position]types.Object{}, typed: typed, input: input}
	for _, u := range slices.Concat(ran, input) {
		for _, item := range u.Items {
			for _, obj := range (declaration{item, u}).objects() {
				e.live[e.key(obj)] = obj
			}
		}
	}
	for _, u := range input {
		for _, item := range u.Items {
			if item.Kind == source.Declaration && !isVar(item) {
				return nil, errors.New(":fast takes statements; declare functions, types and constants first, without it")
			}
			for _, obj := range (declaration{item, u}).objects() {
				e.take(obj)
			}
			e.takeUses(u, item.Node)
			e.noteShown(u, item)
		}
	}
	return e, e.err
}

func (e *Excerpt) refuse(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf(format, args...)
	}
}

// noteShown makes variables for the values of the last statement, which the prompt shows in its own way.
func (e *Excerpt) noteShown(u *typecheck.Unit, item *typecheck.Item) {
	if last := e.input[len(e.input)-1].Items; !item.Shown || item != last[len(last)-1] {
		return
	}
	t := u.Info.TypeOf(item.Node.(*ast.ExprStmt).X)
	values, ok := t.(*types.Tuple)
	if !ok {
		values = types.NewTuple(types.NewVar(token.NoPos, nil, "", types.Default(t)))
	}
	for v := range values.Variables() {
		if v.Type() == types.Typ[types.UntypedNil] {
			return
		}
		shown := types.NewVar(token.NoPos, u.Package, e.unused("result"), v.Type())
		e.Shown = append(e.Shown, shown)
		e.addVariable(shown, "the result")
	}
}

func (e *Excerpt) addVariable(v *types.Var, name string) {
	e.Variables = append(e.Variables, v)
	if _, ok := e.spell(v.Type()); !ok {
		e.refuse("%s cannot go to a compiled program, where its type %s has no name", name, v.Type())
	}
}

// take adds one of the session's names to the program, with all that it needs.
func (e *Excerpt) take(obj types.Object) {
	obj = e.version(obj)
	i, declared := e.owners[e.key(obj)]
	if !declared || obj.Name() == "_" {
		return
	}
	d, live := e.all[i], e.live[e.key(obj)]
	if v, isVariable := live.(*types.Var); isVariable {
		if !slices.Contains(e.Variables, v) {
			e.addVariable(v, v.Name())
		}
		return
	}
	if e.chosen[i] {
		return
	}
	e.chosen[i] = true
	if fn, ok := live.(*types.Func); ok && fn.Signature().Recv() == nil && fn.Signature().TypeParams().Len() == 0 {
		e.Functions = append(e.Functions, fn)
	}
	for _, obj := range d.objects() {
		for _, method := range e.methodsOf(obj) {
			e.take(method)
		}
	}
	e.takeUses(d.unit, d.Node)
}

// TakeFunction adds the function for which is reports true, which a variable has turned out to hold.
func (e *Excerpt) TakeFunction(is func(*types.Func) bool) (found bool) {
	for _, obj := range e.live {
		if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() == nil && is(fn) {
			before := len(e.Functions)
			e.take(fn)
			return len(e.Functions) > before
		}
	}
	return false
}

// TakeLiteral adds the function literal at pos, which a variable has turned out to hold as value, if it uses nothing that is local to the code around it.
func (e *Excerpt) TakeLiteral(pos token.Pos, value unsafe.Pointer) (added bool) {
	for _, u := range e.typed {
		for node := range u.Info.Types {
			if function, ok := node.(*ast.FuncLit); ok && function.Pos() == pos && e.standsAlone(u, function) {
				e.literals, e.Literals = append(e.literals, literal{e.unused("literal"), u, function}), append(e.Literals, value)
				e.takeUses(u, function)
				return true
			}
		}
	}
	return false
}

func (e *Excerpt) standsAlone(u *typecheck.Unit, function *ast.FuncLit) bool {
	for node := range ast.Preorder(function) {
		name, _ := node.(*ast.Ident)
		obj := u.Info.Uses[name]
		if obj == nil || obj.Pkg() == nil || obj.Pkg().Path() != "main" || function.Pos() <= obj.Pos() && obj.Pos() < function.End() {
			continue
		}
		_, isGlobal := e.owners[e.key(obj)]
		_, isPackage := obj.(*types.PkgName)
		v, _ := obj.(*types.Var)
		if !isGlobal && !isPackage && (v == nil || !v.IsField()) && typecheck.Receiver(obj) == nil {
			return false
		}
	}
	return true
}

// TakeType adds a type that an interface may hold, if the program can name it.
func (e *Excerpt) TakeType(t types.Type) (added bool) {
	t = types.Default(t)
	if types.IsInterface(t) || slices.ContainsFunc(e.Types, func(known types.Type) bool { return types.Identical(known, t) }) {
		return false
	}
	if !e.CanName(t) {
		return false
	}
	e.Types = append(e.Types, t)
	e.spell(t)
	return true
}

// readsInput lists what reads the standard input, which belongs to the prompt.
var readsInput = []string{"os.Stdin", "fmt.Scan", "fmt.Scanf", "fmt.Scanln"}

func (e *Excerpt) takeUses(u *typecheck.Unit, root ast.Node) {
	for node := range ast.Preorder(root) {
		if x, ok := node.(ast.Expr); ok && u.Info.Types[x].IsValue() {
			e.TakeType(u.Info.TypeOf(x))
		}
		name, _ := node.(*ast.Ident)
		obj := u.Info.Uses[name]
		switch imported, isPackage := obj.(*types.PkgName); {
		case isPackage:
			e.takeErrors(imported.Imported())
		case obj == nil || obj.Pkg() == nil:
		case obj.Pkg().Path() != "main" && host.IsUsers(obj.Pkg()):
			e.refuse("%s.%s cannot go to a compiled program, since it is in another package of yours; go run compiles those", obj.Pkg().Name(), obj.Name())
		case slices.Contains(readsInput, obj.Pkg().Path()+"."+obj.Name()):
			e.refuse(":fast cannot run %s.%s, since the standard input is the prompt's", obj.Pkg().Name(), obj.Name())
		case typecheck.Receiver(obj) == nil && obj.Pkg().Path() == "main":
			e.take(obj)
		}
	}
}

// takeErrors adds the errors that a package's functions may return: its sentinels, and its types of error.
func (e *Excerpt) takeErrors(pkg *types.Package) {
	errorType := types.Universe.Lookup("error").Type()
	for _, name := range pkg.Scope().Names() {
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.Var:
			if obj.Exported() && obj.Type() == errorType && !slices.Contains(e.Sentinels, obj) {
				e.Sentinels = append(e.Sentinels, obj)
			}
		case *types.TypeName:
			for _, t := range []types.Type{obj.Type(), types.NewPointer(obj.Type())} {
				if types.AssignableTo(t, errorType) {
					e.TakeType(t)
				}
			}
		}
	}
}

// Name returns what to call one of the Variables in a message.
func (e *Excerpt) Name(v *types.Var) string {
	if slices.Contains(e.Shown, v) || v.Name() == typecheck.ResultName && slices.ContainsFunc(e.input, func(u *typecheck.Unit) bool { return u.Package == v.Pkg() }) {
		return "the result"
	}
	return v.Name()
}
