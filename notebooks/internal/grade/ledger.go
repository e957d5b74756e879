package grade

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/notebooks/internal/assignment"
)

// adjustment is the column in which a teacher adds or takes off marks, as for an appeal or for lateness.
const adjustment = "adjustment"

// A Ledger is the CSV of marks. What the teacher typed in it lasts from one marking to the next.
type Ledger struct {
	blank  assignment.Result
	old    *sheet
	theirs []int // the columns of old that the teacher added
}

// ReadLedger reads the marks so far, if there are any.
func ReadLedger(path string, a *assignment.Assignment) (*Ledger, error) {
	l := &Ledger{blank: a.Blank(""), old: new(sheet)}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	var err error
	if l.old, err = readSheet(path); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if len(l.old.rows) > 0 && l.old.column("file") < 0 {
		return nil, fmt.Errorf(`will not write over %s: it has no column "file", so it is not a table of marks from grade`, path)
	}
	for i, heading := range l.old.header {
		isOurs := slices.ContainsFunc(l.header(), func(ours string) bool { return l.old.column(ours) == i })
		if !isOurs && (heading != "" || slices.ContainsFunc(l.old.rows, func(row []string) bool { return row[i] != "" })) {
			l.theirs = append(l.theirs, i)
		}
	}
	for _, row := range l.old.rows {
		fault := func(column, want string) error {
			return fmt.Errorf("%s: the %s of %s is %q, and must be %s", path, column, oneLine(l.old.field(row, "file")), l.old.field(row, column), want)
		}
		for _, e := range l.blank.Essays {
			if n, ok := parseNumber(l.old.field(row, e.Name)); l.old.field(row, e.Name) != "" && (!ok || n < 0 || n > e.OutOf) {
				return nil, fault(e.Name, fmt.Sprint("a mark from 0 to ", e.OutOf))
			}
		}
		if _, ok := parseNumber(l.old.field(row, adjustment)); !ok && l.old.field(row, adjustment) != "" {
			return nil, fault(adjustment, "a number")
		}
	}
	return l, nil
}

// typed names the columns that the teacher fills in.
func (l *Ledger) typed() (names []string) {
	for _, e := range l.blank.Essays {
		names = append(names, e.Name)
	}
	return append(names, adjustment)
}

func (l *Ledger) header() []string {
	typed := l.typed()
	return slices.Concat(columns(l.blank), typed[:len(typed)-1], []string{"total", adjustment, "final", "id", "late", "notes"})
}

// line returns the row of the old table that is this submission's, or -1.
func (l *Ledger) line(s *Submission) int {
	return slices.IndexFunc(l.old.rows, func(row []string) bool {
		if id := l.old.field(row, "id"); id != "" && s.ID != "" {
			return identity(id) == identity(s.ID)
		}
		return filepath.Clean(strings.TrimPrefix(l.old.field(row, "file"), "'")) == filepath.Clean(strings.TrimPrefix(oneLine(s.Path), "'"))
	})
}

// Merge adds the teacher's marks to the rows. It returns the new table, and how many essays have no mark yet.
func (l *Ledger) Merge(rows []Row) (table []byte, waiting int) {
	header := l.header()
	for _, i := range l.theirs {
		header = append(header, csvText(l.old.header[i]))
	}
	lines := []string{strings.Join(header, ",")}
	used := map[int]bool{}
	for i := range rows {
		r := &rows[i]
		old := make([]string, len(l.old.header))
		if at := l.line(r.Submission); at >= 0 {
			old, used[at] = l.old.rows[at], true
		}
		var typed []string
		r.final, r.hasFinal = r.Total(), !r.Unread
		for j, name := range l.typed() {
			n, given := parseNumber(l.old.field(old, name))
			if typed = append(typed, ""); given {
				typed[j], r.final, r.hasFinal = number(n), r.final+n, true
			} else if j < len(r.Essays) && r.Essays[j].Text != "" {
				waiting++
			}
		}
		if was := l.old.field(old, "file"); strings.Join(typed, "") != "" && (isOtherAttempt(was, r.Path) || strings.Contains(l.old.field(old, "notes"), staleNote)) {
			r.Note(staleNote, "")
		}
		final := ""
		if r.final = max(r.final, 0); r.hasFinal {
			final = number(r.final)
		}
		essays, adjusted := typed[:len(r.Essays)], typed[len(r.Essays)]
		lines = append(lines, strings.Join(slices.Concat(
			[]string{csvText(oneLine(r.Path)), csvText(r.name())}, r.marks(), essays,
			[]string{number(r.Total()), adjusted, final, csvText(oneLine(r.ID)), csvText(oneLine(r.Late)), csvText(r.remarks())},
			l.added(old)), ","))
	}
	for at, old := range l.old.rows {
		hasTyping := slices.ContainsFunc(l.typed(), func(name string) bool { return l.old.field(old, name) != "" }) ||
			slices.ContainsFunc(l.theirs, func(i int) bool { return old[i] != "" })
		if !used[at] && hasTyping {
			lines = append(lines, l.carried(old))
		}
	}
	return []byte(strings.Join(lines, "\n") + "\n"), waiting
}

// staleNote stays until the teacher deletes it.
const staleNote = "your marks are from an earlier attempt"

// isOtherAttempt goes by the last part of the path, where Canvas and Blackboard number an attempt.
func isOtherAttempt(was, is string) bool {
	digits := func(path string) string {
		return strings.Join(strings.FieldsFunc(filepath.Base(path), func(r rune) bool { return r < '0' || r > '9' }), " ")
	}
	return digits(was) != digits(is)
}

// kept writes a field of the old table again.
func kept(field string) string {
	if _, isNumber := parseNumber(field); field == "" || isNumber && !strings.Contains(field, ",") {
		return field
	}
	return csvText(field)
}

func (l *Ledger) added(old []string) (fields []string) {
	for _, i := range l.theirs {
		fields = append(fields, kept(old[i]))
	}
	return fields
}

// carried keeps the line of a submission that was not marked this time.
func (l *Ledger) carried(old []string) string {
	const note = "not in the last marking"
	var fields []string
	for _, name := range l.header() {
		field := l.old.field(old, name)
		if name == "notes" && !strings.HasPrefix(field, note) {
			field = strings.TrimSuffix(note+"; "+field, "; ")
		}
		fields = append(fields, kept(field))
	}
	return strings.Join(append(fields, l.added(old)...), ",")
}
