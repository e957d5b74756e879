package mark

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// MaxCode is the most code that one file may hold, in bytes.
const MaxCode = 1 << 20

// A Work is one file of a student's: a notebook's cells, or Go.
type Work struct {
	Name     string // of the file, if there is one
	Metadata string // the entry MetadataKey of a notebook, as JSON
	Cells    []Cell
	Go       string
}

// A Cell is one of a notebook's.
type Cell struct {
	ID, Type, Source string
	Tags             []string
	Count            int // its execution count, or 0

	stored *ipynb.Cell // which has its pictures, if it is from a file
}

// IsCode reports whether it is a code cell.
func (c Cell) IsCode() bool { return c.Type == "code" }

// HandsIn reports whether it is the hand-in step.
func (c Cell) HandsIn() bool {
	return c.IsCode() && slices.ContainsFunc(notebook.Commands(c.Source), func(command notebook.Command) bool { return command.Name == HandInCommand })
}

// WorkOf returns the work in a notebook.
func WorkOf(nb *ipynb.Notebook) Work {
	w := Work{Metadata: string(nb.Metadata(MetadataKey))}
	for _, c := range nb.Cells {
		w.Cells = append(w.Cells, Cell{ID: c.ID, Type: c.Type, Source: c.Source, Tags: c.Tags, Count: c.Count, stored: c})
	}
	return w
}

// code returns the work's code in the order in which it counts. Cells that were never run come first.
func (w Work) code(oneOfSeveral bool) ([]*notebook.Cell, error) {
	if err := w.withinLimits(); err != nil {
		return nil, err
	}
	if w.Go != "" {
		return notebook.ReadScript(&source.Source{Name: w.safeName(), Text: source.Clean(w.Go)})
	}
	var cells []*notebook.Cell
	for _, i := range InOrderOfRunning(w.Cells) {
		place := fmt.Sprint("cell ", i+1)
		if oneOfSeveral {
			place = w.safeName() + " " + place
		}
		cells = append(cells, notebook.Read(&source.Source{Name: place, Text: source.Clean(w.Cells[i].Source)}))
	}
	return cells, nil
}

// InOrderOfRunning returns the indexes of the code cells by their execution counts, after those that were never run.
// Of two cells that declare one name, the later in this order counts.
func InOrderOfRunning(cells []Cell) (indexes []int) {
	for i, c := range cells {
		if c.IsCode() {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(cells[a].Count, cells[b].Count) })
	return indexes
}

func (w Work) withinLimits() error {
	size := len(w.Go)
	for _, c := range w.Cells {
		for _, tag := range c.Tags {
			version, isVersion := strings.CutPrefix(tag, "worksheet-")
			if isVersion && version != "1" && strings.Trim(version, "0123456789") == "" {
				return fmt.Errorf("it is version %.9s of the worksheet, which needs a newer queenslab", version)
			}
		}
		if c.IsCode() {
			size += len(c.Source)
		}
	}
	if size > MaxCode {
		return fmt.Errorf("it holds more than the limit of %d MiB of code", MaxCode>>20)
	}
	if rest, ok := strings.CutPrefix(FirstLine(w.Go), "// queenslab transcript, format "); ok && rest != "1" {
		return errors.New("it is a transcript that was saved by a newer queenslab")
	}
	return nil
}

// safeName returns the file's name without the characters that could confuse a line directive or the compiler's messages.
func (w Work) safeName() string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune(" ._()-", r) {
			return r
		}
		return '_'
	}, filepath.Base(w.Name))
}

// textCellDeclaring returns the number of a text cell that declares the part, or 0.
// A fenced listing does not count, since a question or a revealed solution has those.
func (w Work) textCellDeclaring(p Part) int {
	keyword, _, _ := strings.Cut(p.Stub, " ")
	declares := func(line string) bool {
		rest, ok := strings.CutPrefix(strings.TrimSpace(line), keyword+" "+p.Name)
		return ok && strings.HasSuffix(rest, "{") && strings.ContainsAny(rest[:1], "( ")
	}
	return 1 + slices.IndexFunc(w.Cells, func(c Cell) bool {
		return !c.IsCode() && slices.ContainsFunc(unfencedLines(c.Source), declares)
	})
}

func unfencedLines(markdown string) (lines []string) {
	for i, piece := range strings.Split(markdown, "```") {
		if i%2 == 0 {
			lines = append(lines, strings.Split(piece, "\n")...)
		}
	}
	return lines
}
