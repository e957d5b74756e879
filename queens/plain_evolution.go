package queens

import "slices"

// plainEvolution is the textbook's evolutionary algorithm with nothing added:
// read it before [Evolution], whose zero value makes the same choices from the
// same seed. It returns the best board and the evaluations that it spent.
func plainEvolution(r *Rand, n int) (best Board, evaluations int) {
	const size, mutationRate, budget = 100, 0.8, 10_000
	bestFitness := -1
	evaluate := func(g Board) int {
		evaluations++
		f := MeasureFitness(g)
		if f > bestFitness {
			best, bestFitness = g, f
		}
		return f
	}
	over := func() bool { return bestFitness == MaxFitness(n) || evaluations == budget }

	var population []Board
	var fitness []int
	for len(population) < size && !over() {
		g := r.RandomGenotype(n)
		population, fitness = append(population, g), append(fitness, evaluate(g))
	}
	for !over() {
		i, j := BestTwoOfFive(r, fitness)
		first, second := Crossover(population[i], population[j])
		for _, child := range []Board{first, second} {
			if !over() {
				child = r.Mutate(child, mutationRate)
				worst := slices.Index(fitness, slices.Min(fitness))
				population[worst], fitness[worst] = child, evaluate(child)
			}
		}
	}
	return best, evaluations
}
