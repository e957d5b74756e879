package notebook

import (
	"go/token"
	"maps"
	"slices"
	"strings"
)

// A value that statements made can lead to code that the running cell never names. After v := T{} in one
// cell, printing v in another calls T's String method, which must be the newest. So the notebook remembers
// what was used to make each variable, and selects any of that which the prompt needs to be given again.

// lastingValues has what the statements needed that made, or assigned to, each variable at the prompt.
type lastingValues struct {
	usages map[string]*usage
	used   map[string]bool // the names in all the usages
	stale  map[string]bool // those of them, and of their methods, that have changed since the prompt got them
}

// A usage is the names and the members that some statements needed.
type usage struct{ names, members map[string]bool }

// mayLeadTo reports whether some value was made with a name, or with a method's type.
func (l *lastingValues) mayLeadTo(name string) bool {
	name, _, _ = strings.Cut(name, ".")
	return l.used[name]
}

// recordUsage notes that a variable may now hold what the selected code made.
func (s *selection) recordUsage(variable string) {
	l := &s.prompt.lasting
	if l.usages[variable] == nil {
		l.usages[variable] = &usage{map[string]bool{}, map[string]bool{}}
	}
	for _, d := range s.list {
		if s.neededBy[d] != nil {
			continue
		}
		for _, u := range d.uses {
			l.usages[variable].names[u.text], l.used[u.text] = true, true
		}
		for _, member := range d.members {
			l.usages[variable].members[member] = true
		}
	}
}

// addCodeBehindValues selects the types, and the stale functions, that the needed variables' values may lead to.
func (s *selection) addCodeBehindValues() {
	if !s.mayLackCode() {
		return
	}
	usages := s.prompt.lasting.usages
	var queue []string
	seen := map[string]bool{}
	visit := func(name string) {
		if !seen[name] && usages[name] != nil {
			seen[name], queue = true, append(queue, name)
		}
	}
	for _, d := range s.list {
		for _, u := range d.uses {
			visit(u.text)
		}
	}
	for i := 0; i < len(queue); i++ {
		maps.Copy(s.members, usages[queue[i]].members)
		for _, name := range slices.Sorted(maps.Keys(usages[queue[i]].names)) {
			visit(name)
			d := s.lookup(name)
			if d != nil && (d.keyword == token.TYPE || d.keyword == token.FUNC && !s.prompt.fresh[name]) {
				s.addOptional(d)
			}
		}
	}
}

// mayLackCode reports whether any value can lead to code that the prompt lacks. Mostly none can, and that spares
// a long notebook from following all its values at every cell.
func (s *selection) mayLackCode() bool {
	p := &s.prompt
	for name := range p.touched {
		if p.lasting.mayLeadTo(name) && p.values[name] == nil {
			return true
		}
	}
	for member := range s.members {
		isLacking := func(method *declaration) bool {
			return !p.fresh[method.names[0].text] && p.lasting.mayLeadTo(method.names[0].text)
		}
		if !token.IsExported(member) && slices.ContainsFunc(s.methodsByName[member], isLacking) { // an exported one came with its type
			return true
		}
	}
	for name := range p.lasting.stale {
		if d := s.current(name, false); d != nil && d.keyword == token.FUNC {
			return true
		}
	}
	return false
}
