package check

import (
	"fmt"
	"slices"

	"queenslab/queens"
)

var (
	fromCut       = mistake{"The fill reads the other parent from the cut", 2, "Some books do that. Where does this sheet say that the reading begins?"}
	fillsFromLeft = mistake{"The child is filled from its first place", 2, "The first gene that is taken goes just after the segment. The filling wraps round, as the reading does."}
	bothFromLeft  = mistake{"The reading and the filling both begin at the left", 2, "Some books do that. Here both begin just after the segment, and wrap round."}
	keepsTo       = mistake{"The gene at index to is kept too", 1, "The segment is a[from:to], which ends just before to."}
	mappedOnce    = mistake{"The mapping is followed only once", 2, "The gene that the mapping leads to may be in the segment too. What then?"}
	notPMX        = mistake{"It is order crossover, not PMX", 3, "Outside the segment, PMX keeps the other parent's genes in their places as far as it can."}
	notOrder      = mistake{"It is PMX, not order crossover", 3, "Outside the segment, order crossover keeps the other parent's order, and not its places."}
	oneCycle      = mistake{"Only the first cycle is followed", 2, "The columns that are left may make several cycles. Which parent does the third come from?"}
)

// A nearMiss is what a crossover with one mistake would return.
type nearMiss struct {
	mistake
	crossing
}

// recombination marks f, which call calls, against the library's crossover: own, which right calls.
func (n Size) recombination(name string, own, f any, call crossing, cuts int, right crossing, misses ...nearMiss) Report {
	return n.operator(part{name, own, crossovers}, f, func(t *trial) {
		var all []mating
		choices := queens.NewRand(2)
		for i, m := range t.parents() {
			m.name, m.cuts = name, []int{t.size / 3, t.size * 2 / 3}[:cuts]
			if i > 0 { // cuts at the very ends are left open, but a segment may reach them
				ends := slices.Sorted(slices.Values(choices.Perm(len(m.a) + 1)[:2]))
				m.cuts = [][]int{nil, {1 + choices.IntN(len(m.a)-1)}, ends}[cuts]
				t.onHang(laterHang)
			}
			all = append(all, t.cross(m, call))
		}
		slices.SortStableFunc(all, func(x, y mating) int { return len(x.a) - len(y.a) })
		t.add(memoryFault(all))
		wrong := slices.DeleteFunc(slices.Clone(all), func(m mating) bool { return m.agrees(right) })
		if len(wrong) == 0 {
			return
		}
		smallest, cause := wrong[0], unknownCosting(len(all)-len(wrong), len(all))
		known := slices.IndexFunc(misses, func(miss nearMiss) bool {
			return !slices.ContainsFunc(all, func(m mating) bool { return m.panicked == nil && !m.agrees(miss.crossing) })
		})
		switch returned := slices.ContainsFunc(wrong, func(m mating) bool { return m.panicked == nil }); {
		case !slices.ContainsFunc(wrong, func(m mating) bool { return len(m.a) == t.size }):
			cause = onlyOneSize(t.size)
		case known >= 0 && returned:
			cause = misses[known].mistake
		case !slices.ContainsFunc(all, func(m mating) bool { return !slices.Equal(m.first, m.a) && !slices.Equal(m.first, m.b) }):
			cause = unknown // it only returns the parents
		case smallest.panicked != nil:
			cause = panics.costing(cause.cost)
		}
		if smallest.panicked != nil {
			t.add(&finding{mistake: cause, evidence: smallest.panicked.evidence})
		} else {
			t.add(cause.gotWant(smallest.call(), fmt.Sprint([]int(smallest.first), []int(smallest.second)), fmt.Sprint(right(smallest.a, smallest.b, smallest.cuts))))
		}
	})
}

// agrees reports whether the children are, in either order, those that f gives.
func (m mating) agrees(f crossing) bool {
	x, y := f(m.a, m.b, m.cuts)
	return m.panicked == nil && (slices.Equal(m.first, x) && slices.Equal(m.second, y) || slices.Equal(m.first, y) && slices.Equal(m.second, x))
}

func uncut(f func(a, b queens.Board) (queens.Board, queens.Board)) crossing {
	return func(a, b queens.Board, _ []int) (queens.Board, queens.Board) { return f(a, b) }
}

func atCut(f func(a, b queens.Board, cut int) (queens.Board, queens.Board)) crossing {
	return func(a, b queens.Board, cuts []int) (queens.Board, queens.Board) { return f(a, b, cuts[0]) }
}

func atSegment(f func(a, b queens.Board, from, to int) (queens.Board, queens.Board)) crossing {
	return func(a, b queens.Board, cuts []int) (queens.Board, queens.Board) { return f(a, b, cuts[0], cuts[1]) }
}

func includingTo(f func(a, b queens.Board, from, to int) (queens.Board, queens.Board)) crossing {
	return func(a, b queens.Board, cuts []int) (queens.Board, queens.Board) {
		return f(a, b, cuts[0], min(cuts[1]+1, len(a)))
	}
}

// twins makes a crossover of a way to make one child, which keeps kept[from:to].
func twins(child func(kept, other queens.Board, from, to int) queens.Board) crossing {
	return func(a, b queens.Board, cuts []int) (queens.Board, queens.Board) {
		ends := append([]int{0, 0}, cuts...)[len(cuts):]
		return child(a, b, ends[0], ends[1]), child(b, a, ends[0], ends[1])
	}
}

var splice = twins(func(kept, other queens.Board, from, to int) queens.Board {
	return slices.Concat(other[:from], kept[from:to], other[to:])
})

var mapOnce = twins(func(kept, other queens.Board, from, to int) queens.Board {
	child := slices.Clone(other)
	for c, gene := range other {
		if i := slices.Index(kept[from:to], gene); i >= 0 {
			child[c] = other[from+i]
		}
	}
	copy(child[from:to], kept[from:to])
	return child
})

var firstCycleOnly = twins(func(kept, other queens.Board, _, _ int) queens.Board {
	child := slices.Clone(other)
	for c := 0; child[c] != kept[c]; c = slices.Index(kept, other[c]) {
		child[c] = kept[c]
	}
	return child
})

// ordered is order crossover, but may begin its reading or its filling at the left.
func ordered(readFromLeft, fillFromLeft bool) crossing {
	return twins(func(kept, other queens.Board, from, to int) queens.Board {
		genes := slices.Concat(other[to:], other[:to])
		if readFromLeft {
			genes = slices.Clone(other)
		}
		genes = slices.DeleteFunc(genes, func(gene int) bool { return slices.Contains(kept[from:to], gene) })
		if after := len(kept) - to; !fillFromLeft {
			return slices.Concat(genes[after:], kept[from:to], genes[:after])
		}
		return slices.Concat(genes[:from], kept[from:to], genes[from:])
	})
}
