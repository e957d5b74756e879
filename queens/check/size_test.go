package check_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"queenslab/queens"
	"queenslab/queens/check"
)

func twoPlaces(g board) (i, j int) { order := rand.Perm(len(g)); return order[0], order[1] }

func moved(g board, from, to int) board {
	gene := g[from]
	return slices.Insert(slices.Delete(g, from, from+1), to, gene)
}

func stretch(g board) board { i, j := twoPlaces(g); return g[min(i, j) : max(i, j)+1] }

func insert(g board) board { i, j := twoPlaces(g); return moved(g, i, j) }
func invert(g board) board { slices.Reverse(stretch(g)); return g }

func scramble(g board) board {
	part := stretch(g)
	rand.Shuffle(len(part), func(i, j int) { swap(part, i, j) })
	return g
}

func sometimes(change func(board) board) func(board, float64) board {
	return func(g board, p float64) board {
		if rand.Float64() < p {
			return change(g)
		}
		return g
	}
}

func wantReport(t *testing.T, r check.Report, marks int, text string) {
	t.Helper()
	if r.Marks != marks || !strings.Contains(r.String(), text) {
		t.Errorf("want %d marks and %q:\n%v", marks, text, r)
	}
}

func TestEachMutationIsToldFromTheOthers(t *testing.T) {
	moves := []func(board) board{func(g board) board { return swapTwo(g, len(g)) }, insert, invert, scramble}
	for _, n := range []check.Size{4, 7, 12, 100} {
		for i, mark := range []func(func(board, float64) board) check.Report{n.Mutate, n.InsertMutation, n.InversionMutation, n.ScrambleMutation} {
			for j, move := range moves {
				switch r := mark(sometimes(move)); {
				case i == j:
					wantReport(t, r, 5, "Every check passed")
				case j < 3:
					wantReport(t, r, 3, "It is "+[]string{"a swap", "an insertion", "an inversion"}[j]+", not")
				default:
					wantReport(t, r, 2, "Mistake")
				}
			}
		}
	}
}

func TestMistakesInOtherMutations(t *testing.T) {
	n := check.Size(12)
	wantReport(t, n.InsertMutation(sometimes(func(g board) board { i, j := twoPlaces(g); return moved(g, min(i, j), max(i, j)) })), 4, "one way")
	wantReport(t, n.InsertMutation(sometimes(func(g board) board { return moved(g, rand.IntN(len(g)), rand.IntN(len(g))) })), 4, "sometimes the same")
	wantReport(t, n.InversionMutation(sometimes(func(g board) board { invert(g[:12]); return g })), 3, "It works for 12 queens")
	wantReport(t, n.ScrambleMutation(sometimes(func(g board) board { return anyGenotype(len(g)) })), 3, "whole board")
	wantReport(t, n.MeasureFitness(func(g board) int { return 66 - count(g, attacking) }), 4, "66 is the best score")
}

func TestTheLibraryPassesAtEverySize(t *testing.T) {
	for _, n := range []check.Size{4, 5, 12, 13, 100} {
		for _, r := range []check.Report{
			n.RandomGenotype(queens.RandomGenotype), n.MeasureFitness(queens.MeasureFitness), n.Crossover(queens.Crossover),
			n.Crossfill(queens.Crossfill), n.CrossfillFromStart(queens.CrossfillFromStart),
			n.PMX(queens.PMX), n.OrderCrossover(queens.OrderCrossover), n.CycleCrossover(queens.CycleCrossover),
		} {
			wantReport(t, r, 5, "Every check passed")
		}
	}
}

// byOrder is order crossover, with a say in where it starts to read and to fill.
func byOrder(read, write func(to int) int) func(a, b board, from, to int) (board, board) {
	child := func(kept, other board, from, to int) board {
		child, n, next := slices.Clone(kept), len(kept), write(to)
		for i := range n {
			if gene := other[(read(to)+i)%n]; !slices.Contains(kept[from:to], gene) {
				for from <= next%n && next%n < to {
					next++
				}
				child[next%n], next = gene, next+1
			}
		}
		return child
	}
	return func(a, b board, from, to int) (board, board) { return child(a, b, from, to), child(b, a, from, to) }
}

func byMapping(rounds int) func(a, b board, from, to int) (board, board) {
	child := func(kept, other board, from, to int) board {
		child := slices.Clone(other)
		for c := range child {
			for range rounds {
				if i := slices.Index(kept[from:to], child[c]); i >= 0 {
					child[c] = other[from+i]
				}
			}
		}
		return slices.Replace(child, from, to, kept[from:to]...)
	}
	return func(a, b board, from, to int) (board, board) { return child(a, b, from, to), child(b, a, from, to) }
}

func TestOtherCrossovers(t *testing.T) {
	n, after, left := check.Size(12), func(to int) int { return to }, func(int) int { return 0 }
	wantReport(t, n.OrderCrossover(byOrder(after, after)), 5, "Every check passed")
	wantReport(t, n.OrderCrossover(byOrder(left, after)), 3, "from its start")
	wantReport(t, n.OrderCrossover(byOrder(after, left)), 3, "filled from its first place")
	wantReport(t, n.OrderCrossover(byOrder(left, left)), 3, "both begin at the left")
	wantReport(t, n.OrderCrossover(byMapping(20)), 2, "It is PMX")
	wantReport(t, n.PMX(byMapping(20)), 5, "Every check passed")
	wantReport(t, n.PMX(byMapping(1)), 3, "followed only once")
	wantReport(t, n.PMX(byMapping(0)), 1, "spliced")
	wantReport(t, n.PMX(func(a, b board, _, _ int) (board, board) { return nil, nil }), 0, "PMX(queens.Board{1, 2}, queens.Board{1, 2}, ")
	wantReport(t, n.CycleCrossover(func(a, b board) (board, board) { return a, b }), 0, "The result is wrong")
	wantReport(t, n.CrossfillFromStart(func(a, b board, cut int) (board, board) { return crossfill(a, b, cut), crossfill(b, a, cut) }), 3, "from the cut")
}

func TestAgainstFindsTheSmallestInput(t *testing.T) {
	for want, compare := range map[string]func(*check.Input) (any, any){
		"F([]int{0, 0, 37})\n": func(in *check.Input) (any, any) { v := in.Ints(-99, 99); return false, len(v) > 2 && v[2] >= 37 },
		"F(queens.Board{1, 2, 4, 3})\n": func(in *check.Input) (any, any) {
			g := in.Genotype()
			return false, slices.Contains(g[min(2, len(g)-1):len(g)-1], 4)
		},
		"F(\"b\", 3)\n    got  panic": func(in *check.Input) (any, any) {
			s, i := in.Text("ab"), in.Int(1, 9)
			return 0, []int{0, 0, 0}[strings.Count(s, "b")*i]
		},
		`got  ["a b"]`: func(*check.Input) (any, any) { return []string{"a", "b"}, []string{"a b"} },
	} {
		if r := check.Against("F", 8, compare); r.Marks != 0 || !strings.Contains(r.String(), want) {
			t.Errorf("want %q in:\n%v", want, r)
		}
	}
}

func ExampleAgainst() {
	largest := func(values []int) (most int) {
		for _, value := range values {
			most = max(most, value)
		}
		return most
	}
	fmt.Println(check.Against("largest", 12, func(in *check.Input) (want, got any) {
		values := in.Ints(-9, 9)
		return slices.Max(values), largest(values)
	}))
	// Output:
	// largest: 0/1
	//
	// Mistake: The result is wrong.
	//     largest([]int{-1})
	//     got  0
	//     want -1
	// Hint: Work this example by hand, and find the first step at which your code
	// differs.
	// To watch that call, run this in a cell, or with :step at the prompt:
	//     %step largest([]int{-1})
}

func TestAReportCanUseTheFunctionsOwnName(t *testing.T) {
	measure := func(queens.Board) int { return 0 }
	if text := check.MeasureFitness(measure).For("measure").PassOrFail().String(); !strings.Contains(text, "%step measure(queens.Board{") {
		t.Errorf("the line to step through does not call measure:\n%s", text)
	}
}
