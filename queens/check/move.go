package check

import (
	"fmt"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check/internal/gocall"
)

// A move is one kind of mutation.
type move struct {
	name, done string // as in "it is a swap" and "never swapped"
	want, hint string
	misfit     mistake // for a result that no kind of move explains
	// makes reports whether the move, between the two ends of a stretch, can turn it into the other.
	makes func(before, after queens.Board) bool
}

var swapping = &move{
	"a swap", "swapped", "the same genes, with two swapped or none",
	"A swap exchanges two genes, and leaves every other gene where it is.",
	mistake{"More than two genes move", 3, "p is the chance that the whole genotype gets one swap. It is not a chance for each gene."},
	func(before, after queens.Board) bool { return len(before.Differences(after)) == 2 },
}

var inserting = &move{
	"an insertion", "paired", "the same genes, with one moved to another place or none",
	"An insertion takes one gene out and puts it back elsewhere. The genes in between move along by one.",
	mistake{"More than one gene is moved", 3, "Take one gene out, and put it back once. The others keep their order."},
	func(before, after queens.Board) bool { return firstToLast(before, after) || firstToLast(after, before) },
}

var inverting = &move{
	"an inversion", "paired", "the same genes, with one stretch reversed or none",
	"An inversion reverses all the genes from one position to the other.",
	mistake{"The stretch is not reversed", 3, "Work inwards from both ends, and stop in the middle. Reverse one stretch only."},
	func(before, after queens.Board) bool {
		reversed := slices.Clone(after)
		slices.Reverse(reversed)
		return slices.Equal(before, reversed)
	},
}

var scrambling = &move{
	name: "a scramble", done: "chosen", want: "the same genes, with one stretch shuffled or none",
	hint:  "A scramble puts the genes from one position to the other in a random order.",
	makes: func(_, _ queens.Board) bool { return true },
}

func firstToLast(before, after queens.Board) bool {
	return slices.Equal(before[1:], after[:len(after)-1])
}

// explains reports whether one move turns g into a different board, and between which indexes.
// An insertion's are the gene's old place and then its new one.
func (m *move) explains(g, got queens.Board) (ends [2]int, ok bool) {
	if len(got) != len(g) || !got.IsPermutation() {
		return ends, false
	}
	columns := g.Differences(got)
	from, to := columns[0]-1, columns[len(columns)-1]
	ends = [2]int{from, to - 1}
	if m == inserting && !firstToLast(g[from:to], got[from:to]) {
		ends = [2]int{to - 1, from}
	}
	return ends, m.makes(g[from:to], got[from:to])
}

// changes is the chance that the move changes a board. A shuffle may leave its stretch as it was.
func (m *move) changes(n int) float64 {
	if m != scrambling {
		return 1
	}
	changing, orders := 0.0, 1.0
	for length := 2; length <= n; length++ {
		orders *= float64(length)
		changing += float64(n+1-length) * (1 - 1/orders)
	}
	return changing / float64(queens.MaxFitness(n))
}

func (m *move) samePosition(n int) mistake {
	name := "The two positions are sometimes the same"
	if m == swapping {
		name = "A gene is sometimes swapped with itself"
	}
	return mistake{name, 1, fmt.Sprintf("What happens when both positions come out the same? With %d genes, that turns a rate of 0.8 into %.2f.", n, 0.8-0.8/float64(n))}
}

// notScrambled looks for a scramble that is always a narrower move, or always takes the whole board.
func (t mutateTrial) notScrambled() *finding {
	g, got := ascending(t.size), queens.Board(nil)
	call := gocall.Format("Mutate", g, 1)
	const calls = 1000
	narrower, whole := []*move{swapping, inserting, inverting}, 0
	for range calls {
		if t.call(func() string { return call }, func() { got = t.f(slices.Clone(g), 1) }) != nil || slices.Equal(g, got) {
			continue
		}
		narrower = slices.DeleteFunc(narrower, func(m *move) bool { _, ok := m.explains(g, got); return !ok })
		if ends, _ := scrambling.explains(g, got); ends == [2]int{0, t.size - 1} {
			whole++
		}
	}
	switch {
	case len(narrower) == 1:
		return mistake{fmt.Sprintf("It is %s, not a scramble", narrower[0].name), 2, scrambling.hint}.gotWant(call, narrower[0].name+" every time", t.kind.want)
	case whole > calls*2/5:
		return mistake{"The whole board is shuffled", 2, scrambling.hint}.gotWant(call, fmt.Sprintf("both end genes moved in %d calls of %d", whole, calls), t.kind.want)
	}
	return nil
}
