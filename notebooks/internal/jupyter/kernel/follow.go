package kernel

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A follower keeps the kernel's notebook in step with its file, as saved.go describes.
type follower struct {
	*locator
	history
	saved savedNotebook
	// declarers has the saved cells that declare each name.
	declarers map[string][]mark.Cell
}

// catchUp reads the file if it has been saved again, and makes nb hold what it does. Running is the id of the cell that is about to run.
func (f *follower) catchUp(nb *notebook.Notebook, running string) {
	path := f.find()
	if path == f.saved.path && modified(path).Equal(f.saved.at) {
		return
	}
	f.saved, f.declarers = readSaved(path), map[string][]mark.Cell{} // one that is half written is read again next time
	for _, c := range f.saved.Cells {
		for _, name := range namesIn(c) {
			f.declarers[name] = append(f.declarers[name], c)
		}
	}
	// A client may have ids of its own for the cells, and then the file says nothing about them.
	if slices.ContainsFunc(f.saved.Cells, func(c mark.Cell) bool { return c.ID != "" && (c.ID == running || nb.Held(c.ID) != nil) }) {
		f.arrange(nb)
	}
}

// arrange gives nb the saved cells in the order in which marking takes them, and then those that have run since.
// Of the saved cells that it has never run, it gets only those into which code of its own has moved, as by a split.
func (f *follower) arrange(nb *notebook.Notebook) {
	isNewer := map[string]bool{}
	for _, e := range f.since(f.saved) {
		isNewer[e.ID] = true
	}
	heldIDs, heldCells := nb.Cells()
	moved := f.namesThatLeft(heldIDs, heldCells, isNewer)

	var ids []string
	var cells []*notebook.Cell
	inFile := map[string]bool{}
	for _, i := range mark.InOrderOfRunning(f.saved.Cells) {
		saved := f.saved.Cells[i]
		held := nb.Held(saved.ID)
		if isNewer[saved.ID] || inFile[saved.ID] || held == nil && !slices.ContainsFunc(namesIn(saved), func(name string) bool { return moved[name] }) {
			continue
		}
		c := notebook.Read(&source.Source{Name: fmt.Sprintf("cell %d from the top", i+1), Text: source.Clean(saved.Source)})
		if held != nil && held.HasSameCode(c) {
			c = held
		}
		inFile[saved.ID], ids, cells = true, append(ids, saved.ID), append(cells, c)
	}
	for i, id := range heldIDs {
		if isNewer[id] || id == "" || f.shared && !inFile[id] {
			ids, cells = append(ids, id), append(cells, heldCells[i])
		}
	}
	nb.Arrange(ids, cells)
}

// namesThatLeft returns the names that a held cell declares, and its saved version no longer does.
func (f *follower) namesThatLeft(ids []string, cells []*notebook.Cell, isNewer map[string]bool) map[string]bool {
	left := map[string]bool{}
	for i, c := range cells {
		for _, name := range c.Names() {
			if !isNewer[ids[i]] && !slices.ContainsFunc(f.declarers[name], func(saved mark.Cell) bool { return saved.ID == ids[i] }) {
				left[name] = true
			}
		}
	}
	return left
}

// countToBeat returns the highest execution count among the other saved cells that declare one of a cell's names.
//
// Of two declarations the one run last counts, and marking can tell which that is only by those counts. They
// start again from 1 when the kernel does, so a cell that is run then must be numbered above its older twin.
func (f *follower) countToBeat(c mark.Cell) (highest int) {
	for _, name := range namesIn(c) {
		for _, other := range f.declarers[name] {
			if other.ID != c.ID && !sameText(other, c) {
				highest = max(highest, other.Count)
			}
		}
	}
	return highest
}

// candidates returns the files that may be the kernel's notebook.
func (f *follower) candidates() []string {
	if f.saved.Name != "" {
		return []string{f.saved.path}
	}
	names, _ := filepath.Glob("*.ipynb")
	return names
}

// worksheet returns the kernel's notebook. If the client names none, it is the worksheet in this
// folder that has the most of the cells that have run, and of equals the one that was saved last.
func (f *follower) worksheet() (likeliest savedNotebook) {
	if f.saved.Name != "" {
		return f.saved
	}
	for _, name := range f.candidates() {
		saved := readSaved(name)
		if saved.Metadata != "" && cmp.Or(f.countIn(saved)-f.countIn(likeliest), saved.at.Compare(likeliest.at)) > 0 {
			likeliest = saved
		}
	}
	return likeliest
}
