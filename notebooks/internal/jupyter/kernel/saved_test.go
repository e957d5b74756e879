package kernel

import (
	"os"
	"testing"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/mark"
)

func TestWhetherTheSavedFileIsBehind(t *testing.T) {
	code := func(id, source string) mark.Cell { return mark.Cell{ID: id, Type: "code", Source: source} }
	answer, trial, handIn := code("a", "func F() {}"), code("b", "%%\nF()"), code("c", "%handin")
	t.Chdir(t.TempDir())
	saveAt := func(at time.Time) savedNotebook {
		nb := labtest.Parse(t, labtest.Notebook())
		for _, c := range []mark.Cell{answer, trial, handIn} {
			nb.Cells = append(nb.Cells, ipynb.NewCell(c.Type, c.ID, c.Source, nil))
		}
		labtest.Check(t, os.WriteFile("mine.ipynb", nb.Marshal(), 0o600))
		labtest.Check(t, os.Chtimes("mine.ipynb", at, at))
		return readSaved("mine.ipynb")
	}
	note := func(h *history, ran mark.Cell, deleted []string) { h.note(ran, deleted, []string{"mine.ipynb"}) }
	for name, c := range map[string]struct {
		act    func(h *history)
		behind bool
	}{
		"run again":         {func(h *history) { note(h, answer, nil) }, false},
		"edited":            {func(h *history) { note(h, code("a", "func F() { print() }"), nil) }, true},
		"added":             {func(h *history) { note(h, code("new", "func G() {}"), nil) }, true},
		"only tried out":    {func(h *history) { note(h, code("b", "%%\nF(); F()"), nil) }, false},
		"deleted":           {func(h *history) { note(h, handIn, []string{"a"}) }, true},
		"added and deleted": {func(h *history) { note(h, code("new", "func G() {}"), nil); note(h, handIn, []string{"new"}) }, false},
		"moved, in Run All": {func(h *history) { note(h, answer, []string{"a"}); note(h, handIn, []string{"a"}) }, false},
		"in VS Code":        {func(h *history) { note(h, code("vscode-notebook-cell:/a.ipynb#W1", "func F() {}\r\n"), nil) }, false},
	} {
		for _, diskIsAhead := range []time.Duration{-time.Hour, 0, time.Hour} {
			at := time.Now().Add(diskIsAhead)
			saved := saveAt(at)
			var h history
			c.act(&h)
			if _, behind := h.applyTo(saved); behind != c.behind {
				t.Errorf("%s, with the disk %v ahead: got %v", name, diskIsAhead, behind)
			}
			for _, e := range h.events {
				e.soon.Store(&e.before) // as when savingTime has passed
			}
			if _, behind := h.applyTo(saveAt(at.Add(2 * time.Second))); behind {
				t.Errorf("%s, with the disk %v ahead: it is behind although it was saved since", name, diskIsAhead)
			}
		}
	}
}
