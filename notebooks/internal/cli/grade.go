package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"golang.org/x/term"

	"queenslab/notebooks/internal/marking/class"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/marking/sandbox"
)

type gradeCommand struct {
	class.Options
	marking
	Uncontained bool `help:"Compile and run students' code with your rights, on a system that cannot contain it."`
}

func (c *gradeCommand) Run(ctx context.Context) error {
	if err := c.CheckOutputs(); err != nil {
		return err
	}
	job := class.Job{
		Options: c.Options, Master: c.Assignment, Lessons: c.otherLessons(),
		Table: os.Stdout, Remarks: os.Stderr, Progress: showProgress,
		WithGraders: func(work func(func() *mark.Grader) error) error {
			return c.withRunner(ctx, func(r *sandbox.Runner) error {
				note("%s", r.Containment())
				return work(r.Grader)
			})
		},
	}
	err := c.readAssignment(&job)
	if err == nil {
		err = errors.Join(c.checkTimeout(), c.chooseSafeEngine(sandbox.ContainsCompiled()))
	}
	if err != nil {
		return c.Failed(err)
	}
	return job.Run(ctx)
}

// chooseSafeEngine never lets students' code have the teacher's rights, unless the teacher has said so by name.
func (c *gradeCommand) chooseSafeEngine(containsCompiled bool) error {
	switch {
	case containsCompiled || c.Uncontained:
	case c.Engine == nil:
		c.Engine = new("yaegi")
	case *c.Engine == "gonb":
		return errors.New("this system cannot contain compiled code, so students' programs would have your rights.\n" +
			"Leave out --engine, to mark on yaegi, or add --uncontained in a machine that holds nothing else")
	}
	return nil
}

func (c *gradeCommand) readAssignment(job *class.Job) error {
	if c.Assignment != "" {
		m, err := c.master()
		if err != nil {
			return err
		}
		job.Assignment, job.Solutions = m.Assignment, m.Solutions()
		return nil
	}
	worksheet, err := c.homework()
	if err != nil {
		return err
	}
	job.Assignment, err = master.OfWorksheet(worksheet)
	return err
}

// otherLessons names those that students may have handed in along with their work. One may be the assignment itself.
func (c *gradeCommand) otherLessons() (names []string) {
	lessons, _ := fs.Glob(c.files, "notebooks/[0-9]*.ipynb")
	for _, lesson := range lessons {
		if name := path.Base(lesson); name != filepath.Base(c.Assignment) {
			names = append(names, name)
		}
	}
	return names
}

func showProgress(done, all int) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		// The cursor stays at the margin, so that whatever comes next covers the line.
		fmt.Fprintf(os.Stderr, "Marked %d of %d\r", done, all)
	}
}
