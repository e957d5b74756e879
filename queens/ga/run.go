package ga

import (
	"context"
	"fmt"
	"math"
	"slices"

	"queenslab/queens"
	"queenslab/queens/internal/engine"
)

// A Result is what one run found. It prints as its Outcome.
type Result[G any] struct {
	Outcome
	Best       G            // the fittest genome that the run saw
	Population []G          // at the end
	History    []Generation // the first population, and each generation after it
}

// An Outcome is the figures of one run.
type Outcome struct {
	Seed        uint64
	Fitness     float64 // of the best genome
	Evaluations int
	Stop        Stop
}

// A Stop is the reason why a run ended.
type Stop string

// The three reasons.
const (
	Spent     Stop = "spent the budget"
	Solved    Stop = "reached the target"
	Stagnated Stop = "stagnated"
)

// String sums up the run in a line.
func (o Outcome) String() string {
	if o.Stop == "" { // as when Run returns an error
		return "no result"
	}
	return fmt.Sprintf("%s after %d evaluations: the best fitness is %.6g", o.Stop, o.Evaluations, o.Fitness)
}

// A Generation is the fitness of the population at one moment. In the steady-state
// model, a generation is as many children as the population has members.
type Generation struct {
	Number            int // 0 for the first population
	Evaluations       int // spent so far
	Best, Mean, Worst float64
}

// A run is one evolution in progress. It breeds genomes for the loop in package engine.
type run[G any] struct {
	engine.Status
	ctx      context.Context
	settings Evolution[G]
	rand     *Rand
	loop     engine.Loop[G, float64]
	children [2]G
	result   Result[G]
}

// evolve is the whole algorithm, for settings that have been checked.
func (e Evolution[G]) evolve(ctx context.Context, seed uint64) (Result[G], error) {
	r := &run[G]{ctx: ctx, settings: e, rand: queens.NewRand(seed)}
	r.loop = engine.Loop[G, float64]{Settings: e.loopSettings(r.rand), Status: &r.Status, Dice: r.rand, Breeder: r}
	r.result.Seed = seed

	r.loop.Start()
	r.endGeneration()
	for idle := 0; !r.Over; {
		before := r.result.Fitness
		r.loop.Advance()
		r.endGeneration()
		idle++
		if r.result.Fitness != before {
			idle = 0
		}
		if e.Stagnation > 0 && idle == e.Stagnation && !r.Over {
			r.stop(Stagnated)
		}
	}
	if r.Err != nil {
		return Result[G]{}, r.Err
	}
	r.result.Best, r.result.Population = e.Clone(r.result.Best), r.loop.Now.Members
	return r.result, nil
}

func (r *run[G]) stop(why Stop) { r.result.Stop, r.Over = why, true }

// oriented turns a fitness into a score, of which more is always better, or back again.
func (r *run[G]) oriented(value float64) float64 {
	if r.settings.Minimise {
		return 0 - value // a plain minus would turn 0 into -0
	}
	return value
}

func (r *run[G]) endGeneration() {
	if r.Err != nil {
		return
	}
	scores, sum := r.loop.Now.Fitness, 0.0
	for _, score := range scores {
		sum += score
	}
	g := Generation{
		Number: len(r.result.History), Evaluations: r.result.Evaluations,
		Best: r.oriented(slices.Max(scores)), Mean: r.oriented(sum / float64(len(scores))), Worst: r.oriented(slices.Min(scores)),
	}
	r.result.History = append(r.result.History, g)
	if progress := r.settings.Progress; progress != nil {
		progress(g, r.settings.Clone(r.result.Best))
	}
}

// evaluate spends one evaluation on g. It returns the score, and a copy that no function of the user's has seen.
func (r *run[G]) evaluate(g G) (kept G, score float64) {
	e, result := &r.settings, &r.result
	kept = e.Clone(g)
	fitness := e.Fitness(g)
	score = r.oriented(fitness)
	result.Evaluations++
	if result.Evaluations == 1 || score > r.oriented(result.Fitness) {
		result.Best, result.Fitness = kept, fitness
	}
	switch {
	case math.IsNaN(fitness):
		r.Fail(fmt.Errorf("with seed %d, call %d of Fitness returned NaN, which is neither better nor worse than anything", result.Seed, result.Evaluations))
	case e.Target != nil && score >= r.oriented(*e.Target):
		r.stop(Solved)
	case result.Evaluations == e.Evaluations:
		r.stop(Spent)
	case r.ctx.Err() != nil:
		r.Fail(r.ctx.Err())
	}
	return kept, score
}

// The methods below make a run an [engine.Breeder].

func (r *run[G]) Founder() (G, float64) { return r.evaluate(r.settings.Random(r.rand)) }

func (r *run[G]) Mate(i, j int, cross bool) {
	e, members := &r.settings, r.loop.Now.Members
	a, b := e.Clone(members[i]), e.Clone(members[j])
	if cross && e.Cross != nil {
		a, b = e.Cross(r.rand, a, b)
		// The children may share memory, as in "return child, child", and the first is about to be changed.
		b = e.Clone(b)
	}
	r.children = [2]G{a, b}
}

func (r *run[G]) Child(k int) (G, float64) {
	e, child := &r.settings, r.children[k]
	if e.Mutate != nil && r.rand.Float64() < *e.MutationRate {
		child = e.Mutate(r.rand, child)
	}
	return r.evaluate(child)
}

func (r *run[G]) Keep(place *G, g G) { *place = g } // no member is ever changed in place

func (r *run[G]) Equal(a, b G) bool { return r.settings.Equal(a, b) }
