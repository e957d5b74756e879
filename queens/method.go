package queens

import (
	"cmp"
	"context"
	"fmt"
	"iter"

	"queenslab/queens/internal/engine"
)

// A Method is a seeded search that an [Experiment] can repeat: [Evolution],
// [RandomSearch], [HillClimbing], [Annealing], [MinConflicts], or a function of
// your own as a [MethodFunc].
//
// Methods are compared by evaluations. Scoring one candidate board is one
// evaluation, however cleverly it is done, and a run stops at the first solution
// it scores or when its evaluations are spent.
type Method interface {
	Run(n int, seed uint64) (Result, error)
	RunContext(ctx context.Context, n int, seed uint64) (Result, error)
}

// A Result is the outcome of one run.
type Result struct {
	Seed        uint64 `json:"seed"`
	Solved      bool   `json:"solved"`
	Evaluations int    `json:"evaluations"`
	Fitness     int    `json:"fitness"` // of Board
	Board       Board  `json:"board"`   // the best that the run saw

	Objective *Objective `json:"-"` // nil for the queens
}

// String sums up the run in a line.
func (r Result) String() string {
	outcome := "not solved"
	switch {
	case r.Objective != nil && r.Solved:
		outcome = "reached the target"
	case r.Objective != nil && r.Objective.Target != nil:
		outcome = "short of the target"
	case r.Objective != nil:
		outcome = "the best"
	case r.Solved:
		outcome = "solved"
	}
	return fmt.Sprintf("%s after %s: %v, %v %d", outcome, counted(r.Evaluations, "evaluation"), r.Board, r.Objective, r.Fitness)
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// A MethodFunc makes a [Method] of your own search. It draws its choices from r,
// and returns its best board and the number of evaluations that it spent.
// An [Experiment] calls it from several goroutines, unless Workers is 1.
type MethodFunc func(r *Rand, n int) (best Board, evaluations int)

// Run calls f once and scores the board that it returns.
func (f MethodFunc) Run(n int, seed uint64) (Result, error) {
	return f.RunContext(context.Background(), n, seed)
}

// RunContext is Run, unless ctx is already cancelled. It cannot interrupt f.
func (f MethodFunc) RunContext(ctx context.Context, n int, seed uint64) (Result, error) {
	if err := cmp.Or(ctx.Err(), inRange("the number of queens", n, 0, maxSearch)); err != nil {
		return Result{}, err
	}
	best, evaluations := f(NewRand(seed), n)
	if len(best) != n || evaluations < 0 || best.rowOutside(1) >= 0 {
		return Result{}, fmt.Errorf("the method returned %s and %d evaluations for n = %d; it needs a row from 1 to n in each of n columns, and a count from 0 up",
			best.brief(), evaluations, n)
	}
	return Result{seed, best.IsSolution(), evaluations, MeasureFitness(best), append(Board{}, best...), nil}, nil
}

// A tally is the book-keeping that all methods share: it spends evaluations,
// remembers the best board, and knows when to stop.
type tally struct {
	engine.Status
	ctx     context.Context
	rand    *Rand
	limit   int // of evaluations
	perfect int // a solution's fitness
	best    int // the fitness of result.Board
	result  Result

	unasked, patience int // evaluations since ctx was last asked whether to go on, and how many may pass
}

func newTally(ctx context.Context, n int, seed uint64, evaluations int) (*tally, error) {
	if evaluations < 0 {
		return nil, fmt.Errorf("the number of evaluations cannot be %d", evaluations)
	}
	if err := cmp.Or(inRange("the number of queens", n, 0, maxSearch), ctx.Err()); err != nil {
		return nil, err
	}
	return &tally{
		ctx: ctx, rand: NewRand(seed), limit: cmp.Or(evaluations, 10_000), perfect: MaxFitness(n), patience: 2000 / (n + 1),
		result: Result{Seed: seed, Board: make(Board, n)},
	}, nil
}

// record spends one evaluation on b.
func (t *tally) record(b Board, fitness int, solved bool) {
	r := &t.result
	if r.Evaluations == 0 || fitness > t.best || solved {
		t.best, r.Fitness, r.Solved = fitness, r.Objective.oriented(fitness), solved
		copy(r.Board, b)
	}
	r.Evaluations++
	if solved || r.Evaluations == t.limit {
		t.Over = true
		return
	}
	t.unasked++
	if t.unasked > t.patience {
		t.unasked = 0
		if t.ctx.Err() != nil {
			t.Fail(t.ctx.Err())
		}
	}
}

func inRange(what string, value, lowest, highest int) error {
	if value < lowest || value > highest {
		return fmt.Errorf("%s must be from %d to %d, not %d", what, lowest, highest, value)
	}
	return nil
}

// story makes an iterator of a run that tells what it does. An iterator has no
// error to return, so a failure other than cancellation panics.
func story[T any](ctx context.Context, function string, run func(tell func(T) bool) (Result, error)) iter.Seq[T] {
	return func(yield func(T) bool) {
		_, err := run(func(event T) bool { return ctx.Err() == nil && yield(event) })
		if err != nil && ctx.Err() == nil {
			slip(function, "%v", err)
		}
	}
}
