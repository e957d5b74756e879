package notation

import (
	"fmt"
	"strconv"
	"strings"
)

// square reads a8 or Qa8 as a column from 0 and a rank from 1 at the bottom.
func square(w string) (column, rank int, ok bool) {
	w = strings.ToLower(strings.TrimSuffix(w, "."))
	if len(w) > 2 && w[0] == 'q' && !isNumber(w[1:]) {
		w = w[1:]
	}
	if len(w) < 2 || len(w) > 3 || w[0] < 'a' || w[0] > 'z' || !isNumber(w[1:]) || w[1] == '0' {
		return 0, 0, false
	}
	rank, _ = strconv.Atoi(w[1:])
	return int(w[0] - 'a'), rank, true
}

func isSquare(w string) bool {
	_, _, ok := square(w)
	return ok && strings.Trim(w, gridMarks) != ""
}

func readSquares(words []string, n int) (Reading, error) {
	reach := 0
	for _, w := range words {
		column, rank, ok := square(w)
		if !ok {
			return Reading{}, fmt.Errorf("%s is not a chess square like a8", quote(w))
		}
		reach = max(reach, column+1, rank)
	}
	switch {
	case n > 0 && reach > n:
		return Reading{}, fmt.Errorf("the squares reach file or rank %d on a board of %d", reach, n)
	case n > 0:
	case reach <= len(words) && len(words) >= 4:
		n = len(words)
	case reach <= 8:
		n = 8 // a few queens on an ordinary chessboard
	default:
		return Reading{}, fmt.Errorf("cannot tell the size of the board from %d squares that reach file or rank %d: list each column's row, with _ for an empty one", len(words), reach)
	}
	board := make([]int, n)
	for _, w := range words {
		column, rank, _ := square(w)
		if err := place(board, column, n+1-rank); err != nil {
			return Reading{}, err
		}
	}
	return Reading{Rows: board, Form: fmt.Sprintf("chess squares, with a%d at the top left", n)}, nil
}

// isFEN tells Forsyth–Edwards notation from 2/4/1/3 and .Q../...Q/Q.../..Q.
func isFEN(text string) bool {
	fields := strings.Fields(text)
	if len(fields) == 0 {
		return false
	}
	ranks := strings.Split(fields[0], "/")
	if len(ranks) < 2 || strings.Trim(fields[0], "0123456789/QqKkRrBbNnPp") != "" || !strings.ContainsAny(fields[0], "123456789") {
		return false
	}
	size := strconv.Itoa(len(ranks))
	return hasLetter(fields[0]) || fields[0] == strings.Repeat(size+"/", len(ranks)-1)+size
}

func readFEN(text string) (Reading, error) {
	fields := strings.Fields(text)
	if len(fields) > 1 && (len(fields) > 6 || fields[1] != "w" && fields[1] != "b") {
		return Reading{}, fmt.Errorf("%s does not belong after the position in FEN", quote(fields[1]))
	}
	ranks := strings.Split(fields[0], "/")
	n := len(ranks)
	board := make([]int, n)
	for i, rank := range ranks {
		c := 0
		for rank != "" {
			if rest := strings.TrimLeft(rank, "0123456789"); rest != rank {
				gap, _ := strconv.Atoi(rank[:len(rank)-len(rest)])
				c, rank = c+min(gap, MaxText), rest
				continue
			}
			if rank[0] != 'Q' && rank[0] != 'q' {
				return Reading{}, fmt.Errorf("row %d of the FEN has the piece %c, and only queens belong here", i+1, rank[0])
			}
			if c < n {
				if err := place(board, c, i+1); err != nil {
					return Reading{}, err
				}
			}
			c, rank = c+1, rank[1:]
		}
		if c != n {
			return Reading{}, fmt.Errorf("row %d of the FEN has %d squares, not %d", i+1, c, n)
		}
	}
	return Reading{Rows: board, Form: "FEN"}, nil
}
