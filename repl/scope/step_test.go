package scope_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"queenslab/repl/internal/eval"
	"queenslab/repl/scope"
	"queenslab/repl/step"
)

// stepBoth returns the compiler's trace, and demands the same of the evaluator.
// Under -short it spares the compiler, and returns the evaluator's trace.
func stepBoth(t *testing.T, source string) *scope.Trace {
	t.Helper()
	evaluated := scope.StepContext(step.WithRunner(t.Context(), eval.Stepper{}), source)
	if testing.Short() {
		return evaluated
	}
	compiled := scope.Step(source)
	if a, b := compiled.String()+compiled.HTML(), evaluated.String()+evaluated.HTML(); a != b {
		same := 0
		for same < min(len(a), len(b)) && a[same] == b[same] {
			same++
		}
		from := max(0, same-200)
		t.Errorf("for %.60q the compiler gives\n%.400s\nand the evaluator\n%.400s", source, a[from:], b[from:])
	}
	return compiled
}

func TestStepperAgreesWithTheCompiler(t *testing.T) {
	for name, told := range map[string][]string{
		"homework": {
			`spam on line 12 is a new variable that hides the one on line 10, and holds "local spam".`,
			`The spam of line 10 changes from "test spam" to "nonlocal spam".`, `The spam of line 5 changes from "" to "global spam".`},
		"closures": {"The count that holds 0 is out of scope, but lives on", "count changes from 1 to 2."},
		"oldloop":  {"i changes from 2 to 3", "The i that holds 3 is out of scope"},
		"syntax":   {"The program has ended."},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			source, path := example(t, name), filepath.Join(t.TempDir(), "main.go")
			if err := os.WriteFile(path, []byte(source), 0o644); err != nil {
				t.Fatal(err)
			}
			want, err := exec.Command("go", "run", path).CombinedOutput()
			if err != nil {
				t.Fatalf("%v: %s", err, want)
			}
			trace := stepBoth(t, source)
			if trace.Err() != nil || trace.Output() != string(want) {
				t.Errorf("got %v and\n%s\nwant\n%s", trace.Err(), trace.Output(), want)
			}
			contains(t, trace.String(), told...)
			if page := trace.HTML(); strings.Count(page, "</script>") != 1 || strings.Contains(page, "%!") {
				t.Error("the page is garbled")
			}
		})
	}
}

func TestStepperTellsWhatHappened(t *testing.T) {
	for _, c := range []struct{ source, told, failure string }{
		{"func double(x int) int { return 2 * x }\nb, _ := queens.Solve(4)\nc := double(b[0])\nc", "holds {2, 4, 1, 3}", ""},
		{"m := map[int]*int{10: nil, 9: new(int)}\nerr := errors.New(`no`)", `A new m holds {9: new(0), 10: nil}.`, ""},
		{"package main\nimport `fmt`\nfunc main() {\n\ts := fmt.Sprint()\n}", "", "line 4: declared and not used: s"},
		{"x := 1\n\nfmt.Printn(x)", "", "line 3: undefined: fmt.Printn"},
		{"x := 1\nif x {", "", "line 2: syntax error"},
		{"for i := 0; i < 1; i++ {\nif i > 0 { continue }\n}", "is true.\n   4  The condition on line 2 is false. The loop comes round again. A new i holds 1.\n   5  The condition on line 1 is false.", ""},
		{"m := map[string]int{`b`: 1, `aa`: 2}", `holds {"aa": 2, "b": 1}.`, ""},
		{"if true {\n\ty := 2\n}\nprintln(y)", "line 2: declared and not used: y\nline 4: undefined: y", "undefined"},
		{"x := 1\nx := 2", "", "line 2: no new variables on left side of :="},
		{"x := 1\nfunc f() int { return x }", "", "line 2: undefined: x"},
		{"type node struct{ next *node; f func(); e error; a any }\nfunc g() {}\nn := &node{f: g, e: io.EOF, a: []any{1, node{}}}\nn.next = n\nu := strings.ToUpper", "func g", ""},
		{"type set[T comparable] map[T]bool\nfunc (s set[T]) has(x T) bool { return s[x] }\nh := set[int]{1: true}.has\nvar b strings.Builder\nb.WriteString(`x`)\nh(1)", "A call of has begins", ""},
		{"for x := range slices.Values([]int{1, 2}) {\n\tdefer func() { recover(); x++ }()\n}\nsort.Slice([]int{2, 1}, func(i, j int) bool { return i < j })\npanic(1)", "x changes from 2 to 3", ""},
		{"package lib", "", "nothing to run"},
		{"for {}", "more steps", "after 1,000 steps"},
		{"func f(n int) { f(n + 1) }\nf(0)", "A new n holds 998.", "after 1,000 steps"},
		{"for { fmt.Print(strings.Repeat(`é`, 9000)) }", "", "64,000 bytes"},
		{"func at(s []int) int {\n\treturn s[3]\n}\nfmt.Println(`before`)\nat(nil)", "Output:\nbefore", "line 2: panic: runtime error: index out of range [3] with length 0"},
		{"os.Exit(3)", "", "exit status 3"},
		{"x := 1\ngo println(x)", "", "line 2: the stepper follows one goroutine"},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			trace := stepBoth(t, c.source)
			if c.failure == "" && trace.Err() != nil {
				t.Error(trace.Err())
			}
			contains(t, fmt.Sprint(trace.Err()), c.failure)
			contains(t, trace.String(), c.told, c.failure)
			contains(t, trace.HTML(), c.failure)
			if text := trace.String(); strings.Contains(text, "goroutine 1") || strings.Contains(text, "Now at returns") {
				t.Errorf("a panic is told wrongly:\n%s", text)
			}
		})
	}
}

// To describe err, the stepper calls Error, which starts the goroutine and leaves it time to arrive.
const startsWhileAValueIsDescribed = `package main
import ("errors"; "sync"; "time")
var all sync.WaitGroup
type slow struct{}
func (slow) Error() string { all.Go(func() {}); time.Sleep(20 * time.Millisecond); return "slow" }
func main() {
	err := errors.Join(slow{})
	all.Wait()
	_ = err
}`

// Each of the two runs waits for the other, so one worker cannot do both.
const runsOnTwoWorkers = `var calls atomic.Int64
var met atomic.Bool
both := make(chan int)
ga.Evolution[int]{
	Random: func(*ga.Rand) int {
		if calls.Add(1) == 1 { <-both } else if !met.Swap(true) { close(both) }
		return 0
	},
	Mutate: func(_ *ga.Rand, g int) int { return g }, Fitness: func(int) float64 { return 0 },
	Population: 5, Evaluations: 5, Workers: 2,
}.Experiment(2)`

func TestStepperShowsNothingThatTheSchedulerDecides(t *testing.T) {
	for _, source := range []string{
		"var all sync.WaitGroup\nall.Go(func() {})\nfmt.Println(`perhaps`)\nall.Wait()",
		"done := make(chan bool)\ntime.AfterFunc(0, func() { close(done) })\nfmt.Println(`perhaps`)\n<-done",
		startsWhileAValueIsDescribed,
		"check.MeasureFitness(func(queens.Board) int { return 0 })",
		runsOnTwoWorkers,
	} {
		trace := stepBoth(t, source)
		contains(t, fmt.Sprint(trace.Err()), "one goroutine")
		if trace.Output() != "" || strings.Contains(trace.String(), "The program starts") {
			t.Errorf("a run is shown:\n%s", trace)
		}
	}
}

func TestStepperStopsAndCleansUp(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
	defer cancel()
	if err := scope.StepContext(ctx, "time.Sleep(time.Hour)").Err(); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	t.Setenv("PATH", "")
	contains(t, scope.Step("x := 1").String(), "needs Go's compiler")
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
