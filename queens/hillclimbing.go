package queens

import (
	"context"
	"fmt"
	"iter"
)

// HillClimbing is steepest ascent as Russell and Norvig give it. It starts with
// a queen on any row of each column, scores all n(n-1) ways to move one queen
// within its column, and takes the best, until none is an improvement.
type HillClimbing struct {
	Sideways    int  // how many moves in a row may leave the fitness as it is
	Restart     bool // when stuck, start again from a new random board
	Evaluations int  // the most to spend; 10,000 if 0
}

func (h HillClimbing) search(ctx context.Context, n int, seed uint64, listen func(Move) bool) (Result, error) {
	if h.Sideways < 0 {
		return Result{}, fmt.Errorf("the number of sideways moves cannot be %d", h.Sideways)
	}
	return wander(ctx, n, seed, h.Evaluations, listen, func(w *walk) {
		h.climb(w)
		for h.Restart && !w.Over {
			h.climb(w)
		}
	})
}

func (h HillClimbing) climb(w *walk) {
	w.startWithAnyRows()
	for sideways := 0; !w.Over; {
		var best choice
		for c := range w.board {
			w.tryColumn(c, &best)
		}
		switch {
		case best.fitness > w.fitness:
			sideways = 0
		case w.Over:
			return // out of evaluations, which is not the same as stuck
		case best.fitness == w.fitness && sideways < h.Sideways:
			sideways++
		default:
			w.tell(Stuck)
			return
		}
		w.take(best)
	}
}

// Run climbs towards a solution for n queens. The same seed gives the same run.
func (h HillClimbing) Run(n int, seed uint64) (Result, error) {
	return h.RunContext(context.Background(), n, seed)
}

// RunContext is Run, giving up with an error when ctx is cancelled.
func (h HillClimbing) RunContext(ctx context.Context, n int, seed uint64) (Result, error) {
	return h.search(ctx, n, seed, nil)
}

// Moves yields each move of the same run as Run. It panics where Run would
// return an error.
func (h HillClimbing) Moves(n int, seed uint64) iter.Seq[Move] {
	return h.MovesContext(context.Background(), n, seed)
}

// MovesContext is Moves, ending early when ctx is cancelled.
func (h HillClimbing) MovesContext(ctx context.Context, n int, seed uint64) iter.Seq[Move] {
	return story(ctx, "HillClimbing.Moves", func(tell func(Move) bool) (Result, error) {
		return h.search(ctx, n, seed, tell)
	})
}
