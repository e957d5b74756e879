package lesson

import (
	"fmt"

	"queenslab/queens/check"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

var (
	endsTooHeavy = mistake{"The packing that it returns is too heavy", "Return the fittest genome of all, and keep each score beside its genome. If none that fits is ever found, let random genomes pack fewer items."}
	endsEmpty    = mistake{"The packing that it returns is empty", "Return the fittest genome that you measured. A result called best stays empty until you assign to it."}
	bestIsLost   = mistake{"It does not return the best packing that it measured", "Keep each score beside its genome, and never lose the fittest. Does your fitness put every packing that fits in order of value?"}
	onlyGuesses  = mistake{"It does not build on the good packings that it has found", "That is guessing. Make each new genome from fit members of the population, by cross and mutate, and let it take the place of a less fit one."}
	tooFarOff    = mistake{"It ends too far from the best packing", "Check selection and replacement, as in lesson 4. Then try a smaller population, or random genomes that mostly fit."}
)

// A packer runs an evolutionary algorithm and decodes its result. It calls measured with the packing of each genome that is measured.
type packer func(k Knapsack, budget int, measured func(packing []int)) []int

// run returns the packings that were measured, and the result, which fits.
func (search packer) run(t *check.Trial, k Knapsack, source gocall.Expr, budget int) (measured [][]int, result []int) {
	call := gocall.Format("evolve", source, budget, gocall.Expr("measure"))
	callWith(t, k, call, func(k Knapsack) {
		result = search(k, budget, func(packing []int) {
			t.Allow(perEvaluation)
			measured = append(measured, sound(t, k, packing))
			if len(measured) > 2*budget { // its loop may never end
				overBudget.found(t, "%s calls measure more than %d times", call, 2*budget)
			}
		})
	})
	weight, value := k.Total(sound(t, k, result))
	switch spent := len(measured); {
	case spent == 0:
		unwritten.found(t, "%s never calls measure", call)
	case spent > budget:
		overBudget.found(t, "%s calls measure %d times", call, spent)
	case spent < budget*3/4: // a last generation may not fit in
		underBudget.found(t, "%s calls measure only %d times", call, spent)
	case len(result) == 0:
		endsEmpty.found(t, "%s packs nothing", call)
	case weight > k.Capacity:
		endsTooHeavy.found(t, "%s packs %v, which weighs %d, and there is room for %d", call, result, weight, k.Capacity)
	}
	if best := mostValuable(k, measured); k.Worth(best) > value {
		bestIsLost.found(t, "%s packs %v, worth %d\nbut it measured %v, which fits and is worth %d", call, result, value, best, k.Worth(best))
	}
	return measured, result
}

func mostValuable(k Knapsack, packings [][]int) (best []int) {
	most := 0
	for _, packing := range packings {
		if weight, value := k.Total(packing); weight <= k.Capacity && value > most {
			best, most = packing, value
		}
	}
	return best
}

// Evolution checks an evolutionary algorithm for the knapsack. Random decodes a random genome. Search runs the
// algorithm and decodes its result, and calls measured with the packing of each genome that is measured.
func Evolution(random func(k Knapsack) (packing []int), search func(k Knapsack, budget int, measured func(packing []int)) (packing []int)) check.Report {
	const problems, budget, lastOnes, goodEnough = 4, 1000, 200, 0.93
	return check.That("evolve", func(t *check.Trial) {
		t.Allow(perEvaluation)
		var shares, children, guesses []float64
		var names []string
		for seed := 1; seed <= problems; seed++ {
			k, source := problem(items, seed)
			measured, result := packer(search).run(t, k, source, budget)
			shares = append(shares, float64(k.Worth(result))/float64(k.Worth(k.Best())))
			names = append(names, fmt.Sprint("problem ", seed))
			// Guessing can end near the best too. But its last guesses owe nothing to the best so far.
			late := len(measured) - lastOnes
			best := mostValuable(k, measured[:late])
			for _, packing := range measured[late:] {
				children = append(children, apart(best, packing))
				callWith(t, k, onRandomGenome("decode", source), func(k Knapsack) { guesses = append(guesses, apart(best, random(k))) })
			}
		}
		if mean(children) > 0.9*mean(guesses) { // for guessing, the two are within about 2%
			onlyGuesses.found(t, "the last %d packings of a run differ from the best before them in %.1f items, on average\nand random packings differ from it in %.1f", lastOnes, mean(children), mean(guesses))
		}
		if mean(shares) < goodEnough {
			t.Show(draw.Bars("% of the best possible value", names, percents(shares)))
			tooFarOff.found(t, "on %d problems it reaches %v%% of the best value\nwant a mean of at least %v%%", problems, percents(shares), 100*goodEnough)
		}
		// After a long run most members are as fit as the best. After a short one few are, so a wrong choice among them shows.
		for seed, n := range []int{18, 30, 24} {
			k, source := problem(n, seed+problems+1)
			packer(search).run(t, k, source, 400)
		}
	})
}

// Search is the check that copies of lesson 7 from release 8636674 call. They do not show it the packings
// that are measured, so it tells evolution from guessing by a problem that is too large for guessing.
func Search(search func(k Knapsack, budget int, counted func()) (packing []int)) check.Report {
	const n, budget, goodEnough = 60, 3000, 0.9
	return check.That("evolve", func(t *check.Trial) {
		t.Allow(perEvaluation)
		k, source := problem(n, 1)
		_, result := packer(func(k Knapsack, budget int, measured func([]int)) []int {
			return search(k, budget, func() { measured(nil) })
		}).run(t, k, source, budget)
		if share := float64(k.Worth(result)) / float64(k.Worth(k.Best())); share < goodEnough {
			tooFarOff.found(t, "with %d items and %d evaluations it reaches %.0f%% of the best value\nwant at least %v%%", n, budget, 100*share, 100*goodEnough)
		}
	})
}
