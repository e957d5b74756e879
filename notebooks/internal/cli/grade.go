package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/term"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/assignment"
	"queenslab/notebooks/internal/contain"
	"queenslab/notebooks/internal/grade"
)

type gradeCommand struct {
	Paths []string `arg:"" name:"path" help:"Worksheets, .go files, folders to search for them, or the .zip from Canvas, Moodle or Blackboard."`
	marking
	CSV        string    `name:"csv" placeholder:"F" help:"Write the marks to this file, keeping any that you have typed in it."`
	Gradebook  string    `placeholder:"F.csv" help:"Fill in this export of your platform's gradebook, and save it as F-filled.csv."`
	Column     string    `placeholder:"NAME" help:"The gradebook's column (default: the only one, or the one with the assignment's title)."`
	Due        time.Time `placeholder:"'YYYY-MM-DD HH:MM'" format:"2006-01-02 15:04" help:"The deadline, for Blackboard's archive."`
	Gradescope string    `placeholder:"F" help:"Mark all the files as one submission, and write Gradescope's results.json to this file."`
	Feedback   string    `placeholder:"DIR" default:"feedback" help:"Write each student's feedback below this folder (default: feedback)."`

	marked bool // so that Gradescope has its result
}

func (c *gradeCommand) Run(ctx context.Context) error {
	if err := c.checkOutputs(); err != nil {
		return err
	}
	err := c.grade(ctx)
	if c.Gradescope != "" && !c.marked {
		err = errors.Join(err, atomicfile.Write(c.Gradescope, grade.GradescopeFailure(err)))
	}
	return err
}

func (c *gradeCommand) grade(ctx context.Context) error {
	if err := c.checkTimeout(); err != nil {
		return err
	}
	a, err := c.assignment()
	if err != nil {
		return err
	}
	search := &grade.Search{Feedback: c.Feedback, Own: []string{c.Assignment, c.CSV, c.Gradescope, c.Gradebook, c.filled()}}
	defer search.Close()
	class, err := c.find(search)
	if err != nil {
		return err
	}
	var gradebook *grade.Gradebook
	if c.Gradebook != "" {
		if gradebook, err = grade.ReadGradebook(c.Gradebook, c.Column, a, class); err != nil {
			return err
		}
	}
	if _, err := grade.ReadLedger(c.CSV, a); err != nil { // before the wait
		return err
	}
	rows, unwritten, err := c.mark(ctx, a, class)
	if err != nil {
		return err
	}
	ledger, err := grade.ReadLedger(c.CSV, a) // the teacher may have typed in it meanwhile
	if err != nil {
		return err
	}
	return errors.Join(search.Err, unwritten, c.report(rows, ledger, gradebook))
}

func (c *gradeCommand) assignment() (*assignment.Assignment, error) {
	if c.Assignment != "" {
		master, err := c.master()
		if err != nil {
			return nil, err
		}
		return master.Assignment, nil
	}
	worksheet, err := c.homework()
	if err != nil {
		return nil, err
	}
	return assignment.OfWorksheet(worksheet)
}

func (c *gradeCommand) find(search *grade.Search) ([]*grade.Submission, error) {
	lessons, _ := fs.Glob(c.files, "notebooks/[0-9]*.ipynb")
	for _, lesson := range lessons {
		search.Lessons = append(search.Lessons, path.Base(lesson))
	}
	if c.Gradescope != "" {
		return []*grade.Submission{search.Together(c.Paths)}, nil
	}
	class := search.Class(c.Paths)
	for _, remark := range search.PassedOver {
		note("%s", remark)
	}
	switch {
	case class == nil && search.Err != nil:
		return nil, search.Err
	case class == nil:
		return nil, fmt.Errorf("there is no .ipynb or .go file to mark in %s", strings.Join(c.Paths, ", "))
	case !c.Due.IsZero() && !grade.SetDeadline(class, c.Due):
		return nil, errors.New("--due is for Blackboard's archive: no other says when work was handed in")
	}
	if p := class[0].Platform; p != nil && p.AboutLateness != "" && c.Due.IsZero() && (c.Gradebook == "" || p.Name != "Moodle") {
		note("%s's archive does not say who was late. To see that, %s.", p.Name, p.AboutLateness)
	}
	return class, nil
}

// mark writes each student's feedback as it goes. One that cannot be written loses no other result.
func (c *gradeCommand) mark(ctx context.Context, a *assignment.Assignment, class []*grade.Submission) (rows []grade.Row, unwritten, err error) {
	names := grade.FeedbackNames(class)
	for i := range names {
		names[i] = filepath.Join(c.Feedback, names[i])
		if err := c.replaceable(names[i]); err != nil {
			return nil, nil, err
		}
	}
	if err := os.MkdirAll(c.Feedback, 0o755); err != nil {
		return nil, nil, fmt.Errorf("cannot use %q for feedback: %w; name another folder with --feedback", c.Feedback, errors.Unwrap(err))
	}
	done := 0
	write := func(i int, row grade.Row) {
		unwritten = errors.Join(unwritten, os.MkdirAll(filepath.Dir(names[i]), 0o755), atomicfile.Write(names[i], row.Feedback()))
		if c.Gradescope != "" {
			unwritten, c.marked = errors.Join(unwritten, atomicfile.Write(c.Gradescope, row.Gradescope())), true
		}
		if done++; term.IsTerminal(int(os.Stderr.Fd())) {
			// The cursor stays at the margin, so that whatever comes next covers the line.
			fmt.Fprintf(os.Stderr, "Marked %d of %d\r", done, len(class))
		}
	}
	err = c.withRunner(ctx, func(r *contain.Runner) (err error) {
		note("%s", contain.Account())
		rows, err = grade.Mark(ctx, r, a, class, write)
		return err
	})
	return rows, unwritten, err
}

func (c *gradeCommand) report(rows []grade.Row, ledger *grade.Ledger, gradebook *grade.Gradebook) (err error) {
	table, waiting := ledger.Merge(rows)
	fmt.Print(grade.Table(rows))
	if c.CSV != "" {
		err = atomicfile.Write(c.CSV, table)
	}
	note("Feedback is in %s.", c.Feedback)
	if gradebook != nil {
		filled, remarks := gradebook.Fill(rows)
		for _, remark := range remarks {
			note("%s", remark)
		}
		if err := atomicfile.Write(c.filled(), filled); err != nil {
			return err
		}
		note("Wrote %s, to import.", c.filled())
	}
	if waiting > 0 && c.Gradescope == "" {
		note("Written answers that count 0 until you mark them: %d. Each ends its feedback file.\nType your marks in the file of --csv, and run this again.", waiting)
	}
	return err
}

// filled names the copy of the gradebook that gets the marks.
func (c *gradeCommand) filled() string {
	if c.Gradebook == "" {
		return ""
	}
	return strings.TrimSuffix(c.Gradebook, filepath.Ext(c.Gradebook)) + "-filled.csv"
}

// checkOutputs refuses, before any marking, to write where it cannot or must not.
func (c *gradeCommand) checkOutputs() error {
	if c.Column != "" && c.Gradebook == "" {
		return errors.New("--column needs --gradebook")
	}
	outputs := []string{c.CSV, c.Gradescope, c.filled()}
	for i, output := range outputs {
		if output == "" {
			continue
		}
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return grade.SameFile(other, output) }) {
			return fmt.Errorf("%s is named for two of the results", output)
		}
		if info, err := os.Stat(filepath.Dir(output)); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", output, filepath.Dir(output))
		}
		if err := c.replaceable(output); err != nil {
			return err
		}
	}
	return nil
}

// replaceable guards students' work, as when "--csv *.ipynb" lacks its file name.
func (c *gradeCommand) replaceable(output string) error {
	existing, err := os.Stat(output)
	switch isInput := func(input string) bool { return grade.SameFile(input, output) }; {
	case err != nil:
		return nil
	case !existing.Mode().IsRegular():
		return fmt.Errorf("cannot write %s: it is not a regular file", output)
	case isInput(c.Gradebook):
		return fmt.Errorf("will not write over %s, which is the gradebook", output)
	case slices.Contains([]string{".ipynb", ".go", ".zip"}, strings.ToLower(filepath.Ext(output))) || slices.ContainsFunc(c.Paths, isInput):
		return fmt.Errorf("will not write over %s, which may be a student's work", output)
	}
	return nil
}
