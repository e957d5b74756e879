package assignment

import (
	_ "embed"
	"fmt"
	goformat "go/format"
	"slices"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/repl/cell"
)

// Starter is a small master, for a teacher to begin with.
//
//go:embed starter.ipynb
var Starter []byte

const handInText = `## Hand in

Save, and then run the cell below. It marks your work as it stands, in the way that your teacher's marking does, and warns of anything that would cost you marks.`

func handsIn(c Cell) bool {
	return c.Type == "code" && slices.ContainsFunc(cell.Commands(c.Source), func(command cell.Command) bool { return command.Name == Command })
}

// Worksheet returns the students' copy. It is built afresh from the cut text, so
// that no output and no metadata of the master's comes along.
func (m *Master) Worksheet() *ipynb.Notebook {
	var cells []*ipynb.Cell
	for i, c := range m.worksheet {
		if strings.TrimSpace(c.Source) != "" || strings.TrimSpace(m.solved[i].Source) == "" { // a cell may be all hidden
			cells = append(cells, m.notebook.Cells[i].Copy(c.ID, c.Source))
		}
	}
	if !slices.ContainsFunc(m.worksheet, handsIn) {
		cells = append(cells, ipynb.NewCell("markdown", "hand-in-text", handInText, nil), ipynb.NewCell("code", "hand-in", Command, nil))
	}
	nb := m.notebook.Copy(cells)
	nb.SetMetadata(metadataKey, m.sheet)
	return nb
}

// Template returns a worksheet as a Go file, for work at the prompt or in an editor. Its main runs the checks.
func Template(worksheet *ipynb.Notebook) ([]byte, error) {
	a, err := OfWorksheet(worksheet)
	if err != nil {
		return nil, err
	}
	var text, checks strings.Builder
	var imports []string
	cells := WorkOf(worksheet).Cells
	for i, c := range cells {
		name, _, _ := heading(c)
		source := read(c.Source)
		_, own := declared(source)
		switch {
		case handsIn(c) || c.Source == handInText:
		case c.Type != "code":
			prose := strings.ReplaceAll(c.Source, essayPlaceholder, "")
			if name != "" {
				_, prose, _ = strings.Cut(strings.TrimSpace(prose), "\n")
			}
			if i+1 == len(cells) || !isOnlyProgram(cells[i+1]) || name != "" {
				fmt.Fprintf(&text, "// %s\n\n", strings.ReplaceAll(strings.TrimSpace(prose), "\n", "\n// "))
			}
			if name != "" {
				fmt.Fprintf(&text, "// Write your answer between the quotes.\nconst %s = ``\n\n", capitalised(name))
			}
		default:
			imports = append(imports, own...)
			above, below := source.Source.Text, ""
			if line := slices.IndexFunc(source.Commands, cell.Command.StartsMain); line >= 0 {
				above, below = above[:source.Commands[line].Start], above[source.Commands[line].End:]
			}
			for _, chunk := range slices.Backward(cell.Split(&cell.Source{Text: above})) {
				if chunk.Kind != cell.Declaration {
					above = above[:chunk.Start] + above[chunk.End:]
				}
			}
			if name != "" {
				_, above, _ = strings.Cut(strings.TrimSpace(above), "\n")
				if below = strings.TrimSpace(below); strings.Contains(below, "\n") {
					below = "{\n" + below + "\n}"
				}
				checks.WriteString(below + "\n")
			}
			text.WriteString(above + "\n\n")
		}
	}
	code := fmt.Sprintf("%s// main runs the checks.\nfunc main() {\n%s}\n", &text, &checks)
	head := fmt.Sprintf(`// This is the worksheet %q as a Go file. Where it speaks of cells, do this:
// fill in the functions, and at the queenslab prompt, :load this file to run the checks.
// The prompt finds any standard package by itself. Hand in this file.

package main

import (
%s
)

`, a.Title, strings.ReplaceAll(strings.Join(importsFor(code, imports), "\n"), "import ", ""))
	return goformat.Source([]byte(head + code))
}

// isOnlyProgram reports whether a cell is a demonstration, which a template leaves out with its text.
func isOnlyProgram(c Cell) bool {
	name, _, _ := heading(c)
	return c.Type == "code" && name == "" && read(c.Source).HasMain() && read(c.Source).Names() == nil
}
