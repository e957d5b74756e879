package queens

import (
	"slices"
	"testing"
)

// OEIS A000170 and A002562, from n = 0.
var (
	allCounts      = []int{1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184, 14772512, 95815104, 666090624}
	distinctCounts = []int{1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053, 1846955, 11977939, 83263591}
)

func TestSolutionsMatchPublishedCounts(t *testing.T) {
	for n, want := range allCounts[:11] {
		all := slices.Collect(Solutions(n))
		if len(all) != want {
			t.Errorf("n = %d: %d solutions, want %d", n, len(all), want)
		}
		for i, b := range all {
			if !b.IsSolution() || i > 0 && slices.Compare(all[i-1], b) >= 0 {
				t.Fatalf("%v is wrong or out of order", b)
			}
		}
		if _, ok := Solve(n); ok != (want > 0) {
			t.Errorf("Solve(%d) reports %v", n, ok)
		}
	}
}

func TestStepsOnTheSheet(t *testing.T) {
	for _, c := range []struct {
		first   Board
		toFirst [3]int // tried, placed, removed
		whole   [2]int // tried, placed
	}{
		{Board{2, 4, 1, 3}, [3]int{26, 8, 4}, [2]int{60, 16}},
		{Board{1, 5, 8, 6, 3, 7, 2, 4}, [3]int{876, 113, 105}, [2]int{15720, 2056}},
		{Board{1, 3, 6, 8, 10, 5, 9, 2, 4, 7}, [3]int{975, 102, 92}, [2]int{348150, 35538}},
	} {
		n, seen := len(c.first), map[StepKind]int{}
		solution, _ := Solve(n)
		wantBoard(t, solution, c.first)
		for step := range Steps(n) {
			seen[step.Kind]++
			if q := step.Attacker; step.Attacked() && (step.Board[q.Column-1] != q.Row || !q.Attacks(step.Square)) {
				t.Fatalf("%v on %v", step, step.Board)
			}
			if step.Kind == Solved && seen[Solved] == 1 {
				wantBoard(t, step.Board, c.first)
				if got := [3]int{seen[Tried], seen[Placed], seen[Removed]}; got != c.toFirst {
					t.Errorf("n = %d, to the first solution: %v, want %v", n, got, c.toFirst)
				}
			}
		}
		if got := [2]int{seen[Tried], seen[Placed]}; got != c.whole || seen[Solved] != allCounts[n] {
			t.Errorf("n = %d, whole search: %v, want %v", n, seen, c.whole)
		}
	}
}

func TestSearchTreeLevels(t *testing.T) {
	levels := [9]int{1}
	for step := range Steps(8) {
		if step.Kind == Placed {
			levels[step.Square.Column]++
		}
	}
	if want := [9]int{1, 8, 42, 140, 344, 568, 550, 312, 92}; levels != want { // OEIS A319284
		t.Errorf("got %v, want %v", levels, want)
	}
}

func TestDiagramOnTheSheet(t *testing.T) {
	const want = `1 0 0 0 0 0 0 0
0 0 0 0 0 0 1 0
0 0 0 0 1 0 0 0
0 0 0 0 0 0 0 1
0 1 0 0 0 0 0 0
0 0 0 1 0 0 0 0
0 0 0 0 0 1 0 0
0 0 1 0 0 0 0 0`
	if b, _ := Solve(8); b.Diagram() != want {
		t.Errorf("got\n%s", b.Diagram())
	}
}
