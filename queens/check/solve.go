package check

import (
	"fmt"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

// Solve earns its marks size by size, so these costs only mark them as mistakes.
var (
	noDiagonals = mistake{"Diagonals are not fully checked", 1, "A queen attacks along both of its diagonals, however far. Compare the distance between two columns with the distance between their rows."}
	noRows      = mistake{"Rows are not checked", 1, "A square is not safe if an earlier queen stands in its row."}
	notRemoved  = mistake{"A queen is not removed on the way back", 1, "It solves n = 5, which needs no backing up. After a dead end, does the search go back, and is everything then as it was before that queen was placed?"}
	givesUp     = mistake{"It finds no solution where there is one", 1, "Follow the search by hand. When should it report success, and does that answer reach the first call?"}
	unfinished  = mistake{"The board is not a queen in every column", 1, "A solution holds a row from 1 to n for each of n columns. Return true only when you have one."}
	otherBoards = mistake{"These are not the boards that the prescribed search finds", 0, "Trying each column's rows from the top down finds the board under want first. Your teacher is told, and may read your code."}
	impossible  = mistake{"It claims a solution where there is none", 1, "What should happen when the first column runs out of rows?"}
)

// Solve marks f out of 15, for each n from 1 to 10. It must return any solution
// and true, or false if there is none.
func Solve(f func(n int) (queens.Board, bool)) Report {
	marks, findings := markSolve(f)
	return tallied(newReport("Solve", marks, 15, findings))
}

// Backtracking marks the worksheet's second problem out of 15: 12 for solve, as
// [Solve] scaled and rounded down, and 3 for diagram, which must draw a board as
// [queens.Board.Diagram] does. If one is nil, the other is marked alone, out of
// its own share.
func Backtracking(solve func(n int) (queens.Board, bool), diagram func(b queens.Board) string) Report {
	var parts []Report
	if solve != nil || diagram == nil {
		marks, findings := markSolve(solve)
		parts = append(parts, newReport("Solve", marks*12/15, 12, findings))
	}
	if diagram != nil {
		parts = append(parts, markDiagram(diagram))
	}
	if len(parts) == 1 {
		return tallied(parts[0])
	}
	marks := parts[0].Marks + parts[1].Marks
	feedback := fmt.Sprintf("Backtracking: %d/15\n\n%s\n\n%s", marks, parts[0].text(), parts[1].text())
	return tallied(Report{marks, 15, &account{"Backtracking", feedback, slices.Concat(parts[0].findings(), parts[1].findings())}})
}

// An attempt is one call and its outcome.
type attempt struct {
	n        int
	board    queens.Board
	found    bool
	panicked *finding
}

func (a attempt) call() string { return gocall.Format("Solve", a.n) }

func (a attempt) solvable() bool { return a.n != 2 && a.n != 3 }

func (a attempt) right() bool {
	if a.panicked != nil || a.found != a.solvable() {
		return false
	}
	return !a.found || len(a.board) == a.n && a.board.IsSolution()
}

func markSolve(f func(int) (queens.Board, bool)) (int, []finding) {
	if f == nil {
		return 0, []finding{{mistake: notWritten}}
	}
	var attempts []attempt
	search := part{"Solve", queens.Solve, []string{"Solve", "Solutions", "Completions", "Repair", "Steps"}}
	findings := try(8, search.closedTo(f), func(t *trial) {
		// The sizes most likely to hang go last, so that the others still count.
		for _, n := range []int{8, 4, 5, 6, 7, 9, 10, 1, 3, 2} {
			t.allow(searchLimit)
			if n <= 4 {
				t.allow(callLimit)
			}
			a := attempt{n: n}
			a.panicked = t.call(a.call, func() { a.board, a.found = f(n) })
			a.board = slices.Clone(a.board)
			attempts = append(attempts, a)
			if n == 8 && a.panicked != nil {
				t.addSmallest(a.panicked, 1, func(n int) *finding { return t.call(attempt{n: n}.call, func() { f(n) }) })
				return
			}
		}
	})
	if len(findings) > 0 && findings[0].name == borrows.name {
		return 0, findings
	}
	slices.SortFunc(attempts, func(x, y attempt) int { return x.n - y.n })
	slip := countFromOne(attempts)
	solved := func(n int) bool {
		return slices.ContainsFunc(attempts, func(a attempt) bool { return a.n == n && a.right() })
	}
	marks, searches := 0, false
	var named []finding
	for _, a := range attempts {
		if a.right() {
			marks += [...]int{1: 1, 2: 1, 3: 2, 4: 1, 5: 1, 6: 1, 7: 1, 8: 5, 9: 1, 10: 1}[a.n]
			searches = searches || a.n >= 4
		} else if f := a.diagnose(solved(5), solved(8)); !slices.ContainsFunc(slices.Concat(named, findings), func(g finding) bool { return g.name == f.name }) {
			named = append(named, *f)
		}
	}
	switch {
	case !searches:
		marks = 0 // a constant answer would get the smallest sizes right
	case slip != nil:
		marks, named = max(marks-slip.cost, 1), append(named, *slip)
	}
	return marks, slices.Concat(named, findings, otherSearch(attempts))
}

// countFromOne mends the boards of a search whose rows all count from 0, so that the slip is charged once.
func countFromOne(attempts []attempt) (slip *finding) {
	if slices.ContainsFunc(attempts, func(a attempt) bool { return a.found && a.right() }) {
		return nil
	}
	for i, a := range attempts {
		if a.found && a.panicked == nil && len(a.board) == a.n && shifted(a.board, 1).IsSolution() {
			attempts[i].board = shifted(a.board, 1)
			if slip == nil {
				slip = topRowIsZero.costing(2).gotWant(a.call(), []int(a.board), attempts[i].board)
			}
		}
	}
	return slip
}

// otherSearch notes the first solution that is not backtracking's own, as from a table of answers.
func otherSearch(attempts []attempt) []finding {
	for _, a := range attempts {
		if want, _ := queens.Solve(a.n); a.found && a.right() && !slices.Equal(a.board, want) {
			return []finding{*otherBoards.gotWant(a.call(), a.board, want)}
		}
	}
	return nil
}

// diagnose explains a wrong attempt, given what else the function solved.
func (a attempt) diagnose(solves5, solves8 bool) *finding {
	if a.panicked != nil {
		return a.panicked
	}
	want := "false, since there is no solution"
	if a.solvable() {
		want = "a board on which no queen attacks another, and true"
	}
	full := a.found && len(a.board) == a.n && slices.Min(a.board) >= 1 && slices.Max(a.board) <= a.n
	cause := unfinished
	switch {
	case a.found && len(a.board) == a.n && shifted(a.board, 1).IsPermutation():
		cause = topRowIsZero
	case !a.solvable() && solves8:
		cause = impossible
	case full && a.board.IsPermutation():
		cause = noDiagonals
	case solves5 && !solves8:
		cause = notRemoved
	case full:
		cause = noRows
	case !a.found:
		cause = givesUp
	}
	f := cause.gotWant(a.call(), fmt.Sprint([]int(a.board), a.found), want)
	if full {
		return f.drawing(draw.Board(a.board))
	}
	return f
}
