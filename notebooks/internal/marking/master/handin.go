package master

import (
	"context"
	"fmt"

	"queenslab/notebooks/internal/marking/mark"
)

// HandIn marks a worksheet by the checks in its own metadata, and returns a summary for its student.
func HandIn(ctx context.Context, grader *mark.Grader, w mark.Work) (r mark.Result, summary string, err error) {
	a, isCarried, err := OfWork(w)
	if err != nil {
		return r, "", fmt.Errorf("%s cannot mark this notebook: %w", mark.HandInCommand, err)
	}
	r, err = grader.Mark(ctx, a, w)
	summary = r.Summary()
	if !isCarried {
		summary += "\nWarning: this total is by the check cells here, as the worksheet's own copy of them was not found. If you changed one, your mark may differ.\n"
	}
	return r, summary, err
}
