// Package marksheet keeps marks.csv, the sheet that grade writes and the teacher types in.
//
// Each marking reads the old sheet, gives every [Row] what was typed for it, and writes the sheet again.
// Three rules hold throughout:
//
//   - What was typed applies only to the assignment and the student that it was typed for.
//     Each line records both: see [stamp], and match.go for how lines find their rows.
//   - Nothing that was typed is lost. A line with no submission is kept, and a correction
//     that marking would overwrite stops the run.
//   - Columns are found by their headings, so the teacher may sort, move and add them.
package marksheet

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
)

// Headings. A question's name is one word, so it cannot be any of the last three.
const (
	adjustment    = "adjustment"
	ownNotes      = "your notes" // for what a teacher types among our notes
	forAssignment = "for assignment"
	forWork       = "for work"
)

// A Sheet is the CSV file of marks, as it was before this marking.
type Sheet struct {
	path       string
	assignment *mark.Assignment
	questions  []string // the names of the checks' columns
	essays     []string
	table      *spreadsheet.Table
	added      []int // the columns that the teacher added
	lines      []*line
	kept       []*line // those that belong to no row
}

// A line is one of the old sheet's.
type line struct {
	table *spreadsheet.Table
	index int
	stamp *stamp // nil if the line is in format 1, or the teacher added it
}

func (l *line) field(heading string) string { return l.table.Field(l.table.Rows[l.index], heading) }

func (l *line) text(heading string) string { return spreadsheet.Unescape(l.field(heading)) }

func (l *line) number(heading string) *float64 {
	if n, isNumber := spreadsheet.ParseNumber(l.field(heading)); isNumber {
		return &n
	}
	return nil
}

func (l *line) hasNote(p mark.Problem) bool { return strings.Contains(l.field("notes"), string(p)) }

// Read reads the marks so far. A file that does not exist gives an empty sheet, and so does the path "".
func Read(path string, a *mark.Assignment) (*Sheet, error) {
	s := &Sheet{path: path, assignment: a, table: new(spreadsheet.Table)}
	for _, q := range a.Blank("").Questions {
		s.questions = append(s.questions, q.Name)
	}
	for _, e := range a.Essays {
		s.essays = append(s.essays, e.Name)
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err := s.read(); err != nil {
		return nil, s.refusal(err)
	}
	return s, nil
}

func (s *Sheet) refusal(cause error) error {
	return fmt.Errorf("%s was left as it is, and nothing was written: %w", s.path, cause)
}

func (s *Sheet) read() (err error) {
	s.table, err = spreadsheet.Read(s.path)
	if err != nil {
		return err
	}
	if len(s.table.Rows) > 0 && s.table.Column("file") < 0 {
		return errors.New(`its first line has no heading "file", so it is not a table of marks from grade`)
	}
	ours := append(s.headings(), forAssignment, forWork)
	for i, heading := range s.table.Header {
		isOurs := slices.ContainsFunc(ours, func(name string) bool { return s.table.Column(name) == i })
		isBlank := heading == "" && s.table.All(i, func(field string) bool { return field == "" })
		if !isOurs && !isBlank {
			s.added = append(s.added, i)
		}
	}
	for i := range s.table.Rows {
		l := &line{table: s.table, index: i}
		if l.stamp, err = parseStamp(l.field(forWork)); err != nil {
			return l.fault(forWork, err.Error())
		}
		s.lines = append(s.lines, l)
	}
	if err := cmp.Or(s.checkAssignment(), s.checkHeadings(), s.checkSorting()); err != nil {
		return err
	}
	var faults []error
	for _, l := range s.lines {
		faults = append(faults, s.checkTyped(l))
		if l.stamp != nil {
			faults = append(faults, s.checkOvertyped(l, *l.stamp))
		}
	}
	return errors.Join(faults...)
}

// headings returns those of our columns that come before any that the teacher added.
func (s *Sheet) headings() []string {
	return slices.Concat([]string{"file", "student"}, s.questions, s.essays, []string{"total", adjustment, "final", "id", "late", "notes", s.commentHeading()})
}

// commentHeading is that of the teacher's words to the student, unless a question has taken the name.
func (s *Sheet) commentHeading() string {
	if slices.ContainsFunc(slices.Concat(s.questions, s.essays), func(name string) bool { return strings.EqualFold(name, "comment") }) {
		return "your comment"
	}
	return "comment"
}

func (s *Sheet) label() string {
	return assignmentLabel(s.assignment, slices.Concat(s.questions, s.essays))
}

// typedIn returns an empty Typed for a nil line.
func (s *Sheet) typedIn(l *line) Typed {
	t := Typed{Essays: make([]*float64, len(s.essays))}
	if l == nil {
		return t
	}
	t.Adjustment, t.Comment = l.number(adjustment), l.text(s.commentHeading())
	for i, name := range s.essays {
		t.Essays[i] = l.number(name)
	}
	return t
}

// hasTyping reports whether the teacher has typed anything in a line, supposing that it is this row's.
func (s *Sheet) hasTyping(l *line, r *Row) bool {
	t := s.typedIn(l)
	return t.HasMarks() || t.Comment != "" ||
		slices.ContainsFunc(s.added, func(i int) bool { return s.table.Rows[l.index][i] != "" }) ||
		slices.ContainsFunc(details, func(heading string) bool { return filledIn(l, r, heading) != "" })
}

// filledIn returns what a line has under student, id or late, if the row is a plain file that leaves that blank.
func filledIn(l *line, r *Row, heading string) string {
	if l == nil || r.Submission.Account() != "" || heading == "student" && r.Name() != "" {
		return ""
	}
	return l.text(heading)
}

// moveOwnNotes moves whatever the teacher typed among a line's notes, or over its details, to a column of its own.
// The row is nil if the line fits none, and so keeps its details.
func (s *Sheet) moveOwnNotes(l *line, r *Row) {
	for _, heading := range details {
		typed := l.text(heading)
		if r != nil && l.stamp != nil && typed != filledIn(l, r, heading) && !l.stamp.wrote(heading, typed) {
			s.addOwnNote(l, heading+": "+typed)
		}
	}
	for note := range strings.SplitSeq(l.text("notes"), "; ") {
		if !l.isOurNote(strings.Trim(note, "; "), r) {
			s.addOwnNote(l, note)
		}
	}
}

func (s *Sheet) addOwnNote(l *line, note string) {
	if s.table.Column(ownNotes) < 0 {
		s.added = append(s.added, len(s.table.Header))
		s.table.AddColumn(ownNotes)
	}
	field := &s.table.Rows[l.index][s.table.Column(ownNotes)]
	if !strings.Contains(*field, note) {
		*field = strings.TrimPrefix(*field+"; "+note, "; ")
	}
}

// isOurNote is false too for a note of ours to which words were added. With no stamp
// to tell, it goes by the note's form, and by the row's notes of today.
func (l *line) isOurNote(note string, r *Row) bool {
	if note == "" || note == string(notInLast) {
		return true
	}
	if l.stamp != nil {
		return l.stamp.wrote("notes", note)
	}
	if r != nil {
		for _, n := range slices.Concat(r.Notes, r.Copies) {
			if current := n.String(); note != current && strings.HasPrefix(note, current) {
				return false
			}
		}
	}
	problem, _, _ := strings.Cut(note, ": ")
	return slices.Contains(allProblems, mark.Problem(problem))
}
