// Package lesson holds the checks of the lessons' exercises, a file for each lesson, and the problems of the last two.
//
//	show.Display(lesson.Safe(safe))
//
// Each check is out of 1. It names the likely mistakes, and shows the smallest case that fails. They are
// written with [check.Against] and [check.That], as yours can be. They stand here so that a lesson's cell gives nothing away.
package lesson

import (
	"fmt"
	"math"
	"slices"
	"time"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

// A mistake is a name, and a hint that does not give the answer.
type mistake struct{ name, hint string }

// gives says what a function with the mistake would return for an input.
func (m mistake) gives(in *check.Input, result any) { in.Mistake(m.name, m.hint, result) }

// and is two mistakes made at once.
func (m mistake) and(other mistake) mistake {
	return mistake{m.name + ". " + other.name, m.hint + " " + other.hint}
}

// found ends a check with the mistake.
func (m mistake) found(t *check.Trial, evidence string, args ...any) {
	t.Fail(m.name, m.hint, evidence, args...)
}

var (
	unwritten = mistake{"It is not written yet", "Write your code, run its cell, and then run this check again."}
	changesIt = mistake{"It changes the list that it is given", "The caller still needs that. Work on a copy, made with slices.Clone."}
)

// describe says which call an input is for, where its arguments are not just what was drawn.
func describe(in *check.Input, function string, args ...any) {
	in.Describe("%s", gocall.Format(function, args...))
}

// numbers draws a list from low to high. Its numbers are often close together, so
// that there are ties, and they may all be at either end of the range.
func numbers(in *check.Input, low, high int) []int {
	width := []int{3, 1, 12, high - low}[in.Int(0, 3)]
	from := []int{max(low, 0), in.Int(low, high-width), high - width, low}[in.Int(0, 3)]
	list := in.Ints(from, min(from+width, high))
	in.Unchanged(list)
	return list
}

// perEvaluation is how long a search may go without measuring a board. So a slow
// search is waited for, and an endless loop is not.
const perEvaluation = time.Second

// onBoard reports whether every row is one that can be drawn, where 0 is an empty column.
func onBoard(b queens.Board) bool {
	return !slices.ContainsFunc(b, func(row int) bool { return row < 0 || row > len(b) })
}

// showBoard draws a board if it can be drawn.
func showBoard(t *check.Trial, title string, b queens.Board) {
	if onBoard(b) {
		t.Show(draw.Board(b).Titled(title))
	}
}

// literal spells a board as it is typed, whatever is in it.
func literal(b queens.Board) string { return fmt.Sprint([]int(b)) }

// count returns how many of 0..n-1 pass a test.
func count(n int, passes func(i int) bool) (found int) {
	for i := range n {
		if passes(i) {
			found++
		}
	}
	return found
}

func percents(shares []float64) (rounded []float64) {
	for _, share := range shares {
		rounded = append(rounded, math.Round(100*share))
	}
	return rounded
}

func mean(values []float64) (sum float64) {
	for _, v := range values {
		sum += v / float64(len(values))
	}
	return sum
}

func differentAmong[T any](values []T) int {
	seen := map[string]bool{}
	for _, v := range values {
		seen[fmt.Sprint(v)] = true
	}
	return len(seen)
}
