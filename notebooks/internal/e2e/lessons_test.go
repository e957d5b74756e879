package e2e

import (
	"strings"
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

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
