// Package master reads a teacher's notebook, cuts the students' copy from it, and proves it.
//
// A master is read four ways, by what is cut out. Without hidden tests and with solutions it
// is the model answer; without solutions it gives the checks that grade runs; without either
// it is the worksheet. What differs between the model answer and the worksheet is a part for
// students to write. Nothing here guesses: a line that is nearly a marker is an error.
package master

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A Master is a teacher's notebook.
type Master struct {
	// Assignment has the hidden tests.
	Assignment *mark.Assignment
	// Data has the files that its checks find in their folder.
	Data map[string][]byte

	notebook *ipynb.Notebook
	folder   string
	sheet    *mark.Assignment // without them

	whole, answers, checks, worksheet []mark.Cell
}

var errNoMaster = errors.New("it is not a master notebook: no cell has a line // BEGIN SOLUTION or <!-- ESSAY name marks -->")

// IsMaster reports whether a notebook holds solutions or hidden tests, or seems meant to.
func IsMaster(nb *ipynb.Notebook) bool {
	work := mark.WorkOf(nb)
	sheet, err := mark.ReadSheet(work.Sheet)
	isWorksheet := err == nil && sheet.HasQuestions()
	counts := func(l line) bool {
		_, isFence := l.fence()
		isOurs := nb.Language == "go" || nb.Language == "" || strings.Contains(l.text, "//") // and not nbgrader's, in Python
		return isOurs && (isFence || l.loud || !isWorksheet)                                 // a student may write "my solution starts here"
	}
	return !isWorksheet && hasOnlyEssays(work.Cells) || slices.ContainsFunc(work.Cells, func(c mark.Cell) bool { return holdsSecrets(c, counts) })
}

// hasOnlyEssays recognises a master that needs no solutions.
func hasOnlyEssays(cells []mark.Cell) (found bool) {
	for _, c := range cells {
		h, _ := readHeading(c)
		if h.name != "" && c.IsCode() {
			return false
		}
		found = found || h.name != ""
	}
	return found
}

// ForStudents returns the students' copy of a master, to be made into a page.
func ForStudents(nb *ipynb.Notebook) (*ipynb.Notebook, error) {
	m, err := Read(nb)
	if err != nil {
		return nil, fmt.Errorf("it holds solutions, and they cannot be cut out: %w\nTo show them, add --solutions", err)
	}
	return m.handout(true), nil
}

// OfWorksheet returns the assignment that a students' copy carries.
func OfWorksheet(nb *ipynb.Notebook) (*mark.Assignment, error) {
	work := mark.WorkOf(nb)
	a, err := mark.ReadSheet(work.Sheet)
	if err != nil {
		return nil, err
	}
	if !a.HasQuestions() {
		return nil, errors.New("it is not a worksheet")
	}
	a.Handout = work.Cells
	return a, nil
}

// Read reads a master. It runs nothing: [Master.Prove] does.
func Read(nb *ipynb.Notebook) (*Master, error) {
	work := mark.WorkOf(nb)
	carried, err := mark.ReadSheet(work.Sheet)
	if err != nil {
		return nil, err
	}
	m := &Master{notebook: nb}
	for i, c := range withIDs(work.Cells) {
		if err := m.add(c); err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	isCut := !slices.EqualFunc(m.whole, m.worksheet, func(a, b mark.Cell) bool { return a.Source == b.Source })
	if !isCut || carried.HasQuestions() && !IsMaster(nb) {
		return nil, errNoMaster
	}
	parts := m.parts()
	m.sheet, err = gather(m.worksheet, m, parts)
	if err != nil {
		return nil, err
	}
	m.Assignment, err = gather(m.checks, m, parts)
	if err != nil {
		return nil, err
	}
	for i, c := range m.Assignment.Checks {
		public := &m.sheet.Checks[i]
		public.Hidden = !lexer.SameCode(c.Given+c.Body, public.Given+public.Body) || !slices.Equal(c.Forbidden, public.Forbidden)
		m.Assignment.Checks[i].Secret = public.Hidden
		if c.Parts == nil {
			return nil, fmt.Errorf("the check %s uses nothing that students write: fence the body of a function that it calls with // BEGIN SOLUTION and // END SOLUTION", c.Name)
		}
	}
	m.Assignment.Model = m.Assignment.Fingerprint(m.answers)
	m.sheet.Model = m.Assignment.Model
	m.Assignment.Handout = mark.WorkOf(m.Worksheet()).Cells
	return m, nil
}

// withIDs gives every cell an id of its own, and takes it as never run.
func withIDs(cells []mark.Cell) []mark.Cell {
	taken := map[string]bool{"": true}
	for i := range cells {
		c := &cells[i]
		for taken[c.ID] {
			c.ID = fmt.Sprint(cmp.Or(c.ID, "cell"), "-", i+1)
		}
		taken[c.ID] = true
		c.Count = 0
	}
	return cells
}

// add reads one cell in each of the four ways.
func (m *Master) add(c mark.Cell) error {
	h, err := readHeading(c)
	if err != nil {
		return err
	}
	if c.IsCode() {
		if _, err := ruleLines(c, h.name != ""); err != nil {
			return err
		}
	}
	for _, reading := range []struct {
		cells   *[]mark.Cell
		without []region
	}{{&m.whole, nil}, {&m.answers, []region{hiddenTests}}, {&m.checks, []region{solution}}, {&m.worksheet, []region{solution, hiddenTests}}} {
		text, err := cut(c, reading.without...)
		if err != nil {
			return err
		}
		if reading.cells == &m.worksheet {
			if text, err = forStudents(c, h, text); err != nil {
				return err
			}
		}
		if !c.IsCode() && slices.Contains(reading.without, solution) {
			text = withoutComments(text)
			if h.name != "" && !strings.Contains(text, mark.EssayPlaceholder) {
				text += "\n\n" + mark.EssayPlaceholder
			}
		}
		*reading.cells = append(*reading.cells, mark.Cell{ID: c.ID, Type: c.Type, Source: text, Tags: c.Tags})
	}
	return nil
}

// parts returns the declarations that the worksheet has otherwise than the model answer.
func (m *Master) parts() (parts []mark.Part) {
	answers := definitionsOf(m.answers)
	for _, stub := range definitionsOf(m.worksheet) {
		if slices.ContainsFunc(answers, func(answer notebook.Definition) bool { return lexer.SameCode(answer.Text(), stub.Text()) }) {
			continue
		}
		for _, name := range stub.Names() {
			parts = append(parts, mark.Part{Name: name, Stub: stub.Text()})
		}
	}
	return parts
}

func readCode(text string) *notebook.Cell { return notebook.Read(&source.Source{Text: text}) }

func definitionsOf(cells []mark.Cell) (all []notebook.Definition) {
	for _, c := range cells {
		if c.IsCode() {
			all = append(all, readCode(c.Source).Definitions()...)
		}
	}
	return all
}

// Open reads a master's file, and the data files that its code names.
func Open(path string) (*Master, error) {
	content, err := ipynb.ReadFile(path)
	if err != nil {
		return nil, err
	}
	nb, err := ipynb.Parse(content)
	if err != nil {
		return nil, err
	}
	m, err := Read(nb)
	if err != nil {
		return nil, err
	}
	m.folder = filepath.Dir(path)
	m.Data, err = nb.DataFiles(m.folder)
	return m, err
}
