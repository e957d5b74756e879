package queens

import (
	"context"
	"iter"
	"slices"
)

// Symmetries returns b turned clockwise by none, one, two and three quarter
// turns, and then the left-right mirror image of each. Some may be equal. It
// panics if two queens share a row, since turned they would share a column.
func (b Board) Symmetries() []Board {
	b.checkRows("Symmetries", 0)
	images := make([]Board, 8)
	images[0] = slices.Clone(b)
	for i := range 3 {
		images[i+1] = images[i].turned()
	}
	for i := range 4 {
		images[i+4] = slices.Clone(images[i])
		slices.Reverse(images[i+4])
	}
	return images
}

// turned gives a quarter turn clockwise: the top row becomes the last column.
func (b Board) turned() Board {
	turned := make(Board, len(b))
	for c, row := range b {
		if row == 0 {
			continue
		}
		if turned[len(b)-row] != 0 {
			slip("Symmetries", "%s has two queens in row %d, so it cannot be turned", b.brief(), row)
		}
		turned[len(b)-row] = c + 1
	}
	return turned
}

// Canonical returns the first of b's symmetries in backtracking's order. Two
// boards are turned or mirrored copies exactly when this is the same for both.
func (b Board) Canonical() Board { return slices.MinFunc(b.Symmetries(), slices.Compare) }

// DistinctSolutions yields the canonical solutions: one out of each family of
// turned and mirrored copies. For n = 8 that is 12 of the 92.
func DistinctSolutions(n int) iter.Seq[Board] {
	return DistinctSolutionsContext(context.Background(), n)
}

// DistinctSolutionsContext is [DistinctSolutions], ending early when ctx is cancelled.
func DistinctSolutionsContext(ctx context.Context, n int) iter.Seq[Board] {
	solutions := SolutionsContext(ctx, n)
	return func(yield func(Board) bool) {
		for b := range solutions {
			if slices.Equal(b, b.Canonical()) && !yield(b) {
				return
			}
		}
	}
}
