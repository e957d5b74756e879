package class

import (
	"context"
	"fmt"
	"slices"

	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/mark"
)

// When a whole class fails, the fault may be the master's. These are the checks for that.

// tryUnpassed runs the checks that nobody has passed on the master's solutions, since a master may be edited after it went out.
func (j *Job) tryUnpassed(ctx context.Context, grader *mark.Grader, rows []*marksheet.Row) error {
	if j.Solutions == nil {
		return nil
	}
	var passed []string
	for _, r := range rows {
		for _, q := range r.Questions {
			if q.Passed() {
				passed = append(passed, q.Name)
			}
		}
	}
	unpassed := *j.Assignment
	unpassed.Checks = slices.DeleteFunc(slices.Clone(unpassed.Checks), func(c mark.Check) bool { return slices.Contains(passed, c.Name) })
	result, err := grader.Mark(ctx, &unpassed, *j.Solutions)
	if err != nil {
		return err
	}
	for _, q := range result.Questions {
		if slices.Contains(q.Problems, mark.DoesNotCompile) {
			return fmt.Errorf("the check %s does not compile with your own solution, so nothing was written. Mend %s, and prove it with worksheet:\n\n%s", q.Name, j.Master, mark.Indent(q.Feedback))
		}
		if !q.Passed() {
			j.remark("Do not trust the marks for %s: nobody passes its check, and your own solution earns %v of %v. See why with worksheet.", q.Name, q.Marks, q.OutOf)
		}
	}
	return nil
}

// otherAssignment returns the title that most of a class has, if it is not the master's and nobody has earned a mark.
func otherAssignment(rows []*marksheet.Row) (title string) {
	counts := map[string]int{}
	for _, r := range rows {
		if r.Total() > 0 {
			return ""
		}
		for _, n := range r.Notes {
			if n.Problem == mark.OtherAssignment {
				counts[n.Subject]++
			}
		}
	}
	for title, count := range counts {
		if count > max(1, len(rows)/2) {
			return title
		}
	}
	return ""
}
