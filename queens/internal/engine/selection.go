package engine

// Tournament returns the fittest of so many members drawn at random, with repeats.
func Tournament[F Fitness](dice Dice, fitness []F, size int) int {
	winner := dice.IntN(len(fitness))
	best := fitness[winner]
	for range size - 1 {
		rival := dice.IntN(len(fitness))
		if fitness[rival] > best {
			winner = rival
		}
		best = max(best, fitness[rival])
	}
	return winner
}

// BestTwoOfFive draws five different members, or all of a smaller population, and returns the fittest two.
func BestTwoOfFive[F Fitness](dice Dice, fitness []F) (best, second int) {
	var drawn [5]int
	best, second = -1, -1
draw:
	for count := 0; count < min(len(drawn), len(fitness)); {
		member := dice.IntN(len(fitness))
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

// Roulette returns the member on whose share of the wheel a ball lands. The ball
// is from 0 up to, but not including, the sum of the fitness.
func Roulette[F Fitness](fitness []F, ball F) (member int) {
	for i, share := range fitness {
		if share > 0 {
			member = i // the last with a share, should rounding carry the ball past them all
		}
		if ball < share {
			break
		}
		ball -= share
	}
	return member
}

// Rank returns a member with a chance in proportion to its rank.
func Rank[F Fitness](dice Dice, fitness []F) int {
	// No sorting is needed. Add a dummy that everyone beats: then the member of
	// rank k wins exactly k of the possible duels, so hold one duel at random.
	dummy := len(fitness)
	i, j := TwoOf(dice, dummy+1)
	if i == dummy || j != dummy && fitness[j] > fitness[i] {
		return j
	}
	return i
}

// TwoOf returns two different numbers out of 0..n-1.
func TwoOf(dice Dice, n int) (i, j int) {
	i, j = dice.IntN(n), dice.IntN(n-1)
	if j >= i {
		j++ // step over i
	}
	return i, j
}
