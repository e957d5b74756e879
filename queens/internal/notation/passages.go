package notation

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

type line struct {
	number int // in the text, from 1
	text   string
	words  []string
}

func newLine(number int, text string) line {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|/", r) })
	for i, w := range words {
		words[i] = plainWord(w)
	}
	return line{number, text, words}
}

// plainWord spells the values of NumPy arrays, and of grids of bool, as integers.
func plainWord(w string) string {
	switch w {
	case "true", "True", "TRUE":
		return "Q"
	case "false", "False", "FALSE":
		return "."
	}
	if whole, fraction, found := strings.Cut(w, "."); found && isNumber(whole) && strings.Trim(fraction, "0") == "" {
		return whole
	}
	if strings.Contains(w, "e+") || strings.Contains(w, "E+") { // numpy.savetxt writes 2.000e+00
		if x, err := strconv.ParseFloat(w, 64); err == nil && x == math.Trunc(x) {
			return strconv.FormatFloat(x, 'f', 0, 64)
		}
	}
	return w
}

func isNumber(w string) bool { return w != "" && strings.Trim(w, "0123456789") == "" }

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

// isData reports whether a word could be part of a board.
func isData(w string) bool {
	return !hasLetter(w) || isEmptyColumn(w) || isSquare(w) || strings.Trim(w, gridMarks+"23456789()[]{}") == ""
}

// mostlyData tells a board, perhaps with a slip in it, from prose.
func mostlyData(words []string) bool {
	lead := 0 // of data over other words
	for _, w := range words {
		switch {
		case strings.Trim(w, ":=<>") == "":
		case isData(w):
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}

func findPassages(text string) ([]passage, error) {
	groups, small, rest, err := bracketed(text)
	if err != nil {
		return nil, err
	}
	groups, err = joinRows(groups)
	if err != nil {
		return nil, err
	}
	runs, doubtful := unbracketed(rest)
	for _, passages := range [][]passage{append(groups, runs...), small, doubtful} {
		if len(passages) > 0 {
			slices.SortStableFunc(passages, func(p, q passage) int { return cmp.Compare(p.lines[0].number, q.lines[0].number) })
			return passages, nil
		}
	}
	return nil, ErrNoBoard
}

// bracketed finds the innermost brackets that hold data, and returns the other
// lines as rest. Brackets round one number or none, as in [8]int, are a board
// only as a last resort, so small holds just the likeliest of those.
func bracketed(text string) (groups, small []passage, rest []string, err error) {
	rest = strings.Split(text, "\n")
	outside := []byte(text) // the text with the groups blanked out
	used := make([]bool, len(rest))
	number, open, openedOn := 1, -1, 0
	for i := range len(text) {
		switch text[i] {
		case '\n':
			number++
		case '[', '{', '(':
			open, openedOn = i, number
		case ']', '}', ')':
			if open < 0 {
				continue
			}
			p, words := inBrackets(text[open+1:i], openedOn)
			switch {
			case len(words) == 0 && small == nil, len(words) == 1 && len(words[0]) <= 4 && isData(words[0]) && text[i] != ')':
				small = []passage{p}
			case mostlyData(words) && (len(words) > 1 || len(words[0]) > 4 && isNumber(words[0])):
				groups = append(groups, p)
				for j := open; j <= i; j++ {
					if outside[j] != '\n' {
						outside[j] = ' '
					}
				}
				for l := openedOn; l <= number; l++ {
					used[l-1] = true
				}
			}
			open = -1
		}
	}
	if open >= 0 {
		if _, words := inBrackets(text[open+1:], openedOn); mostlyData(words) {
			return nil, nil, nil, fmt.Errorf("the bracket on line %d is never closed: is the board cut short?", openedOn)
		}
	}
	for i, l := range strings.Split(string(outside), "\n") {
		if used[i] && !hasLetter(l) && !strings.ContainsAny(l, ":=") && strings.ContainsAny(l, "0123456789") {
			return nil, nil, nil, fmt.Errorf("line %d has numbers both inside and outside brackets", i+1)
		}
		if used[i] || strings.ContainsAny(l, "[]{}") {
			rest[i] = ""
		}
	}
	return groups, small, rest, nil
}

func inBrackets(text string, number int) (p passage, words []string) {
	p.bracketed = true
	text = strings.TrimPrefix(text, "FEN ") // the tag in a chess game's file
	for i, l := range strings.Split(text, "\n") {
		for row := range strings.SplitSeq(l, ";") { // as between the rows of a MATLAB matrix
			if l := newLine(number+i, row); len(l.words) > 0 {
				p.lines, words = append(p.lines, l), append(words, l.words...)
			}
		}
	}
	if p.lines == nil {
		p.lines = []line{{number: number}}
	}
	return p, words
}

// joinRows makes one grid of nested lists.
func joinRows(groups []passage) ([]passage, error) {
	if len(groups) < 2 {
		return groups, nil
	}
	grid, pairs := passage{bracketed: true}, true
	for _, g := range groups {
		row := line{number: g.lines[0].number}
		for _, l := range g.lines {
			row.words = append(row.words, l.words...)
		}
		grid.lines, pairs = append(grid.lines, row), pairs && len(row.words) == 2
	}
	if _, ok := grid.gridRows(); ok {
		return []passage{grid}, nil
	}
	if pairs && len(groups) > 2 {
		return nil, errors.New("cannot tell whether the pairs are (row, column) or (column, row): list just each column's row, as in 2 4 1 3")
	}
	return groups, nil
}

// unbracketed finds the runs of lines that hold data. doubtful holds lines such
// as "n = 8" that are a board, or the cause of an error, only if nothing else is.
func unbracketed(lines []string) (runs, doubtful []passage) {
	var run []line
	end := func() {
		if run != nil {
			runs, run = append(runs, passage{lines: run}), nil
		}
	}
	for i, text := range lines {
		if before, aside, _ := strings.Cut(text, "("); hasLetter(aside) { // such as (n = 8)
			_, after, _ := strings.Cut(aside, ")")
			text = before + after
		}
		label := strings.LastIndexAny(text, ":=")
		labelled := label >= 0 && hasLetter(text[:label])
		if labelled {
			text = text[label+1:]
		}
		l := newLine(i+1, text)
		switch {
		case len(l.words) == 0 && !labelled, isRule(l), isHeading(l.words):
			// Blank lines and rules may lie within a grid.
		case isFEN(text):
			end()
			runs = append(runs, passage{lines: []line{l}})
		case !mostlyData(l.words):
			end()
		case labelled && len(l.words) == 1 && isNumber(l.words[0]), isTitle(l.words):
			end()
			doubtful = append(doubtful, passage{lines: []line{l}})
		default:
			run = append(run, l)
		}
	}
	end()
	if len(doubtful) > 1 { // the longest is the likeliest
		doubtful = []passage{slices.MaxFunc(doubtful, func(p, q passage) int { return len(p.lines[0].text) - len(q.lines[0].text) })}
	}
	return runs, doubtful
}

// isTitle spots a line like "Homework 2, 2024-03-01", which has numbers in it but
// starts with a real word, or is a date alone.
func isTitle(words []string) bool {
	first := words[0]
	if year, rest, dashed := strings.Cut(first, "-"); dashed && len(year) == 4 && isNumber(year) && len(rest) == 5 {
		return true
	}
	return !isData(first) && len(first) >= 3 && !strings.ContainsAny(first[:1], "0123456789"+".-_")
}

// isRule spots a line drawn across a table. Dashes alone may be a row of a grid.
func isRule(l line) bool {
	return strings.Trim(l.text, "+-=|: \t") == "" && (strings.ContainsAny(l.text, "+=:") || strings.Contains(l.text, "|--") || strings.Contains(l.text, "| --"))
}

// isHeading spots the letters a b c over the columns of a grid.
func isHeading(words []string) bool {
	letters := strings.ToLower(strings.Join(words, ""))
	return len(letters) > 1 && strings.HasPrefix("abcdefghijklmnopqrstuvwxyz", letters)
}
