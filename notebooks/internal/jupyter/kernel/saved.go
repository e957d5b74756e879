package kernel

import (
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/nbfile"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// The kernel holds the notebook as it was saved.
//
// A client tells its kernel only of the cells that it runs. JupyterLab says nothing when cells are
// merged, split, emptied or turned into text, so their code would live on in the kernel, and could pass
// a check that the file fails. So the kernel also reads the file. What it holds is the last save, with
// the runs on top that this save does not cover yet. That is the view that %handin marks, too.
//
// A file can be written after a run and yet hold the notebook as it was a moment before. So a save
// covers a run if it shows the number of that run or of a later one, or if it came at least savingTime
// after it. A file's time is only ever compared with that file's earlier times, since the
// clock of a disk is coarser than ours, and that of a file server may be wrong.

// savingTime is more than passes between a client's taking the notebook's text and its file's changing.
const savingTime = time.Second

// A savedNotebook is a notebook's file. Its Name is empty if there is none.
type savedNotebook struct {
	mark.Work
	path string
	at   time.Time
	file *ipynb.Notebook
}

func readSaved(path string) savedNotebook {
	// Jupyter writes over the file, and meanwhile keeps the last save beside it. If that has gone too, the writing has just ended.
	lastSave := filepath.Join(filepath.Dir(path), ".~"+filepath.Base(path))
	for _, file := range []string{path, lastSave, path} {
		at := modified(file)
		if nb, err := nbfile.Open(file); err == nil {
			saved := savedNotebook{Work: mark.WorkOf(nb), path: path, at: at, file: nb}
			saved.Name = filepath.Base(path)
			return saved
		}
	}
	return savedNotebook{}
}

// A history has the latest that the kernel has heard of each cell.
type history struct {
	events []*event // oldest first
	listed []string // as deleted, by the last request
}

// An event is the running or the deletion of a cell.
type event struct {
	mark.Cell
	deleted bool
	before  []time.Time                 // the times of the notebooks' files when it happened
	soon    atomic.Pointer[[]time.Time] // and savingTime later; nil until then
}

// note takes in a request, while the notebook is one of some files.
func (h *history) note(ran mark.Cell, deleted, files []string) {
	times := func() (list []time.Time) {
		for _, file := range files {
			list = append(list, modified(file))
		}
		return list
	}
	add := func(e *event) {
		e.before = times()
		time.AfterFunc(savingTime, func() { e.soon.Store(new(times())) })
		h.events = slices.DeleteFunc(h.events, func(old *event) bool { return e.ID != "" && old.ID == e.ID })
		h.events = append(h.events, e)
	}
	for _, id := range deleted {
		if !slices.Contains(h.listed, id) { // JupyterLab repeats the list throughout a Run All
			add(&event{Cell: mark.Cell{ID: id}, deleted: true})
		}
	}
	h.listed = deleted
	add(&event{Cell: ran})
}

// since returns the events that a save does not cover.
func (h *history) since(saved savedNotebook) []*event {
	counts := map[string]int{}
	for _, c := range saved.Cells {
		counts[c.ID] = c.Count
	}
	for i, e := range slices.Backward(h.events) {
		if saved.Name == "" || slices.ContainsFunc(e.before, saved.at.Equal) {
			continue
		}
		soon := e.soon.Load()
		if e.Count > 0 && counts[e.ID] == e.Count || soon != nil && !slices.ContainsFunc(*soon, saved.at.Equal) {
			return h.events[i+1:]
		}
	}
	return h.events
}

// applyTo returns what the file would hold if it were saved now, as far as a kernel
// can tell, and reports whether that has other code to mark.
func (h *history) applyTo(saved savedNotebook) (w mark.Work, differs bool) {
	w = saved.Work
	w.Cells = slices.Clone(w.Cells)
	for _, e := range h.since(saved) {
		if e.HandsIn() {
			continue
		}
		at := slices.IndexFunc(w.Cells, func(c mark.Cell) bool { return e.ID != "" && c.ID == e.ID })
		if at < 0 && !e.deleted { // a client may have its own names for cells, or none
			at = slices.IndexFunc(w.Cells, func(c mark.Cell) bool { return c.IsCode() && sameText(c, e.Cell) })
		}
		switch {
		case at < 0 && e.deleted:
		case at < 0:
			differs = differs || namesIn(e.Cell) != nil
			w.Cells = append(w.Cells, e.Cell)
		case e.deleted:
			differs = differs || namesIn(w.Cells[at]) != nil
			w.Cells = slices.Delete(w.Cells, at, at+1)
		default:
			differs = differs || !sameText(w.Cells[at], e.Cell) && (namesIn(e.Cell) != nil || namesIn(w.Cells[at]) != nil)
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
	return strings.TrimSpace(source.Clean(a.Source)) == strings.TrimSpace(source.Clean(b.Source))
}

// namesIn returns what a cell declares.
func namesIn(c mark.Cell) []string {
	if !c.IsCode() {
		return nil
	}
	return notebook.Read(&source.Source{Text: c.Source}).Names()
}
