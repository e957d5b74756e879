package kernel

import (
	"slices"
	"time"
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

// deleted takes in the next request, and returns the cells of its list that are really gone: those that this burst has not run.
func (b *burst) deleted(r request) []string {
	together := r.arrived.Before(b.answered) || !r.Sent.IsZero() && r.Sent.Sub(b.last.Sent) < burstGap
	if !together || !slices.Equal(r.Deleted, b.last.Deleted) || slices.Contains(b.ran, r.Cell) {
		b.ran = nil
	}
	b.last, b.ran = r, append(b.ran, r.Cell)
	return slices.DeleteFunc(slices.Clone(r.Deleted), func(id string) bool { return slices.Contains(b.ran, id) })
}
