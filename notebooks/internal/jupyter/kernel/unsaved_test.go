package kernel

import (
	"testing"
	"time"

	"queenslab/notebooks/internal/marking/mark"
)

func TestWhetherTheSavedFileIsBehind(t *testing.T) {
	code := func(id, source string) mark.Cell { return mark.Cell{ID: id, Type: "code", Source: source} }
	answer, trial, handIn := code("a", "func F() {}"), code("b", "%%\nF()"), code("c", "%handin")
	for name, c := range map[string]struct {
		act    func(h *history)
		behind bool
	}{
		"run again":         {func(h *history) { h.note(answer, nil) }, false},
		"edited":            {func(h *history) { h.note(code("a", "func F() { print() }"), nil) }, true},
		"added":             {func(h *history) { h.note(code("new", "func G() {}"), nil) }, true},
		"only tried out":    {func(h *history) { h.note(code("b", "%%\nF(); F()"), nil) }, false},
		"deleted":           {func(h *history) { h.note(handIn, []string{"a"}) }, true},
		"added and deleted": {func(h *history) { h.note(code("new", "func G() {}"), nil); h.note(handIn, []string{"new"}) }, false},
		"moved, in Run All": {func(h *history) { h.note(answer, []string{"a"}); h.note(handIn, []string{"a"}) }, false},
		"in VS Code":        {func(h *history) { h.note(code("vscode-notebook-cell:/a.ipynb#W1", "func F() {}\r\n"), nil) }, false},
	} {
		var h history
		c.act(&h)
		saved := savedNotebook{Work: mark.Work{Cells: []mark.Cell{answer, trial, handIn}}}
		if _, behind := h.applyTo(saved); behind != c.behind {
			t.Errorf("%s: got %v", name, behind)
		}
		saved.at = time.Now().Add(time.Second)
		if _, behind := h.applyTo(saved); behind {
			t.Errorf("%s: it is behind although it was saved since", name)
		}
	}
}
