package check_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"queenslab/queens"
	"queenslab/queens/check"
)

var runs = flag.Int("runs", 20, "how many times each correct solution is checked")

func TestCorrectSolutionsGetFullMarks(t *testing.T) {
	if testing.Short() {
		t.Skip("it checks each solution many times")
	}
	for _, name := range names() {
		t.Run(name, func(t *testing.T) {
			for range *runs {
				if r := correct[name](); r.Marks != r.OutOf || r.OutOf == 0 || strings.Contains(r.String(), "Mistake") {
					t.Fatal(r)
				}
			}
		})
	}
}

var testsEnded atomic.Bool

// stopWhenTestsEnd keeps an abandoned endless loop from slowing later tests.
func stopWhenTestsEnd() {
	if testsEnded.Load() {
		runtime.Goexit()
	}
}

func TestMistakesLoseMarksAndAreNamed(t *testing.T) {
	testsEnded.Store(false)
	defer testsEnded.Store(true)
	for _, w := range wrongs {
		for i, way := range w.ways {
			t.Run(fmt.Sprint(w.name, "/", i), func(t *testing.T) {
				r := way()
				t.Log(r)
				text := r.String()
				if want := w.marks[min(i, len(w.marks)-1)]; r.Marks != want || strings.Count(text, "Mistake: ") != 1 || !strings.Contains(text, "Mistake: "+w.name+".") {
					t.Errorf("want %d marks, and only this mistake", want)
				}
			})
		}
	}
}

func TestTheSmallestFailureIsShown(t *testing.T) {
	for want, run := range map[string]checked{
		"RandomGenotype(1)\n    got  [0]\n":                                         genotype(func(n int) board { return queens.NewRand(1).Perm(n) }),
		"Mutate(queens.Board{1, 2}, 0.8)\n    got  [2 2]\n":                         withChance(func(g board) board { g[0] = g[1]; return g }),
		"Crossover(queens.Board{1, 2}, queens.Board{2, 1})\n    got  [1 1] [2 2]\n": children(func(a, b board) board { return append(a[:len(a)/2:len(a)/2], b[len(a)/2:]...) }),
		"MeasureFitness(queens.Board{2, 1})\n    got  1\n    want 0":                losing(func(x, y int) bool { return x == y }),
		"MeasureFitness(queens.Board{1, 2, 3, 4, 5, 6, 7})\n    got  -1\n":          fitness(func(g board) int { return ownFitness(g) - len(g)/7 }),
		"Solve(2)\n    got  [1 2] true\n":                                           solve(backtrack(func(_, y int) bool { return y == 0 })),
		"Solve(3)\n    got  panic: three":                                           solve(func(n int) (board, bool) { return upTo(n), n < 3 || func() bool { panic("three") }() }),
		"Note (no marks lost): It is right only while no r":                         losing(diagonal),
		"got  runtime.Goexit":                                                       fitness(func(board) int { runtime.Goexit(); return 0 }),
	} {
		if r := run(); !strings.Contains(r.String(), want) {
			t.Errorf("want %q in:\n%v", want, r)
		}
	}
}

func TestACheckStopsAtItsFirstHang(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int32
		release := make(chan struct{})
		r := check.MeasureFitness(func(board) int { calls.Add(1); <-release; return 0 })
		close(release)
		synctest.Wait() // for the abandoned check to go on, if it would
		if r.Marks != 0 || calls.Load() != 1 || !strings.Contains(r.String(), "It does not return") {
			t.Errorf("after %d calls: %v", calls.Load(), r)
		}
	})
}

func TestAPanicGivesItsLine(t *testing.T) {
	_, _, line, _ := runtime.Caller(0)
	r := check.MeasureFitness(func(g board) int { return slices.Max(g[:0]) })
	if want := fmt.Sprint("at   check_test.go:", line+1); !strings.Contains(r.String(), want) {
		t.Errorf("want %q in:\n%v", want, r)
	}
}

func TestSmallMistakesNeverCostMoreThanALargeOne(t *testing.T) {
	r := check.Mutate(func(g board, p float64) board { return swapTwo(g, 9) }) // no p, no last gene, and one size
	if r.Marks != 1 || strings.Count(r.String(), "Mistake: ") != 3 {
		t.Error(r)
	}
}

func TestTheLibraryIsSeenFromAChildGoroutine(t *testing.T) {
	r := check.MeasureFitness(func(g board) int {
		done := make(chan int)
		go func() { done <- queens.MeasureFitness(g) }()
		return <-done
	})
	if r.Marks != 0 {
		t.Error(r)
	}
}

func TestOtherTestsMayUseTheLibraryMeanwhile(t *testing.T) {
	boards, done := make(chan board), make(chan int)
	defer close(boards)
	go func() {
		for g := range boards {
			done <- queens.MeasureFitness(g)
		}
	}()
	r := check.MeasureFitness(func(g board) int {
		boards <- g
		<-done
		return ownFitness(g)
	})
	if r.Marks != 5 {
		t.Error(r)
	}
}

func TestOnlyTheSealedTallyIsBelieved(t *testing.T) {
	key := check.NewKey()
	var out strings.Builder
	check.NewSitting(strings.NewReader(key.String()), &out).Mark(func() {
		check.Backtracking(ownSolve, func(board) string { return "" })
		_ = check.Scope(nil).String() // printed too, and counted once
	})
	if got, ok := key.Open("noise " + out.String()); !ok || got.Marks != 12 || got.OutOf != 17 || len(got.Mistakes) != 2 {
		t.Errorf("got %+v from %s", got, &out)
	}
	if _, ok := key.Open(strings.Replace(out.String(), `"Marks":12`, `"Marks":17`, 1)); ok {
		t.Error("a changed tally is believed")
	}
	if _, ok := check.NewKey().Open(out.String()); ok {
		t.Error("another sitting's tally is believed")
	}
}

func TestSlowIsNotWrong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // on a clock of its own
		if r := check.Solve(func(n int) (board, bool) { time.Sleep(1200 * time.Millisecond); return ownSolve(n) }); r.Marks != 15 {
			t.Error(r)
		}
	})
}

func ExampleMeasureFitness() {
	fmt.Println(check.MeasureFitness(queens.MeasureFitness))
	// Output: MeasureFitness: 5/5. Every check passed.
}

func ExampleBacktracking() {
	fmt.Println(check.Backtracking(queens.Solve, queens.Board.Diagram))
	// Output:
	// Backtracking: 15/15
	//
	// Solve: 12/12. Every check passed.
	//
	// Diagram: 3/3. Every check passed.
}

func BenchmarkCheck(b *testing.B) {
	for _, name := range names() {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				correct[name]()
			}
		})
	}
}

func TestTwoMistakesAtOnceAreBothNamed(t *testing.T) {
	for _, c := range []struct {
		report check.Report
		marks  int
		names  []string
	}{
		{check.Crossover(func(a, b board) (board, board) {
			cut := 1 + rand.IntN(len(a)-1)
			return fill(slices.Clone(a[:cut]), b), fill(slices.Clone(b[:cut]), a)
		}), 1, []string{"The cut is not at the middle", "The fill reads the other parent from its start"}},
		{check.MeasureFitness(func(g board) int { return 2*count(g, attacking) + len(g) }),
			1, []string{"Each pair is counted twice", "A queen attacks herself", "It returns the attacks, not the fitness"}},
		{check.RandomGenotype(func(n int) board { return append(board{0}, upTo(n-1)...) }),
			1, []string{"The genes are 0..n-1, not 1..n", "It is always the same board"}},
		// Written for eight queens, so it must not be told that it works for ten.
		{check.Mutate(func(g board, p float64) board {
			if rand.Float64() < p {
				swapTwo(g, 8)
			}
			return g
		}), 2, []string{"Some positions are never swapped", "It goes wrong in another way at another size"}},
	} {
		var named []string
		for _, match := range regexp.MustCompile(`Mistake: (.*)\.`).FindAllStringSubmatch(c.report.String(), -1) {
			named = append(named, match[1])
		}
		if c.report.Marks != c.marks || !slices.Equal(named, c.names) {
			t.Errorf("want %d marks and %q:\n%v", c.marks, c.names, c.report)
		}
	}
}

// A check cell has the real clock, and marking has one of its own. Both must give the same mark.
func TestASeedFromACoarseClockGetsOneMarkAtAnySpeed(t *testing.T) {
	for _, callsPerTick := range []uint64{2, 10, 200} {
		var calls uint64
		seeded := func() *queens.Rand {
			calls++
			return queens.NewRand(calls / callsPerTick)
		}
		wantReport(t, check.RandomGenotype(func(n int) board { return ownGenotype(seeded(), n) }), 1, "It is always the same board")
		wantReport(t, check.Mutate(func(g board, p float64) board {
			if dice := seeded(); dice.Float64() < p {
				at := dice.Perm(len(g))
				swap(g, at[0], at[1])
			}
			return g
		}), 3, "Call after call makes the same move")
	}
}
