package notebook

import (
	"fmt"
	"go/token"
	"slices"

	"queenslab/repl/source"
)

// A selection is a set of declarations that is closed under the graph's edges. It is the one
// walk of the graph: a program, the reach of an initialiser and an answer are all selections.
//
// Some declarations matter though nothing names them: fmt looks for a String method, and an init
// function fills a table. Those are selected as optional roots. By rule 4 they must not stop the
// cell, so one that turns out to be broken is excluded, and the selection is made again.
type selection struct {
	*resolver
	list []*declaration // in the order in which they were met
	// neededBy maps each selected declaration to the optional root that pulled it in, or to nil if it is required.
	neededBy map[*declaration]*declaration
	members  map[string]bool // the names after a dot in the selected code
	excluded map[*declaration]bool
}

func (r *resolver) newSelection() *selection {
	return &selection{resolver: r, neededBy: map[*declaration]*declaration{}, members: map[string]bool{}}
}

// reach returns a new selection of all that some declarations can lead to.
func (s *selection) reach(roots ...*declaration) *selection {
	reached := s.newSelection()
	reached.excluded = s.excluded
	reached.addWithMethods(roots...)
	return reached
}

func (s *selection) has(d *declaration) bool { _, ok := s.neededBy[d]; return ok }

// hasName reports whether a selected declaration has the name.
func (s *selection) hasName(name string) bool { return slices.ContainsFunc(s.declsByName[name], s.has) }

// add selects d and all that it names, for the sake of an optional root or of none.
func (s *selection) add(d, root *declaration) {
	if s.has(d) {
		return
	}
	s.list, s.neededBy[d] = append(s.list, d), root
	for _, member := range d.members {
		s.members[member] = true
	}
	for _, used := range s.dependencies(d) {
		s.add(used, root)
	}
}

func (s *selection) addOptional(d *declaration) {
	if !s.excluded[d] {
		s.add(d, d)
	}
}

// untilStable repeats a step until it selects no more.
func (s *selection) untilStable(step func()) {
	for before := -1; before < len(s.list); {
		before = len(s.list)
		step()
	}
}

// addRequired selects the roots, what they name, and the methods that they call.
func (s *selection) addRequired(roots ...*declaration) {
	for _, d := range roots {
		s.add(d, nil)
	}
	s.untilStable(func() {
		for _, method := range s.methods(func(name string) bool { return s.members[name] }) {
			s.add(method, nil)
		}
	})
}

// addWithMethods is addRequired, and then also selects every exported method, which another package may look for.
func (s *selection) addWithMethods(roots ...*declaration) {
	s.addRequired(roots...)
	s.untilStable(s.addOptionalMethods)
}

func (s *selection) addOptionalMethods() {
	for _, method := range s.methods(func(name string) bool { return s.members[name] || token.IsExported(name) }) {
		s.addOptional(method)
	}
}

// methods returns the wanted methods of the selected types that are in force, and not yet selected.
func (s *selection) methods(wanted func(name string) bool) (list []*declaration) {
	for _, d := range s.list {
		if d.keyword != token.TYPE || d.names == nil {
			continue
		}
		for _, method := range s.methodsByType[d.names[0].text] {
			if _, name, _ := method.receiver(); wanted(name) && !s.has(method) && !s.excluded[method] && s.inForce(method) {
				list = append(list, method)
			}
		}
	}
	return list
}

// rootsOf returns a cell's statements, and its declarations that are in force.
func (s *selection) rootsOf(c *Cell) (roots []*declaration) {
	if c.main != nil {
		roots = append(roots, c.main)
	}
	for _, d := range c.declarations {
		if !d.isImport() && s.inForce(d) {
			roots = append(roots, d)
		}
	}
	return roots
}

// addCell selects all that running a cell takes.
func (s *selection) addCell(c *Cell, atPrompt bool) {
	s.addRequired(s.rootsOf(c)...)
	initialisers := s.newInitialiserSearch(c)
	s.untilStable(func() {
		s.addOptionalMethods()
		if atPrompt {
			s.addCodeBehindValues()
		}
		initialisers.addReaching()
	})
}

// excludeBroken excludes the optional roots that are to blame for some errors, and reports whether there were any.
func (s *selection) excludeBroken(problems []*source.Error) (found bool) {
	for _, problem := range problems {
		for d, root := range s.neededBy {
			if root == nil || !d.contains(problem.Position) {
				continue
			}
			s.excluded[root], found = true, true
			if !root.isImport() {
				s.note(fmt.Sprintf("the code at %s is left out, since it no longer compiles: %s: %s", root.At(0).Line(), problem.Line(), problem.Message))
			}
		}
	}
	return found
}
