package notebook

import (
	"cmp"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"

	"queenslab/repl/source"
)

// A writer joins a selection into the text of a program.
//
// In a notebook each cell has its own imports, or none, while a Go file has one set. So the
// writer imports just the packages that the selected code uses, and where two things would
// share a name in the file, it gives one of them another.
type writer struct {
	*selection
	*Program
	out       source.Builder
	main      *declaration      // the cell's, if the program has it
	isolation *Isolation        // the cell's, likewise
	imports   map[string]string // the name under which each path is imported
}

func (s *selection) newWriter(c *Cell) *writer {
	w := &writer{selection: s, Program: &Program{Cell: c, selected: s}, imports: map[string]string{}}
	if c.HasMain() && s.has(c.main) {
		w.main, w.isolation = c.main, c.isolation
	}
	w.out.Add(packageClause + "\n")
	return w
}

func (s *selection) program(c *Cell, mode Mode) *Program {
	w := s.newWriter(c)
	w.Mode = mode
	w.writeAll(s.list)
	if w.main == nil {
		w.startMain()
		w.out.Add("() {}\n")
	}
	return w.finish()
}

func (w *writer) finish() *Program {
	w.Source = w.out.Source(w.Cell.Source)
	return w.Program
}

// inOrder sorts declarations as GoNB does, by name. That is the order in which variables and init
// functions take effect, where they do not depend on each other. Those of a Go file keep their order.
func (s *selection) inOrder(list []*declaration, main *declaration) []*declaration {
	key := func(d *declaration) string {
		switch {
		case d == main, d.cell.isolation != nil && d.declares(d.cell.isolation.First):
			return ""
		case d.cell.inTextOrder:
			return " "
		case d.names == nil:
			return "_"
		}
		return d.names[0].text
	}
	return slices.SortedStableFunc(slices.Values(list), func(a, b *declaration) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), s.entryOf[a.cell].order-s.entryOf[b.cell].order, a.Start-b.Start)
	})
}

// writeAll writes declarations after their imports. Loose statements are left out.
func (w *writer) writeAll(list []*declaration) {
	list = slices.DeleteFunc(w.inOrder(list, w.main), func(d *declaration) bool { return d.Kind == source.Statement && d != w.main })
	edits := map[*declaration][]source.Edit{}
	for _, d := range list {
		edits[d] = w.importFor(d)
		if w.isolation != nil {
			edits[d] = append(edits[d], w.renames(d, w.shadowsPredeclared, "", source.Prime)...)
		}
	}
	w.importUnnamed()
	for _, d := range list {
		w.write(d, edits[d])
	}
}

func (w *writer) startMain() {
	w.out.Add("func ")
	w.mainAt = w.out.Len()
	w.out.Add("main")
}

func (w *writer) write(d *declaration, edits []source.Edit) {
	switch {
	case d.Kind == source.Statement:
		w.startMain()
		w.out.Add("() {")
		if alias := w.imports["flag"]; alias != "" { // as GoNB's %% does
			w.out.Add(alias + ".Parse();")
		}
		w.out.Copy(d.Chunk, edits...)
		w.out.Add("\n}\n")
		return
	case d == w.main:
		w.startMain()
		edits = append(edits, d.names[0].rename(""))
	case d.isInit():
		w.out.AddAt(d.At(0), "func")
		edits = append(edits, d.names[0].rename("init"))
	default:
		w.out.AddAt(d.At(0), d.keyword.String())
		if !strings.HasPrefix(d.Text(), " ") {
			w.out.Add(" ")
		}
		for _, n := range d.names {
			if d.keyword != token.FUNC && w.lookup(n.text) != d { // another cell has replaced just the a of var a, b = f()
				edits = slices.DeleteFunc(edits, func(e source.Edit) bool { return e.Start == n.offset })
				edits = append(edits, n.rename("_"))
			}
		}
	}
	w.out.Copy(d.Chunk, edits...)
	w.out.Add("\n")
}

// importFor imports the packages that d uses. One whose name is taken, by a
// declaration or by another cell's import, gets another, which calls for edits.
func (w *writer) importFor(d *declaration) (edits []source.Edit) {
	paths := map[string]string{}
	for _, u := range d.uses {
		if u.member == "" || w.Mode == AtPrompt && w.isValue(u.text) {
			continue
		}
		at := d.At(u.offset)
		path, known := paths[u.text]
		if !known {
			if meaning := w.resolve(d, u.text); meaning != nil {
				path, at = meaning.path, meaning.At(0)
			} else if w.Mode != AtPrompt { // which guesses for itself
				path = w.guess(d, u.text)
			}
			paths[u.text] = path
		}
		if path == "" {
			continue
		}
		r := Reference{Position: d.At(u.offset), In: Definition{d}, Path: path, Name: u.member}
		w.references = append(w.references, r)
		if substitute := w.isolation.substitute(r); substitute != "" {
			edits = append(edits, source.Edit{Start: u.offset, End: u.end, Text: substitute})
			continue
		}
		w.importAs(u.text, path, at)
		if w.imports[path] != u.text {
			edits = append(edits, u.rename(w.imports[path]))
		}
	}
	return edits
}

func (w *writer) importAs(alias, path string, at source.Position) {
	if w.imports[path] != "" {
		return
	}
	for w.hasName(alias) || slices.Contains(slices.Collect(maps.Values(w.imports)), alias) {
		alias += source.Prime
	}
	w.imports[path] = alias
	w.writeImport(at, alias, path)
}

func (w *writer) writeImport(at source.Position, alias, path string) {
	w.out.Add("import " + alias + " ")
	w.out.AddAt(at, strconv.Quote(path)+"\n")
}

// guess returns the path of a package that has no import, or "". It prefers the
// one that suits the whole program, so that its parts can share a *rand.Rand.
func (w *writer) guess(d *declaration, name string) string {
	paths := source.Guess(name)
	if paths == nil {
		if !slices.Contains(w.Unknown, name) {
			w.Unknown = append(w.Unknown, name)
		}
		return ""
	}
	if len(paths) == 1 {
		return paths[0]
	}
	paths = source.Guess(name, slices.AppendSeq(membersOf(name, w.list...), maps.Keys(w.members))...)
	own := membersOf(name, d)
	return paths[max(0, slices.IndexFunc(paths, func(path string) bool { return source.MayHold(path, own) }))]
}

// membersOf returns what some declarations select from a name.
func membersOf(name string, list ...*declaration) (members []string) {
	for _, d := range list {
		for _, u := range d.uses {
			if u.text == name && u.member != "" {
				members = append(members, u.member)
			}
		}
	}
	return members
}

// importUnnamed adds the imports under _, and those under a dot if some name is left for them to explain.
func (w *writer) importUnnamed() {
	unexplained := slices.ContainsFunc(w.list, func(d *declaration) bool {
		return slices.ContainsFunc(d.uses, func(u use) bool {
			return !u.key && token.IsExported(u.text) && len(w.declsByName[u.text]) == 0
		})
	})
	done := map[string]bool{}
	for _, alias := range []string{"_", "."} {
		for imp := range w.versionsOf(alias) {
			if done[alias+imp.path] || w.excluded[imp] || alias == "." && !unexplained || !w.counts(imp.cell) {
				continue
			}
			done[alias+imp.path] = true
			w.references = append(w.references, Reference{Position: imp.At(0), In: Definition{imp}, Path: imp.path})
			if imp.cell != w.Cell || alias == "." {
				w.neededBy[imp] = imp // it is optional, so an error in it only has it excluded
			}
			w.writeImport(imp.At(0), alias, imp.path)
		}
	}
}

// renames puts a prefix and a suffix on the names of the chosen declarations, wherever d declares or uses one.
func (s *selection) renames(d *declaration, chosen func(*declaration) bool, prefix, suffix string) (edits []source.Edit) {
	if _, _, isMethod := d.receiver(); !isMethod && chosen(d) {
		for _, n := range d.names {
			edits = append(edits, n.rename(prefix+n.text+suffix))
		}
	}
	for _, u := range d.uses {
		if len(s.declsByName[u.text]) == 0 || u.key && s.hasField(u.text) {
			continue
		}
		if meaning := s.resolve(d, u.text); meaning != nil && !meaning.isImport() && chosen(meaning) {
			edits = append(edits, u.rename(prefix+u.text+suffix))
		}
	}
	return edits
}

func (s *selection) hasField(name string) bool {
	return slices.ContainsFunc(s.list, func(d *declaration) bool { return slices.Contains(d.fields, name) })
}
