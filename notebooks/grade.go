package notebooks

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"queenslab/notebooks/internal/assignment"
	"queenslab/notebooks/internal/atomicfile"
	"queenslab/notebooks/internal/contain"
	"queenslab/notebooks/internal/grade"
)

type gradeCommand struct {
	marking
	Paths      []string `arg:"" name:"path" help:"Worksheets, .go files, or folders to search for them."`
	CSV        string   `name:"csv" placeholder:"F" help:"Write the marks to this file, for a spreadsheet."`
	Gradescope string   `placeholder:"F" help:"Write Gradescope's results.json for one submission to this file."`
	Feedback   string   `placeholder:"DIR" default:"feedback" help:"Write each student's feedback below this folder (default: feedback)."`
}

func (c *gradeCommand) Run(ctx context.Context) error {
	if err := c.checkTimeout(); err != nil {
		return err
	}
	lessons, _ := fs.Glob(c.files, "notebooks/[0-9]*.ipynb")
	for i := range lessons {
		lessons[i] = path.Base(lessons[i])
	}
	files, unmarkable, unseen := grade.Find(c.Paths, lessons)
	for _, file := range unmarkable {
		note("Not marked, since it is neither a .ipynb nor a .go file: %s", file)
	}
	switch {
	case files == nil && unseen != nil:
		return unseen
	case files == nil:
		return fmt.Errorf("there is no .ipynb or .go file to mark in %s", strings.Join(c.Paths, ", "))
	case c.Gradescope != "" && len(files) > 1:
		return fmt.Errorf("--gradescope is for one submission, and there are %d", len(files))
	}
	feedback, err := c.prepareOutputs(files)
	if err != nil {
		return err
	}
	a, err := c.assignment()
	if err != nil {
		return err
	}
	failures := []error{unseen} // one bad name loses no other result
	return c.withRunner(ctx, func(r contain.Runner) error {
		note("%s", contain.Account())
		done := 0
		rows, err := grade.Mark(ctx, r, a, files, func(i int, row grade.Row) {
			failures = append(failures, os.MkdirAll(filepath.Dir(feedback[i]), 0o755), atomicfile.Write(feedback[i], row.Feedback()))
			if c.Gradescope != "" {
				failures = append(failures, atomicfile.Write(c.Gradescope, row.Gradescope()))
			}
			if done++; term.IsTerminal(int(os.Stderr.Fd())) {
				fmt.Fprintf(os.Stderr, "Marked %d of %d\r", done, len(files))
			}
		})
		if err != nil {
			return err
		}
		fmt.Print(grade.Table(rows))
		if c.CSV != "" {
			failures = append(failures, atomicfile.Write(c.CSV, grade.CSV(rows)))
		}
		note("Feedback is in %s.", c.Feedback)
		return errors.Join(failures...)
	})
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

// prepareOutputs refuses, before any marking, to write where it cannot or must
// not. It returns the name of each file's feedback.
func (c *gradeCommand) prepareOutputs(files []*grade.Submission) ([]string, error) {
	if c.CSV != "" && filepath.Clean(c.CSV) == filepath.Clean(c.Gradescope) {
		return nil, errors.New("--csv and --gradescope name the same file")
	}
	for _, output := range []string{c.CSV, c.Gradescope} {
		if output == "" {
			continue
		}
		if info, err := os.Stat(filepath.Dir(output)); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("cannot write %s: there is no folder %s", output, filepath.Dir(output))
		}
		if err := replaceable(output, files); err != nil {
			return nil, err
		}
	}
	names, err := grade.FeedbackNames(files)
	if err != nil {
		return nil, err
	}
	for i := range names {
		names[i] = filepath.Join(c.Feedback, names[i])
		if err := replaceable(names[i], files); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(c.Feedback, 0o755); err != nil {
		return nil, fmt.Errorf("cannot use %q for feedback: %w; name another folder with --feedback", c.Feedback, errors.Unwrap(err))
	}
	return names, nil
}

// replaceable guards students' work, as when "--csv *.ipynb" lacks its file name.
func replaceable(output string, submissions []*grade.Submission) error {
	existing, err := os.Stat(output)
	if err != nil {
		return nil
	}
	if !existing.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", output)
	}
	extension := strings.ToLower(filepath.Ext(output))
	work := extension == ".ipynb" || extension == ".go"
	for _, file := range submissions {
		info, err := os.Stat(file.Path)
		work = work || err == nil && os.SameFile(info, existing)
	}
	if work {
		return fmt.Errorf("will not write over %s, which may be a student's work", output)
	}
	return nil
}
