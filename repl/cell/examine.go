package cell

import (
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// An Examination is how a cell that judges a notebook is joined to it, so that
// the notebook cannot change what the cell means.
type Examination struct {
	// Sees names what the cell asks of the notebook. Any other of Go's own names, such as len, is Go's to it.
	Sees []string
	// First is the variable of the cell's that is initialised before any other.
	First string
	// Substitute returns a name of the cell's to stand in for a package's member, or "".
	Substitute func(Reference) string
}

// Examines makes c such a cell, for when it is run.
func (c *Cell) Examines(e Examination) { c.examination = &e }

// A Reference is a use of a name that is not the declaration's own.
type Reference struct {
	Position
	In Definition
	// Path is the package's, or empty for one of Go's own names or the notebook's.
	Path string
	// Name is empty for an import under _.
	Name string
}

// String spells it as a program that imports the package plainly would.
func (r Reference) String() string {
	if r.Path == "" {
		return r.Name
	}
	return strings.TrimSuffix(packageName(r.Path)+"."+r.Name, ".")
}

// Definitions returns those that the program holds.
func (p *Program) Definitions() []Definition { return definitions(p.gathered.needed) }

// References returns what the program uses in the definitions that it took from other cells than its own.
func (p *Program) References() []Reference {
	return slices.DeleteFunc(p.allReferences(), func(r Reference) bool { return r.In.Cell() == p.Cell })
}

// Uses reports whether any part of the program uses one of these members of a package.
func (p *Program) Uses(path string, members ...string) bool {
	return slices.ContainsFunc(p.allReferences(), func(r Reference) bool { return r.Path == path && slices.Contains(members, r.Name) })
}

func (p *Program) allReferences() []Reference {
	all := slices.Clone(p.references)
	for _, d := range p.gathered.needed {
		all = append(all, p.gathered.plainUses(d)...)
	}
	return all
}

// Selects reports whether a definition has the name after a dot.
func (def Definition) Selects(member string) bool { return slices.Contains(def.d.members, member) }

// hidesFromExaminer reports whether a use in d of one of Go's own names means Go's, whatever the notebook declares.
func (d *declaration) hidesFromExaminer(name string) bool {
	e := d.cell.examination
	return e != nil && types.Universe.Lookup(name) != nil && !slices.Contains(e.Sees, name) && !slices.Contains(d.cell.Names(), name)
}

// shadowsForExaminer reports whether d must be renamed, to leave one of Go's own names to the examining cell.
func (w *writer) shadowsForExaminer(d *declaration) bool {
	e := w.Cell.examination
	return e != nil && d.cell != w.Cell && slices.ContainsFunc(d.names, func(n name) bool {
		return types.Universe.Lookup(n.text) != nil && !slices.Contains(e.Sees, n.text)
	})
}

// substitute records a use of a package's member, and returns the edit that the examining cell asks for, if any.
func (w *writer) substitute(d *declaration, u use, path string) (edit, bool) {
	r := Reference{Position: d.At(u.offset), In: Definition{d}, Path: path, Name: u.member}
	w.references = append(w.references, r)
	if w.Cell.examination == nil {
		return edit{}, false
	}
	with := w.Cell.examination.Substitute(r)
	return edit{name{d.Text()[u.offset:u.end], u.offset}, with}, with != ""
}

// plainUses returns the uses in d that have no package's name in front.
func (g *gathering) plainUses(d *declaration) (references []Reference) {
	for _, u := range d.uses {
		if u.key {
			continue
		}
		r := Reference{Position: d.At(u.offset), In: Definition{d}, Name: u.text}
		isDeclared, isGos := slices.ContainsFunc(g.rivals[u.text], g.has), types.Universe.Lookup(u.text) != nil
		if isDeclared != isGos { // a student's own max is not Go's
			references = append(references, r)
		}
		for _, imp := range g.rivals["."] {
			if !isDeclared && token.IsExported(u.text) {
				r.Path = imp.path
				references = append(references, r)
			}
		}
	}
	return references
}
