package step_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"

	"queenslab/notebooks/show"
	"queenslab/queens"
	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval"
	"queenslab/repl/session"
	"queenslab/repl/source"
	"queenslab/repl/step"
	"queenslab/repl/step/probe"
)

const queensCode = `func safe(b queens.Board, col, row int) bool {
	for c := range col {
		down := row - b[c]
		if down == 0 || down == col-c || down == c-col {
			return false
		}
	}
	return true
}

func solve(b queens.Board, col int) bool {
	if col == len(b) {
		return true
	}
	for row := 1; row <= len(b); row++ {
		if safe(b, col, row) {
			b[col] = row
			if solve(b, col+1) {
				return true
			}
			b[col] = 0
		}
	}
	return false
}`

// A bench is a prompt.
type bench struct {
	*session.Session
	testing.TB
	printed strings.Builder
}

func newBench(tb testing.TB, inputs ...string) *bench {
	b := &bench{TB: tb}
	b.Session = session.New(session.Options{
		Stdin: strings.NewReader(""), Stdout: &b.printed, Stderr: &b.printed,
		Display: func(string, show.Picture) {}, Note: func(note string) { fmt.Fprintln(&b.printed, "note:", note) },
	})
	b.enter(inputs...)
	return b
}

func (b *bench) enter(inputs ...string) string {
	b.Helper()
	b.printed.Reset()
	for _, input := range inputs {
		if err := b.Enter(b.Context(), &source.Source{Name: "input", Text: input}); err != nil {
			b.Fatal(err)
		}
	}
	return b.printed.String()
}

func (b *bench) step(code string) (*step.Trace, error) {
	return b.StepInput(b.Context(), &source.Source{Name: "input", Text: code})
}

func (b *bench) mustStep(code string) *step.Trace {
	b.Helper()
	trace, err := b.step(code)
	if err != nil {
		b.Fatal(err)
	}
	return trace
}

func shows(t *testing.T, c *step.Cursor, wanted ...string) {
	t.Helper()
	screen := strings.Join(c.Screen(160, 40, false), "\n")
	for _, want := range wanted {
		if !strings.Contains(screen, want) {
			t.Errorf("there is no %q in:\n%s", want, screen)
		}
	}
}

func TestFollowingABoardPlaysTheLibrarysPlacementsAndRemovals(t *testing.T) {
	c := newBench(t, queensCode).mustStep("solve(make(queens.Board, 8), 0)").Cursor()
	c.NextCall(1)
	c.Follow()
	shows(t, c, "Following b in solve")
	for s := range queens.Steps(8) {
		if s.Kind == queens.Solved {
			break
		}
		if s.Kind != queens.Tried {
			c.Change(1)
			if got := c.Pictures[c.Views[c.View[c.At]].Pictures[0]].Board; !slices.Equal(got, s.Board) {
				t.Fatalf("after %q the board is %v", s, got)
			}
		}
	}
	if size := len(c.HTML()); c.Skipped > 0 || size > 1<<20 {
		t.Errorf("it leaves out %d steps, and takes %d bytes", c.Skipped, size)
	}
}

func TestMoves(t *testing.T) {
	c := newBench(t, "func fib(n int) int {\n\tif n < 2 {\n\t\treturn n\n\t}\n\treturn fib(n-1) + fib(n-2)\n}").mustStep("a := fib(4)\nb := a + 1").Cursor()
	c.Over(1)
	shows(t, c, "A new a holds 3.", "fib(4) → 3")
	c.Over(-1)
	shows(t, c, "Step 1 of")
	c.NextCall(1)
	c.NextCall(1)
	shows(t, c, "A call of fib begins. A new n holds 3.")
	c.Out(1)
	shows(t, c, "Back in fib. Now fib returns 3.", "fib(3) → 2", "fib(2) → 1")
}

func TestAFailedRunOpensWhereItFailed(t *testing.T) {
	b := newBench(t, "func last(rows []int) int {\n\tdefer func() { fmt.Print(`after`) }()\n\ti := len(rows)\n\treturn rows[i]\n}", "func outer() { defer func() { _ = 0 }(); last([]int{7}) }")
	trace, err := b.step("outer()")
	if _, crashed := errors.AsType[*diagnostic.Crash](err); !crashed {
		t.Fatal(err)
	}
	shows(t, trace.Cursor(), "Line 4 panics.", "▶  4      return rows[i]", "rows = {7}", "i = 1")

	ctx, stop := context.WithCancel(t.Context())
	endless := session.New(session.Options{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard, Note: func(string) {}, Display: func(string, show.Picture) { stop() }})
	trace, err = endless.StepInput(ctx, &source.Source{Name: "input", Text: "for i := 0; ; i++ {\n\tif i == 30000 { show.Board(nil) }\n}"})
	if !errors.Is(err, eval.ErrInterrupted) || len(trace.Sentence) != probe.FirstSteps+probe.LastSteps {
		t.Fatalf("got %v, and %d steps", err, len(trace.Sentence))
	}
	shows(t, trace.Cursor(), "interrupted", " i = ")
	if !strings.Contains(trace.Text(), "steps later.") {
		t.Error("nothing marks the steps that were left out")
	}
}

func TestValuesThatAreDrawnOrShared(t *testing.T) {
	for code, wanted := range map[string][]string{
		"row := []int{1, 2}; var found [][]int; found = append(found, row, slices.Clone(row), row[1:])": {"#1: row, found[0] and found[2] share memory."},
		"var g [2][3]int; g[1][2] = 7":                                     {"g[1][2] changes from empty to 7.", "· · 7"},
		"type maze struct{ walls [][]bool }; m := &maze{[][]bool{{true}}}": {"m.walls", "●", "&maze{walls: {{true}}}"},
		"b := queens.Board{2, 0, 9}":                                       {"b = {2, 0, 9}"},
	} {
		c := newBench(t).mustStep(code).Cursor()
		c.Move(len(c.Sentence) - 2)
		shows(t, c, wanted...)
	}
}

func TestTheSessionIsAsIfTheCodeHadRunPlainly(t *testing.T) {
	b := newBench(t, "limit := 1", "func old() int { return limit }", "limit := 2", "total := 0", "func add(n int) { total += n }", "twice := func(n int) int { return 2 * n }")
	b.mustStep("add(old())\nfunc g() int { return 4 }\nnext := func() int { add(twice(g())); return total }")
	if notes := b.printed.String(); !strings.Contains(notes, "call of old is one step") || !strings.Contains(notes, "call of twice is one step") {
		t.Errorf("got the notes %q", notes)
	}
	if got := b.enter("next()", "func add(n int) { total -= n }", "next()"); got != "9\n1\n" {
		t.Errorf("got %q", got)
	}
	// The closure still has the probes of the first run, which must not disturb the second.
	if text := b.mustStep("next()").Text(); !strings.Contains(text, "total -= n") {
		t.Errorf("got\n%s", text)
	}
	if _, err := b.step("func h() { unused := 1 }"); source.Errors(err) == nil {
		t.Errorf("the probes hid an error, and gave %v", err)
	}
	if _, err := b.step("go add(1)"); !strings.Contains(fmt.Sprint(err), "one goroutine") {
		t.Errorf("got %v", err)
	}
}

// BenchmarkEightQueens is the time from the input to a player that is ready to be sent.
func BenchmarkEightQueens(b *testing.B) {
	prompt, size := newBench(b, queensCode), 0
	for b.Loop() {
		trace := prompt.mustStep("solve(make(queens.Board, 8), 0)")
		size = len(trace.HTML()) + len(trace.String())
	}
	b.ReportMetric(float64(size)/1000, "kB")
}

// BenchmarkTenMillionSteps reports all the memory that the process has had from the system.
func BenchmarkTenMillionSteps(b *testing.B) {
	for b.Loop() {
		_ = newBench(b).mustStep("sum := 0\nfor i := range 5_000_000 {\n\tsum += i\n}").HTML()
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "MB")
}
