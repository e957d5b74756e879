package lesson

import (
	"slices"

	"queenslab/queens/check"
)

var (
	findsFittest  = mistake{"It finds the fittest", "A lower fitness is worse."}
	lastOfEquals  = mistake{"Of equals, it takes the last", "Move on only for one that is strictly less fit."}
	firstCompared = mistake{"It compares each member with the first", "Compare it with the least fit so far."}
	returnsLeast  = mistake{"It returns the least fitness, and not its index", "Return the place in the list at which that fitness stands."}
	fixedStart    = mistake{"It misses the least fit when every fitness is large", "A fitness may be any int, so no number is sure to be above them all. Start from member 0."}
	indexCompared = mistake{"It compares a fitness with an index", "worst is an index. That member's fitness is fitness[worst]."}
)

// LeastFit checks a function that returns the index of the first of the least fit.
func LeastFit(leastFit func(fitness []int) int) check.Report {
	return check.Against("leastFit", 40, func(in *check.Input) (want, got any) {
		fitness := numbers(in, -1e9, 1e9)
		describe(in, "leastFit", fitness)
		// scan is the exercise's loop, with another condition.
		scan := func(movesOn func(f, worst int) bool) (worst int) {
			for i, f := range fitness {
				if movesOn(f, worst) {
					worst = i
				}
			}
			return worst
		}
		findsFittest.gives(in, scan(func(f, worst int) bool { return f > fitness[worst] }))
		lastOfEquals.gives(in, scan(func(f, worst int) bool { return f <= fitness[worst] }))
		findsFittest.and(lastOfEquals).gives(in, scan(func(f, worst int) bool { return f >= fitness[worst] }))
		firstCompared.gives(in, scan(func(f, _ int) bool { return f < fitness[0] }))
		indexCompared.gives(in, scan(func(f, worst int) bool { return f < worst }))
		indexCompared.gives(in, scan(func(f, worst int) bool { return f > worst }))
		returnsLeast.gives(in, slices.Min(fitness))
		for start := 100; start <= 1e8; start *= 10 {
			fixedStart.gives(in, scan(func(f, worst int) bool { return f < min(start, fitness[worst]) }))
		}
		return slices.Index(fitness, slices.Min(fitness)), leastFit(fitness)
	})
}
