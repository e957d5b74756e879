package notebook

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"queenslab/repl/source"
)

// A Definition is the least that can be compiled apart from its neighbours: a
// function, a method, one line of a group of types or variables, or a group of constants.
type Definition struct{ d *declaration }

// Definitions returns what stands above a cell's %% line, but for its imports.
func (c *Cell) Definitions() []Definition { return definitions(c.declarations) }

func definitions(declarations []*declaration) (list []Definition) {
	for _, d := range declarations {
		if d.keyword != token.IMPORT && d != d.cell.main {
			list = append(list, Definition{d})
		}
	}
	return list
}

// Imports returns a cell's own imports, each as it would stand in a group.
func (c *Cell) Imports() (specs []string) {
	for _, d := range c.declarations {
		if d.keyword == token.IMPORT {
			specs = append(specs, d.Text())
		}
	}
	return specs
}

// Names returns what it declares, with a method as Type.Method.
func (def Definition) Names() (names []string) {
	for _, n := range def.d.names {
		names = append(names, n.text)
	}
	return names
}

// Declares reports whether name is one of its [Definition.Names].
func (def Definition) Declares(name string) bool { return def.d.declares(name) }

// Keyword is one of FUNC, TYPE, VAR and CONST.
func (def Definition) Keyword() token.Token { return def.d.keyword }

// Position is where it starts.
func (def Definition) Position() source.Position { return def.d.At(0) }

// Contains reports whether a position lies in it.
func (def Definition) Contains(at source.Position) bool { return def.d.contains(at) }

// Receiver returns the type and the name of a method, and empty strings for anything else.
func (def Definition) Receiver() (owner, method string) {
	if owner, method, isMethod := def.d.receiver(); isMethod {
		return owner, method
	}
	return "", ""
}

// Selects reports whether it has the name after a dot.
func (def Definition) Selects(member string) bool { return slices.Contains(def.d.members, member) }

// AssignsTo reports whether the left of one of its assignments starts with a name that is not its own.
func (def Definition) AssignsTo(name string) bool {
	return slices.Contains(def.d.assigns, name) && slices.ContainsFunc(def.d.uses, func(u use) bool { return u.text == name })
}

// IsInitialiser reports whether it can have side effects before main starts.
func (def Definition) IsInitialiser() bool { return def.d.isInitialiser }

// IsFromMain reports whether [ReadScript] made it of a statement in a file's function main.
func (def Definition) IsFromMain() bool { return def.d.cell.script.inMain }

// Cell is where it stands.
func (def Definition) Cell() *Cell { return def.d.cell }

// IsInit reports whether it is a function that runs before main.
func (def Definition) IsInit() bool { return def.d.isInit() }

// Text returns it as a declaration of its own, keyword and all.
func (def Definition) Text() string { return def.d.edited(nil) }

// Syntax parses it, and gives a way to get the text of any part of it.
func (def Definition) Syntax() (ast.Decl, func(ast.Node) string) {
	chunk := def.d.Chunk
	file, start, _ := chunk.ParseAfter(token.NewFileSet(), def.d.keyword.String()+" ", 0) // it was parsed when it was read
	return file.Decls[0], func(n ast.Node) string { return chunk.Text()[n.Pos()-start : n.End()-start] }
}

// Needs returns the definitions that running c would take from the notebook and from
// c itself, in the order in which they are met. It takes every cell that parses to compile.
func (n *Notebook) Needs(c *Cell) (needed []Definition) {
	n.Inspect(c, func(p *Program) { needed = p.Definitions() })
	return needed
}

// Inspect lends out the program that running c would give, if every cell that parses compiled. The notebook does not keep c.
func (n *Notebook) Inspect(c *Cell, look func(*Program)) {
	e := newEntry("", c, Compiled)
	n.insert(e)
	defer n.drop(e)
	r := n.trusting()
	r.assumed = []*entry{e}
	s := r.newSelection()
	s.addCell(c, false)
	look(s.program(c, Execute))
}

// Reaches returns the definitions to which some names lead, their own included.
func (n *Notebook) Reaches(names ...string) []Definition {
	body := "%%\n"
	for _, name := range names {
		body += "_ = " + name + "\n"
	}
	return n.Needs(Read(&source.Source{Text: body}))
}

// edited returns the declaration's text after some edits, with its keyword unless it is statements.
func (d *declaration) edited(edits []source.Edit) string {
	text := source.Apply(d.Text(), edits)
	if d.Kind == source.Statement {
		return text
	}
	return d.keyword.String() + " " + strings.TrimLeft(text, " ")
}
