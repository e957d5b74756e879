package grade

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"queenslab/notebooks/internal/assignment"
	"queenslab/notebooks/internal/ipynb"
)

// A Submission is all that is marked together: one student's files, or one file of a plain folder.
type Submission struct {
	// Path is the file's, or the name that a platform gave to the student's files.
	Path string
	// Name, ID and Late are the platform's, if there is one.
	Name, ID, Late string

	files []file // of two answers to one part, the later counts
	notes []assignment.Note
}

// A file is on the disk or in an archive.
type file struct {
	name string
	read func() ([]byte, error)
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func isWork(name string) bool { return extension(name) == ".ipynb" || extension(name) == ".go" }

// work reads a file that was named, whatever its extension.
func (f file) work() (assignment.Work, error) {
	data, err := f.read()
	if err != nil {
		return assignment.Work{}, err
	}
	name := filepath.Base(f.name)
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what is not text is refused below
	switch start := bytes.TrimSpace(text); {
	case extension(name) == ".ipynb" || bytes.HasPrefix(start, []byte("{")):
		nb, err := ipynb.Parse(data)
		if err != nil {
			return assignment.Work{}, err
		}
		w := assignment.WorkOf(nb)
		w.Name = name
		return w, nil
	case len(start) == 0:
		return assignment.Work{}, errors.New("the file is empty")
	case bytes.IndexByte(text, 0) >= 0 || bytes.HasPrefix(start, []byte("%PDF")):
		return assignment.Work{}, errors.New("it is neither a notebook nor Go")
	}
	return assignment.Work{Name: name, Go: strings.ToValidUTF8(string(text), "\ufffd")}, nil
}

func (s *Submission) mark(ctx context.Context, marker *assignment.Marker, a *assignment.Assignment) (r assignment.Result, err error) {
	var works []assignment.Work
	var unread []string
	for _, f := range s.files {
		if w, err := f.work(); err == nil {
			works = append(works, w)
		} else if len(s.files) > 1 {
			unread = append(unread, fmt.Sprintf("%s (%v)", path.Base(f.name), err))
		} else {
			unread = append(unread, err.Error())
		}
	}
	switch {
	case s.files == nil:
		r = a.Blank("there is no .ipynb or .go file")
	case works == nil:
		r, unread = a.Blank(strings.Join(unread, ", ")), nil
	default:
		r, err = marker.Mark(ctx, a, works...)
	}
	for _, why := range unread {
		r.Note("not marked", why)
	}
	for _, n := range s.notes {
		r.Note(n.Problem, n.Subject)
	}
	if s.Name != "" {
		r.Student = s.Name
	}
	return r, errors.Join(err, ctx.Err())
}
