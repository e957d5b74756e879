package lesson

import (
	"fmt"
	"maps"
	"slices"

	"queenslab/queens/check"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

// The student chooses what a genome is, so these checks never see one. A check
// cell gives them closures that return only the packings that genomes stand for.

var (
	noSuchItem   = mistake{"A packing names an item that is not there", "decode returns indexes of k.Items, from 0 to len(k.Items)-1, and not their weights or values. If your genes count from 1, take 1 off."}
	packedTwice  = mistake{"An item is packed twice", "There is one of each item. decode returns the indexes of those that are packed, and not a 0 or 1 for each."}
	noVariety    = mistake{"Random genomes are nearly all alike", "Draw every gene with dice."}
	itemsChanged = mistake{"The knapsack's items are changed", "A packing is a list of their indexes, so they must stay as they are. Work on a copy."}
	neverPacked  = mistake{"An item is never packed", "Any packing that fits should be possible. Look at the first and the last index of each loop."}

	valueIgnored = mistake{"A better packing is not fitter", "Of two packings that both fit, the one with more value must have the greater fitness."}
	fullIsHeavy  = mistake{"A packing that just fits counts as too heavy", "A weight that equals the capacity is allowed."}
	heavyWins    = mistake{"A packing that is too heavy beats the best that fits", "Evolution would be led to it. Make too much weight cost more than it can gain, or have decode leave items out."}

	parentChanged = mistake{"A parent is changed", "It is still in the population, under its old fitness. Work on a copy."}
	neverMutates  = mistake{"A mutant is nearly always its parent's packing", "Make a change every time, of a kind that can alter which items are packed."}
	mutatesOneWay = mistake{"Mutation goes only one way", "It must be able to put an item in, and to take one out."}
	itemUnmoved   = mistake{"Mutation never reaches some of the items", "Any gene should be able to change. Look at the least and the greatest index that you can draw."}
	mutatesWildly = mistake{"A mutant is no more like its parent than a stranger is", "A mutation is a small change, such as to one or two genes. Or else evolution is only guessing."}
	copiesParent  = mistake{"A child takes after only one parent", "Take some genes from a and the others from b."}
	childStranger = mistake{"A child is no more like its parents than a stranger is", "Where both parents agree about an item, so should the child, as a rule."}
)

const items = 24

// sound returns the items of a packing in order, once it is known to be one.
func sound(t *check.Trial, k Knapsack, packing []int) []int {
	switch {
	case slices.ContainsFunc(packing, func(i int) bool { return i < 0 || i >= len(k.Items) }):
		noSuchItem.found(t, "with %d items, decode gives %v", len(k.Items), packing)
	case differentAmong(packing) < len(packing):
		packedTwice.found(t, "decode gives %v", packing)
	}
	return slices.Sorted(slices.Values(packing))
}

// callWith gives the student's code a copy of a knapsack, which it must leave as it is.
func callWith(t *check.Trial, k Knapsack, call string, f func(k Knapsack)) {
	given := k.clone()
	t.Call(call, func() { f(given) })
	if !slices.Equal(given.Items, k.Items) {
		itemsChanged.found(t, "%s", call)
	}
}

// problem returns a knapsack, and the source that makes it.
func problem(n, seed int) (Knapsack, gocall.Expr) {
	return NewKnapsack(n, uint64(seed)), gocall.Expr(gocall.Format("lesson.NewKnapsack", n, seed))
}

// onRandomGenome returns source that calls a function with a knapsack and a random genome of it.
func onRandomGenome(function string, k gocall.Expr) string {
	return "k := " + string(k) + "\n" + gocall.Format(function, gocall.Expr("k"), gocall.Expr("randomGenome(k)"))
}

// Genomes checks a representation, given a function that decodes a random genome.
func Genomes(random func(k Knapsack) (packing []int)) check.Report {
	const draws = 300
	return check.That("Genome", func(t *check.Trial) {
		for _, n := range []int{items, 13, 40} {
			k, source := problem(n, 1)
			var packings [][]int
			times, names := make([]float64, n), make([]string, n)
			for range draws {
				var packing []int
				callWith(t, k, onRandomGenome("decode", source), func(k Knapsack) { packing = random(k) })
				packings = append(packings, sound(t, k, packing))
				for _, i := range packing {
					times[i]++
				}
			}
			for i := range names {
				names[i] = fmt.Sprint("item ", i)
			}
			switch {
			case slices.Max(times) == 0:
				unwritten.found(t, "decode(k, randomGenome(k)) is always empty")
			case differentAmong(packings) < draws/4:
				noVariety.found(t, "%d of them give only %d different packings", draws, differentAmong(packings))
			case slices.Contains(times, 0):
				t.Show(draw.Bars("Times packed", names, times))
				neverPacked.found(t, "of %d random genomes for %d items, none packs item %d", draws, n, slices.Index(times, 0))
			}
		}
	})
}

// Fitness checks a fitness, given a function that decodes and measures a random genome.
func Fitness(random func(k Knapsack) (packing []int, fitness int)) check.Report {
	type sample struct {
		packing                []int
		weight, value, fitness int
	}
	return check.That("fitness", func(t *check.Trial) {
		// These have few enough items for the best packing to come up by chance.
		small, snug, tight := NewKnapsack(4, 3), NewKnapsack(4, 3), NewKnapsack(4, 3)
		cheap := Knapsack{Items: []Item{{50, 3}, {45, 1}, {80, 5}, {30, 2}, {60, 4}}, Capacity: 100}
		snug.Capacity, _ = small.Total(small.Best()) // the best packing fills the bag
		tight.Capacity = snug.Capacity - 1           // and here it is too heavy by 1
		for _, k := range []Knapsack{small, NewKnapsack(7, 3), snug, tight, cheap} {
			isSnug := k.Capacity == snug.Capacity
			call := onRandomGenome("fitness", gocall.Expr(fmt.Sprintf("%#v", k)))
			var fitting, heavy []sample
			for range 150 * len(k.Items) {
				var s sample
				callWith(t, k, call, func(k Knapsack) { s.packing, s.fitness = random(k) })
				s.packing = sound(t, k, s.packing)
				s.weight, s.value = k.Total(s.packing)
				if s.weight <= k.Capacity {
					fitting = append(fitting, s)
				} else {
					heavy = append(heavy, s)
				}
			}
			if !slices.ContainsFunc(slices.Concat(fitting, heavy), func(s sample) bool { return s.fitness != 0 }) {
				unwritten.found(t, "fitness is always 0")
			}
			const pair = "with items of {weight value} %v and room for %d,\n%v weighs %d, is worth %d, and has the fitness %d\n%v weighs %d, is worth %d, and has the fitness %d"
			fail := func(m mistake, a, b sample) {
				m.found(t, pair, k.Items, k.Capacity, a.packing, a.weight, a.value, a.fitness, b.packing, b.weight, b.value, b.fitness)
			}
			slices.SortStableFunc(fitting, func(a, b sample) int { return a.value - b.value })
			for i := 1; i < len(fitting); i++ {
				if worse, better := fitting[i-1], fitting[i]; better.value > worse.value && better.fitness <= worse.fitness {
					if isSnug && better.weight == k.Capacity {
						fail(fullIsHeavy, better, worse)
					}
					fail(valueIgnored, better, worse)
				}
			}
			most := k.Worth(k.Best())
			best := slices.IndexFunc(fitting, func(s sample) bool { return s.value == most })
			for _, s := range heavy {
				if !isSnug && best >= 0 && s.fitness >= fitting[best].fitness {
					fail(heavyWins, s, fitting[best])
				}
			}
		}
	})
}

// A Family has the packings of two random genomes and of what is made from them.
type Family struct {
	A, B           []int
	Mutant         []int // of A
	Child          []int // of A and B
	AAfter, BAfter []int // the parents again, once those have been made
}

// Breeding checks a mutation and a crossover, given a function that makes a [Family] with them.
func Breeding(breed func(k Knapsack) Family) check.Report {
	const families = 600
	return check.That("mutate and cross", func(t *check.Trial) {
		k, source := problem(items, 1)
		call := onRandomGenome("mutate", source) + "\n" + gocall.Format("cross", gocall.Expr("k"), gocall.Expr("randomGenome(k)"), gocall.Expr("randomGenome(k)"))
		// For each item, how often a mutant differs in it from its parent, and a child from each of its own.
		moves, notFromA, notFromB := map[int]int{}, map[int]int{}, map[int]int{}
		var strangers, mutants, toA, toB, toStranger, surprises []float64
		var stranger []int
		var putIn, takenOut, inMutants, inChildren int
		for range families {
			var f Family
			callWith(t, k, call, func(k Knapsack) { f = breed(k) })
			if apart(sound(t, k, f.A), f.AAfter)+apart(sound(t, k, f.B), f.BAfter) > 0 {
				parentChanged.found(t, "the parents packed %v and %v\nand now pack       %v and %v", f.A, f.B, f.AAfter, f.BAfter)
			}
			strangers = append(strangers, apart(f.A, f.B))
			mutants = append(mutants, apart(f.A, sound(t, k, f.Mutant)))
			toA = append(toA, apart(f.A, sound(t, k, f.Child)))
			toB = append(toB, apart(f.B, f.Child))
			toStranger = append(toStranger, apart(stranger, f.Child))
			stranger = f.B
			putIn += count(items, func(i int) bool { return slices.Contains(f.Mutant, i) && !slices.Contains(f.A, i) })
			takenOut += count(items, func(i int) bool { return slices.Contains(f.A, i) && !slices.Contains(f.Mutant, i) })
			countDifferences(moves, f.A, f.Mutant)
			countDifferences(notFromA, f.A, f.Child)
			countDifferences(notFromB, f.B, f.Child)
			inMutants += len(f.Mutant)
			inChildren += len(f.Child)
			// The items on which both parents agree, and the child does not.
			surprises = append(surprises, (apart(f.A, f.Child)+apart(f.B, f.Child)-apart(f.A, f.B))/2)
		}
		switch {
		case mean(strangers) == 0:
			unwritten.found(t, "every genome decodes to the same packing")
		case inMutants == 0:
			unwritten.found(t, "what mutate returns never packs anything")
		case inChildren == 0:
			unwritten.found(t, "what cross returns never packs anything")
		}
		t.Show(draw.Bars("Items packed differently, on average", []string{"two strangers", "a and its mutant", "a and the child", "b and the child"},
			[]float64{tenths(mean(strangers)), tenths(mean(mutants)), tenths(mean(toA)), tenths(mean(toB))}))
		copies := count(families, func(i int) bool { return toA[i] == 0 || toB[i] == 0 })
		switch changed := count(families, func(i int) bool { return mutants[i] > 0 }); {
		case changed < families/10:
			neverMutates.found(t, "%d of %d mutants differ from their parent", changed, families)
		case mean(mutants) > 0.6*mean(strangers):
			mutatesWildly.found(t, "a mutant differs in %.1f items, and a stranger in %.1f", mean(mutants), mean(strangers))
		case putIn == 0 || takenOut == 0:
			mutatesOneWay.found(t, "%d mutations put %d items in, and took %d out", families, putIn, takenOut)
		case len(moves) < items && putIn+takenOut > 20*len(moves): // with fewer, it could be chance
			itemUnmoved.found(t, "%d mutations changed only the items %v", families, slices.Sorted(maps.Keys(moves)))
		case len(notFromA) <= 2 || len(notFromB) <= 2:
			copiesParent.found(t, "%d children all pack just what one parent does, but for %d of the items", families, min(len(notFromA), len(notFromB)))
		case copies > families*9/10:
			copiesParent.found(t, "%d of %d children pack just what one parent does", copies, families)
		case mean(surprises) > 0.35*mean(strangers): // for a stranger, it is a half
			childStranger.found(t, "a child goes against both parents in %.1f items, and a stranger in %.1f", mean(surprises), mean(strangers)/2)
		case mean(surprises) > 0.2*mean(strangers) && max(mean(toA), mean(toB)) > 0.93*mean(toStranger) && min(mean(toA), mean(toB)) < 0.7*mean(toStranger):
			copiesParent.found(t, "a child differs from a in %.1f items, from b in %.1f, and from a stranger in %.1f", mean(toA), mean(toB), mean(toStranger))
		}
	})
}

// countDifferences adds 1 for each item that is in just one of two packings.
func countDifferences(times map[int]int, a, b []int) {
	for i := range items {
		if slices.Contains(a, i) != slices.Contains(b, i) {
			times[i]++
		}
	}
}

// apart counts the items that are in just one of two packings.
func apart(a, b []int) float64 {
	return float64(count(items, func(i int) bool { return slices.Contains(a, i) != slices.Contains(b, i) }))
}

func tenths(value float64) float64 { return percents([]float64{value / 10})[0] / 10 }
