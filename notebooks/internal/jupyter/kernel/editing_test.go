package kernel_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"queenslab/notebooks/internal/jupyter/client"
	. "queenslab/notebooks/internal/labtest"
)

var edits = flag.Int("edits", 60, "how many edits to compare with a fresh kernel on yaegi; GoNB gets a fifteenth")

// Each declaration has an id, and a place for the number that an edit changes.
var declarations = []struct{ id, code string }{
	{"size", "const size = %d"},
	{"rows", "var rows = make([]int, size+%d)"},
	{"count", "func count() int { return len(rows) * %d }"},
	{"total", "var total = count() + %d"},
	{"init", "func init() { total *= %d }"},
	{"Queen", "type Queen struct{ Rows [%d]int }"},
	{"String", "func (q Queen) String() string { return fmt.Sprint(len(q.Rows), count(), %d) }"},
	{"Score", "func (q Queen) Score() int { return len(q.Rows) + %d }"},
	{"score", "func score() int { return Queen{}.Score() * %d }"},
	{"word", "var word = fmt.Sprint(Queen{}, %d)"}, // after rows by name, since Go does not see that it needs them
	{"scaled", "func scaled[T ~int](x T) T { return x * T(len(rows)+%d) }"},
}

var questions = []string{"len(rows)", "count()", "total", "Queen{}", "score()", "word", "scaled(2)", "total, word, score()"}

type shownCell struct{ id, code string }

// A lab is a notebook on the screen, and what JupyterLab would tell its kernel.
type lab struct {
	t       *testing.T
	kernel  *client.Session
	cells   []shownCell
	bin     []shownCell
	deleted []string
}

// run runs cells by one command, which sends the same list of deleted cells with each. It returns what the last printed.
func (l *lab) run(cells ...shownCell) (printed string) {
	for _, c := range cells {
		result, err := l.kernel.ExecuteEdit(l.t.Context(), client.Edit{Cell: c.id, Deleted: l.deleted}, c.code, 3*time.Minute)
		Check(l.t, err)
		printed = fmt.Sprintln("failed:", result.Failed)
		for _, out := range result.Outputs {
			if out.Stream == "stdout" {
				printed += Text(out)
			}
		}
	}
	l.deleted = nil
	return printed
}

func (l *lab) cut(i int) {
	l.bin, l.deleted = append(l.bin, l.cells[i]), append(l.deleted, l.cells[i].id)
	l.cells = slices.Delete(l.cells, i, i+1)
}

func (l *lab) paste(i int) {
	last := len(l.bin) - 1
	l.cells, l.bin = slices.Insert(l.cells, i, l.bin[last]), l.bin[:last]
}

// change does one thing that a student does, and says what.
func (l *lab) change(r *rand.Rand) string {
	i := r.IntN(len(l.cells))
	id := l.cells[i].id
	switch choice := r.IntN(8); {
	case choice < 3 && len(l.bin) > 0, len(l.bin) > 2:
		l.paste(i)
		l.run(l.cells[i])
		return "undo the deletion of " + l.cells[i].id
	case choice == 3:
		l.cut(i)
		return "delete " + id
	case choice == 4:
		l.cut(i)
		i = r.IntN(len(l.cells) + 1)
		l.paste(i)
		l.run(l.cells[i])
		return "move " + id
	}
	at := slices.IndexFunc(declarations, func(d struct{ id, code string }) bool { return d.id == id })
	l.cells[i].code = fmt.Sprintf(declarations[at].code, 2+r.IntN(3))
	l.run(l.cells[i])
	return "edit to " + l.cells[i].code
}

func TestAnEditedNotebookAgreesWithAFreshKernel(t *testing.T) {
	for engine, steps := range map[string]int{"yaegi": *edits, "gonb": *edits / 15} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			launch, r := Engine(t, engine).Command, rand.New(rand.NewPCG(8, 92))
			edited := &lab{t: t, kernel: start(t, launch)}
			for _, d := range declarations {
				edited.cells = append(edited.cells, shownCell{d.id, fmt.Sprintf(d.code, 1)})
			}
			edited.run(edited.cells...)
			var story []string
			answered := 0
			for range steps {
				story = append(story, edited.change(r))
				question := shownCell{"question", "fmt.Println(" + questions[r.IntN(len(questions))] + ")"}
				if engine == "gonb" || r.IntN(4) == 0 {
					question.code = "%%\n" + question.code
				}
				fresh := &lab{t: t, kernel: start(t, launch)}
				got, want := edited.run(question), fresh.run(append(slices.Clone(edited.cells), question)...)
				fresh.kernel.Close()
				if got != want {
					t.Fatalf("after\n%s\n%s gives\n%s\nand on a fresh kernel\n%s", strings.Join(story, "\n"), question.code, got, want)
				}
				if strings.HasPrefix(got, "failed: false") {
					answered++
				}
			}
			if answered < steps/3 {
				t.Errorf("only %d of %d questions had an answer to compare", answered, steps)
			}
		})
	}
}
