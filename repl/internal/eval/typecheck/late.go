package typecheck

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
)

// A method that comes after its type can change what earlier code meant: it may
// hide a promoted method, or be the String that fmt looked for and did not find.

// A lookup is a search of a type for a field or method.
type lookup struct {
	receiver types.Type
	user     types.Object // the declaration that keeps the answer, if one does
}

// LookedUp records that running code asked t for a method.
func (c *Checker) LookedUp(t types.Type, name string) { c.addLookup(name, lookup{receiver: t}) }

func (c *Checker) addLookup(name string, l lookup) {
	if c.lookups[name] == nil {
		c.lookups[name] = map[lookup]bool{}
	}
	c.lookups[name][l] = true
}

func (c *Checker) recordLookups(u *Unit, item *Item) {
	ast.PreorderStack(item.Node, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			for argument := range u.Info.Instances[n].TypeArgs.Types() {
				c.typeArguments[argument] = true
			}
		case *ast.SelectorExpr:
			if selection := u.Info.Selections[n]; selection != nil {
				c.addLookup(n.Sel.Name, lookup{receiver: selection.Recv()})
				for _, user := range item.Declares {
					if dependsOn(user, stack) {
						c.addLookup(n.Sel.Name, lookup{selection.Recv(), user})
					}
				}
			}
		}
		return true
	})
}

// answers repeats the lookups of a name. One in a type parameter stands for one in each type argument so far.
func (c *Checker) answers(name string) map[lookup]types.Object {
	found := map[lookup]types.Object{}
	ask := func(l lookup) {
		obj, _, _ := types.LookupFieldOrMethod(l.receiver, true, c.Package, name)
		found[l] = obj
	}
	for l := range c.lookups[name] {
		if _, isParameter := types.Unalias(l.receiver).(*types.TypeParam); !isParameter {
			ask(l)
			continue
		}
		for argument := range c.typeArguments {
			ask(lookup{argument, l.user})
		}
	}
	return found
}

// noteChangedAnswers follows the attaching of a new method, given the answers from before.
func (c *Checker) noteChangedAnswers(u *Unit, method *types.Func, before map[lookup]types.Object) {
	var users []types.Object
	for l, answer := range c.answers(method.Name()) {
		if answer != before[l] {
			u.addLate(qualifiedName(method))
			if l.user != nil && before[l] != nil {
				users = append(users, l.user)
			}
		}
	}
	slices.SortFunc(users, func(a, b types.Object) int { return cmp.Compare(a.Pos(), b.Pos()) })
	c.noteKeepers(u, users, method.Name())
}

// noteGenericMethod is noteChangedAnswers for a generic type, whose earlier instances never gain the method.
func (c *Checker) noteGenericMethod(u *Unit, generic *types.Named, name string) {
	for l := range c.lookups[name] {
		if named := namedOrPointee(l.receiver); named != nil && named.Origin() == generic {
			u.addLate(generic.Obj().Name() + "." + name)
		}
	}
}

func (u *Unit) addLate(method string) {
	if !slices.Contains(u.Late, method) {
		u.Late = append(u.Late, method)
	}
}
