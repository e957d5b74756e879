package notebook

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"queenslab/repl/source"
)

// A Mode is what an [Engine] is to do with a program.
type Mode int

// The modes.
const (
	// Execute compiles the program and runs it.
	Execute Mode = iota
	// CompileOnly runs none of it.
	CompileOnly
	// InitOnly runs a program that has only initialisers, with no input, and shows nothing of its output.
	InitOnly
	// AtPrompt enters the text, which is no whole program, at a prompt that lasts as long as the notebook.
	AtPrompt
)

// A Program is a cell with all that it needs of a notebook, as one Go file.
type Program struct {
	// Source starts with the line "package main". Its positions are those of the
	// cells, for the compiler too, through line directives.
	Source *source.Source
	Cell   *Cell
	Mode   Mode
	// Unknown has the names that may be packages, but are neither imported nor guessed.
	Unknown []string

	// Forget has the names that the prompt must forget first, in the mode AtPrompt.
	Forget []string
	// Follows reports whether the notebook keeps a name at that prompt up to date, so that it is never stale.
	Follows func(name string) bool

	selected   *selection
	references []Reference // to packages
	mainAt     int         // the offset of the name of the function main
}

const packageClause = "package main"

// Repackaged returns the program's text as a file of another package, with more imports and another name for main.
func (p *Program) Repackaged(pkg, main string, importSpecs ...string) string {
	head := "package " + pkg
	for _, spec := range importSpecs {
		head += "; import " + spec
	}
	return source.Apply(p.Source.Text, []source.Edit{{End: len(packageClause), Text: head}, {Start: p.mainAt, End: p.mainAt + len("main"), Text: main}})
}

// Edited returns the program after some edits that add no line.
func (p *Program) Edited(edits []source.Edit) *Program {
	edited := *p
	edited.Source = p.Source.Edited(edits)
	for _, e := range edits {
		if e.End <= p.mainAt {
			edited.mainAt += len(e.Text) - (e.End - e.Start)
		}
	}
	return &edited
}

// Definitions returns those that the program holds.
func (p *Program) Definitions() []Definition {
	if p.selected == nil {
		return nil
	}
	return definitions(p.selected.list)
}

// Reach returns some of the program's definitions, with all that they name and the methods that they call.
func (p *Program) Reach(roots ...Definition) []Definition {
	s := p.selected.newSelection()
	s.excluded = p.selected.excluded
	for _, def := range roots {
		s.add(def.d, nil)
	}
	s.addRequired()
	return definitions(s.list)
}

// ReachOfCell is [Program.Reach] from the program's own cell.
func (p *Program) ReachOfCell() (roots []Definition) {
	for _, d := range p.selected.rootsOf(p.Cell) {
		roots = append(roots, Definition{d})
	}
	return p.Reach(roots...)
}

// A Reference is a use of a name that is not the declaration's own.
type Reference struct {
	source.Position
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
	return strings.TrimSuffix(source.PackageName(r.Path)+"."+r.Name, ".")
}

// References returns what the program uses in the definitions that it took from other cells than its own.
func (p *Program) References() []Reference {
	return slices.DeleteFunc(p.allReferences(), func(r Reference) bool { return r.In.Cell() == p.Cell })
}

// Uses reports whether any part of the program uses one of these members of a package.
func (p *Program) Uses(path string, members ...string) bool {
	return slices.ContainsFunc(p.allReferences(), func(r Reference) bool { return r.Path == path && slices.Contains(members, r.Name) })
}

// SelectsAny reports whether the program has a chosen name after a dot, or as a key in a literal.
func (p *Program) SelectsAny(chosen func(member string) bool) bool {
	return slices.ContainsFunc(p.selected.list, func(d *declaration) bool {
		return slices.ContainsFunc(d.members, chosen) || slices.ContainsFunc(d.fields, chosen)
	})
}

func (p *Program) allReferences() []Reference {
	all := slices.Clone(p.references)
	for _, d := range p.selected.list {
		all = append(all, p.selected.unqualifiedUses(d)...)
	}
	return all
}

// unqualifiedUses returns the uses in d that have no package's name in front.
func (s *selection) unqualifiedUses(d *declaration) (references []Reference) {
	for _, u := range d.uses {
		if u.key {
			continue
		}
		r := Reference{Position: d.At(u.offset), In: Definition{d}, Name: u.text}
		isDeclared := s.hasName(u.text)
		if isDeclared != isPredeclared(u.text) { // a student's own max is not Go's
			references = append(references, r)
		}
		for imp := range s.versionsOf(".") {
			if !isDeclared && token.IsExported(u.text) {
				r.Path = imp.path
				references = append(references, r)
			}
		}
	}
	return references
}

func isPredeclared(name string) bool { return types.Universe.Lookup(name) != nil }
