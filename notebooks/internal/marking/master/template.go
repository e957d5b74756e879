package master

import (
	"fmt"
	"go/format"
	"slices"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/notebook"
	"queenslab/repl/rules"
	"queenslab/repl/source"
)

const templateHead = `// This is the worksheet %q as a Go file. Where it speaks of cells, do this:
// fill in the functions, and at the queenslab prompt, :load this file to run the checks.
// The prompt finds any standard package by itself. Hand in this file.

package main

import (
%s
)

`

// A template is a worksheet that is being written as a Go file.
type template struct {
	text, checks strings.Builder
	notebook     *notebook.Notebook // with the worksheet's imports
}

// Template returns a worksheet as a Go file, for work at the prompt or in an editor. Its main runs the checks.
func Template(worksheet *ipynb.Notebook) ([]byte, error) {
	a, err := OfWorksheet(worksheet)
	if err != nil {
		return nil, err
	}
	t := template{notebook: notebook.New()}
	cells := mark.WorkOf(worksheet).Cells
	for i, c := range cells {
		h, _ := readHeader(c)
		introducesDemonstration := h.name == "" && i+1 < len(cells) && isDemonstration(cells[i+1])
		switch {
		case c.HandsIn() || c.Source == handInText:
		case c.IsCode():
			t.addCode(c, h)
		case !introducesDemonstration:
			t.addProse(c, h)
		}
	}
	code := fmt.Sprintf("%s// main runs the checks.\nfunc main() {\n%s}\n", &t.text, &t.checks)
	return format.Source([]byte(fmt.Sprintf(templateHead, a.Title, t.imports(code)) + code))
}

func (t *template) addProse(c mark.Cell, essay header) {
	prose := strings.TrimSpace(strings.ReplaceAll(c.Source, mark.EssayPlaceholder, ""))
	if essay.name != "" {
		_, prose, _ = strings.Cut(prose, "\n")
	}
	fmt.Fprintf(&t.text, "// %s\n\n", strings.ReplaceAll(strings.TrimSpace(prose), "\n", "\n// "))
	if essay.name != "" {
		fmt.Fprintf(&t.text, "// Write your answer between the quotes.\nconst %s = ``\n\n", mark.GoName(essay.name))
	}
}

func (t *template) addCode(c mark.Cell, check header) {
	code := readCode(c.Source)
	t.notebook.Add(c.ID, readCode("import (\n"+strings.Join(code.Imports(), "\n")+"\n)"), notebook.Compiled)
	above, below := code.Source.Text, ""
	if i := slices.IndexFunc(code.Commands, notebook.Command.StartsMain); i >= 0 {
		above, below = above[:code.Commands[i].Start], strings.TrimSpace(above[code.Commands[i].End:])
	}
	for _, chunk := range slices.Backward(source.Split(&source.Source{Text: above})) {
		if chunk.Kind != source.Declaration {
			above = above[:chunk.Start] + above[chunk.End:]
		}
	}
	if check.name != "" {
		_, above, _ = strings.Cut(strings.TrimSpace(above), "\n")
		// The prompt judges a block of main by the rules that it starts with.
		for line := range strings.Lines(above) {
			if rules.Read(line).Any() {
				above = strings.Replace(above, line, "", 1)
				below = strings.TrimSpace(line) + "\n" + below
			}
		}
		if strings.Contains(below, "\n") {
			below = "{\n" + below + "\n}"
		}
		t.checks.WriteString(below + "\n")
	}
	t.text.WriteString(above + "\n\n")
}

// imports lists those that the code uses, since Go allows no others.
func (t *template) imports(code string) string {
	everything, _ := t.notebook.Detach(readCode(code), func(notebook.Definition) notebook.Treatment { return notebook.Omitted })
	return strings.TrimSpace(strings.ReplaceAll(everything, "import ", ""))
}

// isDemonstration reports whether a cell is only a program, which a template leaves out with its text.
func isDemonstration(c mark.Cell) bool {
	h, _ := readHeader(c)
	code := readCode(c.Source)
	return c.IsCode() && h.name == "" && code.HasMain() && code.Names() == nil
}
