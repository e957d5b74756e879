package ipynb

import "strings"

// An origin is where a cell stood in a Markdown file, and its text there.
type origin struct {
	line   int
	source string
}

// SetFileLine records the line of a Markdown file on which the cell's text starts.
func (c *Cell) SetFileLine(line int) { c.origin = origin{line, c.Source} }

// FileLine returns the line of its Markdown file that holds line n of the cell, or 0 if it came from none. Both count from 1.
//
// A copy with its solutions cut out has fewer lines than the file. So this looks for the
// nearest line with the same text, and gives the cell's first if there is none.
func (c *Cell) FileLine(n int) int {
	lines, original := strings.Split(c.Source, "\n"), strings.Split(c.origin.source, "\n")
	if c.origin.line == 0 || n < 1 || n > len(lines) {
		return c.origin.line
	}
	for distance := range max(n, len(original)) {
		for _, i := range []int{n - 1 + distance, n - 1 - distance} {
			if 0 <= i && i < len(original) && original[i] == lines[n-1] {
				return c.origin.line + i
			}
		}
	}
	return c.origin.line
}
