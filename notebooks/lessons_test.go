package notebooks

import (
	"path/filepath"
	"strings"
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

func TestLessonsRunAndTheirOutputsAreCurrent(t *testing.T) {
	for _, path := range Lessons(t) {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, committed := NewUser(t), Read(t, path)
			u.Write(name, committed)
			Must(t, u.Queenslab("run", "--write", name))
			// Compared as parsed, so that saving from Jupyter changes nothing.
			stored, fresh := Parse(t, committed), Parse(t, u.Read(name))
			for i, cell := range stored.Cells {
				if got, want := outputsJSON(t, cell.Outputs), outputsJSON(t, fresh.Cells[i].Outputs); got != want {
					t.Errorf("cell %d has stale outputs; run: go run . run --write notebooks/%s\nstored: %.600s\nnow:    %.600s", i+1, name, got, want)
				}
			}
		})
	}
}

func TestLessonsAnswerTheHomework(t *testing.T) {
	var all strings.Builder
	for _, path := range Lessons(t) {
		all.WriteString(NotebookText(Parse(t, Read(t, path))))
	}
	Contains(t, all.String(),
		"After local assignment: test spam\nAfter nonlocal assignment: nonlocal spam\n"+
			"After global assignment: nonlocal spam\nIn global scope: global spam\n",
		"1 0 0 0 0 0 0 0\n0 0 0 0 0 0 1 0\n0 0 0 0 1 0 0 0\n0 0 0 0 0 0 0 1\n"+
			"0 1 0 0 0 0 0 0\n0 0 0 1 0 0 0 0\n0 0 0 0 0 1 0 0\n0 0 1 0 0 0 0 0\n",
		"80% of 100,000 changed",
		"produced [5 4 2 6 8 1 10 9 7 3]", "produced [6 2 5 7 3 9 1 10 4 8]",
		"expected 0 produced 0", "expected 38 produced 38", "expected 39 produced 39",
		"expected 29 produced 29", "expected 44 produced 44")
}
