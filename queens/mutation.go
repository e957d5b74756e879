package queens

import "slices"

// A Mutation returns a changed copy of a permutation, drawing its choices from
// r. [Evolution] decides how often to call it. The four here pick two different
// positions, and leave a board with fewer than two genes as it is.
type Mutation func(r *Rand, g Board) Board

// SwapMutation exchanges the two genes. It is the homework's mutation.
func SwapMutation(r *Rand, g Board) Board {
	mutant := slices.Clone(g)
	r.swapTwo(mutant)
	return mutant
}

// InsertMutation takes the gene at one position out and puts it back at the
// other. The genes in between move along by one to make room.
func InsertMutation(r *Rand, g Board) Board {
	mutant := slices.Clone(g)
	if len(g) < 2 {
		return mutant
	}
	from, to := r.twoOf(len(g))
	return slices.Insert(slices.Delete(mutant, from, from+1), to, g[from])
}

// InversionMutation reverses the genes from one position to the other.
func InversionMutation(r *Rand, g Board) Board {
	mutant := slices.Clone(g)
	from, to := r.segment(len(g))
	slices.Reverse(mutant[from:to])
	return mutant
}

// ScrambleMutation shuffles the genes from one position to the other. By chance
// they may land as they were.
func ScrambleMutation(r *Rand, g Board) Board {
	mutant := slices.Clone(g)
	from, to := r.segment(len(g))
	r.shuffle(mutant[from:to])
	return mutant
}

// segment picks a stretch [from:to] of at least two out of n genes.
func (r *Rand) segment(n int) (from, to int) {
	if n < 2 {
		return 0, n
	}
	i, j := r.twoOf(n)
	return min(i, j), max(i, j) + 1
}
