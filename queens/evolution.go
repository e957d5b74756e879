package queens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"queenslab/queens/internal/engine"
)

// Evolution holds the settings of an evolutionary algorithm. The zero value is
// Eiben and Smith's textbook algorithm with the homework's operators: of 100
// boards, the best 2 of 5 are crossed, each child is mutated with probability
// 0.8, and the children replace the worst, for up to 10,000 evaluations.
//
// A function that you supply is given copies, and what it returns is checked.
type Evolution struct {
	Model       Model // SteadyState if empty
	Population  int   // 100 if 0
	Evaluations int   // the most to spend; 10,000 if 0

	CrossoverRate *float64 // 1 if nil; set it with [Rate]
	MutationRate  *float64 // 0.8 if nil; set it with [Rate]

	// Elite is how many of the fittest pass unchanged into the next generation,
	// or in the steady-state model are safe from Replace.
	Elite int
	// RejectDuplicates turns away a child that is already in the population.
	// It still costs an evaluation.
	RejectDuplicates bool

	// The parts. An [Experiment] calls them from several goroutines at once, so
	// they should draw from r and change no variable outside themselves.
	Genotype  func(r *Rand, n int) Board       // RandomGenotype if nil
	Select    Selection                        // BestTwoOfFive if nil, or Tournament(3) when Generational
	Crossover Recombination                    // the homework's if nil
	Mutation  Mutation                         // SwapMutation if nil
	Replace   func(r *Rand, fitness []int) int // whose place a steady-state child takes; the worst's if nil

	// Objective, if set, is pursued in place of the queens. Select and Replace always
	// see more as better, so they get its values negated if it is to be minimised.
	Objective *Objective

	// Own plugs in functions that have the homework's signatures.
	Own Operators

	// Progress, if set, is told after each generation how many evaluations have
	// been spent out of those allowed. An [Experiment] then uses one worker.
	Progress func(done, total int)
}

// Operators adapts the homework's four functions to [Evolution]. Any may be nil.
// An [Experiment] calls them from one goroutine, in order of seed. They bring
// their own randomness, so a run repeats only if they draw from a [Rand] that
// you seeded. Whatever MeasureFitness says, only a true solution solves a run;
// for a problem other than queens, set an [Objective].
type Operators struct {
	RandomGenotype func(n int) Board
	Mutate         func(g Board, p float64) Board // called for every child, with the MutationRate
	Crossover      func(a, b Board) (Board, Board)
	MeasureFitness func(g Board) int
}

// A Model says how children enter the population.
type Model string

// The two models.
const (
	SteadyState  Model = "steady"       // each child takes a member's place at once
	Generational Model = "generational" // children fill a new population, which replaces the old
)

// Rate sets a probability in [Evolution], where Rate(0) means never and leaving
// the field out means the default.
func Rate(p float64) *float64 { return &p }

// Run evolves n queens. The same seed gives the same run. It returns an error if
// a setting makes no sense or an operator returns an invalid board.
func (e Evolution) Run(n int, seed uint64) (Result, error) {
	return e.RunContext(context.Background(), n, seed)
}

// RunContext is Run, giving up with an error when ctx is cancelled.
func (e Evolution) RunContext(ctx context.Context, n int, seed uint64) (Result, error) {
	return e.evolve(ctx, n, seed, nil, nil)
}

// Generations yields the population of the same run as Run: at the start, after
// each generation, and at the end. In the steady-state model a generation is as
// many children as the population has members. It panics where Run would return
// an error.
func (e Evolution) Generations(n int, seed uint64) iter.Seq[Generation] {
	return e.GenerationsContext(context.Background(), n, seed)
}

// GenerationsContext is Generations, ending early when ctx is cancelled.
func (e Evolution) GenerationsContext(ctx context.Context, n int, seed uint64) iter.Seq[Generation] {
	return story(ctx, "Evolution.Generations", func(tell func(Generation) bool) (Result, error) {
		return e.evolve(ctx, n, seed, tell, nil)
	})
}

// Births yields the story of each birth in the same run as Run. There are none
// if the first population holds a solution. It panics where Run would return an
// error.
func (e Evolution) Births(n int, seed uint64) iter.Seq[Birth] {
	return e.BirthsContext(context.Background(), n, seed)
}

// BirthsContext is Births, ending early when ctx is cancelled.
func (e Evolution) BirthsContext(ctx context.Context, n int, seed uint64) iter.Seq[Birth] {
	return story(ctx, "Evolution.Births", func(tell func(Birth) bool) (Result, error) {
		return e.evolve(ctx, n, seed, nil, tell)
	})
}

// withDefaults fills in what was left out, and refuses what makes no sense.
func (e Evolution) withDefaults(n int) (Evolution, error) {
	e.Model = cmp.Or(e.Model, SteadyState)
	e.Population = cmp.Or(e.Population, 100)
	e.CrossoverRate = cmp.Or(e.CrossoverRate, Rate(1))
	e.MutationRate = cmp.Or(e.MutationRate, Rate(0.8))
	err := cmp.Or(e.loopSettings(nil).Check(), engine.CheckRate("mutation", *e.MutationRate))
	switch {
	case err != nil:
	case e.Model != SteadyState && e.Model != Generational:
		err = fmt.Errorf("the model must be %q or %q, not %q", SteadyState, Generational, e.Model)
	case n > maxGenes/e.Population:
		err = fmt.Errorf("%d boards of %d queens are more than the limit of %d genes", e.Population, n, maxGenes)
	case e.Genotype != nil && e.Own.RandomGenotype != nil:
		err = errors.New("set Genotype or Own.RandomGenotype, not both")
	case e.Crossover != nil && e.Own.Crossover != nil:
		err = errors.New("set Crossover or Own.Crossover, not both")
	case e.Mutation != nil && e.Own.Mutate != nil:
		err = errors.New("set Mutation or Own.Mutate, not both")
	case e.Objective != nil && e.Own.MeasureFitness != nil:
		err = errors.New("set Objective or Own.MeasureFitness, not both")
	}
	return e, err
}

// needsOneWorker reports whether the run calls functions that may share state.
func (e Evolution) needsOneWorker() bool {
	o := e.Own
	return o.RandomGenotype != nil || o.Mutate != nil || o.Crossover != nil || o.MeasureFitness != nil || e.Progress != nil || e.Objective != nil
}

// callsOut reports whether the run calls any function of the settings, which may take any time.
func (e Evolution) callsOut() bool {
	return e.needsOneWorker() || e.Genotype != nil || e.Select != nil || e.Crossover != nil || e.Mutation != nil || e.Replace != nil
}
