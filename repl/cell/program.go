package cell

import (
	"cmp"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Program is a cell with all that it needs of a notebook, as one Go file.
type Program struct {
	// Source starts with the line "package main". Its positions are those of the
	// cells, for the compiler too, through line directives.
	Source *Source
	Cell   *Cell
	// Trial says that it is only to be compiled.
	Trial bool
	// AtPrompt says that Source is instead an input for a prompt that lasts as long
	// as the notebook, and which must first forget the names in Forget.
	AtPrompt bool
	Forget   []string
	// Followers are the names at that prompt which the notebook itself keeps up to date, so that none is ever stale.
	Followers []string
	// Unknown has the names that may be packages, but are neither imported nor guessed.
	Unknown []string

	sources    map[string][]*Source // by name: the inputs of one file share theirs
	gathered   *gathering
	references []Reference // to packages
}

// A writer puts a program's text together.
type writer struct {
	*gathering
	*Program
	text    strings.Builder
	pieces  []piece
	imports map[string]string // the name under which each path is imported
}

func (g *gathering) newWriter(c *Cell) *writer {
	w := &writer{gathering: g, Program: &Program{Cell: c, gathered: g, sources: map[string][]*Source{}}, imports: map[string]string{}}
	w.text.WriteString("package main\n")
	return w
}

func (g *gathering) program(c *Cell) *Program {
	w := g.newWriter(c)
	w.declarations(g.needed)
	if !c.HasMain() {
		w.text.WriteString("func main() {}\n")
	}
	return w.finish()
}

func (w *writer) finish() *Program {
	w.Source = &Source{Name: w.Cell.Source.Name, Text: w.text.String(), pieces: append(w.pieces, piece{w.text.Len(), Chunk{Source: w.Cell.Source}})}
	return w.Program
}

// inOrder returns declarations in GoNB's order, which is that in which variables and init functions take effect.
func (w *writer) inOrder(list []*declaration) []*declaration {
	key := func(d *declaration) string {
		switch e := d.cell.examination; {
		case d == w.Cell.main, e != nil && Definition{d}.Declares(e.First):
			return ""
		case d.cell.whole:
			return " "
		case d.names == nil:
			return "_"
		}
		return d.names[0].text
	}
	list = slices.DeleteFunc(slices.Clone(list), func(d *declaration) bool { return d == w.Cell.main && !w.Cell.HasMain() })
	slices.SortStableFunc(list, func(a, b *declaration) int {
		return cmp.Or(cmp.Compare(key(a), key(b)), slices.Index(w.entries, w.owner[a.cell])-slices.Index(w.entries, w.owner[b.cell]), a.Start-b.Start)
	})
	return list
}

// declarations writes them after their imports.
func (w *writer) declarations(list []*declaration) {
	list = w.inOrder(list)
	edits := map[*declaration][]edit{}
	for _, d := range list {
		edits[d] = w.importFor(d)
		if w.Cell.examination != nil {
			edits[d] = append(edits[d], w.renames(d, w.shadowsForExaminer, "", "ʹ")...)
		}
	}
	w.importUnnamed()
	for _, d := range list {
		w.declaration(d, edits[d])
	}
}

// An edit replaces a name in a declaration.
type edit struct {
	name
	with string
}

// place says that what is written next stands for a chunk.
func (w *writer) place(chunk Chunk) {
	line, column := chunk.At(0).Place()
	fmt.Fprintf(&w.text, "/*line %s:%d:%d*/", chunk.Source.Name, line, column)
	w.pieces = append(w.pieces, piece{w.text.Len(), chunk})
	if namesakes := w.sources[chunk.Source.Name]; !slices.Contains(namesakes, chunk.Source) {
		w.sources[chunk.Source.Name] = append(namesakes, chunk.Source)
	}
}

// importFor imports the packages that d uses. One whose name is taken, by a
// declaration or by another cell's import, gets another, which calls for edits.
func (w *writer) importFor(d *declaration) (edits []edit) {
	paths := map[string]string{}
	for _, u := range d.uses {
		if u.member == "" {
			continue
		}
		at := Chunk{d.Source, d.Start + u.offset, d.Start + u.offset, Import}
		path, known := paths[u.text]
		if !known {
			if meaning := w.resolve(d, u.text); meaning != nil {
				path, at = meaning.path, meaning.Chunk
			} else if !w.AtPrompt { // which guesses for itself, and knows its own variables
				path = w.guess(d, u.text)
			}
			paths[u.text] = path
		}
		if path == "" {
			continue
		}
		if e, ok := w.substitute(d, u, path); ok {
			edits = append(edits, e)
			continue
		}
		w.importAs(u.text, path, at)
		if w.imports[path] != u.text {
			edits = append(edits, edit{u.name, w.imports[path]})
		}
	}
	return edits
}

func (w *writer) importAs(alias, path string, at Chunk) {
	if w.imports[path] != "" {
		return
	}
	for slices.ContainsFunc(w.rivals[alias], w.has) || slices.Contains(slices.Collect(maps.Values(w.imports)), alias) {
		alias += "ʹ"
	}
	w.imports[path] = alias
	w.importLine(at, alias, path)
}

func (w *writer) importLine(at Chunk, alias, path string) {
	at.End = at.Start
	w.text.WriteString("import " + alias + " ")
	w.place(at)
	w.text.WriteString(strconv.Quote(path) + "\n")
}

// guess prefers the package that suits the whole program, so that its parts can share a *rand.Rand.
func (w *writer) guess(d *declaration, name string) string {
	var own, all []string
	for _, other := range w.needed {
		for _, u := range other.uses {
			if u.text == name && u.member != "" {
				all = append(all, u.member)
				if other == d {
					own = append(own, u.member)
				}
			}
		}
	}
	paths := Guess(name, slices.AppendSeq(all, maps.Keys(w.members))...)
	if paths == nil {
		if !slices.Contains(w.Unknown, name) {
			w.Unknown = append(w.Unknown, name)
		}
		return ""
	}
	return paths[max(0, slices.IndexFunc(paths, func(path string) bool { return MayHold(path, own) }))]
}

// importUnnamed adds the imports under _, and those under a dot if some name is left for them to explain.
func (w *writer) importUnnamed() {
	unexplained := slices.ContainsFunc(w.needed, func(d *declaration) bool {
		return slices.ContainsFunc(d.uses, func(u use) bool {
			return !u.key && token.IsExported(u.text) && w.rivals[u.text] == nil && types.Universe.Lookup(u.text) == nil
		})
	})
	done := map[string]bool{}
	for _, imp := range slices.Concat(w.rivals["_"], w.rivals["."]) {
		alias := imp.names[0].text
		if done[alias+imp.path] || w.leftOut[imp] || alias == "." && !unexplained || !w.counts(w.owner[imp.cell]) {
			continue
		}
		done[alias+imp.path] = true
		w.references = append(w.references, Reference{Position: imp.At(0), In: Definition{imp}, Path: imp.path})
		if imp.cell != w.Cell || alias == "." {
			w.because[imp] = imp
		}
		w.importLine(imp.Chunk, alias, imp.path)
	}
}

func (w *writer) declaration(d *declaration, edits []edit) {
	for _, n := range d.names {
		switch {
		case d.isInit():
			edits = append(edits, edit{n, "init"})
		case d != w.Cell.main && d.keyword != token.FUNC && w.lookup(n.text) != d: // as for a alone in var a, b = f()
			edits = slices.DeleteFunc(edits, func(e edit) bool { return e.name == n })
			edits = append(edits, edit{n, "_"})
		}
	}
	slices.SortFunc(edits, func(a, b edit) int { return a.offset - b.offset })
	rest, end := d.Chunk, "\n"
	switch {
	case d.Kind == Statement:
		w.text.WriteString("func main() {")
		if alias := w.imports["flag"]; alias != "" { // as GoNB's %% does
			w.text.WriteString(alias + ".Parse();")
		}
		end = "\n}\n"
	case d == w.Cell.main:
		w.text.WriteString("func main")
		rest.Start += d.names[0].offset + len("main")
	default:
		w.place(Chunk{d.Source, d.Start, d.Start, d.Kind})
		w.text.WriteString(d.keyword.String())
		if !strings.HasPrefix(d.Text(), " ") {
			w.text.WriteString(" ")
		}
	}
	for _, e := range edits {
		w.place(rest)
		w.text.WriteString(d.Source.Text[rest.Start:d.Start+e.offset] + e.with)
		rest.Start = d.Start + e.offset + len(e.text)
	}
	w.place(rest)
	w.text.WriteString(rest.Text() + end)
}

// Locate finds a place that the compiler or a stack trace names. With no column, it is the start of the line's code.
func (p *Program) Locate(file string, line, column int) Position {
	var source *Source
	for _, s := range p.sources[file[strings.LastIndexAny(file, `/\`)+1:]] {
		if source == nil || s.LineShift < line && (s.LineShift > source.LineShift || source.LineShift >= line) {
			source = s
		}
	}
	if source == nil {
		return Position{}
	}
	offset := 0
	for range line - 1 - source.LineShift {
		offset = min(lineEnd(source.Text, offset)+1, len(source.Text))
	}
	text := source.Text[offset:lineEnd(source.Text, offset)]
	if column == 0 {
		column = len(text) - len(strings.TrimLeft(text, " \t")) + 1
	}
	return Position{source, offset + min(column-1, len(text))}
}

// CompilerErrors turns what go build printed into errors at the cells' own lines. It returns nil if none names a cell.
func (p *Program) CompilerErrors(output string) error {
	const most = 5
	placed := regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?: (.*)`)
	var list []*Error
	for line := range strings.Lines(strings.ReplaceAll(output, "ʹ", "")) {
		line = strings.TrimRight(line, "\r\n")
		if m := placed.FindStringSubmatch(line); strings.HasPrefix(line, "\t") && list != nil {
			if m != nil {
				line = "\t" + line[strings.LastIndexAny(m[1], "\t/\\")+1:]
			}
			list[len(list)-1].Message += "\n" + line
		} else if m != nil {
			number, _ := strconv.Atoi(m[2])
			column, _ := strconv.Atoi(m[3])
			if at := p.Locate(m[1], number, column); at.Source != nil && m[4] != "too many errors" {
				list = append(list, &Error{Position: at, Message: m[4]})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b *Error) int { return cmp.Compare(a.Offset, b.Offset) })
	var joined []error
	for _, problem := range list[:min(len(list), most)] {
		joined = append(joined, problem)
	}
	if len(list) > most {
		joined = append(joined, fmt.Errorf("and %d more errors", len(list)-most))
	}
	return errors.Join(joined...)
}

// ReadProgram is for a process that has only a Program's text. It gets the cells' places back from the line directives.
func ReadProgram(text string) *Source {
	s := &Source{Text: text, pieces: []piece{{Chunk: Chunk{Source: new(Source)}}}}
	places := regexp.MustCompile(`/\*line ([^*:]*):(\d+):(\d+)\*/`).FindAllStringSubmatchIndex(text, -1)
	for i, at := range places {
		line, _ := strconv.Atoi(text[at[4]:at[5]])
		column, _ := strconv.Atoi(text[at[6]:at[7]])
		end, margin := len(text), min(max(column-1, 0), len(text))
		if i+1 < len(places) {
			end = places[i+1][0]
		}
		part := &Source{Name: text[at[2]:at[3]], LineShift: line - 1, Text: strings.Repeat(" ", margin) + text[at[1]:end]}
		s.pieces = append(s.pieces, piece{at[1], Chunk{Source: part, Start: margin, End: len(part.Text)}})
	}
	return s
}
