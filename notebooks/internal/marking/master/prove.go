package master

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/notebook"
	"queenslab/repl/rules"
	"queenslab/repl/source"
)

// Solutions returns the master's own answers, as work to be marked.
func (m *Master) Solutions() *mark.Work { return &mark.Work{Cells: m.solved} }

// Cut returns the master with its solutions and hidden tests cut out, and every cell in its place.
// The cells and lines that [Master.Prove] names are those of this notebook.
func (m *Master) Cut() *ipynb.Notebook {
	var cells []*ipynb.Cell
	for i, c := range m.worksheet {
		cells = append(cells, m.notebook.Cells[i].Copy(c.ID, c.Source))
	}
	return m.notebook.Copy(cells)
}

// Prove makes sure that the students' copy compiles, that the solutions pass every check, and that the stubs earn nothing.
func (m *Master) Prove(ctx context.Context, grader *mark.Grader) error {
	if err := m.proveCompiles(ctx, grader); err != nil {
		return err
	}
	strict := *m.Assignment
	strict.RunStubs = true
	for _, proof := range []struct {
		assignment *mark.Assignment
		cells      []mark.Cell
		check      func(mark.Question) error
	}{{&strict, m.solved, solutionError}, {&strict, m.worksheet, stubError}, {m.public, m.solved, solutionError}} {
		r, err := grader.Mark(ctx, proof.assignment, mark.Work{Cells: proof.cells})
		if err != nil {
			return err
		}
		for _, q := range r.Questions {
			if err := proof.check(q); err != nil {
				return err
			}
		}
	}
	return nil
}

func solutionError(q mark.Question) error {
	if !q.Passed() {
		return fmt.Errorf("your solution earns %v of the %v marks for %s:\n\n%s", q.Marks, q.OutOf, q.Name, mark.Indent(q.Feedback))
	}
	return nil
}

func stubError(q mark.Question) error {
	switch {
	case slices.Max(q.Shares) > 0:
		return fmt.Errorf("the untouched stub earns %v of the %v marks for %s: add a test that it fails", q.Marks, q.OutOf, q.Name)
	case slices.Contains(q.Problems, mark.DoesNotCompile):
		return fmt.Errorf("the check %s needs something that only your solution declares, and students may not. Put that between the markers for hidden tests:\n\n%s", q.Name, mark.Indent(q.Feedback))
	}
	return nil
}

func (m *Master) proveCompiles(ctx context.Context, grader *mark.Grader) error {
	nb := notebook.New()
	compile := func(id string, c *notebook.Cell) error {
		return nb.Run(ctx, id, c, func(ctx context.Context, p *notebook.Program) error { return grader.Compile(ctx, p) }, func(string) {})
	}
	for i, c := range m.worksheet {
		code := notebook.Read(&source.Source{Name: fmt.Sprint("cell ", i+1), Text: c.Source})
		if !c.IsCode() || code.Statements.Source != nil || slices.Contains(c.Tags, "raises-exception") {
			continue
		}
		if err := compile(c.ID, code); source.Errors(err) != nil {
			return fmt.Errorf("the students' copy does not compile:\n%w\nDeclare what students need outside the markers, or write the stub yourself, in lines that begin // STUB", err)
		} else if err != nil {
			return err
		}
	}
	// A misspelt name would forbid nothing.
	for _, c := range m.Assignment.Checks {
		for _, name := range c.Forbidden {
			if source.Guess(name) != nil {
				continue
			}
			use := notebook.Read(&source.Source{Name: rules.ForbidLine, Text: "%%\n_ = " + name})
			problems := source.Errors(compile("forbidden", use))
			if use.Err != nil || problems != nil && strings.Contains(problems[0].Message, "undefined") {
				return fmt.Errorf("the check %s forbids %s, but there is no such name. Write it as in slices.Max, sort, max or queens.Board.Attacks", c.Name, name)
			}
		}
	}
	return nil
}
