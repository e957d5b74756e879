package queens

import "slices"

// RandomGenotype returns a board that holds each of 1..n once, in random order.
func RandomGenotype(n int) Board { return unseeded().RandomGenotype(n) }

// RandomGenotype is [RandomGenotype] with its choices drawn from r.
func (r *Rand) RandomGenotype(n int) Board {
	checkSize("RandomGenotype", n, MaxSize)
	g := make(Board, n)
	r.fillGenotype(g)
	return g
}

func (r *Rand) fillGenotype(g Board) {
	for c := range g {
		g[c] = c + 1
	}
	r.shuffle(g)
}

// Mutate returns a copy of g in which, with probability p, the genes at two
// different positions have been swapped. g is unchanged.
func Mutate(g Board, p float64) Board { return unseeded().Mutate(g, p) }

// Mutate is [Mutate] with its choices drawn from r.
func (r *Rand) Mutate(g Board, p float64) Board {
	checkProbability("Mutate", p)
	mutant := slices.Clone(g)
	if r.Float64() < p {
		r.swapTwo(mutant)
	}
	return mutant
}

func (r *Rand) swapTwo(g Board) {
	if len(g) >= 2 {
		i, j := r.twoOf(len(g))
		g[i], g[j] = g[j], g[i]
	}
}

// Crossover returns two children by cut-and-crossfill. Each copies the first
// half of one parent, then takes the genes it lacks in the other parent's
// order, starting at the cut and wrapping round. The parents must be
// permutations of one length, and are unchanged.
func Crossover(a, b Board) (Board, Board) {
	checkParents("Crossover", a, b)
	cut := len(a) / 2
	return crossfill(a, b, cut, cut), crossfill(b, a, cut, cut)
}

// crossfill makes one child: head up to the cut, then donor read from start.
func crossfill(head, donor Board, cut, start int) Board {
	n := len(head)
	child := make(Board, 0, n)
	has := make([]bool, n+1)
	for _, gene := range head[:cut] {
		child = append(child, gene)
		has[gene] = true
	}
	for i := range n {
		if gene := donor[(start+i)%n]; !has[gene] {
			child = append(child, gene)
		}
	}
	return child
}

// MeasureFitness returns the number of pairs of queens that leave each other
// in peace: n(n-1)/2, less 1 for each pair that attack. Rows may repeat, but a
// row outside 1..n panics.
func MeasureFitness(g Board) int {
	g.checkRows("MeasureFitness", 1)
	return MaxFitness(len(g)) - newLines(len(g)).attacks(g)
}

// MaxFitness returns the fitness of a solution with n queens: n(n-1)/2.
func MaxFitness(n int) int {
	checkSize("MaxFitness", n, MaxSize)
	return n * (n - 1) / 2
}
