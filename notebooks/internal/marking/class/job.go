package class

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"queenslab/notebooks/internal/marking/class/files"
	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/class/platform"
	"queenslab/notebooks/internal/marking/mark"
)

// A Job is one marking of a class.
type Job struct {
	Options
	Assignment *mark.Assignment
	Master     string     // its file, which is no submission
	Solutions  *mark.Work // the master's, if it is at hand
	Lessons    []string   // the names of notebooks that are not work
	// WithGraders sets up an engine, calls work with a function that makes graders for it, and cleans up.
	WithGraders func(work func(newGrader func() *mark.Grader) error) error
	// Table gets the marks, and Remarks all else that the teacher should know.
	Table, Remarks io.Writer
	Progress       func(done, all int) // from any goroutine

	remarks []string
}

func (j *Job) remark(format string, args ...any) {
	j.remarks = append(j.remarks, fmt.Sprintf(format, args...))
	fmt.Fprintf(j.Remarks, format+"\n", args...)
}

// Run marks the class. It refuses whatever it can before the wait, and after it writes every output that it can.
func (j *Job) Run(ctx context.Context) error {
	if err := j.CheckOutputs(); err != nil {
		return err
	}
	search := &files.Search{Feedback: j.Feedback, Ignore: append(j.outputs(), j.Master, j.Gradebook, j.Groups)}
	defer search.Close()
	class, book, err := j.find(search)
	if err != nil {
		return j.Failed(err)
	}
	if err := j.prepare(class); err != nil {
		return j.Failed(err)
	}
	var rows []*marksheet.Row
	err = j.WithGraders(func(newGrader func() *mark.Grader) (err error) {
		rows, err = j.markAll(ctx, class, newGrader)
		if err != nil {
			return err
		}
		return j.tryUnpassed(ctx, newGrader(), rows)
	})
	if err != nil {
		return j.Failed(err)
	}
	if title := otherAssignment(rows); title != "" {
		return fmt.Errorf("this work is for %q, and earns nothing as %q, so nothing was written: name its master with --assignment", title, j.Assignment.Title)
	}
	return errors.Join(search.Err, j.write(class, rows, book))
}

// prepare makes sure that the results can be kept.
func (j *Job) prepare(class []*platform.Submission) error {
	if _, err := marksheet.Read(j.CSV, j.Assignment); err != nil {
		return err
	}
	for _, name := range feedbackNames(class, nil) {
		if err := j.replaceable(filepath.Join(j.Feedback, name)); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(j.Feedback, 0o755); err != nil {
		return fmt.Errorf("cannot use %q for feedback: %w; name another folder with --feedback", j.Feedback, errors.Unwrap(err))
	}
	return nil
}

// find returns the submissions, and the gradebook if one was given.
func (j *Job) find(search *files.Search) ([]*platform.Submission, *platform.Gradebook, error) {
	book, err := platform.ReadGradebook(j.forPlatform(), j.Assignment)
	if err != nil {
		return nil, nil, err
	}
	found := search.Find(j.Paths)
	if j.Gradescope != "" { // all the files are one submission, even if there are none
		s := &platform.Submission{Path: strings.Join(j.Paths, ", "), Files: found}
		if len(found) == 1 {
			s.Path = found[0].Path
		}
		return []*platform.Submission{s}, book, nil
	}
	class := platform.Gather(found, j.Lessons, book, j.remark)
	if class == nil {
		return nil, nil, cmp.Or(search.Err, fmt.Errorf("there is no .ipynb or .go file to mark in %s", strings.Join(j.Paths, ", ")))
	}
	return class, book, platform.Identify(class, book, j.forPlatform(), j.remark)
}
