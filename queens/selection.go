package queens

// A Selection picks two parents, given the fitness of each member of the
// population, and returns their indexes. They may be the same member.
type Selection func(r *Rand, fitness []int) (int, int)

// Tournament picks each parent as the fittest of so many members drawn at
// random, with repeats. Size 1 is no selection at all; larger is greedier.
func Tournament(size int) Selection {
	if size < 1 || size > maxPopulation {
		slip("Tournament", "the size must be from 1 to %d, not %d", maxPopulation, size)
	}
	return func(r *Rand, fitness []int) (int, int) {
		checkPopulation("Tournament", fitness)
		return tournament(r, fitness, size), tournament(r, fitness, size)
	}
}

func tournament(r *Rand, fitness []int, size int) int {
	winner := r.IntN(len(fitness))
	best := fitness[winner]
	for range size - 1 {
		rival := r.IntN(len(fitness))
		if fitness[rival] > best {
			winner = rival
		}
		best = max(best, fitness[rival])
	}
	return winner
}

// BestTwoOfFive draws five different members, or all of a smaller population,
// and picks the fittest two. It is the textbook's selection.
func BestTwoOfFive(r *Rand, fitness []int) (int, int) {
	checkPopulation("BestTwoOfFive", fitness)
	var drawn [5]int
	best, second := -1, -1
draw:
	for count := 0; count < min(len(drawn), len(fitness)); {
		member := r.IntN(len(fitness))
		for _, earlier := range drawn[:count] {
			if member == earlier {
				continue draw
			}
		}
		drawn[count] = member
		count++
		switch {
		case best < 0 || fitness[member] > fitness[best]:
			best, second = member, best
		case second < 0 || fitness[member] > fitness[second]:
			second = member
		}
	}
	return best, second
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
		member := 0
		for ball := r.IntN(total); ball >= fitness[member]; member++ {
			ball -= fitness[member]
		}
		return member
	}
	return spin(), spin()
}

// Rank picks each parent with a chance in proportion to its rank: 1 for the
// least fit, 2 for the next, and so on. Equals share their ranks.
func Rank(r *Rand, fitness []int) (int, int) {
	checkPopulation("Rank", fitness)
	// No sorting is needed. Add a dummy that everyone beats: then the member of
	// rank k wins exactly k of the possible duels, so hold one duel at random.
	dummy := len(fitness)
	duel := func() int {
		i, j := r.twoOf(dummy + 1)
		if i == dummy || j != dummy && fitness[j] > fitness[i] {
			return j
		}
		return i
	}
	return duel(), duel()
}

func checkPopulation(function string, fitness []int) {
	if len(fitness) < 2 {
		slip(function, "a population needs at least 2 members, not %d", len(fitness))
	}
}
