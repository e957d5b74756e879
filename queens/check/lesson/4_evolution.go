package lesson

import (
	"fmt"
	"math"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/draw"
)

var (
	findsFittest  = mistake{"It finds the fittest", "A lower fitness is worse."}
	lastOfEquals  = mistake{"Of equals, it takes the last", "Move on only for one that is strictly less fit."}
	firstCompared = mistake{"It compares each member with the first", "Compare it with the least fit so far."}
	indexCompared = mistake{"It compares a fitness with an index", "worst is an index. That member's fitness is fitness[worst]."}

	notAnIndex   = mistake{"It returns a fitness, or another number that is no index", "Return the winner's place in the list, from 0 to len(fitness)-1."}
	alwaysBest   = mistake{"The fittest of all always wins", "Look only at k members, each drawn with dice.IntN."}
	favoursWeak  = mistake{"It favours the less fit", "The winner is the one with the greater fitness."}
	noPressure   = mistake{"Every member wins equally often", "Draw k members, and keep the fittest. Compare a fitness with a fitness, and change the winner with =, since := would make a new one."}
	byIndex      = mistake{"It compares indexes, and not fitnesses", "The fitness of member i is fitness[i]."}
	firstEnters  = mistake{"Member 0 is in every tournament", "Start with a member drawn at random, and then draw k-1 more."}
	firstFew     = mistake{"It draws only from the first k members", "k says how many draws there are. Each is from the whole population."}
	wrongEntries = mistake{"The tournament is not of size k", "There are k draws in all, the first included. Each may be any member, even one drawn before."}

	overBudget  = mistake{"It measures more boards than its budget", "Count every call of measure, those for the first population too. Store each fitness, so that you measure a board only once."}
	underBudget = mistake{"It stops early", "Go on making children until the budget is spent. Score each by calling measure, since that is what counts them."}
	notABoard   = mistake{"A board is not a permutation of 1 to n", "Make boards only with dice.RandomGenotype(n), queens.Crossover and dice.Mutate."}
	noProgress  = mistake{"The children do not get any fitter", "Are leastFit and tournament right? Choose both parents by tournament. Put each child in the place of the least fit member, and its fitness in the same place of the other list."}
	noMutation  = mistake{"The population has become copies of one board", "Mutate each child. dice.Mutate returns the mutant, and leaves its argument alone."}
	notTheBest  = mistake{"It does not return the best board that it measured", "That board is still in the population, since only the least fit are replaced. Find it by its fitness."}
)

// LeastFit checks a function that returns the index of the first of the least fit.
func LeastFit(leastFit func(fitness []int) int) check.Report {
	return check.Against("leastFit", 6, func(in *check.Input) (want, got any) {
		fitness := in.Ints(40, 44)
		findsFittest.gives(in, slices.Index(fitness, slices.Max(fitness)))
		backwards := slices.Clone(fitness)
		slices.Reverse(backwards)
		lastOfEquals.gives(in, len(fitness)-1-slices.Index(backwards, slices.Min(fitness)))
		lastBelow := 0
		for i, f := range fitness {
			if f < fitness[0] {
				lastBelow = i
			}
		}
		firstCompared.gives(in, lastBelow)
		indexCompared.gives(in, len(fitness)-1)
		return slices.Index(fitness, slices.Min(fitness)), leastFit(fitness)
	})
}

// Tournament checks a function that returns the index of the fittest of k members drawn at random.
func Tournament(tournament func(fitness []int, k int) int) check.Report {
	const calls = 3000
	fitness := []int{30, 40, 10, 20}
	ranks := []float64{3, 4, 1, 2} // 1 is the least fit
	// chances are each member's of winning among k, by its rank.
	chances := func(k int, ranks ...float64) (shares []float64) {
		for _, rank := range ranks {
			shares = append(shares, math.Pow(rank/4, float64(k))-math.Pow((rank-1)/4, float64(k)))
		}
		return shares
	}
	return check.That("tournament", func(t *check.Trial) {
		for _, k := range []int{2, 1, 3} {
			call := fmt.Sprintf("tournament(%v, %d)", fitness, k)
			wins := make([]float64, len(fitness))
			for range calls {
				var winner int
				t.Call(call, func() { winner = tournament(slices.Clone(fitness), k) })
				if winner < 0 || winner >= len(fitness) {
					notAnIndex.found(t, "%s is %d", call, winner)
				}
				wins[winner] += 1.0 / calls
			}
			// 0.05 is over five standard deviations of any of these shares.
			near := func(shares ...float64) bool {
				return slices.EqualFunc(wins, shares, func(a, b float64) bool { return math.Abs(a-b) < 0.05 })
			}
			if near(chances(k, ranks...)...) {
				continue
			}
			m := wrongEntries
			switch {
			case near(1, 0, 0, 0):
				unwritten.found(t, "%s is always 0", call)
			case near(0, 1, 0, 0):
				m = alwaysBest
			case near(chances(k, 2, 1, 4, 3)...):
				m = favoursWeak
			case near(chances(1, ranks...)...):
				m = noPressure
			case near(chances(k, 1, 2, 3, 4)...):
				m = byIndex
			case near(0.25, 0.75, 0, 0):
				m = firstFew
			case wins[2]+wins[3] == 0:
				m = firstEnters
			}
			names := []string{"fitness 30", "fitness 40", "fitness 10", "fitness 20"}
			t.Show(draw.Row(draw.Bars("% won with yours", names, percents(wins)), draw.Bars("% that each should win", names, percents(chances(k, ranks...)))))
			m.found(t, "%s, called %d times: the %% that each member wins\ngot  %v\nwant %v, or near it", call, calls, percents(wins), percents(chances(k, ranks...)))
		}
	})
}

func percents(shares []float64) (rounded []float64) {
	for _, share := range shares {
		rounded = append(rounded, math.Round(100*share))
	}
	return rounded
}

// Evolve checks an evolutionary algorithm that returns the best board it finds with so many calls of measure.
func Evolve(evolve func(n, budget int, measure func(queens.Board) int) queens.Board) check.Report {
	const n, budget, lastOnes = 20, 1000, 200
	return check.That("evolve", func(t *check.Trial) {
		var boards []queens.Board
		var fitness []float64
		var result queens.Board
		var call string
		measure := func(b queens.Board) int {
			t.Allow(perEvaluation)
			f := 0
			if len(b) == n && b.IsPermutation() {
				f = queens.MeasureFitness(b)
			}
			if len(boards) > 2*budget { // its loop may never end
				overBudget.found(t, "%s calls measure more than %d times", call, len(boards)-1)
			}
			boards, fitness = append(boards, slices.Clone(b)), append(fitness, float64(f))
			return f
		}
		run := func(budget int) {
			boards, fitness = nil, nil
			call = fmt.Sprintf("evolve(%d, %d, measure)", n, budget)
			t.Call(call, func() { result = evolve(n, budget, measure) })
		}
		wantTheBest := func() {
			if got := measure(result); float64(got) < slices.Max(fitness) {
				notTheBest.found(t, "%s returns %s, of fitness %d\nbut it measured one of %v", call, literal(result), got, slices.Max(fitness))
			}
		}
		t.Allow(perEvaluation)
		run(budget)
		isSolved := len(result) == n && result.IsPermutation() && result.IsSolution()
		switch bad := slices.Index(fitness, 0); {
		case boards == nil:
			unwritten.found(t, "%s never calls measure", call)
		case bad >= 0:
			notABoard.found(t, "%s measures %s", call, literal(boards[bad]))
		case len(boards) > budget+1: // a crossover gives two children at once
			overBudget.found(t, "%s calls measure more than %d times", call, budget)
		case len(boards) < budget-1 && !isSolved:
			underBudget.found(t, "%s calls measure %d times", call, len(boards))
		case isSolved && slices.Max(fitness) == float64(queens.MaxFitness(n)):
			return
		}
		t.Show(draw.Chart{Title: "The boards that it measured", X: "evaluation", Y: "fitness, mean of 20"}.Lines(smoothed("yours", fitness)))
		// Random boards have a mean of 177, and a mean of 200 of them strays from that by about 0.2.
		last := max(0, len(boards)-lastOnes)
		switch late := mean(fitness[last:]); {
		case differentAmong(boards[last:]) < lastOnes/10:
			noMutation.found(t, "%s: its last %d children are only %d different boards", call, lastOnes, differentAmong(boards[last:]))
		case late < 181:
			noProgress.found(t, "%s: its last %d children have a mean fitness of %.1f\nwant at least 181, where random boards have 177", call, lastOnes, late)
		}
		wantTheBest()
		// After a long run, most members are as fit as the best. After a short one, few are.
		for _, short := range []int{40, 50, 60} {
			run(short)
			wantTheBest()
		}
	})
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v / float64(len(values))
	}
	return sum
}

func smoothed(name string, values []float64) draw.Series {
	s := draw.Series{Name: name}
	for group := range slices.Chunk(values, 20) {
		s.X = append(s.X, float64(20*len(s.X)+len(group)))
		s.Y = append(s.Y, mean(group))
	}
	return s
}

func differentAmong[T any](values []T) int {
	seen := map[string]bool{}
	for _, v := range values {
		seen[fmt.Sprint(v)] = true
	}
	return len(seen)
}
