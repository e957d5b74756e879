package check

import (
	"slices"

	"queenslab/queens"
)

// A Size is the number of queens that a sheet is about, from 4 to 100:
//
//	fmt.Println(check.Size(12).InsertMutation(myMutate))
//
// Each method marks out of 5. It tries that size first and most, and then
// others: a function that is right for that size alone loses 2.
type Size int

// sheetSize is the homework's.
const sheetSize Size = 10

const smallestSize, largestSize = 4, 100

// sizes lists those that are tried, from least upwards.
func (t *trial) sizes(least int) []int {
	all := []int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 20, t.size}
	slices.Sort(all)
	return slices.Compact(all)[least-1:]
}

// Mutate is [Mutate] for a sheet about n queens. Its move is that of [queens.SwapMutation].
func (n Size) Mutate(f func(g queens.Board, p float64) queens.Board) Report {
	return n.mutation(swapping, f)
}

// InsertMutation marks f, which must make the move of [queens.InsertMutation] with probability p.
func (n Size) InsertMutation(f func(g queens.Board, p float64) queens.Board) Report {
	return n.mutation(inserting, f)
}

// InversionMutation marks f, which must make the move of [queens.InversionMutation] with probability p.
func (n Size) InversionMutation(f func(g queens.Board, p float64) queens.Board) Report {
	return n.mutation(inverting, f)
}

// ScrambleMutation marks f, which must make the move of [queens.ScrambleMutation]
// with probability p, with each stretch of two or more genes equally likely.
func (n Size) ScrambleMutation(f func(g queens.Board, p float64) queens.Board) Report {
	return n.mutation(scrambling, f)
}

// Crossfill marks f, which must give the children that [queens.Crossfill] does, in either order.
func (n Size) Crossfill(f func(a, b queens.Board, cut int) (queens.Board, queens.Board)) Report {
	return n.recombination("Crossfill", queens.Crossfill, f, atCut(f), 1, atCut(queens.Crossfill),
		nearMiss{fromStart, atCut(queens.CrossfillFromStart)}, nearMiss{spliced, splice})
}

// CrossfillFromStart marks f, which must give the children that [queens.CrossfillFromStart] does, in either order.
func (n Size) CrossfillFromStart(f func(a, b queens.Board, cut int) (queens.Board, queens.Board)) Report {
	return n.recombination("CrossfillFromStart", queens.CrossfillFromStart, f, atCut(f), 1, atCut(queens.CrossfillFromStart),
		nearMiss{fromCut, atCut(queens.Crossfill)}, nearMiss{spliced, splice})
}

// PMX marks f, which must give the children that [queens.PMX] does, in either order.
func (n Size) PMX(f func(a, b queens.Board, from, to int) (queens.Board, queens.Board)) Report {
	return n.recombination("PMX", queens.PMX, f, atSegment(f), 2, atSegment(queens.PMX),
		nearMiss{spliced, splice}, nearMiss{mappedOnce, mapOnce}, nearMiss{keepsTo, includingTo(queens.PMX)},
		nearMiss{notPMX, atSegment(queens.OrderCrossover)})
}

// OrderCrossover marks f, which must give the children that [queens.OrderCrossover] does, in either order.
func (n Size) OrderCrossover(f func(a, b queens.Board, from, to int) (queens.Board, queens.Board)) Report {
	return n.recombination("OrderCrossover", queens.OrderCrossover, f, atSegment(f), 2, atSegment(queens.OrderCrossover),
		nearMiss{spliced, splice}, nearMiss{keepsTo, includingTo(queens.OrderCrossover)}, nearMiss{notOrder, atSegment(queens.PMX)},
		nearMiss{fromStart, ordered(true, false)}, nearMiss{fillsFromLeft, ordered(false, true)}, nearMiss{bothFromLeft, ordered(true, true)})
}

// CycleCrossover marks f, which must give the children that [queens.CycleCrossover] does, in either order.
func (n Size) CycleCrossover(f func(a, b queens.Board) (queens.Board, queens.Board)) Report {
	return n.recombination("CycleCrossover", queens.CycleCrossover, f, uncut(f), 0, uncut(queens.CycleCrossover), nearMiss{oneCycle, firstCycleOnly})
}
