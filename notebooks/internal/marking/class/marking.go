package class

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/class/platform"
	"queenslab/notebooks/internal/marking/mark"
)

// maxWorkers bounds the memory that a class of runaway programs can take together.
const maxWorkers = 8

// markAll returns a row for each submission, in order. A bad submission is a row: an error means that this machine could not mark.
func (j *Job) markAll(ctx context.Context, class []*platform.Submission, newGrader func() *mark.Grader) ([]*marksheet.Row, error) {
	rows := make([]*marksheet.Row, len(class))
	var done atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(runtime.GOMAXPROCS(0), maxWorkers))
	for i, s := range class {
		group.Go(func() (err error) {
			rows[i], err = j.markOne(ctx, newGrader(), s)
			if err == nil {
				j.Progress(int(done.Add(1)), len(class))
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return rows, nil
}

func (j *Job) markOne(ctx context.Context, grader *mark.Grader, s *platform.Submission) (r *marksheet.Row, err error) {
	works, why := readWorks(s, j.Lessons)
	r = &marksheet.Row{Submission: s, Digest: digest(works, why)}
	if works == nil {
		r.Result = j.Assignment.Blank(why)
	} else {
		r.Result, err = grader.Mark(ctx, j.Assignment, works...)
	}
	if r.FilesDisagree {
		s.FilesDisagree()
	}
	for _, n := range s.Notes {
		r.Note(n.Problem, n.Subject)
	}
	shrink(&r.Result, j.Report != "")
	return r, errors.Join(err, ctx.Err())
}

// digest hashes what the student wrote, or why there is nothing. It leaves out outputs and
// metadata, which change when the teacher opens a notebook and runs it.
func digest(works []mark.Work, why string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", why)
	for _, w := range works {
		fmt.Fprintf(hash, "%q", strings.Fields(w.Go))
		for _, c := range w.Cells {
			fmt.Fprintf(hash, "%q", strings.Fields(c.Source))
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// The most that is kept of one student's work.
const (
	maxWriting  = 1_000_000 // characters of one piece of their own writing
	maxQuoted   = 20_000    // characters of a question's feedback, and of an answer that is shown beside its copy
	maxPictures = 2 << 20   // bytes of pictures in one piece of writing
)

// shrink applies those limits, and drops what only the report needs if there is none. It copies
// each string, since a substring would keep the student's whole file in memory.
func shrink(r *mark.Result, forReport bool) {
	r.Student = fmt.Sprintf("%.100s", r.Student)
	for i := range r.Questions {
		r.Questions[i].Feedback = clip(r.Questions[i].Feedback, maxQuoted)
	}
	for _, answers := range [][]mark.Answer{r.Essays, r.OtherText} {
		for i := range answers {
			shrinkAnswer(&answers[i], forReport)
		}
	}
	for i := range r.Samples {
		r.Samples[i].Code = clip(r.Samples[i].Code, maxQuoted)
	}
	r.Code = clip(r.Code, maxWriting)
	if !forReport {
		r.Samples, r.Code = nil, ""
	}
}

func shrinkAnswer(a *mark.Answer, keepPictures bool) {
	a.Text = clip(a.Text, maxWriting)
	room := maxPictures
	for i, p := range a.Pictures {
		room -= len(p.Base64) * 3 / 4
		if room < 0 || !keepPictures {
			p.Base64 = ""
		}
		a.Pictures[i] = mark.Picture{Address: strings.Clone(p.Address), MIME: strings.Clone(p.MIME), Base64: strings.Clone(p.Base64)}
	}
}

func clip(text string, limit int) string {
	kept := fmt.Sprintf("%.*s", limit, text)
	if len(kept) < len(text) {
		kept += fmt.Sprintf("\n[The rest is left out, after %d characters.]", limit)
	}
	return kept
}
