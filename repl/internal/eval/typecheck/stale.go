package typecheck

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// identity gives functions that share their callers a single key.
func (c *Checker) identity(obj types.Object) types.Object {
	if fn, ok := obj.(*types.Func); ok {
		return c.Original(fn.Origin())
	}
	return obj
}

// Receiver returns the type of which obj is a method, or nil.
func Receiver(obj types.Object) *types.Named {
	fn, ok := obj.(*types.Func)
	if !ok || fn.Signature().Recv() == nil {
		return nil
	}
	if named := namedOrPointee(fn.Signature().Recv().Type()); named != nil {
		return named.Origin()
	}
	return nil
}

func namedOrPointee(t types.Type) *types.Named {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	named, _ := types.Unalias(t).(*types.Named)
	return named
}

func qualifiedName(obj types.Object) string {
	if named := Receiver(obj); named != nil {
		return named.Obj().Name() + "." + obj.Name()
	}
	return obj.Name()
}

// isCurrent reports whether obj is still what its name means.
func (c *Checker) isCurrent(obj types.Object) bool {
	named := Receiver(obj)
	if named == nil {
		return c.names[obj.Name()] == obj
	}
	// A late method is attached through a stand-in, which has its position.
	return c.isCurrent(named.Obj()) && slices.ContainsFunc(slices.Collect(named.Methods()), func(m *types.Func) bool { return m.Pos() == obj.Pos() })
}

// dependsOn reports whether obj goes on depending on the part of its declaration at the
// end of the stack. A variable keeps its function literals, but not its initialiser.
func dependsOn(obj types.Object, stack []ast.Node) bool {
	_, isVariable := obj.(*types.Var)
	return !isVariable || slices.ContainsFunc(stack, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok })
}

// recordUses notes which names and types the item's declarations go on depending on.
func (c *Checker) recordUses(u *Unit, item *Item) {
	c.recordLookups(u, item)
	c.recordMeanings(u, item)
	for _, obj := range item.Declares {
		use := func(used types.Object) {
			used = c.identity(used)
			if used.Pkg() != nil && used.Pkg().Path() == "main" && used != c.identity(obj) {
				if users := c.users[used]; len(users) == 0 || users[len(users)-1] != obj {
					c.users[used] = append(users, obj)
				}
			}
		}
		if _, isVariable := obj.(*types.Var); isVariable {
			for t := obj.Type(); t != nil; {
				if named, ok := t.(*types.Named); ok {
					use(named.Obj())
				}
				container, ok := t.(interface{ Elem() types.Type })
				t = nil
				if ok {
					t = container.Elem()
				}
			}
		} else if _, isConstant := obj.(*types.Const); !isConstant {
			c.chunks[obj] = item.Chunk
		}
		ast.PreorderStack(item.Node, nil, func(n ast.Node, stack []ast.Node) bool {
			name, _ := n.(*ast.Ident)
			if used := u.Info.Uses[name]; used != nil && dependsOn(obj, stack) {
				use(used)
			}
			return true
		})
	}
}

// noteStaleUsers says which earlier declarations will keep what u redefines.
func (c *Checker) noteStaleUsers(u *Unit) {
	for _, item := range u.Items {
		for _, obj := range item.Declares {
			switch old := c.names[obj.Name()]; {
			case old == nil || Receiver(obj) != nil || c.identity(old) == c.identity(obj):
			case isSameConstant(old, obj):
				c.users[obj] = append(c.users[obj], c.users[old]...)
			default:
				c.noteStale(u, old)
			}
		}
	}
}

func isSameConstant(a, b types.Object) bool {
	x, isConstant := a.(*types.Const)
	y, isConstantToo := b.(*types.Const)
	return isConstant && isConstantToo && types.Identical(x.Type(), y.Type()) && x.Val().ExactString() == y.Val().ExactString()
}

func (c *Checker) noteStale(u *Unit, old types.Object) {
	c.noteKeepers(u, c.users[c.identity(old)], qualifiedName(old))
}

func (c *Checker) noteKeepers(u *Unit, users []types.Object, old string) {
	const most = 6
	redeclared := namesOf(u.Items)
	var names []string
	for _, user := range users {
		name := qualifiedName(user)
		willBeReplaced := user.Pos() < c.LoadStart && slices.Contains(c.Upcoming, name)
		if willBeReplaced || c.Follows != nil && c.Follows(name) {
			continue
		}
		if c.isCurrent(user) && user != c.result && !slices.Contains(redeclared, name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return
	}
	verb, pronoun := "keeps", "it"
	if len(names) > 1 {
		verb, pronoun = "keep", "them"
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("%d more", len(names)-most))
	}
	u.Notes = append(u.Notes, fmt.Sprintf("%s %s the old definition of %s; enter %s again to use the new one", strings.Join(names, ", "), verb, old, pronoun))
}
