package lesson

import (
	"cmp"
	"fmt"
	"slices"

	"queenslab/queens/check"
	"queenslab/queens/check/internal/chance"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

var (
	notAnIndex    = mistake{"It returns a fitness, or another number that is no index", "Return the winner's place in the list, from 0 to len(fitness)-1."}
	alwaysBest    = mistake{"The fittest of all always wins", "Look only at k members, each drawn with dice.IntN."}
	favoursWeak   = mistake{"It favours the less fit", "The winner is the one with the greater fitness."}
	noPressure    = mistake{"Every member wins equally often", "Draw k members, and keep the fittest. Compare a fitness with a fitness, and change the winner with =, since := would make a new one."}
	byIndex       = mistake{"It compares indexes, and not fitnesses", "The fitness of member i is fitness[i]."}
	firstEnters   = mistake{"Member 0 is in every tournament", "Start with a member drawn at random, and then draw k-1 more."}
	firstFew      = mistake{"It draws only from the first k members", "k says how many draws there are. Each is from the whole population."}
	wrongEntries  = mistake{"The tournament is not of size k", "There are k draws in all, the first included."}
	noRepeats     = mistake{"A member is never drawn twice", "Each draw is from the whole population, even from those drawn before."}
	placeInSample = mistake{"It returns the winner's place among the k that were drawn", "Return its place in the whole list: the number that dice.IntN gave."}
	firstOfEquals = mistake{"A member wins without having been drawn", "Two members can have the same fitness, so a fitness does not say who won. Keep the winner's index."}
	negativeLoses = mistake{"It goes wrong when a fitness is 0 or less", "Start with the first member drawn as the winner so far, and not with a fitness of 0."}
	fixedFloor    = mistake{"It goes wrong when every fitness is far below 0", "A fitness may be any int, so no number is sure to be below them all. Start with the first member drawn as the winner so far."}
	wrongChances  = mistake{"The members do not win as often as they should", "Draw k members, each with dice.IntN(len(fitness)), and return the index of the fittest of those."}
)

// contestCalls is how often each contest is held.
const contestCalls = 2000

// A contest is the arguments of a tournament.
type contest struct {
	fitness []int
	k       int
}

// A rule is one way, right or wrong, to hold a tournament. It gives each member's chance of winning.
type rule func(c contest) []float64

// chances goes through every way to draw so many members out of the first few. A winner of -1 rules a way out.
func (c contest) chances(draws, outOf int, winner func(drawn []int) int) []float64 {
	shares, ways := make([]float64, max(len(c.fitness), draws, outOf)), 0.0
	var extend func(drawn []int)
	extend = func(drawn []int) {
		if len(drawn) < draws {
			for member := range outOf {
				extend(append(drawn, member))
			}
		} else if w := winner(drawn); w >= 0 {
			shares[w]++
			ways++
		}
	}
	extend(nil)
	for i := range shares {
		shares[i] /= ways
	}
	return shares[:len(c.fitness)]
}

func (c contest) byFitness(a, b int) int { return cmp.Compare(c.fitness[a], c.fitness[b]) }

func (c contest) fittest(drawn []int) int { return slices.MaxFunc(drawn, c.byFitness) }

// choosing is the rule that draws as it should, and then picks a winner.
func choosing(winner func(c contest, drawn []int) int) rule {
	return func(c contest) []float64 {
		return c.chances(c.k, len(c.fitness), func(drawn []int) int { return winner(c, drawn) })
	}
}

// resized is a rule with another number of draws.
func (r rule) resized(draws func(k int) int) rule {
	return func(c contest) []float64 { return r(contest{c.fitness, draws(c.k)}) }
}

// suspectedRule returns the mistake of the first wrong rule that fits, or else says only what was seen.
func suspectedRule(fits func(rule) bool) mistake {
	oneMore := func(k int) int { return k + 1 }
	right := choosing(contest.fittest)
	weakest := choosing(func(c contest, drawn []int) int { return slices.MinFunc(drawn, c.byFitness) })
	withFirst := choosing(func(c contest, drawn []int) int { return c.fittest(append([]int{0}, drawn[1:]...)) })
	for _, suspect := range []struct {
		mistake
		rule
	}{
		{unwritten, choosing(func(contest, []int) int { return 0 })},
		{alwaysBest, choosing(func(c contest, _ []int) int { return slices.Index(c.fitness, slices.Max(c.fitness)) })},
		{favoursWeak, weakest},
		{favoursWeak.and(wrongEntries), weakest.resized(oneMore)},
		{noPressure, choosing(func(_ contest, drawn []int) int { return drawn[0] })},
		{byIndex, choosing(func(_ contest, drawn []int) int { return slices.Max(drawn) })},
		{byIndex, choosing(func(_ contest, drawn []int) int { return slices.Min(drawn) })},
		{placeInSample, choosing(func(c contest, drawn []int) int { return slices.Index(drawn, c.fittest(drawn)) })},
		{firstEnters, withFirst},
		{firstEnters, withFirst.resized(oneMore)},
		{firstFew, func(c contest) []float64 { return c.chances(c.k, c.k, c.fittest) }},
		{firstFew.and(wrongEntries), func(c contest) []float64 { return c.chances(2, c.k, c.fittest) }},
		{wrongEntries, right.resized(oneMore)},
		{wrongEntries, right.resized(func(k int) int { return max(k-1, 1) })},
		{wrongEntries, right.resized(func(int) int { return 2 })},
		{wrongEntries, right.resized(func(int) int { return 3 })},
		{noRepeats, choosing(func(c contest, drawn []int) int {
			if differentAmong(drawn) < len(drawn) {
				return -1
			}
			return c.fittest(drawn)
		})},
	} {
		if fits(suspect.rule) {
			return suspect.mistake
		}
	}
	return wrongChances
}

// An outcome is how often each member won a contest.
type outcome struct {
	contest
	wins []int
}

func (c contest) call() string { return gocall.Format("tournament", c.fitness, c.k) }

func (c contest) hold(t *check.Trial, tournament func([]int, int) int) outcome {
	o, call := outcome{c, make([]int, len(c.fitness))}, c.call()
	for range contestCalls {
		var winner int
		given := slices.Clone(c.fitness)
		t.Call(call, func() { winner = tournament(given, c.k) })
		if !slices.Equal(given, c.fitness) {
			changesIt.found(t, "%s\nleaves its argument as %v", call, given)
		}
		if winner < 0 || winner >= len(c.fitness) {
			notAnIndex.found(t, "%s\nis %d", call, winner)
		}
		o.wins[winner]++
	}
	return o
}

// fits reports whether the wins could have come from a rule.
func (o outcome) fits(r rule) bool {
	for i, p := range r(o.contest) {
		if chance.Implausible(o.wins[i], contestCalls, p) {
			return false
		}
	}
	return true
}

func (o outcome) fail(t *check.Trial, m mistake) {
	var names []string
	var shares []float64
	for i, f := range o.fitness {
		names = append(names, fmt.Sprintf("member %d, fitness %d", i, f))
		shares = append(shares, float64(o.wins[i])/contestCalls)
	}
	got, want := percents(shares), percents(choosing(contest.fittest)(o.contest))
	t.Show(draw.Row(draw.Bars("% won with yours", names, got), draw.Bars("% that each should win", names, want)))
	m.found(t, "%s // called %d times: the %% that each member wins\ngot  %v\nwant %v, or near it", o.call(), contestCalls, got, want)
}

// Tournament checks a function that returns the index of the fittest of k members drawn at random.
func Tournament(tournament func(fitness []int, k int) int) check.Report {
	return check.That("tournament", func(t *check.Trial) {
		right := choosing(contest.fittest)
		var outcomes []outcome
		for _, c := range []contest{
			{[]int{30, 40, 10, 20}, 2},
			{[]int{30, 40, 10, 20}, 1},
			{[]int{181, 179, 190}, 3},
			{[]int{5000, 1, 44, 45, 2, 300, 7, 43}, 4},
			{[]int{11, 12, 17}, 2},
		} {
			outcomes = append(outcomes, c.hold(t, tournament))
		}
		misfit := func(r rule) int { return slices.IndexFunc(outcomes, func(o outcome) bool { return !o.fits(r) }) }
		if i := misfit(right); i >= 0 {
			outcomes[i].fail(t, suspectedRule(func(r rule) bool { return misfit(r) < 0 }))
		}

		// With k = 1 there is no tie to break, so any way of breaking ties passes.
		if o := (contest{[]int{7, 9, 7, 9}, 1}).hold(t, tournament); !o.fits(right) {
			o.fail(t, firstOfEquals)
		}
		if o := (contest{[]int{-30, -5, 0, -12}, 2}).hold(t, tournament); !o.fits(right) {
			o.fail(t, negativeLoses)
		}
		if o := (contest{[]int{-1e9 + 2, -1e9, -1e9 + 1}, 2}).hold(t, tournament); !o.fits(right) {
			o.fail(t, fixedFloor)
		}
		if o := (contest{[]int{3, 8}, 5}).hold(t, tournament); !o.fits(right) {
			o.fail(t, wrongChances)
		}
	})
}
