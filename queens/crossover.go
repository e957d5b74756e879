package queens

import "slices"

// Every crossover here takes two permutations of one length, leaves them alone,
// and returns two new ones. A cut is the number of genes to its left, as in a
// slice expression.

// Crossfill is [Crossover] with the cut wherever you choose, from 0 to n.
func Crossfill(a, b Board, cut int) (Board, Board) {
	checkCuts("Crossfill", a, b, cut)
	return crossfill(a, b, cut, cut), crossfill(b, a, cut, cut)
}

// CrossfillFromStart is the variant of [Crossfill] that some textbooks give: it
// reads the other parent from its first gene. The homework counts it as wrong.
func CrossfillFromStart(a, b Board, cut int) (Board, Board) {
	checkCuts("CrossfillFromStart", a, b, cut)
	return crossfill(a, b, cut, 0), crossfill(b, a, cut, 0)
}

// PMX is partially mapped crossover. A child keeps one parent's [from:to], and
// elsewhere keeps the other's genes in their places as far as it can.
func PMX(a, b Board, from, to int) (Board, Board) {
	checkCuts("PMX", a, b, from, to)
	return pmx(a, b, from, to), pmx(b, a, from, to)
}

func pmx(kept, other Board, from, to int) Board {
	// Start as the other parent, and swap each gene of the segment into place.
	child, place := slices.Clone(other), places(other)
	for c := from; c < to; c++ {
		displaced, hole := child[c], place[kept[c]]
		child[c], child[hole] = kept[c], displaced
		place[displaced] = hole
	}
	return child
}

// OrderCrossover keeps one parent's [from:to], and fills the rest in the other
// parent's order, starting after the segment and wrapping round.
func OrderCrossover(a, b Board, from, to int) (Board, Board) {
	checkCuts("OrderCrossover", a, b, from, to)
	return order(a, b, from, to), order(b, a, from, to)
}

func order(kept, other Board, from, to int) Board {
	n := len(kept)
	child, place := slices.Clone(kept), places(kept)
	next := to
	for i := range n {
		if gene := other[(to+i)%n]; place[gene] < from || place[gene] >= to {
			child[next%n] = gene
			next++
		}
	}
	return child
}

// CycleCrossover gives every gene a place that it had in a parent. It splits the
// columns into cycles, groups in which both parents hold the same genes, and
// takes the cycles from each parent in turn.
func CycleCrossover(a, b Board) (Board, Board) {
	checkParents("CycleCrossover", a, b)
	first, second := make(Board, len(a)), make(Board, len(a))
	place, exchange := places(a), false
	for start := range a {
		if first[start] != 0 {
			continue
		}
		for c := start; first[c] == 0; c = place[b[c]] {
			first[c], second[c] = a[c], b[c]
			if exchange {
				first[c], second[c] = b[c], a[c]
			}
		}
		exchange = !exchange
	}
	return first, second
}

// places returns the index at which g holds each gene.
func places(g Board) []int {
	place := make([]int, len(g)+1)
	for c, gene := range g {
		place[gene] = c
	}
	return place
}

func checkCuts(function string, a, b Board, cuts ...int) {
	checkParents(function, a, b)
	for _, cut := range cuts {
		if cut < 0 || cut > len(a) {
			slip(function, "the cut %d is not between 0 and %d", cut, len(a))
		}
	}
	if !slices.IsSorted(cuts) {
		slip(function, "the cuts %v are out of order", cuts)
	}
}

// A Recombination makes two children for [Evolution], drawing its choices from
// r. [FixedCut], [RandomCut], [RandomSegment] and [NoCut] make one out of a
// crossover by saying where it cuts.
type Recombination func(r *Rand, a, b Board) (Board, Board)

// FixedCut always cuts in one place, as in FixedCut(Crossfill, 3).
func FixedCut(cross func(a, b Board, cut int) (Board, Board), cut int) Recombination {
	return func(r *Rand, a, b Board) (Board, Board) { return cross(a, b, r.cutAt(cut)) }
}

// RandomCut cuts between any two genes, as in RandomCut(Crossfill).
func RandomCut(cross func(a, b Board, cut int) (Board, Board)) Recombination {
	return func(r *Rand, a, b Board) (Board, Board) {
		if len(a) < 2 {
			return cross(a, b, r.cutAt(0))
		}
		return cross(a, b, r.cutAt(1+r.IntN(len(a)-1)))
	}
}

// RandomSegment cuts out any stretch of two or more genes, as in RandomSegment(PMX).
func RandomSegment(cross func(a, b Board, from, to int) (Board, Board)) Recombination {
	return func(r *Rand, a, b Board) (Board, Board) {
		from, to := r.segment(len(a))
		return cross(a, b, r.cutAt(from), r.cutAt(to))
	}
}

// NoCut suits a crossover that needs no choices, as in NoCut(CycleCrossover).
func NoCut(cross func(a, b Board) (Board, Board)) Recombination {
	return func(_ *Rand, a, b Board) (Board, Board) { return cross(a, b) }
}

// cutAt returns cut, having told whoever is writing the story of this birth.
func (r *Rand) cutAt(cut int) int {
	if r != nil && r.onCut != nil {
		r.onCut(cut)
	}
	return cut
}
