// Package master reads a teacher's notebook, cuts the students' copy from it, and proves that both work.
//
// Markers enclose two kinds of region, solutions and hidden tests. Cutting them gives four versions of each cell:
//
//	            solutions  hidden tests
//	full        kept       kept          the master itself
//	solved      kept       cut           the model answer
//	withTests   cut        kept          the checks that grade runs
//	worksheet   cut        cut           the students' copy
//
// A declaration that differs between solved and worksheet is a part for students to write.
// Nothing here guesses: a line that only resembles a marker is an error.
package master

import (
	"cmp"
	"errors"
	"fmt"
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
	public   *mark.Assignment // without the hidden tests

	full, solved, withTests, worksheet []mark.Cell
}

var errNoMaster = errors.New("it is not a master notebook: no cell has a line // BEGIN SOLUTION or <!-- ESSAY name marks -->")

// IsMaster reports whether a notebook holds solutions or hidden tests, or seems meant to.
func IsMaster(nb *ipynb.Notebook) bool {
	work := mark.WorkOf(nb)
	sheet, err := mark.ReadMetadata(work.Metadata)
	isWorksheet := err == nil && sheet.HasQuestions()
	counts := func(l line) bool {
		_, isMarker := l.marker()
		isOurs := nb.Language == "go" || nb.Language == "" || strings.Contains(l.text, "//") // and not nbgrader's, in Python
		return isOurs && (isMarker || l.isUpper || !isWorksheet)                             // a student may write "my solution starts here"
	}
	return !isWorksheet && hasOnlyEssays(work.Cells) || slices.ContainsFunc(work.Cells, func(c mark.Cell) bool { return hasMarker(c, counts) })
}

// hasOnlyEssays recognises a master that needs no solutions.
func hasOnlyEssays(cells []mark.Cell) (found bool) {
	for _, c := range cells {
		h, _ := readHeader(c)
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
	a, err := mark.ReadMetadata(work.Metadata)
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
	carried, err := mark.ReadMetadata(work.Metadata)
	if err != nil {
		return nil, err
	}
	m := &Master{notebook: nb}
	for i, c := range withIDs(work.Cells) {
		if err := m.add(c); err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	isCut := !slices.EqualFunc(m.full, m.worksheet, func(a, b mark.Cell) bool { return a.Source == b.Source })
	if !isCut || carried.HasQuestions() && !IsMaster(nb) {
		return nil, errNoMaster
	}
	if err := commentAcrossCells(m.full); err != nil {
		return nil, err
	}
	parts := m.parts()
	m.public, err = buildAssignment(m.worksheet, m, parts)
	if err != nil {
		return nil, err
	}
	m.Assignment, err = buildAssignment(m.withTests, m, parts)
	if err != nil {
		return nil, err
	}
	for i, c := range m.Assignment.Checks {
		public := &m.public.Checks[i]
		public.HiddenTestsCut = !lexer.SameCode(c.Given+c.Body, public.Given+public.Body) || !slices.Equal(c.Forbidden, public.Forbidden)
		m.Assignment.Checks[i].HasHiddenTests = public.HiddenTestsCut
		if c.Parts == nil {
			return nil, fmt.Errorf("the check %s uses nothing that students write: fence the body of a function that it calls with // BEGIN SOLUTION and // END SOLUTION", c.Name)
		}
	}
	m.Assignment.Model = m.Assignment.Fingerprint(m.solved)
	m.public.Model = m.Assignment.Model
	m.Assignment.Handout = mark.WorkOf(m.Worksheet()).Cells
	return m, nil
}

// withIDs gives every cell a unique id, and clears its execution count.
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

// add appends a cell to each of the four versions.
func (m *Master) add(c mark.Cell) error {
	h, err := readHeader(c)
	if err != nil {
		return err
	}
	if c.IsCode() {
		if _, err := checkRuleLines(c, h.name != ""); err != nil {
			return err
		}
	}
	for _, version := range []struct {
		cells   *[]mark.Cell
		without []region
	}{{&m.full, nil}, {&m.solved, []region{hiddenTests}}, {&m.withTests, []region{solution}}, {&m.worksheet, []region{solution, hiddenTests}}} {
		text, err := cut(c, version.without...)
		if err != nil {
			return err
		}
		if version.cells == &m.worksheet {
			if text, err = forStudents(c, h, text); err != nil {
				return err
			}
		}
		if !c.IsCode() && slices.Contains(version.without, solution) {
			text = withoutComments(text)
			if h.name != "" && !strings.Contains(text, mark.EssayPlaceholder) {
				text += "\n\n" + mark.EssayPlaceholder
			}
		}
		*version.cells = append(*version.cells, mark.Cell{ID: c.ID, Type: c.Type, Source: text, Tags: c.Tags})
	}
	return nil
}

// parts returns the declarations that differ between the worksheet and the model answer.
func (m *Master) parts() (parts []mark.Part) {
	answers := definitionsOf(m.solved)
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

// Open reads a master, and the data files in its folder that its code names.
func Open(nb *ipynb.Notebook, folder string) (*Master, error) {
	m, err := Read(nb)
	if err != nil {
		return nil, err
	}
	m.folder = folder
	m.Data, err = nb.DataFiles(folder)
	return m, err
}
