package queens

import (
	"context"
	"fmt"
	"iter"
	"slices"
)

// A StepKind says what happened in a [Step].
type StepKind string

// The things that backtracking does. A safe square is Tried, then Placed.
const (
	Tried   StepKind = "tried"   // a square was tested
	Placed  StepKind = "placed"  // a queen was put on it
	Removed StepKind = "removed" // a queen was taken back
	Solved  StepKind = "solved"  // every column has a queen
)

// A Step is one action of the backtracking search.
type Step struct {
	Kind     StepKind
	Square   Square // where it happened; zero when Solved
	Attacker Square // the leftmost queen that attacks a Tried square; zero if none does
	Board    Board  // the board afterwards, the caller's to keep
}

// Attacked reports whether the step tried a square and found it attacked.
func (s Step) Attacked() bool { return s.Attacker != Square{} }

// String tells the step in a sentence.
func (s Step) String() string {
	switch {
	case s.Attacked():
		return fmt.Sprintf("Try %v: attacked by the queen at %v.", s.Square, s.Attacker)
	case s.Kind == Tried:
		return fmt.Sprintf("Try %v: safe.", s.Square)
	case s.Kind == Placed:
		return fmt.Sprintf("Place a queen at %v.", s.Square)
	case s.Kind == Removed:
		return fmt.Sprintf("Back up: remove the queen at %v.", s.Square)
	case s.Kind == Solved:
		return fmt.Sprintf("Solved: %v.", s.Board)
	}
	return "No step."
}

// Steps yields everything that the search behind [Solutions] does. It goes on
// after a solution, so stop at the first Solved step to follow [Solve].
func Steps(n int) iter.Seq[Step] { return StepsContext(context.Background(), n) }

// StepsContext is [Steps], ending early when ctx is cancelled.
func StepsContext(ctx context.Context, n int) iter.Seq[Step] {
	checkSize("Steps", n, maxBacktrack)
	return CompletionStepsContext(ctx, make(Board, n))
}

// CompletionSteps is [Steps] from a partial board, whose queens stay where they
// are. It yields nothing if two of those attack each other.
func CompletionSteps(partial Board) iter.Seq[Step] {
	return CompletionStepsContext(context.Background(), partial)
}

// CompletionStepsContext is [CompletionSteps], ending early when ctx is cancelled.
func CompletionStepsContext(ctx context.Context, partial Board) iter.Seq[Step] {
	checkSize("CompletionSteps", len(partial), maxBacktrack)
	partial.checkRows("CompletionSteps", 0)
	partial = slices.Clone(partial)
	return func(yield func(Step) bool) {
		board, n := slices.Clone(partial), len(partial)
		tell := func(step Step) bool {
			step.Board = slices.Clone(board)
			return ctx.Err() == nil && yield(step)
		}
		var fill func(c int) bool
		fill = func(c int) bool {
			if c == n {
				return tell(Step{Kind: Solved})
			}
			if partial[c] != 0 {
				return fill(c + 1)
			}
			for row := 1; row <= n; row++ {
				square := Square{c + 1, row}
				try := Step{Kind: Tried, Square: square, Attacker: attacker(board, square)}
				if !tell(try) {
					return false
				}
				if try.Attacked() {
					continue
				}
				board[c] = row
				if !tell(Step{Kind: Placed, Square: square}) || !fill(c+1) {
					return false
				}
				board[c] = 0
				if !tell(Step{Kind: Removed, Square: square}) {
					return false
				}
			}
			return true
		}
		if partial.CountAttacks() == 0 {
			fill(0)
		}
	}
}

// attacker returns the leftmost queen that attacks a square, if any.
func attacker(board Board, square Square) Square {
	for c, row := range board {
		if queen := (Square{c + 1, row}); row != 0 && queen.Attacks(square) {
			return queen
		}
	}
	return Square{}
}
