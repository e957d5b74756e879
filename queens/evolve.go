package queens

import (
	"context"
	"slices"

	"queenslab/queens/internal/engine"
	"queenslab/queens/internal/tuned"
)

// A run is one evolution in progress. The loop of births is in internal/engine, which package ga
// shares. The run breeds boards for that loop, with the operators in parts.go.
type run struct {
	*tally
	settings Evolution
	n        int
	loop     engine.Loop[Board, int]

	// Boards are overwritten in place, so that a generation allocates nothing.
	children [2]Board
	spare    Board // memory for members still to be added
	scratch  tuned.Scratch
	seen     []bool // by gene, for checking a permutation

	birth  *Birth // the story so far, if anyone is listening
	births func(Birth) bool
}

// evolve is the whole algorithm. The two listeners may be nil.
func (e Evolution) evolve(ctx context.Context, n int, seed uint64, generations func(Generation) bool, births func(Birth) bool) (Result, error) {
	t, err := newTally(ctx, n, seed, e.Evaluations)
	if err != nil {
		return Result{}, err
	}
	e, err = e.withDefaults(n)
	if err != nil {
		return Result{}, err
	}
	r := &run{
		tally: t, settings: e, n: n, births: births, scratch: tuned.New(n), seen: make([]bool, n+1),
		children: [2]Board{make(Board, n, n+tuned.Slack), make(Board, n, n+tuned.Slack)},
	}
	r.loop = engine.Loop[Board, int]{Settings: e.loopSettings(t.rand), Status: &t.Status, Dice: t.rand, Breeder: r}
	if births != nil {
		r.loop.Witness = r
	}
	r.pursue(e.Objective)
	if e.callsOut() {
		t.patience = 0
	}

	r.loop.Start()
	for number := 0; r.Err == nil; number++ {
		if generations != nil && !generations(r.describe(number)) || r.Over {
			break
		}
		r.loop.Advance()
		if e.Progress != nil {
			e.Progress(r.result.Evaluations, r.limit)
		}
	}
	return r.result, r.Err
}

// loopSettings picks out what the loop needs of settings that have their defaults.
func (e Evolution) loopSettings(r *Rand) engine.Settings[int] {
	s := engine.Settings[int]{
		Generational: e.Model == Generational, Size: e.Population, Elite: e.Elite,
		CrossoverRate: *e.CrossoverRate, RejectDuplicates: e.RejectDuplicates,
	}
	if pick := e.Select; pick != nil {
		s.Select = func(fitness []int) (int, int) { return pick(r, fitness) }
	}
	if pick := e.Replace; pick != nil {
		s.Replace = func(fitness []int) int { return pick(r, fitness) }
	}
	return s
}

// The methods below make a run an [engine.Breeder].

func (r *run) Founder() (Board, int) {
	b := r.children[0]
	if !r.genotype(b) {
		return nil, 0
	}
	return b, r.evaluate(b)
}

func (r *run) Mate(i, j int, cross bool) {
	if r.births != nil {
		r.beginBirth(i, j, cross)
	}
	a, b := r.loop.Now.Members[i], r.loop.Now.Members[j]
	if cross {
		r.crossover(a, b)
	} else {
		copy(r.children[0], a)
		copy(r.children[1], b)
	}
}

func (r *run) Child(k int) (Board, int) {
	child := r.children[k]
	r.birth.begin(child)
	if !r.mutate(child) {
		return nil, 0
	}
	fitness := r.evaluate(child)
	r.birth.finish(child, fitness, r.result.Evaluations)
	return child, fitness
}

func (r *run) Keep(place *Board, b Board) {
	if n := r.n; len(*place) != n { // no board has been here before
		if len(r.spare) == 0 { // in pieces, since one huge allocation cannot be interrupted
			r.spare = make(Board, n*min(r.settings.Population, 1+maxSearch/n))
		}
		*place, r.spare = r.spare[:n:n], r.spare[n:]
	}
	copy(*place, b)
}

func (r *run) Equal(a, b Board) bool { return slices.Equal(a, b) }
