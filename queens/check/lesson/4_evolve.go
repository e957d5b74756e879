package lesson

import (
	"slices"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

// The check of evolve sees only the boards that are measured. Large random boards have
// almost nothing in common, so it can tell the first population from the children, and
// work out who each child's parents were. Thus it tests the four steps themselves, and
// not how well a run ends, which depends on luck and on the size of the population.

var (
	overBudget  = mistake{"It measures more than its budget allows", "Count every call of measure, those for the first population too. Store each fitness, so that you measure a member only once."}
	underBudget = mistake{"It stops early", "Go on making children until the budget is spent. Score each by calling measure, since that is what counts them."}
	notABoard   = mistake{"A board is not a permutation of 1 to n", "Make boards only with dice.RandomGenotype(n), queens.Crossover and dice.Mutate."}
	noChildren  = mistake{"It measures hardly any children", "Make each new board from two parents, and measure that. The check has room for a population of up to 500."}
	noCrossover = mistake{"The children have only one parent", "Choose a mother and a father, each by a tournament of their own, and cross them."}
	noSelection = mistake{"A parent is chosen with no favour for the fit", "Is tournament right? Choose both parents with it."}
	noMutation  = mistake{"The children are not mutated with probability 0.8", "Call dice.Mutate once for every child: it decides for itself whether to swap. It returns the mutant, and leaves its argument alone."}
	notReplaced = mistake{"The least fit members are not the ones replaced", "Is leastFit right? Put each child in the place of the least fit member, and its fitness in the same place of the other list."}
	noProgress  = mistake{"The children do not get any fitter", "Put each child in the place of the least fit member, and its fitness in the same place of the other list."}
	notTheBest  = mistake{"It does not return the best board that it measured", "Store each child and its fitness in the place of the least fit member, in both lists. Then the best board is never lost, and you can find it by its fitness."}
)

type evolver func(n, budget int, measure func(queens.Board) int) queens.Board

// A history is all that one call of evolve measured, in order.
type history struct {
	call    string
	budget  int
	boards  []queens.Board
	fitness []int
	result  queens.Board
}

func (evolve evolver) record(t *check.Trial, n, budget int) history {
	h := history{call: gocall.Format("evolve", n, budget, gocall.Expr("queens.MeasureFitness")), budget: budget}
	measure := func(b queens.Board) int {
		t.Allow(perEvaluation)
		switch {
		case len(b) != n || !b.IsPermutation():
			notABoard.found(t, "%s measures %s", h.call, literal(b))
		case len(h.boards) > 2*budget: // its loop may never end
			overBudget.found(t, "%s measures more than %d boards", h.call, 2*budget)
		}
		f := queens.MeasureFitness(b)
		h.boards, h.fitness = append(h.boards, slices.Clone(b)), append(h.fitness, f)
		return f
	}
	t.Allow(perEvaluation)
	t.Call(h.call, func() { h.result = evolve(n, budget, measure) })
	if h.boards == nil {
		unwritten.found(t, "%s never calls measure", h.call)
	}
	return h
}

// differences counts the columns in which two boards differ.
func differences(a, b queens.Board) int {
	return count(len(a), func(c int) bool { return a[c] != b[c] })
}

// populationSize counts the boards before the first that shares a third of its genes with an earlier one.
func (h history) populationSize() int {
	for i, b := range h.boards {
		if slices.ContainsFunc(h.boards[:i], func(earlier queens.Board) bool { return 3*differences(earlier, b) < 2*len(b) }) {
			return i
		}
	}
	return len(h.boards)
}

// judgeEnd looks at the budget and the result.
func (h history) judgeEnd(t *check.Trial, size int) {
	spare := (h.budget - size) % 2 // children may be made two at a time
	best := slices.Max(h.fitness)
	switch n := len(h.boards[0]); {
	case len(h.boards) > h.budget+spare:
		overBudget.found(t, "%s measures %d boards", h.call, len(h.boards))
	case len(h.boards) < h.budget-spare && best < queens.MaxFitness(n):
		underBudget.found(t, "%s measures %d boards", h.call, len(h.boards))
	case len(h.result) != n || !h.result.IsPermutation():
		notABoard.found(t, "%s returns %s", h.call, literal(h.result))
	case queens.MeasureFitness(h.result) < best:
		notTheBest.found(t, "%s returns a board of fitness %d\nbut it measured one of %d", h.call, queens.MeasureFitness(h.result), best)
	}
}

// parents finds two of the boards whose crossover is at most one swap from the child.
func parents(child queens.Board, boards []queens.Board) (mother, father int, found bool) {
	half := len(child) / 2
	for mother, a := range boards {
		if differences(a[:half], child) > 2 {
			continue
		}
		for father, b := range boards {
			if crossed, _ := queens.Crossover(a, b); differences(crossed, child) <= 2 {
				return mother, father, true
			}
		}
	}
	return 0, 0, false
}

// births sums up children of first populations.
type births struct {
	all, crossed, mutated int
	// The share of the population that each parent is fitter than. Fathers are known only for queens.Crossover.
	mothers, fathers []float64
}

func (b *births) add(h history, size int) {
	founders := h.boards[:size]
	rank := func(member int) float64 {
		below := count(size, func(i int) bool { return h.fitness[i] < h.fitness[member] })
		level := count(size, func(i int) bool { return h.fitness[i] == h.fitness[member] })
		return (float64(below) + float64(level)/2) / float64(size)
	}
	for _, child := range h.boards[size:] {
		b.all++
		mother, father, isTraced := parents(child, founders)
		if isTraced {
			b.fathers = append(b.fathers, rank(father))
			if crossed, _ := queens.Crossover(founders[mother], founders[father]); !slices.Equal(crossed, child) {
				b.mutated++
			}
		} else {
			for i, founder := range founders {
				if differences(founder, child) < differences(founders[mother], child) {
					mother = i
				}
			}
		}
		b.mothers = append(b.mothers, rank(mother))
		if differences(founders[mother], child) > 8 { // more than a few swaps
			b.crossed++
		}
	}
}

func (b *births) useLibraryCrossover() bool { return 2*len(b.fathers) > b.all }

// firstBirths makes many short runs, in each of which only a tenth of the population is replaced.
func (evolve evolver) firstBirths(t *check.Trial, size int) (b births) {
	const wanted = 400
	children := max(2, size/20*2)
	for i := 0; i < wanted; i += children {
		h := evolve.record(t, 30+i/children%20*2, size+children)
		if h.populationSize() < size && len(h.boards) > size { // its population depends on n or on the budget
			b.add(h, h.populationSize())
			continue
		}
		h.judgeEnd(t, size)
		b.add(h, min(size, len(h.boards)))
	}
	return b
}

func (b *births) judge(t *check.Trial) {
	// Chance alone gives 0.5, and a tournament of two 0.67. A mean of 400 strays by about 0.014.
	const leastRank = 0.59
	const ranks = "in many short runs, %s is on average fitter than %.0f%% of the population\nwant about 75%%, where chance alone gives 50%%"
	rate := float64(b.mutated) / float64(len(b.fathers))
	switch {
	case 5*b.crossed < b.all:
		noCrossover.found(t, "in many short runs, %d of %d children are within a few swaps of one member", b.all-b.crossed, b.all)
	case mean(b.mothers) < leastRank:
		noSelection.found(t, ranks, "the first parent", 100*mean(b.mothers))
	case !b.useLibraryCrossover():
	case mean(b.fathers) < leastRank:
		noSelection.found(t, ranks, "the second parent", 100*mean(b.fathers))
	case rate < 0.7 || rate > 0.95: // a rate strays by about 0.02, and tossing for 0.8 twice gives 0.64
		noMutation.found(t, "in many short runs, %d of %d children are mutated", b.mutated, len(b.fathers))
	}
}

// judgeReplacement looks for children whose parents should no longer have been in the population.
func (h history) judgeReplacement(t *check.Trial, size int) {
	const recent, tolerated = 4, 10 // parents may be chosen before the last few children have taken their places
	orphans := 0
	for i := size + recent; i < len(h.boards); i += 5 {
		least := slices.Sorted(slices.Values(h.fitness[:i-recent]))[i-recent-size]
		var living []queens.Board
		for j, b := range h.boards[:i] {
			if h.fitness[j] >= least || j >= i-recent {
				living = append(living, b)
			}
		}
		if _, _, found := parents(h.boards[i], living); !found {
			orphans++
		}
		if orphans > tolerated {
			notReplaced.found(t, "%s\nmakes children whose parents are not among the %d fittest boards so far", h.call, size)
		}
	}
}

// Evolve checks an evolutionary algorithm that returns the best board it finds with so many calls of measure.
func Evolve(evolve func(n, budget int, measure func(queens.Board) int) queens.Board) check.Report {
	const n, budget, lastOnes = 40, 1000, 200
	return check.That("evolve", func(t *check.Trial) {
		evolve := evolver(evolve)
		long := evolve.record(t, n, budget)
		size := long.populationSize()
		long.judgeEnd(t, size)
		if size > budget/2 {
			noChildren.found(t, "%s\nthe first %d boards that it measures have next to nothing in common", long.call, size)
		}
		first := evolve.firstBirths(t, size)
		first.judge(t)

		if 5*size > budget { // a large population is slow to improve
			long = evolve.record(t, n, 5*size)
		}
		t.Show(draw.Chart{Title: "The boards that it measured", X: "evaluation", Y: "fitness, mean of 20"}.Lines(smoothed("yours", long.fitness)))
		if first.useLibraryCrossover() {
			long.judgeReplacement(t, size)
		}
		last := max(0, len(long.boards)-lastOnes)
		random := float64(queens.MaxFitness(n)) - (2*n-1)/3.0 // a mean of 200 strays from this by about 0.4
		switch late := meanFitness(long.fitness[last:]); {
		case differentAmong(long.boards[last:]) < lastOnes/10:
			noMutation.found(t, "%s\nits last %d children are only %d different boards", long.call, lastOnes, differentAmong(long.boards[last:]))
		case late < random+3:
			noProgress.found(t, "%s\nits last %d children have a mean fitness of %.1f, and random boards have %.1f", long.call, lastOnes, late, random)
		}
	})
}

func meanFitness(fitness []int) (sum float64) {
	for _, f := range fitness {
		sum += float64(f)
	}
	return sum / float64(len(fitness))
}

func smoothed(name string, fitness []int) draw.Series {
	s := draw.Series{Name: name}
	for group := range slices.Chunk(fitness, 20) {
		s.X = append(s.X, float64(20*len(s.X)+len(group)))
		s.Y = append(s.Y, meanFitness(group))
	}
	return s
}
