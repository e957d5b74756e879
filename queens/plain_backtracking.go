package queens

// plainBacktracking is backtracking with nothing added: read it before [Solve],
// which finds the same board sooner. placed holds the queens of the first
// columns, so a search starts with none.
func plainBacktracking(n int, placed Board) (Board, bool) {
	if len(placed) == n {
		return placed, true // every column has a queen
	}
	for row := 1; row <= n; row++ {
		if !isSafe(placed, row) {
			continue
		}
		if solution, found := plainBacktracking(n, append(placed, row)); found {
			return solution, true
		}
		// That was a dead end. The next row takes this queen's place.
	}
	return nil, false // back up to the column before
}

// isSafe reports whether a queen may stand on this row of the next column.
func isSafe(placed Board, row int) bool {
	for c, other := range placed {
		distance := len(placed) - c
		if other == row || other == row-distance || other == row+distance {
			return false
		}
	}
	return true
}
