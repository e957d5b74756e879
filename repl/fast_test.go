package repl

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// fastPrelude declares variables that share memory, hold the user's own types in interfaces, and lead back to themselves.
const fastPrelude = `type Shape interface{ Area() int }
type Box struct{ W, H int }
type Disc struct{ r int }
func (b Box) Area() int { return b.W * b.H }
func (d *Disc) Area() int { d.r++; return 3 * d.r * d.r }
type Node struct { v int; next *Node; kids map[string]*Node }
type Pair[T any] struct{ A, B T }
func twice(n int) int { return 2 * n }
flat := make([]int, 6, 9)
tail, grid := flat[2:], [2][3]int{}
p, row := &flat[3], grid[1][:]
ring := &Node{v: 1, kids: map[string]*Node{}}
ring.next = &Node{v: 2, next: ring, kids: ring.kids}
disc := &Disc{1}
shapes, pair := []Shape{Box{2, 3}, disc}, Pair[string]{"a", "b"}
f, total := func(n int) int { return n + len(tail) }, 0
r, board := rand.New(rand.NewPCG(1, 2)), queens.Board{2, 4, 1, 3}
var err error
func bump() int { total += f(total % 7); return total }
func report() { fmt.Println(flat[:cap(flat)], tail, grid, *p, row, ring.v, ring.next.v, ring.next.next == ring, len(ring.kids), len(ring.next.kids), *disc, len(shapes), shapes[len(shapes)-1].Area(), pair, f(5), total, r.IntN(100), board, err) }
`

// fastStatements have a # where a number goes.
var fastStatements = []string{
	"flat[#%6] = #", "tail[0] += #", "*p *= #", "p = &grid[#%2][#%3]", "p = &ring.v", "p = &total", "row[#%3] = #", "row = flat[#%3:][:3]",
	"tail = append(flat[:#%5+1], #)", "ring = ring.next", "ring.next.v += #", `ring.kids["k#"] = ring`, "clear(ring.kids)",
	"ring.kids = map[string]*Node{}", "shapes = append(shapes, Box{#, 2})", "shapes = append(shapes, disc)", "disc = &Disc{#}",
	"for _, s := range shapes { total += s.Area() }", `pair.A, pair.B = pair.B, pair.A+"#"`, "f = twice", "_ = bump()", "total := total + #",
	"total += r.IntN(#+1)", "board[0], board[#%4] = board[#%4], board[0]", `_, err = strconv.Atoi("x#")`, `err = fmt.Errorf("#: %w", io.EOF)`,
	`fmt.Println("now", total, errors.Is(err, io.EOF))`,
}

func TestFastLeavesTheSameValuesAsTheInterpreter(t *testing.T) {
	t.Parallel()
	for seed := range uint64(4) {
		r := rand.New(rand.NewPCG(seed, 0))
		script := fastPrelude
		for _, prefix := range []string{"", ":fast ", "", ":fast ", ":fast ", ""} {
			var statements []string
			for _, i := range r.Perm(len(fastStatements))[:9] {
				statements = append(statements, strings.ReplaceAll(fastStatements[i], "#", fmt.Sprint(r.IntN(50))))
			}
			script += prefix + strings.Join(statements, "; ") + "; bump()\nit\nreport()\n"
		}
		fast, plain := pipe(t, t.TempDir(), script), pipe(t, t.TempDir(), strings.ReplaceAll(script, ":fast ", ""))
		if fast != plain || plain.status != 0 {
			t.Errorf("seed %d:\n%s\nwith :fast: %v\nwithout: %v", seed, script, fast, plain)
		}
	}
}

// This one is not parallel, so the library is unpacked before the others start. A prompt that has to wait for that says so.
func TestFastChangesNothingWhenItFails(t *testing.T) {
	got := pipe(t, t.TempDir(), `func at(s []int, i int) int { return s[i] }
s, jobs := []int{1}, struct{ c chan int }{make(chan int)}
:fast fmt.Println("ran"); len(jobs.c)
func counter() func() int { n := 0; return func() int { n++; return n } }
next := counter()
:fast fmt.Println("ran"); next()
:fast fmt.Scan(&s[0])
:fast s[0] = 2; x := at(s, 5)
:fast s[0] = 3; y := counter()
s
x
`)
	for _, want := range []string{
		"jobs holds a channel", "next holds a function that was made while code ran", "cannot run fmt.Scan",
		"index out of range [5] with length 1\n    stdin:1, in at: func at", "\n    stdin:8: s[0] = 2", "y holds a function", "undefined: x",
	} {
		if !strings.Contains(got.stderr, want) {
			t.Errorf("missing %q in:\n%s", want, got.stderr)
		}
	}
	if got.stdout != "[1]\n" {
		t.Errorf("printed %q", got.stdout)
	}
}

func TestATranscriptKeepsFast(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	pipe(t, dir, "n := 0\n:fast for i := range 4 {\n\tn += i\n}\n:fast n++; panic(n)\n:save s.txt\n")
	if got := pipe(t, dir, ":load s.txt\nn\n"); got.stdout != "6\n" {
		t.Errorf("got %v, want the 6 that the session had", got)
	}
}

func TestFastStreamsAndStopsOnCtrlC(t *testing.T) {
	term := open(t)
	term.run("n := 7")
	term.press(`:fast fmt.Println("started", n); for { n++ }` + enter)
	term.see("started 7")
	term.press(ctrlC)
	term.number++
	term.see("interrupted\n")
	term.ready()
	term.prints("n * 6", "\n42")
}

// BenchmarkFastAgainstPython counts 12 queens by plain backtracking, from a new prompt and with the compiling included.
func BenchmarkFastAgainstPython(b *testing.B) {
	const typical = "internal/eval/testdata/typical/backtracking"
	ours, err := os.ReadFile(typical + ".txt")
	theirs, _ := os.ReadFile(typical + ".py")
	if _, missing := exec.LookPath("python3"); err != nil || missing != nil {
		b.Skip("needs python3:", err, missing)
	}
	var fast, python time.Duration
	for i := 0; b.Loop(); i++ {
		prompt := promptCommand(b, b.TempDir())
		prompt.Stdin = strings.NewReader(fmt.Sprintf("%s\n:fast n%d := place(make([]int, 12), 0)\nn%[2]d\n", ours, i))
		for cmd, total := range map[*exec.Cmd]*time.Duration{
			prompt: &fast,
			exec.Command("python3", "-c", string(theirs)+"\nprint(place([0] * 12, 0))"): &python,
		} {
			start := time.Now()
			if out, err := cmd.CombinedOutput(); err != nil || string(out) != "14200\n" {
				b.Fatalf("%v: %s", err, out)
			}
			*total += time.Since(start)
		}
	}
	b.ReportMetric(float64(fast)/float64(python), "×python")
	b.ReportMetric(fast.Seconds()/float64(b.N), "s")
}

func TestFastNamesTheSameLinesInAPanicAsTheInterpreter(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte("package main\n\nfunc at(s []int) int { return s[0] }\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	script := `:load main.go
type T struct{ n int }
t := T{}
:fast z := 1 / t.n
:fast t.n = at(nil)
:fast defer fmt.Println(); panic(t.n)
:fast var u = 2; fmt.Println(u); var v = u / t.n
:fast func() {
	panic(t.n)
}()
`
	if fast, plain := pipe(t, dir, script), pipe(t, dir, strings.ReplaceAll(script, ":fast ", "")); fast != plain {
		t.Errorf("with :fast:\n%s\nwithout:\n%s", fast.stderr, plain.stderr)
	}
}
