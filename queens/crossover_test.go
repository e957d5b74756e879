package queens

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func TestPublishedCrossovers(t *testing.T) {
	a, b := Board{1, 2, 3, 4, 5, 6, 7, 8, 9}, Board{9, 3, 7, 8, 2, 6, 5, 1, 4}
	for want, got := range map[string]string{
		"[9 3 2 4 5 6 7 1 8] [1 7 3 8 2 6 5 4 9]":       fmt.Sprint(PMX(a, b, 3, 7)),
		"[3 8 2 4 5 6 7 1 9] [3 4 7 8 2 6 5 9 1]":       fmt.Sprint(OrderCrossover(a, b, 3, 7)),
		"[1 3 7 4 2 6 5 8 9] [9 2 3 8 5 6 7 1 4]":       fmt.Sprint(CycleCrossover(a, b)),
		"[5 4 2 6 8 7 3 1 10 9] [6 2 5 7 3 4 8 9 1 10]": fmt.Sprint(CrossfillFromStart(sheetA, sheetB, 5)),
		"[5 4 2 6 8 1 10 9 7 3] [6 2 5 7 3 9 1 10 4 8]": fmt.Sprint(Crossfill(sheetA, sheetB, 5)),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	wantPanic(t, "the cut 10 is not", func() { Crossfill(a, b, 10) })
	wantPanic(t, "[7 3] are out of order", func() { PMX(a, b, 7, 3) })
}

var (
	recombinations = map[string]Recombination{
		"homework": NoCut(Crossover), "crossfill": RandomCut(Crossfill), "from start": RandomCut(CrossfillFromStart),
		"PMX": RandomSegment(PMX), "order": RandomSegment(OrderCrossover), "cycle": NoCut(CycleCrossover),
	}
	mutations = map[string]Mutation{
		"swap": SwapMutation, "insert": InsertMutation, "inversion": InversionMutation, "scramble": ScrambleMutation,
	}
)

func TestOperatorsKeepPermutationsAndTheirInputs(t *testing.T) {
	r := NewRand(5)
	for range 1000 {
		n := r.IntN(14)
		a, b := r.RandomGenotype(n), r.RandomGenotype(n)
		before := fmt.Sprint(a, b)
		valid := func(name string, outputs ...Board) {
			for _, g := range outputs {
				if len(g) != n || !g.IsPermutation() {
					t.Fatalf("%s on %s gave %v", name, before, g)
				}
				clear(g) // spoils whatever shares its memory
			}
			if after := fmt.Sprint(a, b); after != before {
				t.Fatalf("%s changed %s to %s", name, before, after)
			}
		}
		for _, name := range slices.Sorted(maps.Keys(recombinations)) {
			c, d := recombinations[name](r, a, b)
			valid(name, c, d)
		}
		for _, name := range slices.Sorted(maps.Keys(mutations)) {
			valid(name, mutations[name](r, a))
		}
		valid("Mutate", r.Mutate(a, 0.5))
	}
}

func TestWhatEachMutationCanDo(t *testing.T) {
	for name, want := range map[string]string{
		"swap":      "[[1 3 2] [2 1 3] [3 2 1]]",
		"insert":    "[[1 3 2] [2 1 3] [2 3 1] [3 1 2]]",
		"inversion": "[[1 3 2] [2 1 3] [3 2 1]]",
		"scramble":  "[[1 2 3] [1 3 2] [2 1 3] [2 3 1] [3 1 2] [3 2 1]]",
	} {
		r, seen := NewRand(6), map[string]bool{}
		for range 300 {
			seen[mutations[name](r, Board{1, 2, 3}).String()] = true
		}
		if got := fmt.Sprint(slices.Sorted(maps.Keys(seen))); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	for r, g := NewRand(6), (Board{1, 2, 3, 4}); ; {
		if m := InversionMutation(r, g); m[0] == 4 {
			wantBoard(t, m, Board{4, 3, 2, 1}) // where a swap would leave 2 3
			break
		}
	}
}

func TestCrossfillStepsBuildTheChild(t *testing.T) {
	r := NewRand(7)
	for range 500 {
		n := 1 + r.IntN(12)
		a, b, cut := r.RandomGenotype(n), r.RandomGenotype(n), r.IntN(n+1)
		steps := CrossfillSteps(a, b, cut)
		want, _ := Crossfill(a, b, cut)
		wantBoard(t, steps[len(steps)-1].Child, want)
		for _, s := range steps {
			parent := b
			if s.Kind == Copied {
				parent = a
			}
			if parent[s.From-1] != s.Gene || s.Child[s.To-1] != s.Gene || (s.Kind == Filled) != (s.To > cut) {
				t.Fatalf("%v × %v at %d: %#v", a, b, cut, s)
			}
		}
	}
}
