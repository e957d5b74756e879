// Package lower turns checked Go into the plain Go that yaegi runs correctly.
//
// The SSA builder settles what a program means: scope, order of evaluation,
// loop variables, constants, generics and range over functions. Each SSA
// function is then written out as a top-level function with one operation to a
// statement, erased types, labels and goto. Whatever yaegi does not do exactly
// as the compiler would becomes a call into package rt.
package lower

import (
	"go/token"
	"go/types"
	"io"
	"maps"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/tools/go/ssa"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/stdlib"
	"queenslab/repl/internal/eval/typecheck"
)

// A Program is all the code of a session.
type Program struct {
	// Mutex guards the program and its checker, which goroutines of earlier
	// inputs consult when they first call a method through an interface.
	sync.Mutex

	checker *typecheck.Checker
	machine *rt.Machine
	library *stdlib.Library
	listing io.Writer
	ssa     *ssa.Program
	types   erase.Table
	imports int // how many of the checker's imports the SSA program has

	variables map[types.Object]*variable
	declared  map[*types.Func]*rt.Function   // the user's, which can be redefined
	fixed     map[*ssa.Function]*rt.Function // all the others
	latest    map[*types.Func]*definition    // the last version compiled
	installed map[*types.Func]*definition    // the last version to take effect
	reads     map[token.Pos]span
}

// New returns an empty program. Hooks implements the checker's own functions.
// Listing, unless it is nil, gets all the Go that yaegi is given.
func New(checker *typecheck.Checker, machine *rt.Machine, library *stdlib.Library, hooks map[*types.Func]*rt.Function, listing io.Writer) *Program {
	p := &Program{
		checker: checker, machine: machine, library: library, listing: listing,
		ssa:       ssa.NewProgram(checker.Fset, ssa.InstantiateGenerics|ssa.BareInits|ssa.BuildSerially),
		variables: map[types.Object]*variable{},
		declared:  hooks,
		fixed:     map[*ssa.Function]*rt.Function{},
		latest:    map[*types.Func]*definition{},
		installed: map[*types.Func]*definition{},
		reads:     map[token.Pos]span{},
	}
	p.ssa.CreatePackage(checker.Hooks, nil, nil, false)
	machine.FindMethod = p.findMethod
	machine.Describe = func(t types.Type) *erase.Type {
		p.Lock()
		defer p.Unlock()
		return p.types.Of(t)
	}
	return p
}

// Code is a unit that is ready to run.
type Code struct {
	// Define gives the unit's functions their code, replacing any that they redefine.
	Define func()
	// Steps are to be run in order.
	Steps []*rt.Function
}

// A Refusal is something valid that the prompt cannot run.
type Refusal struct {
	Pos  token.Pos
	What error
}

func (r *Refusal) Error() string { return r.What.Error() }

// Compile lowers a unit and hands it to yaegi. It runs nothing.
func (p *Program) Compile(u *typecheck.Unit) (code Code, err error) {
	b := p.newBatch(u.Whole)
	defer b.recoverRefusal(&err)
	for _, lib := range p.checker.Importer.Loaded()[p.imports:] {
		p.ssa.CreatePackage(lib, nil, nil, true).Build()
		p.imports++
	}
	for _, file := range u.Files {
		findReads(file, u.Info, p.reads)
	}
	pkg := p.ssa.CreatePackage(u.Package, u.Files, u.Info, false)
	pkg.Build()
	versions := map[*types.Func]*definition{}
	for _, obj := range u.Functions {
		fn := p.ssa.FuncValue(obj)
		if fn.TypeParams().Len() > 0 {
			p.pinVariables(u)
			continue
		}
		b.pos = obj.Pos()
		b.add(fn, b.function(fn))
		if original := p.declaration(fn); original != nil && (obj != u.Body || u.Whole) {
			versions[original] = &definition{fn: fn}
		}
	}
	if init := pkg.Func("init"); len(init.Blocks[0].Instrs) > 1 {
		code.Steps = append(code.Steps, b.function(init))
	}
	if u.Body != nil {
		code.Steps = append(code.Steps, b.function(p.ssa.FuncValue(u.Body)))
	}
	maps.Copy(p.latest, versions)
	install := b.compile()
	b.forgetCode(u, pkg.Func("init"))
	code.Define = func() {
		install()
		for original, version := range versions {
			if old := p.installed[original]; old != nil {
				old.live = false
			}
			p.installed[original], version.live = version, true
		}
	}
	return code, nil
}

func (p *Program) signature(sig *types.Signature) rt.Signature {
	s := rt.Signature{Params: p.types.Tuple(sig.Params()), Results: p.types.Tuple(sig.Results())}
	if recv := sig.Recv(); recv != nil {
		s.Params = append([]*erase.Type{p.types.Of(recv.Type())}, s.Params...)
	}
	return s
}

func (p *Program) newFunction(sig *types.Signature) *rt.Function {
	return rt.NewFunction(erase.Reps(p.signature(sig).Results))
}

// isWrapper reports whether fn only adapts a method: it is no frame of the program's.
func isWrapper(fn *ssa.Function) bool {
	for _, prefix := range []string{"wrapper for", "thunk for", "bound method"} {
		if strings.HasPrefix(fn.Synthetic, prefix) {
			return true
		}
	}
	return false
}

// isMethodOfQueens reports whether fn is an expression such as queens.Board.Diagram,
// which must reach package check as the library's own function.
func isMethodOfQueens(fn *ssa.Function) bool {
	obj, ok := fn.Object().(*types.Func)
	return ok && strings.HasPrefix(fn.Synthetic, "thunk for") && obj.Pkg() != nil && obj.Pkg().Path() == "queenslab/queens" &&
		!types.IsInterface(obj.Signature().Recv().Type()) && types.Identical(obj.Signature().Recv().Type(), fn.Signature.Params().At(0).Type())
}

// declaration returns the user's function or method that fn is, if it can be redefined.
func (p *Program) declaration(fn *ssa.Function) *types.Func {
	obj, ok := fn.Object().(*types.Func)
	if !ok || fn.Origin() != nil || isWrapper(fn) || !host.IsUsers(obj.Pkg()) {
		return nil
	}
	return p.checker.Original(obj)
}

// function returns the run time's handle on fn, arranging for it to be lowered if need be.
func (b *batch) function(fn *ssa.Function) *rt.Function {
	if obj := b.declaration(fn); obj != nil {
		if b.declared[obj] == nil {
			b.declared[obj] = b.newFunction(fn.Signature)
			b.declared[obj].Name = runtimeName(fn)
		}
		return b.declared[obj]
	}
	if f := b.fixed[fn]; f != nil {
		return f
	}
	f := b.libraryFunction(fn)
	if f == nil {
		f = b.newFunction(fn.Signature)
		b.add(fn, f)
	}
	b.fixed[fn], f.Name, f.Pos = f, runtimeName(fn), fn.Pos()
	return f
}

// runtimeName spells fn as [runtime.Func.Name] does.
func runtimeName(fn *ssa.Function) string {
	obj, ok := fn.Object().(*types.Func)
	if !ok || obj.Pkg() == nil {
		return ""
	}
	name := obj.Name()
	if recv := obj.Signature().Recv(); recv != nil {
		owner := types.TypeString(recv.Type(), func(*types.Package) string { return "" })
		if plain, _, generic := strings.Cut(owner, "["); generic {
			owner = plain + "[...]"
		}
		if strings.HasPrefix(owner, "*") {
			owner = "(" + owner + ")"
		}
		name = owner + "." + name
	} else if fn.Origin() != nil {
		name += "[...]"
	}
	return host.ImportPath(obj.Pkg()) + "." + name
}

// libraryFunction returns nil if fn is to run from source.
func (p *Program) libraryFunction(fn *ssa.Function) *rt.Function {
	obj, ok := fn.Object().(*types.Func)
	if isMethodOfQueens(fn) {
		sig := p.signature(fn.Signature)
		return p.library.Method(sig.Params[0].Exact, obj.Name(), sig)
	}
	if !ok || isWrapper(fn) || host.IsUsers(obj.Pkg()) {
		return nil
	}
	sig := p.signature(fn.Signature)
	if p.library.Provide != nil {
		if f := p.library.Provide(obj.Origin().FullName(), sig); f != nil {
			return f
		}
	}
	switch name := obj.Origin().FullName(); {
	case name == "errors.As":
		return stdlib.ErrorsAs(func(t *erase.Type) []rt.MethodSpec {
			p.Lock()
			defer p.Unlock()
			return p.methodSpecs(t.Go)
		})
	case name == "reflect.TypeFor":
		return p.library.TypeFor(p.types.Of(fn.TypeArgs()[0]), sig)
	case name == "errors.AsType":
		return stdlib.ErrorsAsType(p.types.Of(types.NewPointer(sig.Results[0].Go)), p.methodSpecs(sig.Results[0].Go))
	case fn.Origin() != nil && obj.Pkg().Path() == erase.GAPath:
		return p.library.GAInstance(obj.Name(), p.types.Of(fn.TypeArgs()[0]), sig)
	case fn.Origin() != nil:
		if f := stdlib.Instance(name, sig); f != nil {
			return f
		}
	}
	switch {
	case fn.Blocks != nil:
		return nil
	case fn.Origin() != nil:
		panic(erase.Unsupported(obj.Origin().FullName()))
	case fn.Signature.Recv() == nil:
		return p.library.Function(obj, sig)
	case sig.Params[0].Exact == nil:
		panic(erase.Unsupported(obj.FullName()))
	}
	return p.library.Method(sig.Params[0].Exact, obj.Name(), sig)
}

func (p *Program) methodSpec(m *types.Func) rt.MethodSpec {
	spec := rt.MethodSpec{Name: m.Name(), Type: p.types.Of(m.Type())}
	if !m.Exported() && host.IsUsers(m.Pkg()) && m.Pkg().Path() != "main" {
		spec.Name = m.Id() // another package's method of that name is not the same
	}
	return spec
}

// methodSpecs lists the methods of t if it is an interface.
func (p *Program) methodSpecs(t types.Type) (specs []rt.MethodSpec) {
	if iface, ok := t.Underlying().(*types.Interface); ok {
		for m := range iface.Methods() {
			specs = append(specs, p.methodSpec(m))
		}
	}
	return specs
}

// findMethod is called by running code. Types can gain methods after their
// values have been put in interfaces, so nothing is worked out earlier.
func (p *Program) findMethod(t *erase.Type, name string) (method *rt.Method, err error) {
	p.Lock()
	defer p.Unlock()
	pkg := p.checker.Package
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 {
		pkg, name = types.NewPackage(name[:dot], ""), name[dot+1:]
	}
	p.checker.LookedUp(t.Go, name)
	sel, ok := types.LookupSelection(t.Go, false, pkg, name)
	if !ok || sel.Kind() != types.MethodVal {
		return nil, nil
	}
	b := p.newBatch(false)
	defer b.recoverRefusal(&err)
	obj := sel.Obj().(*types.Func)
	method = &rt.Method{Type: p.types.Of(obj.Type())}
	step := func(s rt.Step, to *erase.Type) { method.Path, t = append(method.Path, s), to }
	for _, i := range sel.Index()[:len(sel.Index())-1] {
		if t.Kind == reflect.Pointer {
			step(rt.Dereference(t), t.Elem)
		}
		field := p.types.Of(t.Go.Underlying().(*types.Struct).Field(i).Type())
		step(rt.SelectField(t.FieldIndex(i), field), field)
	}
	if t.Kind == reflect.Interface {
		method.Function = rt.Invoke(p.methodSpec(obj))
		return method, nil
	}
	_, wantsPointer := types.Unalias(obj.Signature().Recv().Type()).(*types.Pointer)
	if isPointer := t.Kind == reflect.Pointer; isPointer && !wantsPointer {
		step(rt.Receiver(t, name), t.Elem)
	} else if !isPointer && wantsPointer {
		pointer := p.types.Of(types.NewPointer(t.Go))
		step(rt.TakeAddress(pointer), pointer)
	}
	if obj.Origin() == obj && host.IsUsers(obj.Pkg()) {
		method.Function = p.declared[p.checker.Original(obj)]
		return method, nil
	}
	own, _ := types.LookupSelection(t.Go, false, obj.Pkg(), name)
	method.Function = b.function(p.ssa.MethodValue(&own))
	b.compile()()
	return method, nil
}
