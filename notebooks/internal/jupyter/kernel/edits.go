package kernel

import (
	"os"
	"slices"
	"strings"
	"time"

	"queenslab/notebooks/internal/ipynb"
)

// JupyterLab lists the cells that were deleted since it last heard a reply. A cell keeps its id through
// cut, paste and undo, so it may be listed in every request of a Run All, before it is run and after.

// burstGap is more than JupyterLab takes between the requests of one command, and less than a person takes to delete a cell and run another.
const burstGap = 500 * time.Millisecond

// A burst is the requests that a client sent for one command.
type burst struct {
	last     request
	answered time.Time // when the last was
	ran      []string
}

// deleted takes in the next request, and returns the cells of its list that are really gone.
func (b *burst) deleted(r request) []string {
	together := r.arrived.Before(b.answered) || !r.Sent.IsZero() && r.Sent.Sub(b.last.Sent) < burstGap
	if !together || !slices.Equal(r.Deleted, b.last.Deleted) || slices.Contains(b.ran, r.Cell) {
		b.ran = nil
	}
	b.last, b.ran = r, append(b.ran, r.Cell)
	return slices.DeleteFunc(slices.Clone(r.Deleted), func(id string) bool { return slices.Contains(b.ran, id) })
}

// A saveWatcher learns from the notebook's file of the cells that were emptied, which JupyterLab never sends.
type saveWatcher struct {
	seen time.Time            // when the file that was last read was saved
	ran  map[string]time.Time // by cell
}

// emptied takes in the next request, and returns the cells that were saved empty after they were last run.
func (w *saveWatcher) emptied(r request) (ids []string) {
	const savingTime = 2 * time.Second // a file may hold the notebook as it was a moment before
	if w.ran == nil {
		w.ran = map[string]time.Time{}
	}
	w.ran[r.Cell] = r.arrived
	path := os.Getenv("JPY_SESSION_NAME")
	info, err := os.Stat(path)
	if err != nil || info.ModTime().Equal(w.seen) {
		return nil
	}
	w.seen = info.ModTime()
	data, err := ipynb.ReadFile(path)
	if err != nil {
		return nil
	}
	saved, err := ipynb.Parse(data)
	if err != nil {
		return nil
	}
	for _, c := range saved.Cells {
		ran, known := w.ran[c.ID]
		if known && c.ID != r.Cell && strings.TrimSpace(c.Source) == "" && w.seen.After(ran.Add(savingTime)) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}
