// Package notation reads a board as people write it.
//
// The text is cut into passages: what stands inside innermost brackets, and runs
// of lines that are not prose. Each is read as a list, a grid, chess squares or
// FEN, and all must agree. Words around a board are ignored, but nothing within
// one is: what cannot be read for certain is an error.
package notation

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// MaxText is the longest text in bytes, enough to list the largest board.
	MaxText = 1 << 30
	// Anything but a bare list takes more memory to read. This fits the largest diagram.
	maxFreeText = 1 << 26
)

// A Reading is a board and how it was understood.
type Reading struct {
	Rows     []int  // as in queens.Board
	Form     string // completes "read as ..."
	FromZero bool   // a list whose rows counted from 0
}

// ErrNoBoard means that the text holds nothing like a board.
var ErrNoBoard = errors.New("no board found: give each column's row, as in 2 4 1 3, or a grid, chess squares or FEN")

// Read finds the one board in text. size, unless 0, is the size of board that
// chess squares stand on, which they do not say themselves.
func Read(text string, size int) (Reading, error) {
	if len(text) > MaxText {
		return Reading{}, fmt.Errorf("the text is longer than the limit of %d MB", MaxText>>20)
	}
	if list, ok := longList(text); ok {
		return readList(func(yield func(string) bool) { // a sequence that can be read twice
			strings.FieldsFuncSeq(list, func(r rune) bool { return r == ' ' || r == ',' })(yield)
		})
	}
	if len(text) > maxFreeText {
		return Reading{}, fmt.Errorf("a text of more than %d MB must be a bare list of rows on one line", maxFreeText>>20)
	}
	passages, err := findPassages(tidy(text))
	if err != nil {
		return Reading{}, err
	}
	var first Reading
	for i, p := range passages {
		reading, err := p.read(size)
		switch {
		case err != nil:
			return Reading{}, err
		case i == 0:
			first = reading
		case !slices.Equal(reading.Rows, first.Rows):
			return Reading{}, severalBoards(p.lines[0].number)
		}
	}
	return first, nil
}

func severalBoards(line int) error {
	return fmt.Errorf("there is more than one board (another starts on line %d): give one at a time", line)
}

// longList spots a huge board as we print it, which needs no tidying.
func longList(text string) (string, bool) {
	if len(text) < 1<<20 {
		return "", false
	}
	text = strings.TrimSpace(text)
	if inner, ok := strings.CutPrefix(text, "["); ok {
		text, ok = strings.CutSuffix(inner, "]")
		if !ok {
			return "", false
		}
	}
	return text, strings.Trim(text, "0123456789 ,_nul") == "" && !strings.Contains(text, ",,") && !strings.Contains(text, ", ,")
}

// A passage is a stretch of text that should hold one board.
type passage struct {
	lines     []line
	bracketed bool
}

func (p passage) read(size int) (Reading, error) {
	var words []string
	for _, l := range p.lines {
		words = append(words, l.words...)
	}
	switch {
	case len(words) == 0:
		return Reading{Rows: []int{}, Form: "an empty list"}, nil
	case len(p.lines) == 1 && isFEN(p.lines[0].text):
		return readFEN(p.lines[0].text)
	case isSquare(words[0]):
		return readSquares(words, size)
	}
	if rows, ok := p.gridRows(); ok {
		return readGrid(rows)
	}
	if err := p.spoiledGrid(); err != nil {
		return Reading{}, err
	}
	return p.readList(words)
}

// quote shows a word from the text in a message.
func quote(word string) string { return fmt.Sprintf("%.20q", word) }
