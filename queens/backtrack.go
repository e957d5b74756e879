package queens

import (
	"context"
	"iter"
	"slices"
)

// Solve returns the first solution that backtracking finds, trying columns
// from the left and rows from the top. It reports false if there is none, as
// for n = 2 and 3. Past n = 30 or so it can take hours.
func Solve(n int) (Board, bool) {
	b, ok, _ := SolveContext(context.Background(), n)
	return b, ok
}

// SolveContext is [Solve], giving up with an error when ctx is cancelled.
func SolveContext(ctx context.Context, n int) (Board, bool, error) {
	checkSize("Solve", n, maxBacktrack)
	return first(ctx, SolutionsContext(ctx, n))
}

func first(ctx context.Context, boards iter.Seq[Board]) (Board, bool, error) {
	for b := range boards {
		return b, true, nil
	}
	return nil, false, ctx.Err()
}

// Solutions yields every solution, in the order that backtracking finds them.
// Each board is the caller's to keep.
func Solutions(n int) iter.Seq[Board] { return SolutionsContext(context.Background(), n) }

// SolutionsContext is [Solutions], ending early when ctx is cancelled.
func SolutionsContext(ctx context.Context, n int) iter.Seq[Board] {
	checkSize("Solutions", n, maxBacktrack)
	return func(yield func(Board) bool) {
		board, taken := make(Board, n), newLines(n)

		// fill tries every way to fill column c and those to its right.
		// It returns false when the whole search should stop.
		var fill func(c int) bool
		fill = func(c int) bool {
			if ctx.Err() != nil {
				return false
			}
			if c == n {
				return yield(slices.Clone(board)) // a copy, since board goes on changing
			}
			for row := 1; row <= n; row++ {
				if taken.through(c, row) > 0 {
					continue
				}
				board[c] = row
				taken.add(c, row, 1)
				if !fill(c + 1) {
					return false
				}
				taken.add(c, row, -1)
			}
			return true
		}
		fill(0)
	}
}
