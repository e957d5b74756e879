// Package mark marks one submission. The hand-in step, a live page and the grade command
// all use it, so they agree. It builds for js/wasm.
//
// A [Grader] takes these steps:
//
//	[Work]       a student's files
//	submission   their code cells, in the order in which a kernel would hold them
//	harness      for each [Check], one program: the check, and the declarations that it needs
//	[Engine]     supplied by the caller, compiles and runs that program
//	verdict      the share of the marks, from the tally that the program reports or from its failure
//	[Result]     the verdicts, with the student's essays and the fingerprints of their code
//
// The student's notebook is never run as a whole, so its outputs and its copies of the checks do not matter.
// Only package notebook decides what a cell declares and needs.
//
// Throughout marking, a mark is a score, a marker is a line such as // BEGIN SOLUTION, a part is a
// declaration that the student completes, and a question is the checks or the essay with one name.
package mark

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"queenslab/repl/rules"
)

const (
	// HandInCommand is the line in a worksheet's last cell that marks it.
	HandInCommand = "%handin"
	// HandInHeading is the first line of the text above that cell.
	HandInHeading = "## Hand in"
	// MetadataKey is where a worksheet keeps its Assignment, and a master its format.
	MetadataKey = "queenslab"
	// StudentName is the constant in which students put their names.
	StudentName = "Student"
	// newestFormat has rules, bonuses and essays alone. An assignment with none of those is in format 1.
	newestFormat = 2
)

// An Assignment is all that marking needs. A worksheet has one in its metadata, without the hidden tests.
type Assignment struct {
	Format int     `json:"format"`
	Title  string  `json:"title"`
	Parts  []Part  `json:"parts"`
	Checks []Check `json:"checks"`
	Essays []Essay `json:"essays,omitempty"`
	// Model is the fingerprint of the master's solutions.
	Model string `json:"model,omitempty"`

	// Handout is the cells of the blank worksheet, if it is at hand. All else in a notebook is the student's writing.
	Handout []Cell `json:"-"`
	// RunStubs makes the checks run on an untouched stub. Normally that gets 0 without being run.
	RunStubs bool `json:"-"`
}

// A Check is a check cell. Those with one name make one question.
type Check struct {
	Name  string   `json:"name"`
	Marks float64  `json:"marks"`
	Bonus bool     `json:"bonus,omitempty"` // its marks are above the assignment's maximum
	Parts []string `json:"parts"`
	// Given is what Body needs of the master's own imports and declarations.
	Given string `json:"given"`
	Body  string `json:"body"`
	rules.Rules
	// HiddenTestsCut is set in a worksheet's copy of a check that has hidden tests, and HasHiddenTests in the master's.
	HiddenTestsCut bool `json:"hidden,omitempty"`
	HasHiddenTests bool `json:"-"`
}

// An Essay is a text cell that the teacher marks.
type Essay struct {
	Name  string  `json:"name"`
	Marks float64 `json:"marks"`
	ID    string  `json:"id"`
	Stub  string  `json:"stub"`
	// Next is the first line of the following cell. Where there is no Handout, it shows where the answer ends.
	Next string `json:"next,omitempty"`
}

// ReadMetadata decodes the entry [MetadataKey] of a worksheet or a master.
func ReadMetadata(metadata string) (*Assignment, error) {
	a := new(Assignment)
	err := json.Unmarshal([]byte(cmp.Or(metadata, "{}")), a)
	if a.Format > newestFormat {
		return nil, fmt.Errorf("it is in format %d, which needs a newer queenslab", a.Format)
	}
	if err != nil {
		return nil, errors.New(`the "queenslab" entry in its metadata is damaged`)
	}
	return a, nil
}

// SetFormat chooses the oldest format that holds the assignment, so that a queenslab
// which would overlook a part of it refuses it instead.
func (a *Assignment) SetFormat() {
	a.Format = 1
	if a.Checks == nil || slices.ContainsFunc(a.Checks, func(c Check) bool { return c.Bonus || c.Any() }) {
		a.Format = newestFormat
	}
}

// HasQuestions is false for the metadata of a master, and of a notebook that is not a worksheet.
func (a *Assignment) HasQuestions() bool { return len(a.Checks)+len(a.Essays) > 0 }

// OutOf is full marks, with essays and without bonuses.
func (a *Assignment) OutOf() float64 {
	marks := a.emptyResult().OutOf()
	for _, e := range a.Essays {
		marks += e.Marks
	}
	return Round(marks)
}

// Blank returns the result of work that could not be read.
func (a *Assignment) Blank(why string) Result {
	r := a.emptyResult()
	r.Note(NotMarked, why)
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
			q.Title = c.heading()
		} else {
			r.Questions = append(r.Questions, Question{Name: c.Name, Title: a.title(c)})
		}
		q := r.question(c.Name)
		q.OutOf = Round(q.OutOf + c.Marks)
		if c.Bonus {
			q.Bonus = Round(q.Bonus + c.Marks)
		}
	}
	for _, e := range a.Essays {
		r.Essays = append(r.Essays, Answer{Name: e.Name, OutOf: e.Marks})
	}
	return r
}

// title returns the name of the check's function, if it tests just one, or else the check's heading.
func (a *Assignment) title(c Check) string {
	if len(c.Parts) == 1 && strings.HasPrefix(a.Part(c.Parts[0]).Stub, "func") {
		return c.Parts[0]
	}
	return c.heading()
}

// heading returns the check's name, capitalised if its parts' names are, so that a list of titles has one style.
func (c Check) heading() string {
	if slices.ContainsFunc(c.Parts, func(name string) bool { return !token.IsExported(name) }) {
		return c.Name
	}
	return GoName(c.Name)
}

// Part returns the zero Part if there is none of that name.
func (a *Assignment) Part(name string) Part {
	if i := slices.IndexFunc(a.Parts, func(p Part) bool { return p.Name == name }); i >= 0 {
		return a.Parts[i]
	}
	return Part{}
}

// IsPart reports whether students are to complete what has this name.
func (a *Assignment) IsPart(name string) bool { return a.Part(name).Name != "" }

// GoName makes a Go name of a question's: big-o becomes BigO.
func GoName(name string) (joined string) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' }) {
		letters := []rune(word)
		letters[0] = unicode.ToUpper(letters[0])
		joined += string(letters)
	}
	return joined
}

// FirstLine returns the first line that is not blank, trimmed.
func FirstLine(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return strings.TrimSpace(line)
}

// Indent indents every line by four spaces.
func Indent(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }
