package typecheck

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"queenslab/repl/source"
)

// declarationRun counts the leading declarations that are checked together, so
// that they can refer to each other: up to one that redefines another of them.
func declarationRun(items []*Item, isFile bool) int {
	var declared []string
	for i, item := range items {
		names := declaredNames(item.Node)
		if item.Kind != source.Declaration || !isFile && slices.ContainsFunc(names, func(name string) bool { return slices.Contains(declared, name) }) {
			return i
		}
		declared = append(declared, names...)
	}
	return len(items)
}

func namesOf(items []*Item) (names []string) {
	for _, item := range items {
		names = append(names, declaredNames(item.Node)...)
	}
	return names
}

// earlierReceiver returns the type from an earlier input to which item adds a method, or nil.
func (c *Checker) earlierReceiver(item *Item, declared []string) *types.Named {
	name := receiverName(item.Node)
	obj, ok := c.names[name].(*types.TypeName)
	if !ok || slices.Contains(declared, name) {
		return nil
	}
	named, ok := types.Unalias(obj.Type()).(*types.Named)
	if !ok || named.Obj().Pkg() != c.Package || named.TypeArgs().Len() > 0 {
		return nil
	}
	return named
}

func (c *Checker) declarations(items []*Item) ([]*Unit, error) {
	u := new(Unit)
	items, err := c.withGenericReceivers(u, items)
	if err != nil {
		return nil, err
	}
	declared := namesOf(items)
	late := slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return c.earlierReceiver(item, declared) == nil })

	// A late method's signature is checked apart from its body, so the types in it must exist first.
	if slices.ContainsFunc(late, func(item *Item) bool {
		return mentions(item.Node.(*ast.FuncDecl).Type, namesOf(typesAndConstants(items)))
	}) {
		first := typesAndConstants(items)
		before, err := c.declarations(first)
		if err != nil {
			return nil, err
		}
		before[0].Late = append(before[0].Late, u.Late...)
		after, err := c.declarations(slices.DeleteFunc(slices.Clone(items), func(item *Item) bool { return slices.Contains(first, item) }))
		return append(before, after...), err
	}

	u.Items = items
	for _, item := range items {
		u.Files = append(u.Files, item.file)
	}
	around := c.surroundings(u.nodes()...)
	standIns, err := c.attachMethods(u, late, declared, around)
	if err != nil {
		return nil, err
	}
	if errs := c.typeCheck(u, around, false); len(errs) > 0 {
		return nil, c.explain(u, errs)
	}
	if err := c.adopt(u); err != nil {
		return nil, err
	}
	for item, standIn := range standIns {
		c.originals[item.Declares[0].(*types.Func)] = c.Original(standIn)
	}
	c.declare(u)
	return []*Unit{u}, nil
}

// declare binds the unit's names. Variables come last, to be undone if an initialiser panics.
func (c *Checker) declare(u *Unit) {
	var variables []types.Object
	for _, fn := range u.Functions {
		if old, ok := c.names[fn.Name()].(*types.Func); ok && fn.Signature().Recv() == nil && old.Pkg().Path() == "main" {
			c.succeed(old, fn)
		}
	}
	c.noteStaleUsers(u)
	for _, item := range u.Items {
		for _, obj := range item.Declares {
			if _, ok := obj.(*types.Var); ok {
				variables = append(variables, obj)
			} else if receiverName(item.Node) == "" && obj.Name() != "init" {
				c.bind(obj)
			}
		}
		c.recordUses(u, item)
	}
	u.Marks = []Mark{c.mark()}
	for _, v := range variables {
		c.bind(v)
	}
}

// succeed lets fn take over old's callers, if they can call it in the same way.
func (c *Checker) succeed(old, fn *types.Func) {
	a, b := old.Signature(), fn.Signature()
	if a.TypeParams().Len() == 0 && types.Identical(a, b) && (a.Recv() == nil || types.Identical(a.Recv().Type(), b.Recv().Type())) {
		c.originals[fn] = c.Original(old)
	}
}

func typesAndConstants(items []*Item) []*Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *Item) bool {
		decl, ok := item.Node.(*ast.GenDecl)
		return !ok || decl.Tok == token.VAR
	})
}

func mentions(root ast.Node, names []string) bool {
	for n := range ast.Preorder(root) {
		if name, ok := n.(*ast.Ident); ok && slices.Contains(names, name.Name) {
			return true
		}
	}
	return false
}

// attachMethods adds methods to types of earlier inputs, which go/types will
// not do. It checks their signatures and attaches those, so that the bodies,
// checked next, can call them.
func (c *Checker) attachMethods(u *Unit, late []*Item, declared []string, around *types.Scope) (map[*Item]*types.Func, error) {
	if len(late) == 0 {
		return nil, nil
	}
	c.typeCheck(u, around, true) // its errors will come again
	standIns := map[*Item]*types.Func{}
	for _, item := range late {
		named, name := c.earlierReceiver(item, declared), item.Node.(*ast.FuncDecl).Name
		fn, ok := u.Info.Defs[name].(*types.Func)
		if !ok || fn.Signature().Recv() == nil || name.Name == "_" {
			continue
		}
		if field, index, _ := types.LookupFieldOrMethod(named, true, c.Package, name.Name); len(index) == 1 {
			if _, ok := field.(*types.Var); ok {
				return nil, c.Errorf(name.Pos(), "field and method with the same name %s", name.Name)
			}
		}
		before := slices.Collect(named.Methods())
		after := slices.DeleteFunc(slices.Clone(before), func(old *types.Func) bool {
			if old.Name() != fn.Name() {
				return false
			}
			c.succeed(old, fn)
			if c.Original(fn) == fn {
				c.noteStale(u, old)
			}
			return true
		})
		answers := c.answers(fn.Name())
		setMethods(named, append(after, fn))
		if len(after) == len(before) {
			c.noteChangedAnswers(u, fn, answers)
		}
		c.undo = append(c.undo, func() { setMethods(named, before) })
		standIns[item] = fn
	}
	return standIns, nil
}

// setMethods changes the type in place, so that existing variables gain the methods too.
func setMethods(named *types.Named, methods []*types.Func) {
	if _, isInterface := named.Underlying().(*types.Interface); !isInterface {
		reflect.ValueOf(named).Elem().Set(reflect.ValueOf(types.NewNamed(named.Obj(), named.Underlying(), methods)).Elem())
	}
}

// withGenericReceivers deals with a new method of an earlier generic type. Its
// instances cannot be changed in place, so the type is declared again, along
// with the functions and types that mention it.
func (c *Checker) withGenericReceivers(u *Unit, items []*Item) ([]*Item, error) {
	declared := namesOf(items)
	var pending []types.Object
	for _, item := range items {
		if named := c.earlierReceiver(item, declared); named != nil && named.TypeParams().Len() > 0 {
			pending = append(pending, named.Obj())
			c.noteGenericMethod(u, named, item.Node.(*ast.FuncDecl).Name.Name)
		}
	}
	var again []*Item
	for ; len(pending) > 0; pending = pending[1:] {
		obj := pending[0]
		chunk, ok := c.chunks[obj]
		if !ok || !c.isCurrent(obj) || slices.Contains(declared, qualifiedName(obj)) {
			continue
		}
		item, err := c.item(chunk)
		if err != nil {
			return nil, err
		}
		again, declared = append(again, item), append(declared, declaredNames(item.Node)...)
		pending = append(pending, c.users[c.identity(obj)]...)
	}
	return append(again, items...), nil
}
