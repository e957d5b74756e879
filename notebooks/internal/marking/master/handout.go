package master

import (
	"bytes"
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/notebook"
	"queenslab/repl/rules"
)

// Starter is a small master, for a teacher to begin with.
//
//go:embed starter.ipynb
var Starter []byte

const handInText = mark.HandInHeading + `

Save, and then run the cell below. It marks your work as it stands, in the way that your teacher's marking does, and warns of anything that would cost you marks.`

// Worksheet returns the students' copy. It is built afresh from the cut text, so
// that no output and no metadata of the master's comes along.
func (m *Master) Worksheet() *ipynb.Notebook { return m.handout(false) }

// handout builds the students' copy. For a page it keeps the cells that a tag removes, since
// those still run, and package site leaves them out afterwards.
func (m *Master) handout(forPage bool) *ipynb.Notebook {
	var cells []*ipynb.Cell
	checks := m.public.Checks
	for i, c := range m.worksheet {
		if !c.IsCode() {
			c.Source = strings.ReplaceAll(c.Source, revealMarker, m.solutionAbove(i))
		}
		copied := m.notebook.Cells[i].Copy(c.ID, c.Source)
		if h, _ := readHeader(c); h.name != "" && c.IsCode() {
			copied.SetSource(withRules(c.Source, checks[0])) // after the copy, so that a folded check stays folded
			checks = checks[1:]
		}
		if isRemoved(c) {
			if forPage {
				original := mark.Cell{Type: c.Type, Source: m.notebook.Cells[i].Source}
				text, _ := cut(original, solution, hiddenTests) // Read has cut it before
				cells = append(cells, m.notebook.Cells[i].Copy(c.ID, text))
			}
			continue
		}
		isAllHidden := strings.TrimSpace(c.Source) == "" && strings.TrimSpace(m.full[i].Source) != ""
		if !isAllHidden {
			cells = append(cells, copied)
		}
	}
	if !slices.ContainsFunc(m.worksheet, mark.Cell.HandsIn) && (!forPage || m.isForATeacher()) {
		cells = append(cells, ipynb.NewCell("markdown", "hand-in-text", handInText, nil), ipynb.NewCell("code", "hand-in", mark.HandInCommand, nil))
	}
	nb := m.notebook.Copy(cells)
	nb.SetMetadata(mark.MetadataKey, m.public)
	return nb
}

// isForATeacher tells an assignment from a walkthrough with exercises, whose reader has nobody to hand in to:
// it asks for the student's name, or has something that only a teacher can mark.
func (m *Master) isForATeacher() bool {
	return len(m.public.Essays) > 0 ||
		slices.ContainsFunc(m.public.Checks, func(c mark.Check) bool { return c.HiddenTestsCut }) ||
		slices.ContainsFunc(definitionsOf(m.worksheet), func(def notebook.Definition) bool { return def.Declares(mark.StudentName) })
}

// revealMarker stands for the solution of the answer cell above, for a worksheet that is meant to give it away.
const revealMarker = "<!-- REVEAL -->"

func (m *Master) solutionAbove(index int) string {
	for i, c := range slices.Backward(m.solved[:index]) {
		if !c.IsCode() || c.Source == m.worksheet[i].Source || isRemoved(c) {
			continue
		}
		above, _, _ := strings.Cut(strings.TrimPrefix(c.Source, rules.ByHandLine), "\n%%")
		return "```go\n" + strings.TrimSpace(above) + "\n```"
	}
	return ""
}

// withRules writes a check's rules out in full in its cell, so that they also hold when a student runs that cell.
func withRules(source string, c mark.Check) string {
	if !c.Any() {
		return source
	}
	lines := strings.Split(strings.TrimSpace(source), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return rules.Read(line).Any() })
	if c.Forbidden != nil {
		lines = slices.Insert(lines, 1, strings.Join(slices.Concat([]string{rules.ForbidLine}, c.Forbidden, []string{rules.WithinWord}, c.Parts), " "))
	}
	if c.ByHand != nil {
		lines = slices.Insert(lines, 1, rules.ByHandLine+" "+strings.Join(c.ByHand, " "))
	}
	return strings.Join(lines, "\n")
}

// HandOutData puts the data files that the students' copy names into its folder, and returns
// their names. One that only solutions or hidden tests name stays with the teacher.
func (m *Master) HandOutData(folder string) (names []string, err error) {
	files, err := m.Worksheet().DataFiles(m.folder)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		names = append(names, name)
		path := filepath.Join(folder, filepath.FromSlash(name))
		if there, err := os.ReadFile(path); err == nil && bytes.Equal(there, files[name]) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return nil, err
		}
		if err := atomicfile.Create(path, files[name]); err != nil {
			return nil, err
		}
	}
	return names, nil
}
