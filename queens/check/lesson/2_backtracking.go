package lesson

import (
	"fmt"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/check/internal/gocall"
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

	safeFirst    = mistake{"It needs safe, which is not right yet", "Finish the exercise above, and run its cell."}
	neverFinds   = mistake{"It finds nothing, even for one queen", "Return true when col is len(b), and when the call for the next column returns true. Try every row from 1 to len(b), both included."}
	queenless    = mistake{"It reports success, but a queen is not on the board", "Rows go from 1 to len(b), since 0 means an empty column. Store the row in b[col]. The board is full only when col is len(b)."}
	unfilled     = mistake{"It reports success before the board is full", "Placing a queen is not yet success. Return true only if the call for the next column did."}
	unsafeQueen  = mistake{"A queen stands on an attacked square", "Place a queen only where safe(b, col, row) says so."}
	noSecondTry  = mistake{"It gives up at the first dead end", "When the call for the next column returns false, do not return: go on to the next row."}
	missesOne    = mistake{"It finds no solution where there is one", "Try every row from 1 to len(b), both included. Return false only when none of them has led to a solution."}
	movesEarlier = mistake{"It changes a column before col", "Those queens were placed by the caller. Write only to b[col]."}
	leftBehind   = mistake{"A queen is not taken back", "After a dead end, set b[col] to 0 again."}

	allOneBoard = mistake{"Every solution is the same slice", "append stores the slice, and not its numbers. The search goes on changing those."}
	wrongBoards = mistake{"These are not the solutions", "Only the line that notes a solution needs to change. It must add a whole copy of the board to found."}
)

// Safe checks a function that reports whether no queen to the left of a column attacks one of its squares.
func Safe(safe func(b queens.Board, col, row int) bool) check.Report {
	return check.Against("safe", 8, func(in *check.Input) (want, got any) {
		b := make(queens.Board, in.Size()+2)
		col := in.Int(0, len(b)-1)
		for c := range col {
			b[c] = safeFrom(b, c, in.Int(1, len(b)))
			if b[c] == 0 { // a dead end, which the search would never pass
				col = c
				break
			}
		}
		row := in.Int(1, len(b))
		describe(in, "safe", b, col, row)
		in.Unchanged(b)
		in.Show(draw.Board(withQueen(b, col, row)).Titled(fmt.Sprintf("With a queen tried in row %d of the %s column", row, ordinal(col+1))))
		none := func(attacks func(across, down int) bool) bool {
			return count(col, func(c int) bool { return attacks(col-c, row-b[c]) }) == 0
		}
		alwaysSafe.gives(in, true)
		onlyRows.gives(in, none(func(_, down int) bool { return down == 0 }))
		noRising.gives(in, none(func(across, down int) bool { return down == 0 || down == across }))
		noFalling.gives(in, none(func(across, down int) bool { return down == 0 || down == -across }))
		onlySlants.gives(in, none(func(across, down int) bool { return down == across || down == -across }))
		onlySlants.and(noRising).gives(in, none(func(across, down int) bool { return down == across }))
		onlySlants.and(noFalling).gives(in, none(func(across, down int) bool { return down == -across }))
		oneRowAway.gives(in, none(func(_, down int) bool { return down*down <= 1 }))
		fromTheEdge.gives(in, none(func(across, down int) bool { return down == 0 || down == col-across || down == across-col }))
		firstOnly.gives(in, col == 0 || row != b[0] && row-b[0] != col && b[0]-row != col)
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
	return []string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"}[n-1]
}

// A start is a board whose columns before col hold queens at peace, and whose others are empty.
type start struct {
	board queens.Board
	col   int
}

// starts returns empty boards of these sizes, and then boards that are partly filled.
func starts(sizes ...int) (all []start) {
	for _, n := range sizes {
		all = append(all, start{make(queens.Board, n), 0})
	}
	dice := queens.NewRand(1)
	for i := range 24 {
		s := start{board: make(queens.Board, 4+i/8)}
		for range 1 + dice.IntN(len(s.board)) {
			if row := safeFrom(s.board, s.col, 1+dice.IntN(len(s.board))); row != 0 {
				s.board[s.col] = row
				s.col++
			}
		}
		all = append(all, s)
	}
	return all
}

func (s start) solutions() []queens.Board {
	return slices.Collect(queens.Completions(s.board))
}

// needsNoBackingUp reports whether the first safe row of each column leads to a solution.
func (s start) needsNoBackingUp() bool {
	b := slices.Clone(s.board)
	for c := s.col; c < len(b); c++ {
		if b[c] = safeFrom(b, c, 1); b[c] == 0 {
			return false
		}
	}
	return true
}

// Solve checks a function that fills a board from a column onwards, by backtracking, with the safe that it uses.
func Solve(solve func(b queens.Board, col int) bool, safe func(b queens.Board, col, row int) bool) check.Report {
	return check.That("solve", func(t *check.Trial) {
		all := starts(1, 5, 4, 2, 3, 6, 7, 8)
		for _, s := range all {
			for row := 1; row <= len(s.board) && s.col < len(s.board); row++ {
				call := gocall.Format("safe", s.board, s.col, row)
				var got bool
				t.Call(call, func() { got = safe(slices.Clone(s.board), s.col, row) })
				if got != isSafe(s.board, s.col, row) {
					safeFirst.found(t, "%s\nis %v", call, got)
				}
			}
		}
		run := func(s start) (call string, b queens.Board, found bool) {
			call, b = gocall.Format("solve", s.board, s.col), slices.Clone(s.board)
			t.Call(call, func() { found = solve(b, s.col) })
			return call, b, found
		}
		backsUp := func(s start) bool {
			_, _, found := run(s)
			return found != s.needsNoBackingUp()
		}
		for _, s := range all {
			call, b, found := run(s)
			showBoard(t, "The board afterwards", b)
			m, isWrong := judgeSearch(s, b, found)
			if m == missesOne && !slices.ContainsFunc(all, backsUp) {
				m = noSecondTry
			}
			if isWrong {
				m.found(t, "%s\nis %v, and leaves %s", call, found, literal(b))
			}
		}
	})
}

func judgeSearch(s start, b queens.Board, found bool) (m mistake, isWrong bool) {
	n := len(b)
	switch {
	case !slices.Equal(b[:s.col], s.board[:s.col]):
		return movesEarlier, true
	case !found && n == 1:
		return neverFinds, true
	case !found && s.solutions() != nil:
		return missesOne, true
	case !found:
		return leftBehind, !slices.Equal(b, s.board)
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
		for _, s := range starts(4, 5, 1, 3, 6) {
			var got []queens.Board
			call := gocall.Format("collect", s.board, s.col, gocall.Expr("nil"))
			t.Call(call, func() { got = collect(slices.Clone(s.board), s.col, nil) })
			want := s.solutions()
			t.Show(draw.Gallery(want).Titled("It should find"))
			switch {
			case len(got) > 1 && len(got[0]) > 0 && len(got[1]) > 0 && &got[0][0] == &got[1][0]:
				allOneBoard.found(t, "%s\ngot  %d\nwant %d", call, got, want)
			case !slices.EqualFunc(slices.SortedFunc(slices.Values(got), slices.Compare), want, slices.Equal):
				wrongBoards.found(t, "%s\ngot  %d\nwant %d", call, got, want)
			}
		}
	})
}
