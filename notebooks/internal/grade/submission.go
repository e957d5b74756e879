package grade

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"queenslab/notebooks/internal/assignment"
	"queenslab/notebooks/internal/ipynb"
)

// maxFiles is the most that are marked together.
const maxFiles = 20

// A Submission is all that is marked together: one student's files, or one file of a plain folder.
type Submission struct {
	Path     string    // of its main file
	Platform *Platform // nil for a plain file
	// Name, ID and Late are the platform's.
	Name, ID, Late string

	attempt time.Time
	files   []file // of two answers to one part, the later counts
	lessons []string
	notes   []assignment.Note
}

func (s *Submission) note(problem, subject string) {
	s.notes = append(s.notes, assignment.Note{Problem: problem, Subject: subject})
}

func (s *Submission) mark(ctx context.Context, marker *assignment.Marker, a *assignment.Assignment) (r assignment.Result, err error) {
	works, why := s.read()
	if works == nil {
		r = a.Blank(why)
	} else {
		r, err = marker.Mark(ctx, a, works...)
	}
	for _, n := range s.notes {
		r.Note(n.Problem, n.Subject)
	}
	s.notes = nil
	return r, errors.Join(err, ctx.Err())
}

// read returns the work among the files, or else why there is none. It notes what it leaves out.
func (s *Submission) read() (works []assignment.Work, why string) {
	files, unread := s.choose()
	if len(files) > maxFiles {
		return nil, fmt.Sprintf("it has %d .ipynb and .go files, and the limit is %d", len(files), maxFiles)
	}
	var names []string
	for _, f := range files {
		if w, err := f.work(); err == nil {
			works, names = append(works, w), append(names, f.name)
		} else if len(files) == 1 && unread == nil {
			return nil, err.Error()
		} else {
			unread = append(unread, fmt.Sprintf("%s (%v)", f.name, err))
		}
	}
	if works == nil {
		return nil, cmp.Or(strings.Join(unread, ", "), "there is no .ipynb or .go file")
	}
	for _, problem := range unread {
		s.note("not marked", problem)
	}
	if len(works) > 1 {
		s.note("marked together", strings.Join(names, ", "))
	}
	// The worksheet counts for more than a notebook of rough work.
	slices.SortStableFunc(works, func(a, b assignment.Work) int { return min(len(a.Sheet), 1) - min(len(b.Sheet), 1) })
	return works, ""
}

// choose returns the files to mark, those in the student's own archives among them.
func (s *Submission) choose() (chosen []file, unread []string) {
	var all []file
	for _, f := range s.files {
		if extension(f.name) != ".zip" {
			all = append(all, f)
		} else if inner, err := f.unzipped(); err == nil {
			all = append(all, inner...)
		} else {
			unread = append(unread, fmt.Sprintf("%s (%v)", f.name, err))
		}
	}
	isWork := func(f file) bool { return f.named || notWork(f.name, s.lessons) == "" }
	if !slices.ContainsFunc(all, isWork) { // a browser may have made homework.ipynb.txt of it
		isWork = func(f file) bool {
			suffix := extension(f.name)
			return (suffix == ".txt" || suffix == ".json") && notWork(f.name[:len(f.name)-len(suffix)], s.lessons) == ""
		}
	}
	for _, f := range all {
		if isWork(f) {
			chosen = append(chosen, f)
		} else {
			s.note("passed over", f.name)
		}
	}
	return chosen, unread
}

func (f file) work() (assignment.Work, error) {
	data, err := f.read()
	if err != nil {
		return assignment.Work{}, err
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what is not text is refused below
	switch start := bytes.TrimSpace(text); {
	case extension(f.name) == ".ipynb" || bytes.HasPrefix(start, []byte("{")):
		nb, err := ipynb.Parse(data)
		if err != nil {
			return assignment.Work{}, err
		}
		w := assignment.WorkOf(nb)
		w.Name = f.name
		return w, nil
	case len(start) == 0:
		return assignment.Work{}, errors.New("the file is empty")
	case bytes.IndexByte(text, 0) >= 0 || bytes.HasPrefix(start, []byte("%PDF")) || bytes.HasPrefix(start, []byte("<")):
		return assignment.Work{}, errors.New("it is neither a notebook nor Go")
	}
	return assignment.Work{Name: f.name, Go: strings.ToValidUTF8(string(text), "\ufffd")}, nil
}
