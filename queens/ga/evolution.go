// Package ga evolves genomes of any Go type.
//
// Describe the problem in an [Evolution]: how to make a random genome, how to mutate one, how to
// cross two, and how fit one is. Then run it with a seed.
//
//	onemax := ga.Evolution[[]bool]{
//		Random: ga.RandomBits(100), Mutate: ga.FlipBits(0.01), Cross: ga.OnePoint[bool],
//		Fitness: countOnes, Target: new(100.0),
//	}
//	result, err := onemax.Run(1)
//
// There are ready operators for bits, whole numbers and real numbers. For permutations, evolve a
// [queens.Board] with [RandomOrder] and the mutations and crossovers of package queens.
//
// The loop is the one that [queens.Evolution] runs, so the two give the same run for the same
// operators, rates and seed.
package ga

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"

	"queenslab/internal/clone"
	"queenslab/queens"
	"queenslab/queens/internal/engine"
)

// Rand is the source of a run's random choices. A run repeats if its functions draw from nothing else.
type Rand = queens.Rand

// The two models, which say how children enter the population.
const (
	SteadyState  = queens.SteadyState  // each child takes a member's place at once
	Generational = queens.Generational // children fill a new population, which replaces the old
)

// Evolution holds a problem, whose genomes have type G, and the settings of an algorithm for it.
// It needs Random, Fitness, and Mutate or Cross. The rest have defaults.
//
// Your functions are given copies, so they may change a genome in place and return it.
type Evolution[G any] struct {
	Name string // for a legend, where experiments are compared

	Random   func(r *Rand) G
	Mutate   func(r *Rand, g G) G
	Cross    func(r *Rand, a, b G) (G, G)
	Fitness  func(g G) float64
	Minimise bool // a lower Fitness is better

	// A run stops at the first of these.
	Evaluations int      // the most calls of Fitness; 10,000 if 0
	Target      *float64 // a fitness that is good enough, as in new(100.0)
	Stagnation  int      // so many generations in a row with no new best; never if 0

	Model         queens.Model // SteadyState if empty
	Population    int          // 100 if 0
	CrossoverRate *float64     // the chance that two parents are crossed, as in new(0.9); 1 if nil
	MutationRate  *float64     // the chance that a child is given to Mutate; 1 if nil

	// Select and Replace always see more as better, so they get the fitness negated if it is minimised.
	Select  Selection                            // BestTwoOfFive if nil, or Tournament(3) when Generational
	Replace func(r *Rand, fitness []float64) int // whose place a steady-state child takes; the worst's if nil
	// Elite is how many of the fittest pass unchanged into the next generation,
	// or in the steady-state model are safe from Replace.
	Elite int
	// RejectDuplicates turns away a child that is already in the population. It still costs an evaluation.
	RejectDuplicates bool

	// Clone makes a copy that can be changed without changing g. It may be nil if G is plain data: numbers,
	// booleans and strings, and arrays, slices, maps and structs of those. A tree, or anything
	// with a pointer, a function or an interface, needs one. For RejectDuplicates it needs Equal too.
	Clone func(g G) G
	Equal func(a, b G) bool

	// Progress, if set, is called after each generation with the best genome so far.
	Progress func(g Generation, best G)
	// Workers is how many runs of an experiment go on at once; 1 if 0. With more,
	// your functions must change no variable outside themselves.
	Workers int
}

// Run evolves a population. The same seed gives the same run. It returns an error if a setting
// makes no sense, or if Fitness returns NaN.
func (e Evolution[G]) Run(seed uint64) (Result[G], error) {
	return e.RunContext(context.Background(), seed)
}

// RunContext is Run, giving up with an error when ctx is cancelled.
func (e Evolution[G]) RunContext(ctx context.Context, seed uint64) (Result[G], error) {
	e = e.withDefaults()
	if err := cmp.Or(e.check(), ctx.Err()); err != nil {
		return Result[G]{}, err
	}
	return e.evolve(ctx, seed)
}

func (e Evolution[G]) withDefaults() Evolution[G] {
	e.Model = cmp.Or(e.Model, SteadyState)
	e.Population = cmp.Or(e.Population, 100)
	e.Evaluations = cmp.Or(e.Evaluations, 10_000)
	e.CrossoverRate = cmp.Or(e.CrossoverRate, new(1.0))
	e.MutationRate = cmp.Or(e.MutationRate, new(1.0))
	if clone.IsPlain(reflect.TypeFor[G]()) {
		if e.Clone == nil {
			e.Clone = cloner[G]()
		}
		if e.Equal == nil {
			e.Equal = func(a, b G) bool { return reflect.DeepEqual(a, b) }
		}
	}
	return e
}

// cloner returns a function that copies plain data. The commonest genomes are spared reflection.
func cloner[G any]() func(G) G {
	for _, quick := range []any{copyOf[[]bool], copyOf[[]int], copyOf[[]float64], copyOf[queens.Board]} {
		if quick, ok := quick.(func(G) G); ok {
			return quick
		}
	}
	return func(g G) G { return clone.Of(g).(G) }
}

// copyOf is slices.Clone, but quicker for leaving no room to grow.
func copyOf[S ~[]T, T any](genes S) S {
	if genes == nil {
		return nil
	}
	c := make(S, len(genes))
	copy(c, genes)
	return c
}

// check refuses settings that make no sense, once they have their defaults.
func (e Evolution[G]) check() error {
	switch {
	case e.Random == nil:
		return errors.New("set Random, to a function that makes a genome")
	case e.Fitness == nil:
		return errors.New("set Fitness, to a function that scores a genome")
	case e.Mutate == nil && e.Cross == nil:
		return errors.New("set Mutate or Cross, or no child could differ from its parent")
	case e.Clone == nil:
		return errors.New("set Clone, to a function that copies a genome: this type is recursive, or holds a pointer, function, channel or interface")
	case e.Equal == nil && e.RejectDuplicates:
		return errors.New("set Equal, since RejectDuplicates has no other way to compare genomes of this type")
	case e.Model != SteadyState && e.Model != Generational:
		return fmt.Errorf("the model must be %q or %q, not %q", SteadyState, Generational, e.Model)
	case e.Evaluations < 0:
		return fmt.Errorf("the number of evaluations cannot be %d", e.Evaluations)
	case e.Stagnation < 0:
		return fmt.Errorf("the stagnation cannot be %d generations", e.Stagnation)
	}
	return cmp.Or(e.loopSettings(nil).Check(), engine.CheckRate("mutation", *e.MutationRate))
}

func (e Evolution[G]) loopSettings(r *Rand) engine.Settings[float64] {
	s := engine.Settings[float64]{
		Generational: e.Model == Generational, Size: e.Population, Elite: e.Elite,
		CrossoverRate: *e.CrossoverRate, RejectDuplicates: e.RejectDuplicates,
	}
	if e.Select != nil {
		s.Select = func(fitness []float64) (int, int) { return e.Select(r, fitness) }
	}
	if e.Replace != nil {
		s.Replace = func(fitness []float64) int { return e.Replace(r, fitness) }
	}
	return s
}
