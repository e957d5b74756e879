package cell

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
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
func (def Definition) Declares(name string) bool { return slices.Contains(def.Names(), name) }

// Keyword is one of FUNC, TYPE, VAR and CONST.
func (def Definition) Keyword() token.Token { return def.d.keyword }

// Cell is where it stands.
func (def Definition) Cell() *Cell { return def.d.cell }

// IsInit reports whether it is a function that runs before main.
func (def Definition) IsInit() bool { return def.d.isInit() }

// Text returns it as a declaration of its own, keyword and all.
func (def Definition) Text() string { return def.d.edited(nil) }

// Syntax parses it, and gives a way to get the text of any part of it.
func (def Definition) Syntax() (ast.Decl, func(ast.Node) string) {
	chunk := def.d.Chunk
	file, start, _ := chunk.parse(token.NewFileSet(), def.d.keyword.String()+" ", 0) // it was parsed when it was read
	return file.Decls[0], func(n ast.Node) string { return chunk.Text()[n.Pos()-start : n.End()-start] }
}

// Needs returns the definitions that running c would take from the notebook and from
// c itself, in the order in which they are met. It takes every cell that parses to compile.
func (n *Notebook) Needs(c *Cell) []Definition { return definitions(n.gatherOnTrust(c).needed) }

// Reaches returns the definitions to which some names lead, their own included.
func (n *Notebook) Reaches(names ...string) []Definition {
	body := "%%\n"
	for _, name := range names {
		body += "_ = " + name + "\n"
	}
	return n.Needs(Read(&Source{Text: body}))
}

func (n *Notebook) gatherOnTrust(c *Cell) *gathering {
	parsed := slices.DeleteFunc(slices.Clone(n.entries), func(e *entry) bool { return e.standing == Refused })
	trusted := &Notebook{entries: parsed}
	trusted.Add("", c, Compiled)
	g := trusted.newGathering(trusted.entries, nil, func(string) {})
	g.gather(trusted.entries[len(trusted.entries)-1])
	return g
}

// A Treatment is what [Notebook.Detach] does with a definition.
type Treatment int

// The treatments.
const (
	Private Treatment = iota // it comes along, under a name that no student's code may use
	Shared                   // it comes along under its own name
	Omitted                  // another notebook is to declare it
)

// PrivateMark starts the names of what is [Private]. To Go it is a letter.
const PrivateMark = "ʺ"

// Detach returns c in a form that means the same in any other notebook: every import
// and definition that it needs, and the statements below its %% line.
func (n *Notebook) Detach(c *Cell, treat func(Definition) Treatment) (declarations, body string) {
	g := n.gatherOnTrust(c)
	w := g.newWriter(c)
	isPrivate := func(d *declaration) bool { return d != c.main && treat(Definition{d}) == Private }
	var texts []string
	for i, d := range w.inOrder(g.needed) {
		edits := append(w.importFor(d), w.renames(d, isPrivate, PrivateMark, "")...)
		switch {
		case d == c.main:
			body = d.edited(edits)
		case treat(Definition{d}) == Omitted:
		case d.isInit(): // numbered, since of two with one name only the later would count
			edits = slices.DeleteFunc(edits, func(e edit) bool { return e.name == d.names[0] })
			number := strconv.Itoa(100_000 + i)
			texts = append(texts, d.edited(append(edits, edit{d.names[0], "init_" + PrivateMark + number})))
		default:
			texts = append(texts, d.edited(edits))
		}
	}
	var imports []string
	for path, alias := range w.imports {
		imports = append(imports, importText(alias, path))
	}
	for _, d := range g.rivals["."] {
		imports = append(imports, importText(".", d.path))
	}
	slices.Sort(imports)
	return strings.Join(append(imports, texts...), "\n") + "\n", strings.Trim(body, "\n")
}

func importText(alias, path string) string {
	if alias == packageName(path) {
		return "import " + strconv.Quote(path)
	}
	return "import " + alias + " " + strconv.Quote(path)
}

// renames puts a prefix and a suffix on the names of the chosen declarations, wherever d declares or uses one.
func (g *gathering) renames(d *declaration, chosen func(*declaration) bool, prefix, suffix string) (edits []edit) {
	if _, _, isMethod := d.receiver(); !isMethod && chosen(d) {
		for _, n := range d.names {
			edits = append(edits, edit{n, prefix + n.text + suffix})
		}
	}
	for _, u := range d.uses {
		if g.rivals[u.text] == nil || u.key && g.hasField(u.text) {
			continue
		}
		if meaning := g.resolve(d, u.text); meaning != nil && meaning.keyword != token.IMPORT && chosen(meaning) {
			edits = append(edits, edit{u.name, prefix + u.text + suffix})
		}
	}
	return edits
}

func (g *gathering) hasField(name string) bool {
	return slices.ContainsFunc(g.needed, func(d *declaration) bool { return slices.Contains(d.fields, name) })
}

// edited returns the declaration's text after some edits, with its keyword unless it is statements.
func (d *declaration) edited(edits []edit) string {
	text := d.Text()
	slices.SortFunc(edits, func(a, b edit) int { return b.offset - a.offset })
	for _, e := range edits {
		text = text[:e.offset] + e.with + text[e.offset+len(e.text):]
	}
	if d.Kind == Statement {
		return text
	}
	return d.keyword.String() + " " + strings.TrimLeft(text, " ")
}
