package assignment

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/repl/cell"
)

// A Cell is one of a student's.
type Cell struct {
	ID, Type, Source string
	Tags             []string
	Count            int       // its execution count, or 0
	Ran              time.Time // when a kernel began to run it; only for InKernel
}

// A Work is one file of a student's: a notebook's cells, or Go.
type Work struct {
	Name  string // of the file, if there is one
	Sheet string // the assignment in a worksheet's metadata
	Cells []Cell
	Go    string

	unsaved bool
}

// WorkOf returns the work in a notebook.
func WorkOf(nb *ipynb.Notebook) Work {
	w := Work{Sheet: string(nb.Metadata(metadataKey))}
	for _, c := range nb.Cells {
		w.Cells = append(w.Cells, Cell{ID: c.ID, Type: c.Type, Source: c.Source, Tags: c.Tags, Count: c.Count})
	}
	return w
}

// InKernel returns what the notebook would hold if it were saved now, as far as a
// kernel can tell. Ran has the latest run of each cell that has not been deleted.
func InKernel(savedPath string, ran []Cell) Work {
	var w Work
	var saved time.Time
	if data, err := ipynb.ReadFile(savedPath); err == nil {
		info, statErr := os.Stat(savedPath)
		if nb, err := ipynb.Parse(data); err == nil && statErr == nil {
			w, saved = WorkOf(nb), info.ModTime()
			w.Name = filepath.Base(savedPath)
		}
	}
	for _, r := range ran {
		same := func(c Cell) bool { return strings.TrimSpace(c.Source) == strings.TrimSpace(r.Source) }
		i := slices.IndexFunc(w.Cells, func(c Cell) bool {
			return c.Type == "code" && (r.ID != "" && c.ID == r.ID || (r.ID == "" || c.ID == "") && same(c))
		})
		switch r.Type = "code"; {
		case r.Ran.Before(saved) || handsIn(r): // the file knows better
		case i >= 0:
			w.unsaved = w.unsaved || !same(w.Cells[i])
			w.Cells[i].Source, w.Cells[i].Count = r.Source, r.Count
		default:
			w.Cells, w.unsaved = append(w.Cells, r), w.unsaved || read(r.Source).Names() != nil
		}
	}
	return w
}

// MaxCode is the most code that one submission may hold, in bytes.
const MaxCode = 1 << 20

// A unit is what declares all or nothing: a cell, or one declaration of a Go file.
type unit struct {
	*cell.Cell
	declarations []declaration
}

func newUnit(source *cell.Source) *unit {
	c := cell.Read(source)
	list, _ := declared(c)
	return &unit{c, list}
}

// unsafeInName would confuse a line directive, or the reading of the compiler's messages.
var unsafeInName = pattern(`[^\pL\pN ._()-]`)

// units returns the code in the order in which it counts. Cells that were never run come first.
func (w Work) units(named bool) (list []*unit, err error) {
	name := unsafeInName().ReplaceAllString(filepath.Base(w.Name), "_")
	size := len(w.Go)
	counts := map[*unit]int{}
	for i, c := range w.Cells {
		for _, tag := range c.Tags {
			if version, ok := strings.CutPrefix(tag, "worksheet-"); ok && version != "1" && strings.Trim(version, "0123456789") == "" {
				return nil, fmt.Errorf("it is version %.9s of the worksheet, which needs a newer queenslab", version)
			}
		}
		if c.Type != "code" {
			continue
		}
		if size += len(c.Source); size > MaxCode {
			break
		}
		place := fmt.Sprint("cell ", i+1)
		if named {
			place = name + " " + place
		}
		list = append(list, newUnit(&cell.Source{Name: place, Text: cell.Clean(c.Source)}))
		counts[list[len(list)-1]] = c.Count
	}
	if size > MaxCode {
		return nil, fmt.Errorf("it holds more than the limit of %d MiB of code", MaxCode>>20)
	}
	if w.Go != "" {
		return goUnits(name, cell.Clean(w.Go))
	}
	slices.SortStableFunc(list, func(a, b *unit) int { return cmp.Compare(counts[a], counts[b]) })
	return list, nil
}

// answer returns the student's text for an essay: what they added to its cell, and
// any text or comments in cells that they put straight below it.
func (w Work) answer(e Essay) string {
	question := strings.Split(e.Stub, "\n")
	start := slices.IndexFunc(w.Cells, func(c Cell) bool {
		name, _, _ := heading(Cell{Source: c.Source})
		return name == e.Name || c.ID == e.ID || slices.Contains(c.Tags, e.Name) ||
			len(question) > 1 && strings.HasPrefix(question[1], "#") && firstLine(c.Source) == question[1]
	})
	if start < 0 {
		return ""
	}
	text := w.Cells[start].Source
	for _, c := range w.Cells[start+1:] {
		line := firstLine(c.Source)
		if c.Type == "code" && tokens(c.Source) != nil || line == e.Next || strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "## ") || essayLine().MatchString(line) {
			break
		}
		text += "\n\n" + c.Source
	}
	lines := slices.DeleteFunc(strings.Split(strings.ReplaceAll(text, essayPlaceholder, ""), "\n"), func(line string) bool {
		return strings.TrimSpace(line) != "" && slices.Contains(question, line)
	})
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// inText returns the number of a text cell that declares the part, or 0.
func (w Work) inText(p Part) int {
	start := strings.Join(strings.Fields(p.form())[:1], "") + " " + p.Name
	return 1 + slices.IndexFunc(w.Cells, func(c Cell) bool {
		return c.Type != "code" && slices.ContainsFunc(strings.Split(c.Source, "\n"), func(line string) bool {
			rest, ok := strings.CutPrefix(strings.TrimSpace(line), start)
			return ok && strings.HasSuffix(rest, "{") && strings.ContainsAny(rest[:1], "( ")
		})
	})
}
