package cell

import (
	"go/token"
	"maps"
	"slices"
)

// A holding is where a name at the notebook's prompt came from.
type holding struct {
	entry       *entry
	declaration *declaration // nil for a variable that statements made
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

// holds reports whether the prompt has d as it stands. A variable starts again when its cell is run again.
func (n *Notebook) holds(d *declaration) bool {
	if d.names == nil {
		return true
	}
	name := d.names[0].text
	old := n.held[name].declaration
	return n.isValue(name) || old == d || old != nil && d.keyword != token.VAR && old.keyword == d.keyword && old.Text() == d.Text()
}

// enter runs a cell at the prompt, after bringing that up to date with what the cell needs.
func (n *Notebook) enter(g *gathering, e *entry, engine Engine) error {
	needed := slices.DeleteFunc(slices.Clone(g.needed), func(d *declaration) bool { return d.cell == e.Cell })
	var stale []*declaration
	for before := -1; before < len(stale); {
		before = len(stale)
		for _, d := range needed {
			if !slices.Contains(stale, d) && (!n.holds(d) || slices.ContainsFunc(g.meanings(d), func(m *declaration) bool { return slices.Contains(stale, m) })) {
				stale = append(stale, d)
			}
		}
	}
	w := g.newWriter(e.Cell)
	w.AtPrompt = true
	for _, name := range slices.Sorted(maps.Keys(n.held)) {
		if !n.isValue(name) && (n.held[name].declaration == nil || !slices.ContainsFunc(g.rivals[name], func(d *declaration) bool {
			return d.cell == e.Cell || g.owner[d.cell].proven()
		})) {
			w.Forget = append(w.Forget, name)
			delete(n.held, name)
		}
	}
	for _, d := range slices.Concat(e.declarations, []*declaration{e.main}) {
		if d != nil {
			w.importFor(&declaration{Chunk: d.Chunk, cell: d.cell, uses: slices.DeleteFunc(slices.Clone(d.uses), func(u use) bool { return n.isValue(u.text) })})
		}
	}
	w.declarations(stale)
	if err := engine(w.finish()); err != nil {
		return err
	}
	for _, alias := range w.imports {
		n.hold(alias, holding{e, &declaration{keyword: token.IMPORT}})
	}
	n.holdAll(g, stale)
	err := engine(&Program{Source: e.Source, Cell: e.Cell, AtPrompt: true})
	if Errors(err) == nil {
		if n.holdAll(g, e.declarations); e.main != nil {
			for _, name := range e.main.locals {
				n.hold(name, holding{entry: e})
			}
		}
	}
	return err
}

func (n *Notebook) holdAll(g *gathering, list []*declaration) {
	for _, d := range list {
		for _, name := range d.names {
			n.hold(name.text, holding{g.owner[d.cell], d})
		}
	}
}

func (n *Notebook) hold(name string, h holding) {
	if n.held == nil {
		n.held = map[string]holding{}
	}
	n.held[name] = h
}
