package queens

import (
	"context"
	"iter"
	"slices"
)

// Solve returns the first solution that backtracking finds, trying columns
// from the left and rows from the top. It reports false if there is none, as
// for n = 2 and 3. Past n = 30 or so it can take hours; [Repair] does not.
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
	return CompletionsContext(ctx, make(Board, n))
}

// Complete fills the empty columns of a partial board, leaving its queens where
// they are, and returns the first solution that backtracking finds. It reports
// false only when it has shown that there is none. partial is unchanged.
func Complete(partial Board) (Board, bool) {
	b, ok, _ := CompleteContext(context.Background(), partial)
	return b, ok
}

// CompleteContext is [Complete], giving up with an error when ctx is cancelled.
func CompleteContext(ctx context.Context, partial Board) (Board, bool, error) {
	return first(ctx, CompletionsContext(ctx, partial))
}

// Completions yields every solution that keeps the queens of a partial board.
func Completions(partial Board) iter.Seq[Board] {
	return CompletionsContext(context.Background(), partial)
}

// CompletionsContext is [Completions], ending early when ctx is cancelled.
func CompletionsContext(ctx context.Context, partial Board) iter.Seq[Board] {
	partial.checkRows("Completions", 0)
	partial = slices.Clone(partial)
	var empty []int
	for c, row := range partial {
		if row == 0 {
			empty = append(empty, c)
		}
	}
	if len(empty) > maxBacktrack {
		slip("Completions", "%d empty columns is more than the limit of %d", len(empty), maxBacktrack)
	}
	return func(yield func(Board) bool) {
		n := len(partial)
		board, taken := slices.Clone(partial), newLines(n)

		// fill tries every way to put queens in the given columns.
		// It returns false when the whole search should stop.
		var fill func(columns []int) bool
		fill = func(columns []int) bool {
			if ctx.Err() != nil {
				return false
			}
			if len(columns) == 0 {
				return yield(slices.Clone(board)) // a copy, since board goes on changing
			}
			c := columns[0]
			for row := 1; row <= n; row++ {
				if taken.through(c, row) > 0 {
					continue
				}
				board[c] = row
				taken.add(c, row, 1)
				if !fill(columns[1:]) {
					return false
				}
				taken.add(c, row, -1)
			}
			return true
		}
		if taken.attacks(board) == 0 && !hopeless(ctx, taken, empty) {
			fill(empty)
		}
	}
}

// hopeless reports whether the queens given attack the whole of an empty column
// or row. Backtracking would find that out too, but only after trying every way
// to fill the columns before it.
func hopeless(ctx context.Context, taken *lines, empty []int) bool {
	open := map[int]bool{} // the columns with a safe square
	for row := 1; row <= taken.n && ctx.Err() == nil; row++ {
		if taken.rows[row] > 0 {
			continue
		}
		safe := false
		for _, c := range empty {
			if taken.through(c, row) == 0 {
				safe, open[c] = true, true
			}
		}
		if !safe {
			return true
		}
	}
	return len(open) < len(empty)
}
