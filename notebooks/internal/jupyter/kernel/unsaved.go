package kernel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/cell"
)

// A savedNotebook is a notebook's file. Its Name is empty if there is none.
type savedNotebook struct {
	mark.Work
	at   time.Time
	data map[string][]byte
}

func readSaved(path string) (saved savedNotebook) {
	info, err := os.Stat(path)
	if err != nil {
		return saved
	}
	content, _ := ipynb.ReadFile(path) // with none, it does not parse
	nb, err := ipynb.Parse(content)
	if err != nil {
		return saved
	}
	saved = savedNotebook{Work: mark.WorkOf(nb), at: info.ModTime()}
	saved.Name = filepath.Base(path)
	saved.data, _ = nb.DataFiles(filepath.Dir(path)) // a check that misses one says so
	return saved
}

// saveTimes returns when each notebook that may be the kernel's was last saved.
func saveTimes() (times []time.Time) {
	names, _ := filepath.Glob("*.ipynb")
	for _, name := range append(names, os.Getenv("JPY_SESSION_NAME")) {
		if info, err := os.Stat(name); err == nil {
			times = append(times, info.ModTime())
		}
	}
	return times
}

// A history has the latest that the kernel has heard of each cell, which the saved file may not have yet.
type history struct {
	events []event
	listed []string // as deleted, by the last request
}

type event struct {
	mark.Cell
	deleted bool
	saves   []time.Time // the files' times when it happened
}

// precedes reports whether the file was saved after the event. It compares the file's time only
// with those of files, since a disk's clock is coarser than ours, and a server's may be wrong.
func (e event) precedes(saved savedNotebook) bool {
	return saved.Name != "" && !slices.ContainsFunc(e.saves, saved.at.Equal)
}

func (h *history) note(ran mark.Cell, deleted []string) {
	saves := saveTimes()
	for _, id := range deleted {
		if !slices.Contains(h.listed, id) { // JupyterLab repeats the list throughout a Run All
			h.add(event{mark.Cell{ID: id}, true, saves})
		}
	}
	h.listed = deleted
	h.add(event{ran, false, saves})
}

func (h *history) add(e event) {
	h.events = slices.DeleteFunc(h.events, func(old event) bool { return e.ID != "" && old.ID == e.ID })
	h.events = append(h.events, e)
}

// applyTo returns what the file would hold if it were saved now, as far as a kernel
// can tell, and reports whether that has other code to mark.
func (h *history) applyTo(saved savedNotebook) (w mark.Work, differs bool) {
	w = saved.Work
	w.Cells = slices.Clone(w.Cells)
	for _, e := range h.events {
		if e.precedes(saved) || e.HandsIn() { // the file knows better
			continue
		}
		at := slices.IndexFunc(w.Cells, func(c mark.Cell) bool { return e.ID != "" && c.ID == e.ID })
		if at < 0 && !e.deleted { // a client may have its own names for cells, or none
			at = slices.IndexFunc(w.Cells, func(c mark.Cell) bool { return c.IsCode() && sameText(c, e.Cell) })
		}
		switch {
		case at < 0 && e.deleted:
		case at < 0:
			differs = differs || declares(e.Cell)
			w.Cells = append(w.Cells, e.Cell)
		case e.deleted:
			differs = differs || declares(w.Cells[at])
			w.Cells = slices.Delete(w.Cells, at, at+1)
		default:
			differs = differs || !sameText(w.Cells[at], e.Cell) && (declares(e.Cell) || declares(w.Cells[at]))
			w.Cells[at] = e.Cell
		}
	}
	return w, differs
}

// countIn returns how many of the cells that have run are in a file.
func (h *history) countIn(saved savedNotebook) (count int) {
	for _, e := range h.events {
		if !e.deleted && slices.ContainsFunc(saved.Cells, func(c mark.Cell) bool { return sameText(c, e.Cell) }) {
			count++
		}
	}
	return count
}

func sameText(a, b mark.Cell) bool {
	return strings.TrimSpace(cell.Clean(a.Source)) == strings.TrimSpace(cell.Clean(b.Source))
}

func declares(c mark.Cell) bool {
	return c.IsCode() && cell.Read(&cell.Source{Text: c.Source}).Names() != nil
}
