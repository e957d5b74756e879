package notebook

import (
	"slices"
	"strings"
)

// A graph indexes the declarations of a notebook's cells, whether or not they are in force.
//
// Its edges lead to names, not to declarations, since what a name means changes as cells
// are run. The forward edges are each declaration's uses. The backward ones are kept here,
// so that running a cell costs time for what it needs, however long the notebook is.
type graph struct {
	declsByName   index // in the order of running, imports too
	methodsByType index
	methodsByName index // without the type
	usersByName   index
	usersByMember index // by the name after a dot, since only types could tell whose member that is
	inits         []*declaration
}

type index map[string][]*declaration

func newGraph() graph {
	return graph{declsByName: index{}, methodsByType: index{}, methodsByName: index{}, usersByName: index{}, usersByMember: index{}}
}

func (g *graph) add(d *declaration) {
	g.update(d, func(list []*declaration) []*declaration {
		if len(list) > 0 && list[len(list)-1] == d { // it uses a name twice
			return list
		}
		return append(list, d)
	})
}

func (g *graph) remove(d *declaration) {
	g.update(d, func(list []*declaration) []*declaration {
		if i := slices.Index(list, d); i >= 0 {
			return slices.Delete(list, i, i+1)
		}
		return list
	})
}

// update changes every list in which d belongs.
func (g *graph) update(d *declaration, change func([]*declaration) []*declaration) {
	in := func(lists index, key string) { lists[key] = change(lists[key]) }
	for _, n := range d.names {
		in(g.declsByName, n.text)
	}
	for _, u := range d.uses {
		in(g.usersByName, u.text)
	}
	for _, member := range d.members {
		in(g.usersByMember, member)
	}
	if owner, method, isMethod := d.receiver(); isMethod {
		in(g.methodsByType, owner)
		in(g.methodsByName, method)
	}
	if d.isInit() {
		g.inits = change(g.inits)
	}
}

// usersOf returns the declarations that mention a name. For Type.Method, it is all that select such a member.
func (g *graph) usersOf(name string) []*declaration {
	if _, method, isMethod := strings.Cut(name, "."); isMethod {
		return g.usersByMember[method]
	}
	return g.usersByName[name]
}

// initialisersNear returns the initialisers that may reach a name, going by spelling alone. It passes
// over the names in seen, and adds to that. A method counts as reached by whatever reaches its type.
func (g *graph) initialisersNear(name string, seen map[string]bool) (found []*declaration) {
	name, _, _ = strings.Cut(name, ".")
	if seen[name] {
		return nil
	}
	seen[name] = true
	for _, user := range g.usersByName[name] {
		if user.isInitialiser {
			found = append(found, user)
		}
		for _, n := range user.names {
			found = append(found, g.initialisersNear(n.text, seen)...)
		}
	}
	return found
}
