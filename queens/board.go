package queens

import (
	"fmt"
	"strconv"
)

// A Board holds one queen, or none, in each column. Board[c] is the row of
// column c's queen: 1 is the top row, and 0 marks an empty column.
//
// A board that holds each of 1..n once is a permutation, or genotype. Its
// queens can attack each other only along diagonals.
type Board []int

// A Square is a place on a board. Both numbers count from 1, starting at the
// top left, so b's first queen stands on Square{1, b[0]}.
type Square struct {
	Column int `json:"column"`
	Row    int `json:"row"`
}

// String gives the square in words, such as "column 2, row 4".
func (s Square) String() string { return fmt.Sprintf("column %d, row %d", s.Column, s.Row) }

// Attacks reports whether a queen on s attacks a different square t.
func (s Square) Attacks(t Square) bool {
	across, down := t.Column-s.Column, t.Row-s.Row
	return s != t && (across == 0 || down == 0 || across == down || across == -down)
}

// String lists the rows as Go prints a slice, with _ for an empty column.
func (b Board) String() string { return string(b.appendList(nil, ' ', "_")) }

// MarshalJSON lists the rows, with null for an empty column.
func (b Board) MarshalJSON() ([]byte, error) { return b.appendList(nil, ',', "null"), nil }

func (b Board) appendList(text []byte, separator byte, empty string) []byte {
	text = append(text, '[')
	for c, row := range b {
		if c > 0 {
			text = append(text, separator)
		}
		if row == 0 {
			text = append(text, empty...)
		} else {
			text = strconv.AppendInt(text, int64(row), 10)
		}
	}
	return append(text, ']')
}

// Diagram draws the board a row to a line, with 1 for a queen and 0 for an
// empty square. The last line has no newline, to suit fmt.Println.
// It panics on a board of more than 5,000 columns.
func (b Board) Diagram() string {
	checkSize("Diagram", len(b), maxDiagram)
	b.checkRows("Diagram", 0)
	var text []byte
	for row := 1; row <= len(b); row++ {
		if row > 1 {
			text = append(text, '\n')
		}
		for c := range b {
			if c > 0 {
				text = append(text, ' ')
			}
			if b[c] == row {
				text = append(text, '1')
			} else {
				text = append(text, '0')
			}
		}
	}
	return string(text)
}

// Queens returns the squares that hold a queen, from left to right.
func (b Board) Queens() []Square {
	var squares []Square
	for c, row := range b {
		if row != 0 {
			squares = append(squares, Square{c + 1, row})
		}
	}
	return squares
}

// Differences lists the columns, counted from 1, in which two boards of one
// size differ. For a board and its mutant, they are the genes that moved.
func (b Board) Differences(other Board) []int {
	if len(b) != len(other) {
		slip("Differences", "the boards have different lengths, %d and %d", len(b), len(other))
	}
	var columns []int
	for c := range b {
		if b[c] != other[c] {
			columns = append(columns, c+1)
		}
	}
	return columns
}

// IsPermutation reports whether b holds each of 1..n exactly once.
func (b Board) IsPermutation() bool {
	seen := make([]bool, len(b)+1)
	for _, row := range b {
		if row < 1 || row > len(b) || seen[row] {
			return false
		}
		seen[row] = true
	}
	return true
}

// IsSolution reports whether every column has a queen and none attacks another.
func (b Board) IsSolution() bool {
	taken := newLines(len(b))
	for c, row := range b {
		if row < 1 || row > len(b) || taken.through(c, row) > 0 {
			return false
		}
		taken.add(c, row, 1)
	}
	return true
}
