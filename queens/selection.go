package queens

import "queenslab/queens/internal/engine"

// A Selection picks two parents, given the fitness of each member of the
// population, and returns their indexes. They may be the same member.
type Selection func(r *Rand, fitness []int) (int, int)

// Tournament picks each parent as the fittest of so many members drawn at
// random, with repeats. Size 1 is no selection at all; larger is greedier.
func Tournament(size int) Selection {
	if size < 1 || size > engine.MaxPopulation {
		slip("Tournament", "the size must be from 1 to %d, not %d", engine.MaxPopulation, size)
	}
	return func(r *Rand, fitness []int) (int, int) {
		checkPopulation("Tournament", fitness)
		return engine.Tournament(r, fitness, size), engine.Tournament(r, fitness, size)
	}
}

// BestTwoOfFive draws five different members, or all of a smaller population,
// and picks the fittest two. It is the textbook's selection.
func BestTwoOfFive(r *Rand, fitness []int) (int, int) {
	checkPopulation("BestTwoOfFive", fitness)
	return engine.BestTwoOfFive(r, fitness)
}

// Roulette picks each parent with a chance in proportion to its fitness, which
// must not be negative. Since 44 is barely more than 38, it selects weakly.
func Roulette(r *Rand, fitness []int) (int, int) {
	checkPopulation("Roulette", fitness)
	total := 0
	for _, f := range fitness {
		if f < 0 {
			slip("Roulette", "a fitness of %d cannot have a share of the wheel", f)
		}
		total += f
	}
	spin := func() int {
		if total == 0 {
			return r.IntN(len(fitness))
		}
		return engine.Roulette(fitness, r.IntN(total))
	}
	return spin(), spin()
}

// Rank picks each parent with a chance in proportion to its rank: 1 for the
// least fit, 2 for the next, and so on. Equals share their ranks.
func Rank(r *Rand, fitness []int) (int, int) {
	checkPopulation("Rank", fitness)
	return engine.Rank(r, fitness), engine.Rank(r, fitness)
}

func checkPopulation(function string, fitness []int) {
	if len(fitness) < 2 {
		slip(function, "a population needs at least 2 members, not %d", len(fitness))
	}
}
