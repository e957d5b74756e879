package notation

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// gridMarks is what may stand on a square. Which of them is the queen depends
// on which others are there: x is a queen among dots, and empty beside a Q.
const gridMarks = "Qq1Xx*#Oo0._-"

// A gridRow has one byte for each square.
type gridRow struct {
	number  int // of its line
	squares string
}

// fields splits a line of a spreadsheet or table, keeping its empty cells.
func (l line) fields() []string {
	for _, separator := range []string{"|", ";", ",", "\t"} {
		if !strings.Contains(l.text, separator) {
			continue
		}
		fields := strings.Split(l.text, separator)
		for i, f := range fields {
			fields[i] = plainWord(strings.TrimSpace(f))
		}
		if last := len(fields) - 1; separator == "|" && last > 1 && fields[0] == "" && fields[last] == "" {
			return fields[1:last]
		}
		return fields
	}
	return l.words
}

// gridRows returns the passage as a grid, if it is made of a grid's marks.
func (p passage) gridRows() ([]gridRow, bool) {
	lines := withoutCoordinates(p.lines)
	if words := lines[0].words; len(lines) == 1 && len(words) > 1 && len(words[0]) > 1 { // .Q.. ...Q Q... ..Q.
		lines = nil
		for _, w := range words {
			lines = append(lines, line{p.lines[0].number, w, []string{w}})
		}
	}
	var rows, spaced []gridRow
	wide, queen := false, false
	for _, l := range lines {
		squares := strings.Join(l.words, "")
		if strings.Trim(squares, gridMarks) != "" {
			return nil, false
		}
		wide, queen = wide || len(squares) > 1, queen || strings.ContainsAny(squares, "Qq")
		rows = append(rows, gridRow{l.number, squares})
		fields := slices.Clone(l.fields())
		for i, f := range fields {
			if f == "" {
				fields[i] = "."
			}
		}
		spaced = append(spaced, gridRow{l.number, strings.Join(fields, "")})
	}
	switch {
	case len(spaced) > 1 && isSquareGrid(spaced) && !isSquareGrid(rows) && strings.Trim(spaced[0].squares, gridMarks) == "":
		return spaced, true // empty cells are its empty squares
	case len(rows) == 1:
		// One line of 0, 1 and _ is a list, except the diagram of one empty square.
		return rows, queen || rows[0].squares == "0" && !p.bracketed
	}
	return withoutRules(rows), wide || queen
}

// spoiledGrid explains a passage that would be a grid but for a stray mark.
func (p passage) spoiledGrid() (err error) {
	good := 0
	for _, l := range p.lines {
		squares := strings.Join(l.words, "")
		if stray := strings.Trim(squares, gridMarks); stray == "" && len(squares) == len(p.lines) {
			good++
		} else if stray != "" && err == nil {
			err = fmt.Errorf("line %d has %.1q, which is neither a queen nor an empty square", l.number, stray)
		}
	}
	if 2*good <= len(p.lines) {
		return nil
	}
	return err
}

func isSquareGrid(rows []gridRow) bool {
	return !slices.ContainsFunc(rows, func(r gridRow) bool { return len(r.squares) != len(rows) })
}

// withoutRules drops lines of dashes, unless the grid needs them as empty rows.
func withoutRules(rows []gridRow) []gridRow {
	if isSquareGrid(rows) {
		return rows
	}
	kept := slices.DeleteFunc(slices.Clone(rows), func(r gridRow) bool { return strings.Trim(r.squares, "-") == "" })
	if len(kept) == 0 {
		return rows
	}
	return kept
}

// withoutCoordinates drops the numbers round the edge of a grid.
func withoutCoordinates(lines []line) []line {
	if len(lines) < 2 {
		return lines
	}
	// 0 1 could be a row of the grid, but no other run of numbers could.
	numbering := func(words []string) bool { return counts(words) && slices.Max(words) > "1" }
	inner := lines
	if numbering(inner[0].words) {
		inner = inner[1:]
	}
	if last := len(inner) - 1; last > 0 && numbering(inner[last].words) {
		inner = inner[:last]
	}
	if len(inner) == 1 && !strings.ContainsAny(inner[0].text, "Qq.") {
		return lines
	}
	inner = slices.Clone(inner)
	for _, left := range []bool{true, false} {
		var labels []string
		for _, l := range inner {
			if len(l.words) > 1 && left {
				labels = append(labels, strings.TrimRight(l.words[0], ":)"))
			} else if len(l.words) > 1 {
				labels = append(labels, l.words[len(l.words)-1])
			}
		}
		if len(labels) != len(inner) || !numbering(labels) {
			continue
		}
		for i, l := range inner {
			if left {
				_, text, _ := strings.Cut(l.text, l.words[0])
				inner[i] = line{l.number, strings.TrimPrefix(strings.TrimPrefix(text, ","), ";"), l.words[1:]}
			} else {
				inner[i] = line{l.number, l.text[:strings.LastIndex(l.text, labels[i])], l.words[:len(l.words)-1]}
			}
		}
	}
	return inner
}

// counts reports whether words count up from 0 or 1, or down to either.
func counts(words []string) bool {
	for _, first := range []int{0, 1} {
		up, down := len(words) > 1, len(words) > 1
		for i := 0; i < len(words) && (up || down); i++ {
			number := strconv.Itoa(first + i)
			up, down = up && words[i] == number, down && words[len(words)-1-i] == number
		}
		if up || down {
			return true
		}
	}
	return false
}

func readGrid(rows []gridRow) (Reading, error) {
	widths, width := map[int]int{}, len(rows)
	var all strings.Builder
	for _, r := range rows {
		all.WriteString(r.squares)
		widths[len(r.squares)]++
		if widths[len(r.squares)] > widths[width] && widths[len(rows)] == 0 || len(r.squares) == len(rows) {
			width = len(r.squares)
		}
	}
	for i, r := range rows {
		if len(r.squares) == width {
			continue
		}
		if r.number == rows[(i+1)%len(rows)].number {
			return Reading{}, fmt.Errorf("row %d has %d squares, not %d", i+1, len(r.squares), width)
		}
		return Reading{}, fmt.Errorf("line %d has %d squares, not %d", r.number, len(r.squares), width)
	}
	if len(rows) > width && len(rows)%width == 0 && width > 1 {
		return Reading{}, severalBoards(rows[width].number)
	}
	if len(rows) != width {
		return Reading{}, fmt.Errorf("the grid is %d squares wide and %d high, but a board is square", width, len(rows))
	}
	queen, err := queenMarks(all.String())
	if err != nil {
		return Reading{}, err
	}
	board := make([]int, width)
	for i, r := range rows {
		for c := range width {
			if strings.IndexByte(queen, r.squares[c]) < 0 {
				continue
			}
			if err := place(board, c, i+1); err != nil {
				return Reading{}, err
			}
		}
	}
	return Reading{Rows: board, Form: "a grid with " + queen[:1] + " for a queen"}, nil
}

// queenMarks decides which marks are queens.
func queenMarks(squares string) (string, error) {
	if strings.ContainsAny(squares, "Qq") && strings.Contains(squares, "1") {
		return "", errors.New("cannot tell whether the queens are Q or 1, since the grid has both")
	}
	for _, marks := range []string{"Qq", "1", "Xx", "*", "#"} {
		if strings.ContainsAny(squares, marks) {
			return marks, nil
		}
	}
	if strings.ContainsAny(squares, "Oo") {
		return "Oo", nil
	}
	return "1", nil
}

func place(board []int, c, row int) error {
	if board[c] != 0 {
		return fmt.Errorf("there are two queens in column %d, and a board holds at most one in each", c+1)
	}
	board[c] = row
	return nil
}
