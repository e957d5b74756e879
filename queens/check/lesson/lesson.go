// Package lesson holds the checks of the lessons' exercises, a file for each lesson, and the problems of the last two.
//
//	show.Display(lesson.Safe(safe))
//
// Each check is out of 1. It names the likely mistakes, and shows the smallest case that fails. They are
// written with [check.Against] and [check.That], as yours can be. They stand here so that a lesson's cell gives nothing away.
package lesson

import (
	"fmt"
	"slices"
	"time"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/draw"
)

// A mistake is a name, and a hint that does not give the answer.
type mistake struct{ name, hint string }

// gives says what a function with the mistake would return for an input.
func (m mistake) gives(in *check.Input, result any) { in.Mistake(m.name, m.hint, result) }

// found ends a check with the mistake.
func (m mistake) found(t *check.Trial, evidence string, args ...any) {
	t.Fail(m.name, m.hint, evidence, args...)
}

var (
	unwritten = mistake{"It is not written yet", "Write your code, run its cell, and then run this check again."}
	changesIt = mistake{"It changes the list that it is given", "The caller still needs that. Work on a copy, made with slices.Clone."}
)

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
