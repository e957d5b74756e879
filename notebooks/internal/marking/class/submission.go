package class

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/class/platform"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/nbfile"
)

// maxFiles is the most that are marked together.
const maxFiles = 20

// readWorks returns the work among the files, or else why there is none. It notes what it leaves out.
func readWorks(s *platform.Submission, lessons []string) (works []mark.Work, why string) {
	chosen, unread := chooseFiles(s, lessons)
	if len(chosen) > maxFiles {
		return nil, fmt.Sprintf("it has %d .ipynb and .go files, and the limit is %d", len(chosen), maxFiles)
	}
	var names []string
	for _, f := range chosen {
		if w, err := readWork(f); err == nil {
			works = append(works, w)
			names = append(names, f.Name)
		} else if len(chosen) == 1 && unread == nil {
			return nil, err.Error()
		} else {
			unread = append(unread, fmt.Sprintf("%s (%v)", f.Name, err))
		}
	}
	if works == nil {
		return nil, cmp.Or(strings.Join(unread, ", "), "there is no .ipynb or .go file")
	}
	for _, problem := range unread {
		s.Notes.Note(mark.NotMarked, problem)
	}
	if len(works) > 1 {
		s.Notes.Note(marksheet.MarkedTogether, strings.Join(names, ", "))
	}
	// The worksheet counts for more than a notebook of rough work.
	slices.SortStableFunc(works, func(a, b mark.Work) int { return min(len(a.Metadata), 1) - min(len(b.Metadata), 1) })
	return works, ""
}

// chooseFiles returns the files to mark, including those in the student's own archives.
func chooseFiles(s *platform.Submission, lessons []string) (chosen []files.File, unread []string) {
	var all []files.File
	for _, f := range s.Files {
		if files.Extension(f.Name) != ".zip" {
			all = append(all, f)
		} else if inner, err := f.Unzip(); err == nil {
			all = append(all, inner...)
		} else {
			unread = append(unread, fmt.Sprintf("%s (%v)", f.Name, err))
		}
	}
	isWork := func(f files.File) bool {
		return f.Named || files.NotWork(f.Name, lessons) == "" || f.IsMarkdownWorksheet()
	}
	if !slices.ContainsFunc(all, isWork) { // a browser may have made homework.ipynb.txt of it
		isWork = func(f files.File) bool {
			suffix := files.Extension(f.Name)
			return (suffix == ".txt" || suffix == ".json") && files.NotWork(f.Name[:len(f.Name)-len(suffix)], lessons) == ""
		}
	}
	for _, f := range all {
		if isWork(f) {
			chosen = append(chosen, f)
		} else {
			s.Notes.Note(marksheet.PassedOver, f.Name)
		}
	}
	return chosen, unread
}

func readWork(f files.File) (mark.Work, error) {
	data, err := f.Read()
	if err != nil {
		return mark.Work{}, err
	}
	content, _ := text.Decode(data) // what is not text is refused below
	switch start := bytes.TrimSpace(content); {
	case files.Extension(f.Name) == ".ipynb" || bytes.HasPrefix(start, []byte("{")) || nbfile.IsMarkdown(f.Name):
		nb, err := nbfile.Parse(f.Name, data)
		if err != nil {
			return mark.Work{}, err
		}
		w := mark.WorkOf(nb)
		w.Name = f.Name
		return w, nil
	case len(start) == 0:
		return mark.Work{}, errors.New("the file is empty")
	case bytes.IndexByte(content, 0) >= 0 || bytes.HasPrefix(start, []byte("%PDF")) || bytes.HasPrefix(start, []byte("<")):
		return mark.Work{}, errors.New("it is neither a notebook nor Go")
	}
	return mark.Work{Name: f.Name, Go: strings.ToValidUTF8(string(content), "\ufffd")}, nil
}
