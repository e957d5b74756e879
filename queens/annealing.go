package queens

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"math"
)

// Annealing is simulated annealing on a permutation. It swaps two genes and
// keeps the swap if it loses nothing. It keeps one that loses d in fitness with
// probability exp(-d/T), where the temperature T falls as the run goes on.
type Annealing struct {
	Temperature float64 // at the start; 0.5 if 0
	Cooling     float64 // multiplies the temperature after each evaluation; 0.9995 if 0
	Evaluations int     // the most to spend; 10,000 if 0
}

func (a Annealing) search(ctx context.Context, n int, seed uint64, listen func(Move) bool) (Result, error) {
	temperature, cooling := cmp.Or(a.Temperature, 0.5), cmp.Or(a.Cooling, 0.9995)
	if !(temperature > 0) {
		return Result{}, fmt.Errorf("the temperature must be above 0, not %v", temperature)
	}
	if !(cooling > 0 && cooling <= 1) {
		return Result{}, fmt.Errorf("the cooling must be above 0 and at most 1, not %v", cooling)
	}
	return wander(ctx, n, seed, a.Evaluations, listen, func(w *walk) {
		for w.startWithPermutation(); !w.Over; {
			before := w.fitness
			i, j := w.rand.twoOf(n)
			w.swap(i, j)
			w.evaluate()
			if loss := float64(before - w.fitness); loss <= 0 || w.rand.Float64() < math.Exp(-loss/temperature) {
				w.tell(slope(before, w.fitness), Square{i + 1, w.board[j]}, Square{j + 1, w.board[i]})
			} else {
				w.swap(i, j)
			}
			// Any colder acts the same, and the tiniest floats are slow to compute with.
			temperature = max(temperature*cooling, 1e-9)
		}
	})
}

// Run anneals a board of n queens. The same seed gives the same run.
func (a Annealing) Run(n int, seed uint64) (Result, error) {
	return a.RunContext(context.Background(), n, seed)
}

// RunContext is Run, giving up with an error when ctx is cancelled.
func (a Annealing) RunContext(ctx context.Context, n int, seed uint64) (Result, error) {
	return a.search(ctx, n, seed, nil)
}

// Moves yields each move of the same run as Run. It panics where Run would
// return an error.
func (a Annealing) Moves(n int, seed uint64) iter.Seq[Move] {
	return a.MovesContext(context.Background(), n, seed)
}

// MovesContext is Moves, ending early when ctx is cancelled.
func (a Annealing) MovesContext(ctx context.Context, n int, seed uint64) iter.Seq[Move] {
	return story(ctx, "Annealing.Moves", func(tell func(Move) bool) (Result, error) {
		return a.search(ctx, n, seed, tell)
	})
}
