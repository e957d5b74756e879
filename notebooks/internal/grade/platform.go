package grade

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Platform is a course system from which work is downloaded.
type Platform struct {
	Name string
	// AboutLateness says what the teacher must add, if its archive does not tell who was late.
	AboutLateness string

	// label reads what the platform put in a file's path.
	label func(path string) (label, bool)
}

// The formats are those of Canvas's ContentZipper, of Moodle's mod_assign, and of Blackboard Learn's Grade Center.
var (
	canvas     = &Platform{"Canvas", "", canvasLabel}
	moodle     = &Platform{"Moodle", "give its grading worksheet with --gradebook", moodleLabel}
	blackboard = &Platform{"Blackboard", "give the deadline with --due", blackboardLabel}
)

// A label is a platform's account of one file.
type label struct {
	student  string // the same for all of one student's files
	name, id string
	file     string    // the student's own name for it; empty for Blackboard's receipt
	upload   int       // Canvas counts these up
	attempt  time.Time // by Blackboard's clock
	late     bool
}

// pattern compiles on first use, so that the prompt's start-up does not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	canvasName     = pattern(`^(?:([\pL\pM\pN_]*?)_)??((?:LATE|late)_)?([1-9]\d*|anon_[A-Za-z0-9]+)_(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$`)
	moodleName     = pattern(`([^/]+)_(\d+)_assignsubmission_[a-z]+[_/]+(.+)$`)
	blackboardName = pattern(`^(.+_(.+))_\pL+_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)$`)
	receiptName    = pattern(`^[^:\n]+: (.*) \((\S+)\)\r?\n`)
	copyNumber     = pattern(`(?:-\d+| ?\(\d+\))(\.ipynb)$`)
)

// firstCopy takes off the number that Canvas or a browser adds to a second notebook of one name.
func firstCopy(name string) string { return copyNumber().ReplaceAllString(name, "$1") }

func canvasLabel(path string) (label, bool) {
	m := canvasName().FindStringSubmatch(filepath.Base(path))
	if m == nil || m[1] == "" && !strings.HasPrefix(m[3], "anon") {
		return label{}, false
	}
	upload, _ := strconv.Atoi(m[4])
	return label{student: m[3], name: m[1], id: m[3], file: m[5] + m[6], upload: upload, late: m[2] != ""}, true
}

func moodleLabel(path string) (label, bool) {
	m := moodleName().FindStringSubmatch(filepath.ToSlash(path))
	if m == nil {
		return label{}, false
	}
	return label{student: m[2], name: m[1], id: m[2], file: filepath.Base(m[3])}, true
}

func blackboardLabel(path string) (label, bool) {
	m := blackboardName().FindStringSubmatch(filepath.Base(path))
	if m == nil {
		return label{}, false
	}
	attempt, err := time.Parse("2006-01-02-15-04-05", m[3])
	return label{student: m[1], id: m[2], file: m[4], attempt: attempt}, err == nil
}

// isFromCanvas tells its names from the likes of hw_2024_3_ann.go, which would put a whole class in one row.
func isFromCanvas(files []file) bool {
	uploads, labelled, others := map[int]string{}, 0, 0
	for _, f := range files {
		if l, ok := canvasLabel(f.path); ok {
			if earlier, seen := uploads[l.upload]; seen && l.upload > 0 && earlier != l.student+l.file {
				return false
			}
			uploads[l.upload] = l.student + l.file
			labelled++
		} else if notWork(f.name, nil) == "" && !f.named {
			others++
		}
	}
	return labelled >= others
}

type labelledFile struct {
	file
	label
}

// byStudent gathers the files that a platform has named, and returns the rest.
func byStudent(files []file) (class []*Submission, rest []file) {
	for _, p := range []*Platform{moodle, blackboard, canvas} {
		if p == canvas && !isFromCanvas(files) {
			break
		}
		var order []string
		students := map[string][]labelledFile{}
		files = slices.DeleteFunc(files, func(f file) bool {
			l, ok := p.label(f.path)
			if ok {
				if students[l.student] == nil {
					order = append(order, l.student)
				}
				students[l.student] = append(students[l.student], labelledFile{f, l})
			}
			return ok
		})
		for _, student := range order {
			class = append(class, p.latestAttempt(students[student]))
		}
	}
	return class, files
}

func (p *Platform) latestAttempt(files []labelledFile) *Submission {
	slices.SortStableFunc(files, func(a, b labelledFile) int { return cmp.Or(a.attempt.Compare(b.attempt), a.upload-b.upload) })
	last := files[len(files)-1]
	s := &Submission{Platform: p, Path: last.path, Name: last.label.name, ID: last.id, attempt: last.attempt}
	if last.late {
		s.Late = "late"
	}
	for i, f := range files {
		// Two of Canvas's downloads may have been put together.
		resent := p == canvas && slices.ContainsFunc(files[i+1:], func(later labelledFile) bool {
			return firstCopy(later.label.file) == firstCopy(f.label.file)
		})
		switch {
		case f.label.file == "":
			// A user name may have an underscore in it, so the receipt knows better.
			receipt, _ := f.read()
			if m := receiptName().FindSubmatch(receipt); m != nil && strings.HasSuffix(f.student, "_"+string(m[2])) {
				s.Name, s.ID = string(m[1]), string(m[2])
			}
		case resent || f.attempt.Before(last.attempt):
			s.note("earlier attempt, not marked", filepath.Base(f.path))
		default:
			f.file.name, f.named = f.label.file, false
			if s.files = append(s.files, f.file); notWork(f.file.name, nil) == "" {
				s.Path = f.path
			}
		}
	}
	return s
}

// SetDeadline works out who is late, where the platform tells when work came. It reports whether any does.
func SetDeadline(class []*Submission, due time.Time) (timed bool) {
	for _, s := range class {
		if timed = timed || !s.attempt.IsZero(); s.attempt.After(due) {
			minutes := int((s.attempt.Sub(due) + time.Minute - 1) / time.Minute)
			s.Late = fmt.Sprintf("%d h %d min late", minutes/60, minutes%60)
		}
	}
	return timed
}
