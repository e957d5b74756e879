package ga

import (
	"math"

	"queenslab/queens/internal/engine"
)

// A Selection picks two parents, given the fitness of each member of the
// population, and returns their indexes. They may be the same member.
type Selection func(r *Rand, fitness []float64) (int, int)

// Tournament picks each parent as the fittest of so many members drawn at
// random, with repeats. Size 1 is no selection at all; larger is greedier.
func Tournament(size int) Selection {
	if size < 1 || size > engine.MaxPopulation {
		slip("Tournament", "the size must be from 1 to %d, not %d", engine.MaxPopulation, size)
	}
	return func(r *Rand, fitness []float64) (int, int) {
		return engine.Tournament(r, fitness, size), engine.Tournament(r, fitness, size)
	}
}

// BestTwoOfFive draws five different members, or all of a smaller population, and picks the fittest two.
func BestTwoOfFive(r *Rand, fitness []float64) (int, int) { return engine.BestTwoOfFive(r, fitness) }

// Rank picks each parent with a chance in proportion to its rank: 1 for the
// least fit, 2 for the next, and so on. Equals share their ranks.
func Rank(r *Rand, fitness []float64) (int, int) {
	return engine.Rank(r, fitness), engine.Rank(r, fitness)
}

// Roulette picks each parent with a chance in proportion to its fitness, which
// must be finite and not negative. So it does not suit a cost that is minimised.
func Roulette(r *Rand, fitness []float64) (int, int) {
	total := 0.0
	for _, f := range fitness {
		total += f
		if f < 0 || math.IsInf(total, 0) {
			slip("Roulette", "a fitness of %v cannot have a share of the wheel; use Rank or Tournament for one that can be negative, or is minimised", f)
		}
	}
	spin := func() int {
		if total == 0 {
			return r.IntN(len(fitness))
		}
		return engine.Roulette(fitness, r.Float64()*total)
	}
	return spin(), spin()
}
