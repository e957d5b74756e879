package class

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/class/platform"
	"queenslab/notebooks/internal/marking/class/report"
	"queenslab/notebooks/internal/marking/mark"
)

// write writes every output. If one cannot be written, it goes on to the others.
func (j *Job) write(class []*platform.Submission, rows []*marksheet.Row, book *platform.Gradebook) error {
	copies := report.FindCopies(rows, j.Assignment.Model)
	sheet, err := marksheet.Read(j.CSV, j.Assignment) // again, since the teacher may have typed in it meanwhile
	if err != nil {
		return j.Failed(err)
	}
	marks, err := sheet.Merge(rows, j.remark)
	if err != nil {
		return j.Failed(err)
	}
	var failures []error
	save := func(path string, data []byte, purpose string) {
		err := atomicfile.Write(path, data)
		failures = append(failures, err)
		if err == nil && purpose != "" {
			fmt.Fprintf(j.Remarks, "Wrote %s, %s.\n", path, purpose)
		}
	}
	fmt.Fprint(j.Table, table(rows))
	if j.CSV != "" {
		save(j.CSV, marks, "")
	}
	var grades []platform.Grade
	for i, name := range feedbackNames(class, sheet.KeptFiles()) {
		g := gradeOf(rows[i], name)
		grades = append(grades, g)
		path := filepath.Join(j.Feedback, g.FeedbackName)
		failures = append(failures, os.MkdirAll(filepath.Dir(path), 0o755))
		save(path, g.Feedback, "")
	}
	fmt.Fprintf(j.Remarks, "Feedback is in %s.\n", j.Feedback)
	if j.Gradescope != "" {
		save(j.Gradescope, gradescope(rows[0]), "")
	} else {
		j.remarkOnOpenWork(rows)
	}
	if book != nil {
		save(j.filled(), book.Fill(grades, j.remark), "to import")
	}
	if j.Return != "" {
		save(j.Return, platform.FeedbackArchive(grades, j.remark), "to give back")
	}
	if j.Report != "" {
		save(j.Report, report.Page(j.Assignment, rows, copies, j.remarks), "for you alone")
	}
	return errors.Join(failures...)
}

func gradeOf(r *marksheet.Row, feedbackName string) platform.Grade {
	final, isCertain := r.Final()
	return platform.Grade{
		Submission: r.Submission, Final: final, IsCertain: isCertain, Unread: r.Unread, Withheld: r.IsInDoubt(),
		Comment: r.Typed.Comment, Feedback: feedback(r), FeedbackName: feedbackName,
	}
}

// remarkOnOpenWork tells the teacher what is left for them to read and decide.
func (j *Job) remarkOnOpenWork(rows []*marksheet.Row) {
	var essays, otherText, slow int
	for _, r := range rows {
		for i, e := range r.Essays {
			if e.Text != "" && r.Typed.Essays[i] == nil {
				essays++
			}
		}
		otherText += min(len(r.OtherText), 1)
		if r.Has(mark.SlowOnInterpreter) && r.FinalText() == "" {
			slow++
		}
	}
	if essays > 0 {
		j.remark("Written answers that count 0 until you mark them: %d. Each ends its feedback file, and --report has them together.\nType your marks in the file of --csv, and run this again.", essays)
	}
	if otherText > 0 {
		j.remark("Submissions with text of their own outside the essays: %d. --report shows it.", otherText)
	}
	if slow > 0 {
		j.remark("Submissions that ran out of time on the interpreter, and so have no final mark: %d. Compiled, they may earn more.\nMark them with --engine gonb, or read the code and type an adjustment, which may be 0.", slow)
	}
}
