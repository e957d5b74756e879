// Package grade finds a class's submissions, has package assignment mark them,
// and lays the marks out for people, spreadsheets and course platforms.
package grade

import (
	"context"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"queenslab/notebooks/internal/assignment"
	"queenslab/notebooks/internal/contain"
)

// A Row is one marked submission.
type Row struct {
	*Submission
	assignment.Result

	final    float64 // with the teacher's marks
	hasFinal bool
}

// maxWorkers bounds the memory that a class of runaway programs can take together.
const maxWorkers = 8

// Mark returns a row for each submission, in order. Each goes to done as it is finished, one
// call at a time, and only then has its feedback, so that a large class takes no more memory.
// A bad submission is a row: an error means that this machine could not mark.
func Mark(ctx context.Context, runner *contain.Runner, a *assignment.Assignment, class []*Submission, done func(int, Row)) ([]Row, error) {
	rows := make([]Row, len(class))
	var oneAtATime sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for i, s := range class {
		group.Go(func() error {
			result, err := s.mark(ctx, runner.Marker(), a)
			if err != nil {
				return err
			}
			oneAtATime.Lock()
			defer oneAtATime.Unlock()
			rows[i] = Row{Submission: s, Result: result}
			done(i, rows[i])
			rows[i].shed()
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	noteCopies(rows, a.Model)
	return rows, nil
}

// shed lets go of all the student's text but what a table shows.
func (r *Row) shed() {
	r.Student = strings.Clone(r.Student)
	for i := range r.Questions {
		r.Questions[i].Feedback = ""
	}
	for i := range r.Essays {
		r.Essays[i].Text = strings.Clone(r.Essays[i].Text[:min(len(r.Essays[i].Text), 1)]) // that there is an answer
	}
}

// noteCopies comes after the feedback, so that no student is told of another.
func noteCopies(rows []Row, model string) {
	alike := map[string][]int{}
	for i, r := range rows {
		alike[r.Fingerprint] = append(alike[r.Fingerprint], i)
	}
	for i := range rows {
		switch r := &rows[i]; r.Fingerprint {
		case "":
		case model:
			r.Note("same code as", "the model answer")
		default:
			for _, other := range slices.DeleteFunc(slices.Clone(alike[r.Fingerprint]), func(j int) bool { return j == i }) {
				r.Note("same code as", rows[other].Path)
			}
		}
	}
}
