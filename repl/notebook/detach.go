package notebook

import (
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/source"
)

// A Treatment is what [Notebook.Detach] does with a definition.
type Treatment int

// The treatments.
const (
	Private Treatment = iota // it comes along, under a name that no student's code may use
	Shared                   // it comes along under its own name
	Omitted                  // another notebook is to declare it
)

// PrivatePrefix starts the names of what is [Private]. To Go it is a letter.
const PrivatePrefix = "ʺ"

// Detach returns c in a form that means the same in any other notebook: every import
// and definition that it needs, and the statements below its %% line. That is how a
// teacher's check is carried from the master to a student's work.
func (n *Notebook) Detach(c *Cell, treat func(Definition) Treatment) (declarations, body string) {
	n.Inspect(c, func(p *Program) { declarations, body = p.selected.newWriter(c).detach(treat) })
	return declarations, body
}

func (w *writer) detach(treat func(Definition) Treatment) (declarations, body string) {
	isPrivate := func(d *declaration) bool { return d != w.main && treat(Definition{d}) == Private }
	var texts []string
	for i, d := range w.inOrder(w.list, w.main) {
		edits := append(w.importFor(d), w.renames(d, isPrivate, PrivatePrefix, "")...)
		switch {
		case d == w.main:
			body = d.edited(edits)
		case treat(Definition{d}) == Omitted:
		case d.isInit(): // numbered, since of two with one name only the later would count
			edits = slices.DeleteFunc(edits, func(e source.Edit) bool { return e.Start == d.names[0].offset })
			texts = append(texts, d.edited(append(edits, d.names[0].rename("init_"+PrivatePrefix+strconv.Itoa(100_000+i)))))
		default:
			texts = append(texts, d.edited(edits))
		}
	}
	var imports []string
	for path, alias := range w.imports {
		imports = append(imports, importText(alias, path))
	}
	for imp := range w.versionsOf(".") {
		imports = append(imports, importText(".", imp.path))
	}
	slices.Sort(imports)
	return strings.Join(append(imports, texts...), "\n") + "\n", strings.Trim(body, "\n")
}

func importText(alias, path string) string {
	if alias == source.PackageName(path) {
		return "import " + strconv.Quote(path)
	}
	return "import " + alias + " " + strconv.Quote(path)
}
