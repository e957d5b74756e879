package class

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/mark"
)

const (
	// adjustment is the column in which a teacher adds or takes off marks, as for an appeal or for lateness.
	adjustment = "adjustment"
	// ownNotes is where what a teacher types among our notes is moved to.
	ownNotes = "your notes"
)

// A ledger is the CSV of marks. What the teacher typed in it lasts from one marking to the next.
type ledger struct {
	path   string
	blank  mark.Result
	old    *sheet
	owners owners
	theirs []int // the columns of old that the teacher added
}

// typed is what the teacher has put in one line. A mark that is not there yet is nil.
type typed struct {
	essays     []*float64
	adjustment *float64
	comment    string
	line       []string // nil if there is none
}

// readLedger reads the marks so far, if there are any, for the rows of this marking.
func readLedger(path string, a *mark.Assignment, rows []*row) (*ledger, error) {
	l := &ledger{path: path, blank: a.Blank(""), old: new(sheet), owners: newOwners(rows, filepath.Dir(path))}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	old, err := readSheet(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(old.rows) > 0 && old.column("file") < 0 {
		return nil, fmt.Errorf(`will not write over %s: its first line has no heading "file", so it is not a table of marks from grade`, path)
	}
	l.old = old
	l.moveOwnNotes()
	for i, heading := range old.header {
		isOurs := slices.ContainsFunc(l.header(), func(ours string) bool { return old.column(ours) == i })
		isBlank := heading == "" && old.all(i, func(field string) bool { return field == "" })
		if !isOurs && !isBlank {
			l.theirs = append(l.theirs, i)
		}
	}
	for _, line := range old.rows {
		if err := l.checkLine(line); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return l, nil
}

// checkLine refuses what cannot be counted, and what would be written over.
func (l *ledger) checkLine(line []string) error {
	fault := func(column, complaint string) error {
		return fmt.Errorf("the %s of %s is %q, %s", column, oneLine(l.old.field(line, "file")), l.old.field(line, column), complaint)
	}
	for _, e := range l.blank.Essays {
		if n := l.number(line, e.Name); l.old.field(line, e.Name) != "" && (n == nil || *n < 0 || *n > e.OutOf) {
			return fault(e.Name, fmt.Sprint("and must be a mark from 0 to ", e.OutOf))
		}
	}
	if l.number(line, adjustment) == nil && l.old.field(line, adjustment) != "" {
		return fault(adjustment, "and must be a number")
	}
	total := l.number(line, "total")
	if total == nil || strings.Contains(l.old.field(line, "notes"), string(notInLast)) {
		return nil
	}
	if slices.ContainsFunc(l.theirs, func(column int) bool { return l.mayBeOldQuestion(line, column) }) {
		return nil
	}
	const advice = ". Marking would write over a change there: if you want one, type it in the column adjustment. Then clear the cell total"
	if sum, isWhole := l.sumOfQuestions(line); isWhole && number(sum) != number(*total) {
		return fault("total", "but its questions add up to "+number(sum)+advice)
	}
	final, t := l.number(line, "final"), l.typedIn(line)
	if final != nil && number(*final) != number(*total) && t.adjustment == nil && !t.hasMarks() {
		return fault("final", "but nothing in its line makes it so"+advice)
	}
	return nil
}

// sumOfQuestions is not whole if the questions have changed since the line was written.
func (l *ledger) sumOfQuestions(line []string) (sum float64, isWhole bool) {
	for _, q := range l.blank.Questions {
		marks := l.number(line, q.Name)
		if marks == nil {
			return 0, false
		}
		sum += *marks
	}
	return sum, true
}

func (l *ledger) mayBeOldQuestion(line []string, column int) bool {
	_, isNumber := parseNumber(line[column])
	return isNumber && column < l.old.column("total")
}

// moveOwnNotes gives a column of its own to whatever in the column notes is not one of ours.
func (l *ledger) moveOwnNotes() {
	for i, line := range l.old.rows {
		notes := strings.Split(l.old.field(line, "notes"), "; ")
		owner := l.ownerOf(line)
		own := strings.Join(slices.DeleteFunc(notes, func(note string) bool { return isOurNote(note, owner) }), "; ")
		if own == "" {
			continue
		}
		if l.old.column(ownNotes) < 0 {
			l.old.addColumn(ownNotes)
		}
		field := &l.old.rows[i][l.old.column(ownNotes)]
		if !strings.Contains(*field, own) {
			*field = strings.TrimPrefix(*field+"; "+own, "; ")
		}
	}
}

// isOurNote is false too for one that is still true of its row, but has had words added.
func isOurNote(note string, owner *row) bool {
	if owner != nil {
		for current := range strings.SplitSeq(owner.remarks(), "; ") {
			if current != "" && note != current && strings.HasPrefix(note, current) && !strings.HasPrefix(current, string(sameCode)) {
				return false
			}
		}
	}
	problem, _, _ := strings.Cut(note, ": ")
	return note == "" || slices.Contains(problems, mark.Problem(problem))
}

func (l *ledger) ownerOf(line []string) *row {
	return l.owners.find(unguarded(l.old.field(line, "file")), l.old.field(line, "id"))
}

func (l *ledger) number(line []string, column string) *float64 {
	if n, isNumber := parseNumber(l.old.field(line, column)); isNumber {
		return &n
	}
	return nil
}

// commentColumn is for the teacher's words to the student. A question may have had its name first.
func (l *ledger) commentColumn() string {
	if slices.ContainsFunc(l.markColumns(), func(name string) bool { return strings.EqualFold(name, "comment") }) {
		return "your comment"
	}
	return "comment"
}

func (l *ledger) markColumns() (names []string) {
	for _, q := range l.blank.Questions {
		names = append(names, q.Name)
	}
	for _, e := range l.blank.Essays {
		names = append(names, e.Name)
	}
	return names
}

func (l *ledger) header() []string {
	return slices.Concat([]string{"file", "student"}, l.markColumns(), []string{"total", adjustment, "final", "id", "late", "notes", l.commentColumn()})
}

func (l *ledger) typedIn(line []string) typed {
	t := typed{line: line, adjustment: l.number(line, adjustment), comment: unguarded(l.old.field(line, l.commentColumn()))}
	for _, e := range l.blank.Essays {
		t.essays = append(t.essays, l.number(line, e.Name))
	}
	return t
}

func (t typed) hasMarks() bool {
	return t.adjustment != nil || slices.ContainsFunc(t.essays, func(marks *float64) bool { return marks != nil })
}

func (l *ledger) hasTyping(line []string, owner *row) bool {
	for _, column := range []string{"student", "id", "late"} {
		if l.filledIn(line, owner, column) != "" {
			return true
		}
	}
	t := l.typedIn(line)
	return t.hasMarks() || t.comment != "" || slices.ContainsFunc(l.theirs, func(i int) bool { return line[i] != "" })
}

// filledIn returns what a line has in the column student, id or late, if that is one which its file leaves blank.
func (l *ledger) filledIn(line []string, owner *row, column string) string {
	if owner == nil || owner.platform != nil || column == "student" && owner.student() != "" {
		return ""
	}
	return unguarded(l.old.field(line, column))
}

// replacedFinals lists the rows whose old final mark their line does not explain. The teacher
// has changed an essay's mark or the adjustment since, or else has typed over it.
func (l *ledger) replacedFinals(rows []*row) (list []string) {
	for _, r := range rows {
		was, total := l.number(r.typed.line, "final"), l.number(r.typed.line, "total")
		if was != nil && total != nil && *was != *total && number(*was) != r.finalText() {
			list = append(list, fmt.Sprintf("%s, from %s to %s", oneLine(r.path), number(*was), cmp.Or(r.finalText(), "none")))
		}
	}
	return list
}

// join gives each row what was typed for it. It returns the typed lines that belong to no row for certain.
func (l *ledger) join(rows []*row) (strays [][]string) {
	linesOf := map[*row][][]string{}
	for _, line := range l.old.rows {
		owner := l.ownerOf(line)
		if l.hasTyping(line, owner) {
			linesOf[owner] = append(linesOf[owner], line)
		}
	}
	strays = linesOf[nil]
	for _, r := range rows {
		r.typed = l.typedIn(nil)
		switch lines := linesOf[r]; {
		case len(lines) > 1:
			r.Note(twoLines, "")
			strays = append(strays, lines...)
		case len(lines) == 1:
			r.typed = l.typedIn(lines[0])
			isStale := isOtherAttempt(l.old.field(lines[0], "file"), r.path) || strings.Contains(l.old.field(lines[0], "notes"), string(staleMarks))
			if isStale && r.typed.hasMarks() {
				r.Note(staleMarks, "")
			}
		}
	}
	return strays
}

// isOtherAttempt goes by the last part of the path, where Canvas and Blackboard number an attempt.
func isOtherAttempt(was, is string) bool {
	return !slices.Equal(digits().FindAllString(filepath.Base(was), -1), digits().FindAllString(filepath.Base(is), -1))
}

// table returns the new ledger.
func (l *ledger) table(rows []*row, strays [][]string) []byte {
	header := l.header()
	for _, i := range l.theirs {
		header = append(header, csvText(l.old.header[i]))
	}
	lines := []string{strings.Join(header, ",")}
	for _, r := range rows {
		lines = append(lines, strings.Join(append(l.fields(r), l.added(r.typed.line)...), ","))
	}
	for _, stray := range strays {
		lines = append(lines, strings.Join(append(l.carried(stray), l.added(stray)...), ","))
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

func (l *ledger) fields(r *row) []string {
	orFilledIn := func(ours, column string) string {
		return csvText(cmp.Or(oneLine(ours), l.filledIn(r.typed.line, r, column)))
	}
	fields := append([]string{csvText(oneLine(seenFrom(filepath.Dir(l.path), r.path))), orFilledIn(r.student(), "student")}, r.marks()...)
	for _, marks := range r.typed.essays {
		fields = append(fields, numberOrBlank(marks))
	}
	return append(fields, number(r.Total()), numberOrBlank(r.typed.adjustment), r.finalText(),
		orFilledIn(r.id, "id"), orFilledIn(r.late, "late"), csvText(r.remarks()), kept(r.typed.comment))
}

func numberOrBlank(marks *float64) string {
	if marks == nil {
		return ""
	}
	return number(*marks)
}

// kept writes a field of the old table again.
func kept(field string) string {
	if _, isNumber := parseNumber(field); field == "" || isNumber && !strings.Contains(field, ",") {
		return field
	}
	return csvText(field)
}

func (l *ledger) added(line []string) []string {
	fields := make([]string, len(l.theirs))
	for i, column := range l.theirs {
		if line != nil {
			fields[i] = kept(line[column])
		}
	}
	return fields
}

// carried keeps a line that belongs to no row of this marking.
func (l *ledger) carried(line []string) (fields []string) {
	for _, name := range l.header() {
		field := l.old.field(line, name)
		if name == "notes" && !strings.HasPrefix(field, string(notInLast)) {
			field = strings.TrimSuffix(string(notInLast)+"; "+field, "; ")
		}
		fields = append(fields, kept(field))
	}
	return fields
}
