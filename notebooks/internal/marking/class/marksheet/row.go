package marksheet

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/platform"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
)

// The notes that only a whole class, or its marks sheet, can give rise to.
const (
	MarkedTogether mark.Problem = "marked together"
	PassedOver     mark.Problem = "passed over"
	SameCode       mark.Problem = "same code as"
	NearlySameCode mark.Problem = "same code but for one answer as"
	SameEssay      mark.Problem = "same essay as"

	notInLast mark.Problem = "not in the last marking"
	twoLines  mark.Problem = "not certain which line has your marks"
	renamed   mark.Problem = "your marks followed this work from"
	// These stay until the teacher deletes them.
	staleMarks  mark.Problem = "your marks are from an earlier attempt"
	unconfirmed mark.Problem = "not certain whether a line that you typed in is for this work"
	remarked    mark.Problem = "not certain whether your adjustment still holds"
)

// allProblems tells our notes from what a teacher types among them.
var allProblems = append([]mark.Problem{
	platform.EarlierAttempt, platform.OnlyDraft, platform.OtherStatus, platform.UncertainOwner,
	MarkedTogether, PassedOver, SameCode, NearlySameCode, SameEssay, notInLast, twoLines, staleMarks, unconfirmed, remarked, renamed,
}, mark.Problems...)

// IsForTeacher reports whether a note is about the teacher's records, and so has no place in a student's feedback.
func IsForTeacher(n mark.Note) bool {
	return slices.Contains([]mark.Problem{platform.UncertainOwner, twoLines, staleMarks, unconfirmed, remarked, renamed}, n.Problem)
}

// A Row is one marked submission, with what the teacher typed for it.
type Row struct {
	Submission *platform.Submission
	mark.Result
	// Digest is a hash of the text that was marked. It changes when the student hands in other work.
	Digest string
	// Copies names the submissions with the same work. Unlike the other notes, no student sees these.
	Copies mark.Notes
	Typed  Typed

	line *line // from the old sheet, or nil
}

// Typed is what the teacher has entered for a submission. A mark that is not there yet is nil.
type Typed struct {
	Essays     []*float64
	Adjustment *float64
	Comment    string
}

// HasMarks reports whether there is a mark for an essay, or an adjustment.
func (t Typed) HasMarks() bool {
	return t.Adjustment != nil || slices.ContainsFunc(t.Essays, func(marks *float64) bool { return marks != nil })
}

// addTo returns the final mark that goes with some automatic marks.
func (t Typed) addTo(marks float64) float64 {
	for _, given := range append(slices.Clone(t.Essays), t.Adjustment) {
		if given != nil {
			marks += *given
		}
	}
	return max(marks, 0)
}

// Final returns the mark with the teacher's additions. Where the automatic marks are in doubt, an adjustment
// settles them, unless it was typed for an earlier attempt.
func (r *Row) Final() (marks float64, isCertain bool) {
	isSettled := (r.Typed.Adjustment != nil || r.Unread && r.Typed.HasMarks()) && !r.Has(staleMarks)
	return r.Typed.addTo(r.Total()), (r.Certain() || isSettled) && !r.IsInDoubt()
}

// IsInDoubt reports whether it is unclear whose work this is, or what the teacher typed for it.
func (r *Row) IsInDoubt() bool {
	return r.Has(platform.UncertainOwner, twoLines, unconfirmed, remarked)
}

// FinalText is empty if the final mark is not certain.
func (r *Row) FinalText() string {
	if final, isCertain := r.Final(); isCertain {
		return spreadsheet.Number(final)
	}
	return ""
}

// Path is that of the submission's main file, fit to show.
func (r *Row) Path() string { return text.OneLine(r.Submission.Path) }

// Name is the platform's name for the student, or else the one that they gave.
func (r *Row) Name() string {
	return text.OneLine(fmt.Sprintf("%.200s", cmp.Or(r.Submission.Name, r.Student)))
}

// details are the headings of what is known about a submission. A teacher may fill in those that a plain file leaves blank.
var details = []string{"student", "id", "late"}

func (r *Row) detail(heading string) string {
	return text.OneLine(map[string]string{"student": r.Name(), "id": r.Submission.ID, "late": r.Submission.Late}[heading])
}

// Marks returns the automatic marks for each question.
func (r *Row) Marks() (marks []string) {
	for _, q := range r.Questions {
		marks = append(marks, spreadsheet.Number(q.Marks))
	}
	return marks
}

// EssayMarks returns the teacher's mark for each essay, or "" where there is none yet.
func (r *Row) EssayMarks() (marks []string) {
	for _, given := range r.Typed.Essays {
		marks = append(marks, numberOrBlank(given))
	}
	return marks
}

func numberOrBlank(marks *float64) string {
	if marks == nil {
		return ""
	}
	return spreadsheet.Number(*marks)
}

// Remarks returns any lateness and all the notes, for the teacher.
func (r *Row) Remarks() string {
	return strings.Trim(text.OneLine(r.Submission.Late)+"; "+r.notesText(), "; ")
}

// notesText has semicolons only between notes, so that the next marking can split it again.
func (r *Row) notesText() string {
	var notes []string
	for _, n := range slices.Concat(r.Notes, r.Copies) {
		notes = append(notes, strings.ReplaceAll(n.String(), "; ", ", "))
	}
	return text.OneLine(strings.Join(notes, "; "))
}
