// Package class marks a whole class, and lays the marks out for people, spreadsheets and
// course platforms. [Job.Run] is the whole of it, in one direction:
//
//	files        found in folders and archives, and never unpacked
//	submissions  gathered by the names that a platform gave them, and matched with its gradebook
//	rows         each marked by package mark, and joined with what the teacher typed in the ledger
//	outputs      the table, the ledger, feedback, the gradebook, the archive to return, the report
//
// Where it is not certain whose a file is, or what it earned, its row says so and has no final mark.
package class

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"queenslab/notebooks/internal/marking/mark"
)

// The problems that only a class shows.
const (
	earlierAttempt mark.Problem = "earlier attempt, not marked"
	markedTogether mark.Problem = "marked together"
	notCertain     mark.Problem = "not certain whose"
	notInLast      mark.Problem = "not in the last marking"
	onlyDraft      mark.Problem = "only a draft"
	otherStatus    mark.Problem = "its status is"
	passedOver     mark.Problem = "passed over"
	sameCode       mark.Problem = "same code as"
	staleMarks     mark.Problem = "your marks are from an earlier attempt" // it stays until the teacher deletes it
	twoLines       mark.Problem = "not certain which line has your marks"
)

var problems = append([]mark.Problem{
	earlierAttempt, markedTogether, notCertain, notInLast, onlyDraft, otherStatus, passedOver, sameCode, staleMarks, twoLines,
}, mark.Problems...)

// A row is one marked submission.
type row struct {
	*submission
	mark.Result
	typed typed
	// alike has the others with the same code. It is for the teacher, so that no student is told of another.
	alike mark.Notes
}

// final is the mark with the teacher's additions, if that is certain.
func (r *row) final() (marks float64, isCertain bool) {
	marks = r.Total()
	teacherDecided := false
	for _, given := range append(slices.Clone(r.typed.essays), r.typed.adjustment) {
		if given != nil {
			marks += *given
			teacherDecided = true
		}
	}
	isEarned := r.Certain() || r.typed.adjustment != nil || r.Unread && teacherDecided
	return max(marks, 0), isEarned && !r.Has(notCertain, twoLines)
}

// maxWorkers bounds the memory that a class of runaway programs can take together.
const maxWorkers = 8

// markAll returns a row for each submission, in order. A bad submission is a row: an error means that this machine could not mark.
func (j *Job) markAll(ctx context.Context, class []*submission, newMarker func() *mark.Marker) ([]*row, error) {
	rows := make([]*row, len(class))
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for i, s := range class {
		group.Go(func() error {
			result, err := s.mark(ctx, newMarker(), j.Assignment)
			if err != nil {
				return err
			}
			shed(&result, j.Report != "")
			rows[i] = &row{submission: s, Result: result}
			j.Progress(int(done.Add(1)), len(class))
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	noteCopies(rows, j.Assignment.Model)
	return rows, nil
}

// The most that is kept of one student's.
const (
	mostText     = 20_000  // characters of an essay, of a question's feedback and of an answer's code
	mostPictures = 2 << 20 // bytes of pictures in an essay
)

// shed lets go of the student's file, of which any piece would otherwise keep the whole in memory.
func shed(r *mark.Result, forReport bool) {
	r.Student = fmt.Sprintf("%.100s", r.Student)
	for i := range r.Questions {
		r.Questions[i].Feedback = clipped(r.Questions[i].Feedback)
	}
	for i := range r.Essays {
		e := &r.Essays[i]
		e.Text = clipped(e.Text)
		room := mostPictures
		for j := range e.Pictures {
			p := &e.Pictures[j]
			room -= len(p.Base64) * 3 / 4
			if room < 0 || !forReport {
				p.Base64 = ""
			}
			*p = mark.Picture{Name: strings.Clone(p.Name), MIME: strings.Clone(p.MIME), Base64: strings.Clone(p.Base64)}
		}
	}
	for i := range r.Likenesses {
		r.Likenesses[i].Code = clipped(r.Likenesses[i].Code)
	}
	if !forReport {
		r.Likenesses = nil
	}
}

func clipped(text string) string {
	kept := fmt.Sprintf("%.*s", mostText, text)
	if len(kept) < len(text) {
		kept += fmt.Sprintf("\n[The rest is left out, after %d characters.]", mostText)
	}
	return kept
}

func noteCopies(rows []*row, model string) {
	alike := map[string][]*row{}
	for _, r := range rows {
		alike[r.Fingerprint] = append(alike[r.Fingerprint], r)
	}
	for _, r := range rows {
		switch r.Fingerprint {
		case "":
		case model:
			r.alike.Note(sameCode, "the model answer")
		default:
			for _, other := range alike[r.Fingerprint] {
				if other != r && !r.worksWith(other.submission) {
					r.alike.Note(sameCode, other.path)
				}
			}
		}
	}
}
