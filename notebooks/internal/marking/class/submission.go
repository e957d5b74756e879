package class

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
)

// maxFiles is the most that are marked together.
const maxFiles = 20

// A submission is all that is marked together: the files of one student or group, or one file of a plain folder.
type submission struct {
	path    string // of its main file
	files   []file // of two answers to one part, the later counts
	lessons []string
	notes   mark.Notes

	platform *platform // nil for a plain file
	label    label     // of the main file
	receipt  receipt   // Blackboard's
	// name, id and late are the platform's.
	name, id, late string
	attempt        time.Time

	// members are the gradebook's students whose work it is.
	members []*student
	group   string
	status  string // in Moodle's worksheet
}

// together returns all the files as one submission, even if there are none.
func together(paths []string, files []file, lessons []string) *submission {
	s := &submission{path: strings.Join(paths, ", "), files: files, lessons: lessons}
	if len(files) == 1 {
		s.path = files[0].path
	}
	return s
}

func (s *submission) doubt(format string, args ...any) {
	s.notes.Note(notCertain, fmt.Sprintf(format, args...))
	s.members = nil
}

func (s *submission) worksWith(other *submission) bool {
	return s.group != "" && s.group == other.group
}

func (s *submission) mark(ctx context.Context, marker *mark.Marker, a *mark.Assignment) (r mark.Result, err error) {
	works, why := s.read()
	if works == nil {
		r = a.Blank(why)
	} else {
		r, err = marker.Mark(ctx, a, works...)
	}
	if r.FilesDisagree && s.platform == canvas && s.members == nil {
		s.doubt("its files are named as one Canvas student's, but answer differently. If they are one student's, give --gradebook")
	}
	for _, n := range s.notes {
		r.Note(n.Problem, n.Subject)
	}
	return r, errors.Join(err, ctx.Err())
}

// read returns the work among the files, or else why there is none. It notes what it leaves out.
func (s *submission) read() (works []mark.Work, why string) {
	files, unread := s.choose()
	if len(files) > maxFiles {
		return nil, fmt.Sprintf("it has %d .ipynb and .go files, and the limit is %d", len(files), maxFiles)
	}
	var names []string
	for _, f := range files {
		if w, err := f.work(); err == nil {
			works = append(works, w)
			names = append(names, f.name)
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
		s.notes.Note(mark.NotMarked, problem)
	}
	if len(works) > 1 {
		s.notes.Note(markedTogether, strings.Join(names, ", "))
	}
	// The worksheet counts for more than a notebook of rough work.
	slices.SortStableFunc(works, func(a, b mark.Work) int { return min(len(a.Sheet), 1) - min(len(b.Sheet), 1) })
	return works, ""
}

// choose returns the files to mark, those in the student's own archives among them.
func (s *submission) choose() (chosen []file, unread []string) {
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
			s.notes.Note(passedOver, f.name)
		}
	}
	return chosen, unread
}

func (f file) work() (mark.Work, error) {
	data, err := f.read()
	if err != nil {
		return mark.Work{}, err
	}
	content, _ := text.Decode(data) // what is not text is refused below
	switch start := bytes.TrimSpace(content); {
	case extension(f.name) == ".ipynb" || bytes.HasPrefix(start, []byte("{")):
		nb, err := ipynb.Parse(data)
		if err != nil {
			return mark.Work{}, err
		}
		w := mark.WorkOf(nb)
		w.Name = f.name
		return w, nil
	case len(start) == 0:
		return mark.Work{}, errors.New("the file is empty")
	case bytes.IndexByte(content, 0) >= 0 || bytes.HasPrefix(start, []byte("%PDF")) || bytes.HasPrefix(start, []byte("<")):
		return mark.Work{}, errors.New("it is neither a notebook nor Go")
	}
	return mark.Work{Name: f.name, Go: strings.ToValidUTF8(string(content), "\ufffd")}, nil
}
