package notation

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

func isEmptyColumn(w string) bool {
	switch w {
	case "_", ".", "-", "?", "null", "nil", "None":
		return true
	}
	return false
}

func (p passage) readList(words []string) (Reading, error) {
	for _, l := range p.lines {
		if hasGap(l.fields()) {
			return Reading{}, fmt.Errorf("line %d has nothing between two separators: write _ for an empty column", l.number)
		}
	}
	if len(words) == 1 {
		return readWord(words[0])
	}
	if len(p.lines) == 1 || p.bracketed || len(p.lines) == len(words) {
		return readList(slices.Values(words))
	}

	// Lines with no brackets round them are one list only if nothing else fits.
	if first := p.lines[0].words; len(p.lines) == 2 && len(first) == 1 && first[0] == strconv.Itoa(len(words)-1) {
		reading, err := readList(slices.Values(words[1:]))
		reading.Form += ", after its size"
		return reading, err
	}
	whole, err := readList(slices.Values(words))
	if err == nil && len(slices.Compact(slices.Sorted(slices.Values(whole.Rows)))) == len(words) {
		return whole, nil
	}
	if _, alone := readList(slices.Values(p.lines[0].words)); alone == nil && len(p.lines[0].words) == len(p.lines[1].words) {
		return Reading{}, severalBoards(p.lines[1].number)
	}
	if err != nil {
		return Reading{}, err
	}
	return Reading{}, fmt.Errorf("cannot tell whether lines %d to %d are one list: put it on one line, or in brackets",
		p.lines[0].number, p.lines[len(p.lines)-1].number)
}

// hasGap reports whether an empty field has values on both sides. Those at the
// ends are a spreadsheet's padding, or follow a trailing comma.
func hasGap(fields []string) bool {
	return strings.Contains(strings.Trim(strings.Join(fields, ","), ","), ",,")
}

// readWord reads a list with no spaces in it: 2413 or 2-4-1-3.
func readWord(w string) (Reading, error) {
	if parts := strings.Split(w, "-"); len(parts) > 1 && !slices.Contains(parts, "") {
		return readList(slices.Values(parts))
	}
	if len(w) < 3 || strings.Trim(w, "0123456789_") != "" {
		return readList(slices.Values([]string{w}))
	}
	if len(w) > 10 || len(w) == 10 && strings.Count(w, "0") == 0 {
		return Reading{}, fmt.Errorf("cannot tell where the rows in %s begin and end: put spaces between them", quote(w))
	}
	reading, err := readList(slices.Values(strings.Split(w, "")))
	reading.Form += ", a digit for each column"
	return reading, err
}

func readList(words iter.Seq[string]) (Reading, error) {
	const empty = -1
	n := 0
	for range words { // counted first, since growing a huge slice would triple its memory
		n++
	}
	rows := make([]int, 0, n)
	highest, zeros, ones := 0, 0, 0
	for w := range words {
		row, err := strconv.Atoi(w)
		switch {
		case isEmptyColumn(w):
			row = empty
		case errors.Is(err, strconv.ErrRange):
			return Reading{}, fmt.Errorf("column %d has %s, which is too large for a row", len(rows)+1, quote(w))
		case err != nil:
			return Reading{}, fmt.Errorf("column %d has %s, which is not a row number", len(rows)+1, quote(w))
		case row < 0:
			return Reading{}, fmt.Errorf("column %d has row %d, but rows cannot be negative: write _ for an empty column", len(rows)+1, row)
		case row == 0:
			zeros++
		case row == 1:
			ones++
		}
		rows, highest = append(rows, row), max(highest, row)
	}
	switch {
	case highest > n:
		return Reading{}, fmt.Errorf("column %d has row %d on a board of %d: list every column, with _ for an empty one", slices.Index(rows, highest)+1, highest, n)
	case zeros > 0 && highest == n:
		return Reading{}, fmt.Errorf("cannot tell whether rows count from 0 or 1, since both 0 and %d appear: write _ for an empty column", n)
	case ones >= 3 && ones*ones == n && zeros+ones == n:
		return Reading{}, fmt.Errorf("cannot tell whether these %d numbers are a list or a %d×%d grid: put each row of a grid on its own line", n, ones, ones)
	}
	for c, row := range rows {
		if zeros > 0 || row == empty {
			rows[c]++
		}
	}
	if zeros > 0 {
		return Reading{rows, "a list of rows counted from 0", true}, nil
	}
	return Reading{rows, "a list of rows counted from 1", false}, nil
}
