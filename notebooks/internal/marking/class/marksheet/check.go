package marksheet

import (
	"cmp"
	"fmt"
	"slices"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
)

func (l *line) fault(heading, complaint string) error {
	return fmt.Errorf("the %s of %s is %q, %s", heading, text.OneLine(l.text("file")), l.field(heading), complaint)
}

// checkAssignment refuses the sheet of another assignment, such as last week's.
func (s *Sheet) checkAssignment() error {
	isLabelled := false
	for _, l := range s.lines {
		label := l.text(forAssignment)
		if label != "" && hashIn(label) != hashIn(s.label()) {
			return fmt.Errorf("it holds the marks of %q. Name another file with --csv, or that master with --assignment.\n"+
				"If it is this assignment, and you have changed its title or its questions, put %q all down the column %q",
				label, s.label(), forAssignment)
		}
		isLabelled = isLabelled || label != ""
	}
	if isLabelled || s.lines == nil || s.table.Column("total") < 0 {
		return nil
	}
	// In format 1, only the headings tell. Questions stand between the student and the total.
	names := slices.Concat(s.questions, s.essays)
	missing := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return s.table.Column(name) >= 0 })
	hasOtherQuestion := slices.ContainsFunc(s.added, func(i int) bool { return i < s.table.Column("total") })
	if len(missing) == len(names) || len(missing) > 0 && hasOtherQuestion {
		return fmt.Errorf("it has no column for the question %s, so it holds the marks of another assignment. Name another file with --csv.\n"+
			"If you have renamed the question, rename its column too", missing[0])
	}
	return nil
}

// checkHeadings refuses a sheet in which a column that the teacher types in seems to have been renamed.
// It would pass for a column of their own, and its marks or comments would reach nobody.
func (s *Sheet) checkHeadings() error {
	if s.added == nil || !slices.ContainsFunc(s.lines, func(l *line) bool { return l.stamp != nil }) {
		return nil
	}
	for _, heading := range slices.Concat(s.essays, []string{adjustment, s.commentHeading()}) {
		if s.table.Column(heading) < 0 {
			return fmt.Errorf("it has no column %q. If you renamed that, give it its heading back. If not, add an empty one", heading)
		}
	}
	return nil
}

// checkSorting refuses a sheet in which a stamp stands beside another line's file, as
// after sorting only some columns. Nothing then says which of the two the typing went with.
func (s *Sheet) checkSorting() error {
	stamped := map[string]bool{}
	for _, l := range s.lines {
		if l.stamp != nil {
			stamped[l.stamp.file] = true
		}
	}
	for _, l := range s.lines {
		if file := textHash("file", l.text("file")); l.stamp != nil && file != l.stamp.file && stamped[file] {
			return fmt.Errorf("the line of %s has another line's %q, as if only some columns were sorted. Undo that.\n"+
				"If you cannot, see that each mark and comment is beside the right file, and clear the column %[2]q", text.OneLine(l.text("file")), forWork)
		}
	}
	return nil
}

// checkTyped refuses a typed mark that cannot be counted.
func (s *Sheet) checkTyped(l *line) error {
	for _, e := range s.assignment.Essays {
		if n := l.number(e.Name); l.field(e.Name) != "" && (n == nil || *n < 0 || *n > e.Marks) {
			return l.fault(e.Name, fmt.Sprint("and must be a mark from 0 to ", e.Marks))
		}
	}
	if l.number(adjustment) == nil && l.field(adjustment) != "" {
		return l.fault(adjustment, "and must be a number")
	}
	return nil
}

// checkOvertyped refuses a line whose computed cells differ from what grade wrote, since marking would
// overwrite the correction. An empty cell is never refused, so clearing one always lets the run go on.
func (s *Sheet) checkOvertyped(l *line, written stamp) error {
	total := written.total()
	differs := func(heading string, allowed ...string) bool {
		return l.field(heading) != "" && (l.number(heading) == nil || !slices.Contains(allowed, numberOrBlank(l.number(heading))))
	}
	const advice = "where grade gave %s. To change a mark, type the difference in the column adjustment, and clear the cells that you typed over"
	if len(written.questions) == len(s.questions) { // or the teacher has added or removed a question
		for i, name := range slices.Sorted(slices.Values(s.questions)) {
			if differs(name, written.questions[i]) {
				return l.fault(name, fmt.Sprintf(advice, written.questions[i]))
			}
		}
	}
	if differs("total", spreadsheet.Number(total)) {
		return l.fault("total", fmt.Sprintf(advice, spreadsheet.Number(total)))
	}
	// A final mark is out of date, and not overtyped, if it is what was written or what the line now adds up to.
	allowed := []string{written.final}
	if t := s.typedIn(l); written.final != "" || t.Adjustment != nil {
		allowed = append(allowed, spreadsheet.Number(t.addTo(total)))
	}
	if differs("final", allowed...) {
		return l.fault("final", fmt.Sprintf(advice, cmp.Or(written.final, "none")))
	}
	return nil
}

// checkUnstamped is checkOvertyped for a line of format 1, which does not say what was written.
// Today's marks stand in for that, so a difference may also come from new work or a changed check.
func (s *Sheet) checkUnstamped(l *line, r *Row) error {
	written := stampOf(r, s.fileOf(r))
	written.final = spreadsheet.Number(r.Total()) // as it was before anything was typed
	return s.checkOvertyped(l, written)
}
