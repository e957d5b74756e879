package marksheet

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/csvfield"
	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
)

// Merge gives each row what the teacher typed for it, and returns the new content of the sheet.
// Lines that belong to no row are kept below the rows.
func (s *Sheet) Merge(rows []*Row, remark func(string, ...any)) ([]byte, error) {
	matches := s.match(rows)
	linesOf := map[*Row][]*line{}
	var kept []*line
	var faults []error
	for _, l := range s.lines {
		m, isMatched := matches[l]
		if !isMatched {
			s.moveOwnNotes(l, nil)
			kept = append(kept, l)
			continue
		}
		s.moveOwnNotes(l, m.rows[0])
		if m.fit != perhaps {
			linesOf[m.rows[0]] = append(linesOf[m.rows[0]], l)
			if l.stamp == nil && m.fit == sameFile && !l.hasNote(notInLast) {
				faults = append(faults, s.checkUnstamped(l, m.rows[0]))
			}
			continue
		}
		for _, r := range m.rows {
			if s.hasTyping(l, r) {
				r.Note(unconfirmed, l.text("file"))
			}
		}
		// A line with nothing typed in it gives way to the row that has taken its file's name.
		if s.hasTyping(l, m.rows[0]) || !slices.ContainsFunc(m.rows, func(r *Row) bool { return s.fileOf(r) == l.text("file") }) {
			kept = append(kept, l)
		}
	}
	if err := errors.Join(faults...); err != nil {
		return nil, s.refusal(fmt.Errorf("%w\nIf you did not type that, the work or its check has changed: just clear those cells, or delete their columns", err))
	}
	for _, r := range rows {
		kept = append(kept, s.apply(r, linesOf[r], matches)...)
	}
	s.kept = kept
	s.remarkOn(rows, kept, remark)
	return s.encode(rows, kept), nil
}

// KeptFiles returns the paths of the files whose lines [Sheet.Merge] kept apart.
func (s *Sheet) KeptFiles() (paths []string) {
	for _, l := range s.kept {
		path := l.text("file")
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(s.path), path)
		}
		paths = append(paths, path)
	}
	return paths
}

// apply gives a row what was typed in its line. If several lines have typing, it applies none, and returns them.
func (s *Sheet) apply(r *Row, lines []*line, matches map[*line]match) (conflicting []*line) {
	r.Typed = s.typedIn(nil)
	if slices.ContainsFunc(lines, func(l *line) bool { return l.hasNote(unconfirmed) }) {
		r.Note(unconfirmed, subjectOf(unconfirmed, lines))
	}
	typed := slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return !s.hasTyping(l, r) })
	if len(typed) > 1 {
		r.Note(twoLines, "")
		return typed
	}
	if len(typed) == 0 {
		return nil
	}
	l := typed[0]
	r.line, r.Typed = l, s.typedIn(l)
	isNewAttempt := matches[l].fit == sameStudent
	if (isNewAttempt || l.hasNote(staleMarks)) && (r.Typed.HasMarks() || r.Typed.Comment != "") {
		r.Note(staleMarks, "")
	}
	// An adjustment may have made up for a faulty check or a slow engine, and would now count twice.
	switch {
	case r.Typed.Adjustment == nil || *r.Typed.Adjustment == 0:
	case l.hasNote(remarked):
		r.Note(remarked, subjectOf(remarked, typed))
	case !isNewAttempt && l.stamp != nil && l.stamp.total() != r.Total():
		r.Note(remarked, "the total was "+spreadsheet.Number(l.stamp.total()))
	}
	if matches[l].fit == sameWork && filepath.Base(l.text("file")) != filepath.Base(r.Path()) {
		r.Note(renamed, l.text("file"))
	}
	return nil
}

// subjectOf returns what the lines' note on a problem says after its colon.
func subjectOf(p mark.Problem, lines []*line) string {
	for _, l := range lines {
		for note := range strings.SplitSeq(l.field("notes"), "; ") {
			if subject, found := strings.CutPrefix(note, string(p)+": "); found {
				return subject
			}
		}
	}
	return ""
}

func (s *Sheet) remarkOn(rows []*Row, kept []*line, remark func(string, ...any)) {
	var typed []string
	for _, l := range kept {
		if t := s.typedIn(l); t.HasMarks() || t.Comment != "" {
			typed = append(typed, text.OneLine(l.text("file")))
		}
	}
	if kept != nil {
		remark("Lines of %s that are for no submission of this marking: %d. They are kept at its end.", s.path, len(kept))
	}
	if typed != nil {
		remark("Your marks and comments in these lines go to nobody this time:\n    %s", strings.Join(typed, "\n    "))
	}
	if slices.ContainsFunc(rows, func(r *Row) bool { return r.Has(unconfirmed) }) {
		remark("Where a row notes %q, it has no final mark. If that line is for the same student, move what you typed to the row, and delete the line. Then, or if it is not, delete the note.", unconfirmed)
	}
	if slices.ContainsFunc(rows, func(r *Row) bool { return r.Has(remarked) }) {
		remark("Where a row notes %q, the same work now earns other automatic marks, and it has no final mark. Check the adjustment, and delete the note.", remarked)
	}
	if slices.ContainsFunc(rows, func(r *Row) bool { return r.Has(staleMarks) && !r.Certain() }) {
		remark("Where a row notes %q, an adjustment settles a mark that is not certain only once you delete that note.", staleMarks)
	}
}

func (s *Sheet) encode(rows []*Row, kept []*line) []byte {
	header := s.headings()
	for _, i := range s.added {
		header = append(header, csvfield.Text(s.table.Header[i]))
	}
	out := []byte(spreadsheet.ByteOrderMark)
	write := func(fields ...[]string) { out = append(out, strings.Join(slices.Concat(fields...), ",")+"\n"...) }
	write(header, []string{forAssignment, forWork})
	label := csvfield.Text(s.label())
	for _, r := range rows {
		write(s.fieldsOf(r), s.addedFields(r.line), []string{label, stampOf(r, s.fileOf(r)).String()})
	}
	for _, l := range kept {
		s.addUp(l)
		write(s.keptFields(l), s.addedFields(l), []string{label, l.field(forWork)})
	}
	return out
}

func (s *Sheet) fieldsOf(r *Row) []string {
	orFilledIn := func(heading string) string {
		return csvfield.Text(cmp.Or(r.detail(heading), filledIn(r.line, r, heading)))
	}
	return slices.Concat(
		[]string{csvfield.Text(s.fileOf(r)), orFilledIn("student")}, r.Marks(), r.EssayMarks(),
		[]string{spreadsheet.Number(r.Total()), numberOrBlank(r.Typed.Adjustment), r.FinalText()},
		[]string{orFilledIn("id"), orFilledIn("late"), csvfield.Text(r.notesText()), rewrite(r.Typed.Comment)},
	)
}

// fileOf returns a row's path as seen from the sheet's folder, so that it means the same wherever grade is run.
func (s *Sheet) fileOf(r *Row) string {
	if filepath.IsAbs(r.Path()) {
		return r.Path()
	}
	from, _ := filepath.Abs(filepath.Dir(s.path))
	to, _ := filepath.Abs(r.Path())
	if relative, err := filepath.Rel(from, to); err == nil {
		return relative
	}
	return to
}

// rewrite returns a field of the old sheet as it goes into the new one.
func rewrite(field string) string {
	if _, isNumber := spreadsheet.ParseNumber(field); field == "" || isNumber && !strings.Contains(field, ",") {
		return field
	}
	return csvfield.Text(field)
}

// addedFields returns those of the teacher's own columns. They are empty for a nil line.
func (s *Sheet) addedFields(l *line) []string {
	fields := make([]string, len(s.added))
	for i, column := range s.added {
		if l != nil {
			fields[i] = rewrite(s.table.Rows[l.index][column])
		}
	}
	return fields
}

// addUp brings a kept line's final mark up to date with what was typed since it was written.
func (s *Sheet) addUp(l *line) {
	column := s.table.Column("final")
	if l.stamp == nil || l.stamp.final == "" || column < 0 {
		return
	}
	l.stamp.final = spreadsheet.Number(s.typedIn(l).addTo(l.stamp.total()))
	row := s.table.Rows[l.index]
	row[column], row[s.table.Column(forWork)] = l.stamp.final, l.stamp.String()
}

func (s *Sheet) keptFields(l *line) (fields []string) {
	for _, heading := range s.headings() {
		field := l.field(heading)
		if n := l.number(heading); n != nil && strings.Contains(field, ",") && heading != s.commentHeading() {
			field = spreadsheet.Number(*n) // the new sheet has decimal points, and "-1,5" would be quoted as text
		}
		if heading == "notes" && !l.hasNote(notInLast) {
			field = strings.TrimSuffix(string(notInLast)+"; "+field, "; ")
		}
		fields = append(fields, rewrite(field))
	}
	return fields
}
