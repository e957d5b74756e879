package queens

import (
	"fmt"
	"slices"
)

// Each part of a run is either the default, which works in place, or a function
// from the settings, which gets copies and has its answer checked. A part that
// reports false has failed the run.

func (r *run) genotype(into Board) bool {
	var g Board
	name := "Genotype"
	switch e := &r.settings; {
	case e.Own.RandomGenotype != nil:
		name, g = "RandomGenotype", e.Own.RandomGenotype(r.n)
	case e.Genotype != nil:
		g = e.Genotype(r.rand, r.n)
	default:
		r.rand.fillGenotype(into)
		return true
	}
	if fault := r.fault(g); fault != "" {
		r.Fail(fmt.Errorf("%s(%d) returned %s, which %s", name, r.n, g.brief(), fault))
		return false
	}
	copy(into, g)
	return true
}

// crossover fills r.children.
func (r *run) crossover(a, b Board) {
	var first, second Board
	switch e := &r.settings; {
	case e.Own.Crossover != nil:
		first, second = e.Own.Crossover(slices.Clone(a), slices.Clone(b))
	case e.Crossover != nil:
		first, second = e.Crossover(r.rand, slices.Clone(a), slices.Clone(b))
	default:
		cut := r.rand.cutAt(r.n / 2)
		r.scratch.Crossfill(r.children[0], a, b, cut)
		r.scratch.Crossfill(r.children[1], b, a, cut)
		return
	}
	for i, child := range []Board{first, second} {
		if fault := r.fault(child); fault != "" {
			r.Fail(fmt.Errorf("%s(%s, %s) returned %s and %s, and child %d %s",
				"Crossover", a.brief(), b.brief(), first.brief(), second.brief(), i+1, fault))
			return
		}
		copy(r.children[i], child)
	}
}

func (r *run) mutate(g Board) bool {
	var mutant Board
	e := &r.settings
	switch {
	case e.Own.Mutate != nil:
		mutant = e.Own.Mutate(slices.Clone(g), *e.MutationRate)
	case r.rand.Float64() >= *e.MutationRate:
		return true
	case e.Mutation != nil:
		mutant = e.Mutation(r.rand, slices.Clone(g))
	default:
		r.rand.swapTwo(g)
		return true
	}
	if fault := r.fault(mutant); fault != "" {
		call := fmt.Sprintf("Mutation(%s)", g.brief())
		if e.Own.Mutate != nil {
			call = fmt.Sprintf("Mutate(%s, %v)", g.brief(), *e.MutationRate)
		}
		r.Fail(fmt.Errorf("%s returned %s, which %s", call, mutant.brief(), fault))
		return false
	}
	copy(g, mutant)
	return true
}

func (r *run) evaluate(g Board) int {
	if r.settings.Objective != nil {
		return r.measure(g)
	}
	attacks := r.scratch.Attacks(g)
	fitness := r.perfect - attacks
	if own := r.settings.Own.MeasureFitness; own != nil {
		fitness = own(slices.Clone(g))
	}
	r.record(g, fitness, attacks == 0)
	return fitness
}

// fault says why g is not a genotype of this run's size, or "" if it is.
func (r *run) fault(g Board) string {
	if len(g) != r.n {
		return fmt.Sprintf("has %s, not %d", counted(len(g), "gene"), r.n)
	}
	if c := g.rowOutside(1); c >= 0 {
		return fmt.Sprintf("holds %d, but genes run from 1 to %d", g[c], r.n)
	}
	seen := r.seen
	clear(seen)
	for _, gene := range g {
		if seen[gene] {
			return fmt.Sprintf("holds %d twice", gene)
		}
		seen[gene] = true
	}
	return ""
}
