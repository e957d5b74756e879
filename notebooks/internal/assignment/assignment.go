// Package assignment turns a teacher's master notebook into a worksheet, and
// marks work against it. The hand-in step and the grade command both mark
// through it, so they agree. It leaves running a program to its caller, and
// builds for js/wasm.
//
// It never runs a student's notebook. For each check it puts the student's cells
// in a [cell.Notebook], as a kernel would hold them, and runs the master's check
// cell on that. So outputs and the student's copies of the checks have no say.
package assignment

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// Command is the line in a worksheet's last cell that calls for [Marker.HandIn].
const Command = "%handin"

const (
	// metadataKey is where a worksheet keeps its Assignment, and a master its format.
	metadataKey = "queenslab"
	format      = 1
)

// An Assignment is all that marking needs. A worksheet carries one as its sheet, without the hidden tests.
type Assignment struct {
	Format int     `json:"format"`
	Title  string  `json:"title"`
	Parts  []Part  `json:"parts"`
	Checks []Check `json:"checks"`
	Essays []Essay `json:"essays,omitempty"`
	// Model is the fingerprint of the master's solutions.
	Model string `json:"model,omitempty"`

	runStubs bool // rather than know them by sight
}

// A Part is a declaration that the student completes.
type Part struct {
	Name string `json:"name"` // a method's is Type.Method
	Stub string `json:"stub"`
}

// A Check is a check cell. Those with one name make one question.
type Check struct {
	Name  string   `json:"name"`
	Marks float64  `json:"marks"`
	Parts []string `json:"parts"`
	// Given is what Body needs of the master's own imports and declarations.
	Given string `json:"given"`
	Body  string `json:"body"`
	// Hidden says that it has tests which are left out here.
	Hidden bool `json:"hidden,omitempty"`

	secret bool // it has hidden tests, and they are here
}

// An Essay is a text cell that the teacher marks.
type Essay struct {
	Name  string  `json:"name"`
	Marks float64 `json:"marks"`
	ID    string  `json:"id"`
	Stub  string  `json:"stub"`
	// Next is the first line of the cell after it, before which the answer ends.
	Next string `json:"next,omitempty"`
}

// readSheet decodes what a worksheet, or a master, keeps in its metadata.
func readSheet(sheet string) (*Assignment, error) {
	a := new(Assignment)
	err := json.Unmarshal([]byte(cmp.Or(sheet, "{}")), a)
	if a.Format > format {
		return nil, fmt.Errorf("it is in format %d, which needs a newer queenslab", a.Format)
	} else if err != nil {
		return nil, errors.New(`the "queenslab" entry in its metadata is damaged`)
	}
	return a, nil
}

// OutOf is the most that can be earned, essays included.
func (a *Assignment) OutOf() float64 {
	marks := a.emptyResult().OutOf()
	for _, e := range a.Essays {
		marks += e.Marks
	}
	return round(marks)
}

// Blank returns the result of work that could not be read.
func (a *Assignment) Blank(why string) Result {
	r := a.emptyResult()
	r.Notes = []Note{{Problem: "not marked", Subject: why}}
	for i := range r.Questions {
		q := &r.Questions[i]
		q.Feedback = fmt.Sprintf("%s: 0/%v\n\nIt was not marked: %s.", q.Title, q.OutOf, why)
	}
	r.Unread = true
	return r
}

func (a *Assignment) emptyResult() (r Result) {
	for _, c := range a.Checks {
		if q := r.question(c.Name); q != nil {
			q.Title, q.OutOf = capitalised(c.Name), round(q.OutOf+c.Marks)
		} else {
			r.Questions = append(r.Questions, Question{Name: c.Name, Title: a.title(c), OutOf: c.Marks})
		}
	}
	for _, e := range a.Essays {
		r.Essays = append(r.Essays, Answer{Name: e.Name, OutOf: e.Marks})
	}
	return r
}

// title is the name of the check's one function, or else its own.
func (a *Assignment) title(c Check) string {
	if len(c.Parts) == 1 && strings.HasPrefix(a.part(c.Parts[0]).Stub, "func") {
		return c.Parts[0]
	}
	return capitalised(c.Name)
}

// part returns the zero Part if there is none of that name.
func (a *Assignment) part(name string) Part {
	if i := slices.IndexFunc(a.Parts, func(p Part) bool { return p.Name == name }); i >= 0 {
		return a.Parts[i]
	}
	return Part{}
}

// capitalised makes a Go name of a question's: big-o becomes BigO.
func capitalised(name string) (joined string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		joined += string(letters)
	}
	return joined
}

// pattern compiles on first use, so that the prompt's start-up does not pay for it.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

func indent(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }
