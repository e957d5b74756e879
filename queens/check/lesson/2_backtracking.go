package lesson

import (
	"fmt"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/draw"
)

var (
	alwaysSafe  = mistake{"No square is ever attacked", "The line must return false when the queen of column c attacks this square."}
	onlyRows    = mistake{"Diagonals are not checked", "On a diagonal, the queen is as far up or down as she is across."}
	noRising    = mistake{"The rising diagonal is missed", "down is negative when the queen is below this square."}
	noFalling   = mistake{"The falling diagonal is missed", "down is positive when the queen is above this square."}
	onlySlants  = mistake{"Rows are not checked", "In the same row, down is 0."}
	oneRowAway  = mistake{"A diagonal is taken to be one row away", "That is so only in the next column. Two columns away, it is two rows away."}
	fromTheEdge = mistake{"The distance across is taken to be c", "c is where that queen stands. How far is it from there to col?"}
	firstOnly   = mistake{"Only the first queen is looked at", "One queen that does not attack proves nothing. Return true only after the loop."}
	backToFront = mistake{"Safe and attacked are the wrong way round", "The condition says when the square is attacked."}

	safeFirst   = mistake{"It needs safe, which is not right yet", "Finish the exercise above, and run its cell."}
	neverFinds  = mistake{"It finds nothing, even for one queen", "Return true when col is len(b), and when the call for the next column returns true. Try every row from 1 to len(b), both included."}
	queenless   = mistake{"It reports success, but a queen is not on the board", "Rows go from 1 to len(b), since 0 means an empty column. Store the row in b[col]. The board is full only when col is len(b)."}
	unfilled    = mistake{"It reports success before the board is full", "Placing a queen is not yet success. Return true only if the call for the next column did."}
	unsafeQueen = mistake{"A queen stands on an attacked square", "Place a queen only where safe(b, col, row) says so."}
	noSecondTry = mistake{"It gives up at the first dead end", "When the call for the next column returns false, do not return: go on to the next row."}
	leftBehind  = mistake{"A queen is not taken back", "After a dead end, set b[col] to 0 again."}

	allOneBoard = mistake{"Every solution is the same slice", "append stores the slice, and not its numbers. The search goes on changing those."}
	wrongBoards = mistake{"These are not the solutions", "Only the line that notes a solution needs to change. It must add a whole copy of the board to found."}
)

// Safe checks a function that reports whether no queen to the left of a column attacks one of its squares.
func Safe(safe func(b queens.Board, col, row int) bool) check.Report {
	return check.Against("safe", 6, func(in *check.Input) (want, got any) {
		b := make(queens.Board, in.Size()+2)
		col := in.Int(1, len(b)-1)
		for c := range col {
			b[c] = safeFrom(b, c, in.Int(1, len(b)))
			if b[c] == 0 { // a dead end, which the search would never pass
				col = c
				break
			}
		}
		row := in.Int(1, len(b))
		in.Describe("safe(%v, %d, %d)", b, col, row)
		in.Show(draw.Board(withQueen(b, col, row)).Titled(fmt.Sprintf("With a queen tried in row %d of the %s column", row, ordinal(col+1))))
		none := func(attacks func(across, down int) bool) bool {
			return count(col, func(c int) bool { return attacks(col-c, row-b[c]) }) == 0
		}
		alwaysSafe.gives(in, true)
		onlyRows.gives(in, none(func(_, down int) bool { return down == 0 }))
		noRising.gives(in, none(func(across, down int) bool { return down == 0 || down == across }))
		noFalling.gives(in, none(func(across, down int) bool { return down == 0 || down == -across }))
		onlySlants.gives(in, none(func(across, down int) bool { return down == across || down == -across }))
		oneRowAway.gives(in, none(func(_, down int) bool { return down*down <= 1 }))
		fromTheEdge.gives(in, none(func(across, down int) bool { return down == 0 || down == col-across || down == across-col }))
		firstOnly.gives(in, row != b[0] && row-b[0] != col && b[0]-row != col)
		backToFront.gives(in, none(func(across, down int) bool { return down != 0 && down != across && down != -across }))
		return isSafe(b, col, row), safe(b, col, row)
	})
}

func isSafe(b queens.Board, col, row int) bool {
	square := queens.Square{Column: col + 1, Row: row}
	return count(col, func(c int) bool { return square.Attacks(queens.Square{Column: c + 1, Row: b[c]}) }) == 0
}

// safeFrom moves down to a safe row, or returns 0. So a picture shows only the attack in question.
func safeFrom(b queens.Board, col, row int) int {
	for range b {
		if isSafe(b, col, row) {
			return row
		}
		row = row%len(b) + 1
	}
	return 0
}

func withQueen(b queens.Board, col, row int) queens.Board {
	b = slices.Clone(b)
	b[col] = row
	return b
}

func ordinal(n int) string {
	return []string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"}[n-1]
}

// Solve checks a function that fills a board from a column onwards, by backtracking, with the safe that it uses.
func Solve(solve func(b queens.Board, col int) bool, safe func(b queens.Board, col, row int) bool) check.Report {
	return check.That("solve", func(t *check.Trial) {
		for row := 1; row <= 4; row++ {
			b := queens.Board{1, 4, 0, 0}
			var got bool
			t.Call(fmt.Sprintf("safe(%v, 2, %d)", b, row), func() { got = safe(b, 2, row) })
			if got != (row == 2) {
				safeFirst.found(t, "safe(%v, 2, %d) is %v", b, row, got)
			}
		}
		for _, n := range []int{1, 5, 4, 2, 3, 6, 8} { // five queens need no backing up, and four do
			b := make(queens.Board, n)
			call := fmt.Sprintf("solve(%v, 0)", b)
			var found bool
			t.Call(call, func() { found = solve(b, 0) })
			showBoard(t, "The board afterwards", b)
			if m, isWrong := judgeSearch(b, found); isWrong {
				m.found(t, "%s is %v, and leaves %s", call, found, literal(b))
			}
		}
	})
}

func judgeSearch(b queens.Board, found bool) (m mistake, isWrong bool) {
	n := len(b)
	switch {
	case !found && n == 1:
		return neverFinds, true
	case !found && n > 3:
		return noSecondTry, true
	case !found:
		return leftBehind, slices.Max(b) != 0
	case n == 1 && b[0] == 0 || !onBoard(b):
		return queenless, true
	case slices.Contains(b, 0):
		return unfilled, true
	}
	return unsafeQueen, !b.IsSolution()
}

// Collect checks a function that adds every solution from a column onwards to a list.
func Collect(collect func(b queens.Board, col int, found []queens.Board) []queens.Board) check.Report {
	return check.That("collect", func(t *check.Trial) {
		for _, n := range []int{4, 5} {
			var got []queens.Board
			call := fmt.Sprintf("collect(%v, 0, nil)", make(queens.Board, n))
			t.Call(call, func() { got = collect(make(queens.Board, n), 0, nil) })
			want := slices.Collect(queens.Solutions(n))
			t.Show(draw.Gallery(want).Titled("It should find"))
			switch {
			case len(got) > 1 && len(got[0]) > 0 && len(got[1]) > 0 && &got[0][0] == &got[1][0]:
				allOneBoard.found(t, "%s\ngot  %d\nwant %d", call, got, want)
			case !slices.EqualFunc(got, want, slices.Equal):
				wrongBoards.found(t, "%s\ngot  %d\nwant %d", call, got, want)
			}
		}
	})
}
