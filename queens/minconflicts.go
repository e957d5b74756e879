package queens

import (
	"context"
	"iter"
)

// MinConflicts starts with a queen on any row of each column. Again and again it
// picks an attacked queen at random and moves it to the row of its column where
// it is attacked least, which may be where it stands. That costs n-1
// evaluations. After 2n picks in a row that move nothing, it starts afresh.
type MinConflicts struct {
	Evaluations int // the most to spend; 10,000 if 0
}

func (m MinConflicts) search(ctx context.Context, n int, seed uint64, listen func(Move) bool) (Result, error) {
	return wander(ctx, n, seed, m.Evaluations, listen, func(w *walk) {
		for !w.Over {
			w.startWithAnyRows()
			for idle := 0; !w.Over && idle < 2*n; idle++ {
				c := w.attackedColumn()
				best := choice{c: c, row: w.board[c], fitness: w.fitness, equals: 1}
				w.tryColumn(c, &best)
				if best.row != w.board[c] {
					w.take(best)
					idle = -1
				}
			}
		}
	})
}

// attackedColumn picks one of the attacked queens, of which there must be some.
func (w *walk) attackedColumn() int {
	for {
		// A queen stands on three lines, so alone it counts three.
		if c := w.rand.IntN(len(w.board)); w.lines.through(c, w.board[c]) > 3 {
			return c
		}
	}
}

// Run repairs a random board of n queens. The same seed gives the same run.
func (m MinConflicts) Run(n int, seed uint64) (Result, error) {
	return m.RunContext(context.Background(), n, seed)
}

// RunContext is Run, giving up with an error when ctx is cancelled.
func (m MinConflicts) RunContext(ctx context.Context, n int, seed uint64) (Result, error) {
	return m.search(ctx, n, seed, nil)
}

// Moves yields each move of the same run as Run. It panics where Run would
// return an error.
func (m MinConflicts) Moves(n int, seed uint64) iter.Seq[Move] {
	return m.MovesContext(context.Background(), n, seed)
}

// MovesContext is Moves, ending early when ctx is cancelled.
func (m MinConflicts) MovesContext(ctx context.Context, n int, seed uint64) iter.Seq[Move] {
	return story(ctx, "MinConflicts.Moves", func(tell func(Move) bool) (Result, error) {
		return m.search(ctx, n, seed, tell)
	})
}
