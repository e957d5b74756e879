package notebook

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"

	"queenslab/repl/source"
)

// A Notebook holds the cells that have been run, and applies the rules in the
// package comment. It is not safe for concurrent use.
type Notebook struct {
	graph
	entries []*entry // in the order of running
	byID    map[string]*entry
	entryOf map[*Cell]*entry
	// cellsByName has the cells that declare each name, or were meant to but do not parse.
	cellsByName map[string][]*Cell
	added       int // how many entries there have ever been

	prompt promptState
	trials map[string]error // how each set of initialisers ended when it was tried, by its code
}

// New returns an empty notebook.
func New() *Notebook {
	n := &Notebook{prompt: newPromptState(), trials: map[string]error{}}
	n.dropAll()
	return n
}

func (n *Notebook) dropAll() {
	for _, e := range n.entries {
		n.prompt.touch(e)
	}
	n.graph, n.entries = newGraph(), nil
	n.byID, n.entryOf, n.cellsByName = map[string]*entry{}, map[*Cell]*entry{}, map[string][]*Cell{}
}

// A Status is what is known of a cell.
type Status int

// The statuses of a cell.
const (
	// Unchecked is that of a cell that failed to compile, or was never compiled. It is
	// compiled when one of its names is needed, since what it lacked may have come.
	Unchecked Status = iota
	Compiled
	Finished // it compiled, and ran to its end
	Rejected // it declares nothing until it is run again
)

// An entry is a cell as one notebook holds it.
type entry struct {
	*Cell
	id      string
	order   int // greater for a cell that was run later
	status  Status
	removed map[string]bool // the names that %rm has taken away
	// failedText is the last program in which it did not compile, which need not be compiled again.
	failedText string
}

func (e *entry) compiles() bool { return e.status == Compiled || e.status == Finished }

// Add takes in a cell, as if it had been run last. It replaces the cell with the same id, unless that is empty.
func (n *Notebook) Add(id string, c *Cell, status Status) { n.insert(newEntry(id, c, status)) }

func newEntry(id string, c *Cell, status Status) *entry {
	if c.Err != nil {
		status = Rejected
	}
	return &entry{Cell: c, id: id, status: status, removed: map[string]bool{}}
}

func (n *Notebook) insert(e *entry) {
	n.Delete(e.id)
	n.added++
	e.order = n.added
	n.entries, n.entryOf[e.Cell] = append(n.entries, e), e
	if e.id != "" {
		n.byID[e.id] = e
	}
	for _, d := range e.declarations {
		n.add(d)
	}
	for _, name := range e.Names() {
		n.cellsByName[name] = append(n.cellsByName[name], e.Cell)
	}
	n.prompt.touch(e)
}

func (n *Notebook) setStatus(e *entry, status Status) {
	e.status = status
	n.prompt.touch(e)
}

// Delete forgets a cell.
func (n *Notebook) Delete(id string) {
	if e := n.byID[id]; e != nil {
		n.drop(e)
	}
}

func (n *Notebook) drop(e *entry) {
	at := slices.Index(n.entries, e)
	n.entries = slices.Delete(n.entries, at, at+1)
	delete(n.byID, e.id)
	delete(n.entryOf, e.Cell)
	for _, d := range e.declarations {
		n.remove(d)
	}
	for _, name := range e.Names() {
		n.cellsByName[name] = slices.DeleteFunc(n.cellsByName[name], func(c *Cell) bool { return c == e.Cell })
	}
	n.prompt.touch(e)
}

// Held returns the cell that the notebook holds under an id, or nil.
func (n *Notebook) Held(id string) *Cell {
	if e := n.byID[id]; e != nil {
		return e.Cell
	}
	return nil
}

// Cells returns the cells that the notebook holds and their ids, in the order of running.
func (n *Notebook) Cells() (ids []string, cells []*Cell) {
	for _, e := range n.entries {
		ids, cells = append(ids, e.id), append(cells, e.Cell)
	}
	return ids, cells
}

// Arrange makes the notebook hold just these cells, as if they had been run in this order.
// One that it held with the same code keeps its status and its values. The others are [Unchecked].
func (n *Notebook) Arrange(ids []string, cells []*Cell) {
	byID, entryOf := n.byID, n.entryOf
	n.dropAll()
	for i, c := range cells {
		e := cmp.Or(entryOf[c], byID[ids[i]])
		if e != nil && e.HasSameCode(c) {
			e.Source.Name = c.Source.Name
		} else {
			e = newEntry(ids[i], c, Unchecked)
		}
		n.insert(e)
	}
}

// Remove forgets a name, as %rm does, until a cell that declares it is run again. It reports whether there was one.
func (n *Notebook) Remove(name string) (found bool) {
	name = strings.Replace(name, "~", ".", 1) // as GoNB writes a method
	var homes []*entry
	for d := range n.versionsOf(name) {
		homes = append(homes, n.entryOf[d.cell])
	}
	if n.isValue(name) {
		homes = append(homes, n.prompt.values[name])
	}
	for _, e := range homes {
		e.removed[name] = true
		n.prompt.touch(e)
	}
	return homes != nil
}

// versionsOf yields the declarations of a name that %rm has left, the one run last first.
func (n *Notebook) versionsOf(name string) iter.Seq[*declaration] {
	return func(yield func(*declaration) bool) {
		for _, d := range slices.Backward(n.declsByName[name]) {
			if !n.entryOf[d.cell].removed[name] && !yield(d) {
				return
			}
		}
	}
}

// Declared returns each name that is in force, with the cell that declares it. Imports are left out.
func (n *Notebook) Declared() map[string]*Cell {
	declared := map[string]*Cell{}
	for _, e := range n.entries {
		for _, name := range e.Names() {
			if e.compiles() && !e.removed[name] {
				declared[name] = e.Cell
			}
		}
	}
	return declared
}

// Overview returns all that would be in force if a cell were run, as far as that
// cell parses, with every import. It serves completion, and may not compile.
func (n *Notebook) Overview(id string, c *Cell) *source.Source {
	all := New()
	for _, e := range n.entries {
		if e.status != Rejected {
			all.insert(&entry{Cell: e.Cell, id: e.id, status: Compiled, removed: e.removed})
		}
	}
	all.insert(&entry{Cell: c, id: id, status: Compiled})
	s := all.trusting().newSelection()
	w := s.newWriter(&Cell{Source: c.Source})
	for _, e := range slices.Backward(all.entries) {
		for _, d := range e.declarations {
			if d.isImport() {
				w.importAs(d.names[0].text, d.path, d.At(0))
			} else if s.inForce(d) {
				s.add(d, nil)
			}
		}
	}
	w.writeAll(s.list)
	return &source.Source{Name: c.Source.Name, Text: regexp.MustCompile(`/\*line [^*]*\*/`).ReplaceAllString(w.finish().Source.Text, "")}
}
