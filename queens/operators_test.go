package queens

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// wantPanic checks that f panics with a sentence holding the phrase.
func wantPanic(t *testing.T, phrase string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got, _ := recover().(string); !strings.Contains(got, phrase) {
			t.Errorf("panic %q, want one with %q", got, phrase)
		}
	}()
	f()
}

func wantBoard(t *testing.T, got, want Board) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// wantUniform is a chi-squared test that each of so many outcomes is equally
// likely. It allows five standard deviations.
func wantUniform(t *testing.T, counts map[string]int, outcomes int) {
	t.Helper()
	total, chi := 0, 0.0
	for _, k := range counts {
		total += k
	}
	expected := float64(total) / float64(outcomes)
	for _, k := range counts {
		chi += (float64(k) - expected) * (float64(k) - expected) / expected
	}
	free := float64(outcomes - 1)
	if len(counts) != outcomes || chi > free+5*math.Sqrt(2*free) {
		t.Errorf("%d of %d outcomes seen, chi-squared %.1f", len(counts), outcomes, chi)
	}
}

var sheetA, sheetB = Board{5, 4, 2, 6, 8, 9, 3, 1, 7, 10}, Board{6, 2, 5, 7, 3, 1, 4, 10, 8, 9}

func TestCrossoverOnTheSheet(t *testing.T) {
	a, b := slices.Clone(sheetA), slices.Clone(sheetB)
	c, d := Crossover(a, b)
	wantBoard(t, c, Board{5, 4, 2, 6, 8, 1, 10, 9, 7, 3})
	wantBoard(t, d, Board{6, 2, 5, 7, 3, 9, 1, 10, 4, 8})
	clear(c)
	clear(d)
	wantBoard(t, a, sheetA)
	wantBoard(t, b, sheetB)

	c, _ = Crossover(Board{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, Board{10, 9, 8, 7, 6, 5, 4, 3, 2, 1})
	wantBoard(t, c, Board{1, 2, 3, 4, 5, 10, 9, 8, 7, 6})
}

func TestFitnessOnTheSheet(t *testing.T) {
	for _, c := range []struct {
		board Board
		want  int
	}{
		{Board{1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, 0},
		{Board{9, 5, 6, 10, 8, 7, 1, 3, 2, 4}, 38},
		{Board{9, 4, 3, 1, 2, 5, 10, 7, 8, 6}, 39},
		{Board{7, 8, 9, 1, 10, 2, 3, 4, 5, 6}, 29},
		{Board{10, 6, 4, 2, 8, 5, 9, 1, 3, 7}, 44},
		{Board{1, 3, 6, 8, 10, 5, 9, 2, 4, 7}, 45},
		{Board{1, 1, 1, 1}, 0},
		{Board{}, 0},
	} {
		if got := MeasureFitness(c.board); got != c.want {
			t.Errorf("MeasureFitness(%v) = %d, want %d", c.board, got, c.want)
		}
	}
}

func TestAttacksAgreeWithComparingEveryPair(t *testing.T) {
	r := NewRand(1)
	for range 2000 {
		b := make(Board, r.IntN(12))
		for c := range b {
			b[c] = r.IntN(len(b) + 1)
		}
		var want []Attack
		queens := b.Queens()
		for i, p := range queens {
			for _, q := range queens[i+1:] {
				if p.Attacks(q) {
					want = append(want, Attack{p, q})
				}
			}
		}
		if got := b.Attacks(); !slices.Equal(got, want) {
			t.Fatalf("%v: got %v, want %v", b, got, want)
		}
		full := len(queens) == len(b)
		if full && MeasureFitness(b) != MaxFitness(len(b))-len(want) {
			t.Fatalf("%v has %d attacks but fitness %d", b, len(want), MeasureFitness(b))
		}
		if b.IsSolution() != (full && want == nil) {
			t.Fatalf("%v: IsSolution is wrong", b)
		}
	}
}

func TestRandomGenotypeIsUniform(t *testing.T) {
	r, counts := NewRand(2), map[string]int{}
	for range 60_000 {
		g := r.RandomGenotype(5)
		if !g.IsPermutation() {
			t.Fatalf("%v is no permutation", g)
		}
		counts[g.String()]++
	}
	wantUniform(t, counts, 120)
}

func TestNeighbouringSeedsAreUnrelated(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(12_000) {
		counts[fmt.Sprint(NewRand(seed).Perm(4))]++
	}
	wantUniform(t, counts, 24)
}

func TestMutationRate(t *testing.T) {
	const calls = 50_000
	for _, p := range []float64{0, 0.1, 0.8, 1} {
		r, g := NewRand(3), slices.Clone(sheetA)
		changed, mutants := 0.0, map[string]int{}
		for range calls {
			if m := r.Mutate(g, p); !slices.Equal(m, g) {
				changed++
				mutants[m.String()]++
			}
		}
		wantBoard(t, g, sheetA)
		if math.Abs(changed-p*calls) > 4*math.Sqrt(calls*p*(1-p)) {
			t.Errorf("p = %v changed %v of %d", p, changed, calls)
		}
		if p > 0 {
			wantUniform(t, mutants, 45) // one for each pair of positions
		}
	}
}

func TestSlipsNameTheBadValue(t *testing.T) {
	wantPanic(t, "-1 columns", func() { RandomGenotype(-1) })
	wantPanic(t, "2000000000 columns", func() { RandomGenotype(2e9) })
	wantPanic(t, "probability 2 ", func() { Mutate(sheetA, 2) })
	wantPanic(t, "probability NaN", func() { Mutate(sheetA, math.NaN()) })
	wantPanic(t, "10 and 1", func() { Crossover(sheetA, Board{1}) })
	wantPanic(t, "[0 1] does not hold", func() { Crossover(Board{0, 1}, Board{1, 2}) })
	wantPanic(t, "column 2 has row 3", func() { MeasureFitness(Board{1, 3}) })
	wantPanic(t, "column 1 has row 0", func() { MeasureFitness(Board{0, 1}) })
	wantPanic(t, "-4 columns", func() { Solutions(-4) })
	wantPanic(t, "1000000 columns", func() { Solve(1e6) })
	wantPanic(t, "not 0", func() { NewRand(1).IntN(0) })
	wantPanic(t, "pairs is more", func() { Board(slices.Repeat([]int{1}, 4000)).Attacks() })
}
