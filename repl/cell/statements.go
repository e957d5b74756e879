package cell

import (
	"go/token"
	"maps"
	"slices"
	"strings"
)

// A holding is where a name at the notebook's prompt came from.
type holding struct {
	entry       *entry
	declaration *declaration // nil for a variable that statements made
	basis       basis        // nil once it is stale
}

// isForPrompt reports whether a cell has statements, or only declares things that use their variables.
func (n *Notebook) isForPrompt(e *entry) bool {
	return e.Statements.Source != nil || e.main == nil && slices.ContainsFunc(e.declarations, func(d *declaration) bool {
		return slices.ContainsFunc(d.uses, func(u use) bool { return !u.key && n.isValue(u.text) })
	})
}

// isValue reports whether statements were the last to make a name.
func (n *Notebook) isValue(name string) bool {
	h, ok := n.held[name]
	i := slices.Index(n.entries, h.entry)
	return ok && h.declaration == nil && i >= 0 && !h.entry.removed[name] &&
		!slices.ContainsFunc(n.entries[i+1:], func(e *entry) bool { return e.standing != Refused && e.declares(name) })
}

// writersOf returns the statements that made a variable at the prompt, and those that assigned to it there.
func (n *Notebook) writersOf(name string) (writers []*declaration) {
	for _, e := range n.entries {
		if e.Statements.Source == nil || e.main == nil || !e.proven() {
			continue
		}
		if n.isValue(name) && n.held[name].entry == e || slices.Contains(e.main.assigns, name) {
			writers = append(writers, e.main)
		}
	}
	return writers
}

// enter runs a cell at the prompt, after bringing that up to date with what the cell needs.
func (n *Notebook) enter(g *gathering, e *entry, engine Engine) error {
	w := g.newWriter(e.Cell)
	w.AtPrompt = true
	w.Forget = n.dropUndeclared(g, e)
	n.findStale(n.newSurvey(g))
	stale := slices.DeleteFunc(slices.Clone(g.needed), func(d *declaration) bool { return d.cell == e.Cell || n.holds(d) })
	for _, d := range slices.Concat(e.declarations, []*declaration{e.main}) {
		if d != nil {
			w.importFor(&declaration{Chunk: d.Chunk, cell: d.cell, uses: slices.DeleteFunc(slices.Clone(d.uses), func(u use) bool { return n.isValue(u.text) })})
		}
	}
	w.declarations(stale)
	w.Followers = slices.Concat(n.followers(), w.Forget)
	if err := engine(w.finish()); err != nil {
		return err
	}
	for _, alias := range w.imports {
		n.hold(alias, holding{entry: e, declaration: &declaration{keyword: token.IMPORT}})
	}
	n.holdAll(g, stale)
	err := engine(&Program{Source: e.Source, Cell: e.Cell, AtPrompt: true, Followers: slices.Concat(n.followers(), w.Forget)})
	if Errors(err) == nil {
		n.holdCell(g, e)
	}
	return err
}

// dropUndeclared lets go of the names that no cell has any longer, and returns them.
func (n *Notebook) dropUndeclared(g *gathering, running *entry) (names []string) {
	for _, name := range slices.Sorted(maps.Keys(n.held)) {
		held := n.held[name].declaration
		declared := slices.ContainsFunc(g.rivals[name], func(d *declaration) bool {
			return d.cell == running.Cell || g.owner[d.cell].proven() && !g.leftOut[d]
		})
		if n.isValue(name) || held != nil && declared {
			continue
		}
		names = append(names, name)
		delete(n.held, name)
		if owner, _, isMethod := strings.Cut(name, "."); isMethod {
			n.outdate(owner) // a type cannot lose a method, so it is made again
		}
	}
	return names
}

// findStale looks at every held declaration, needed now or not, so that no change goes unseen by being undone.
func (n *Notebook) findStale(s *survey) {
	for name, h := range n.held {
		if h.basis != nil && !maps.Equal(h.basis, s.basisOf(name)) {
			h.basis = nil
			n.held[name] = h
		}
	}
}

// outdate makes stale whatever was made from a name.
func (n *Notebook) outdate(changed string) {
	for name, h := range n.held {
		if _, depends := h.basis[changed]; depends {
			h.basis = nil
			n.held[name] = h
		}
	}
}

// holds reports whether the prompt has d as it stands.
func (n *Notebook) holds(d *declaration) bool {
	return !slices.ContainsFunc(d.names, func(name name) bool { return !n.isValue(name.text) && n.held[name.text].basis == nil })
}

// followers lists the held declarations, each of which is entered again when it is stale and needed.
func (n *Notebook) followers() (names []string) {
	for name, h := range n.held {
		if h.declaration != nil {
			names = append(names, name)
		}
	}
	return names
}

// holdCell records what a cell has just made at the prompt. Only a function takes the place of its namesake for those that use it.
func (n *Notebook) holdCell(g *gathering, e *entry) {
	var values []string
	if e.main != nil {
		values = e.main.locals
	}
	for _, d := range e.declarations {
		for _, name := range d.names {
			if d.keyword != token.FUNC && d.keyword != token.IMPORT {
				n.outdate(name.text)
			}
			n.hold(name.text, holding{entry: e, declaration: d})
		}
	}
	for _, name := range values {
		n.outdate(name)
		n.hold(name, holding{entry: e})
	}
	n.holdAll(g, e.declarations)
}

func (n *Notebook) holdAll(g *gathering, list []*declaration) {
	s := n.newSurvey(g)
	for _, d := range list {
		for _, name := range d.names {
			if !n.isValue(name.text) {
				n.hold(name.text, holding{g.owner[d.cell], d, s.basisOf(name.text)})
			}
		}
	}
}

func (n *Notebook) hold(name string, h holding) {
	if n.held == nil {
		n.held = map[string]holding{}
	}
	n.held[name] = h
}
