package queens

import "queenslab/queens/internal/notation"

// Parse reads a board as people write it:
//
//	2 4 1 3              each column's row, with _ for an empty column
//	[]int{2, 4, 1, 3}    a literal in Go, Java, Python and the like
//	[1, 3, 0, 2]         a 0 means that rows count from 0
//	a3 b1 c4 d2          chess squares
//	2Q1/Q3/3Q/1Q2        FEN
//
// or a grid, a row to a line, of 1 and 0 or of Q and dots. Titles and comments
// are skipped. A board that is ambiguous or impossible gives an error that says why.
func Parse(text string) (Board, error) {
	reading, err := notation.Read(text, 0)
	return reading.Rows, err
}
