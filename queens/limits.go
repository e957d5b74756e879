package queens

import (
	"fmt"
	"slices"

	"queenslab/queens/internal/watch"
)

// MaxSize is the most columns a board may have. Such a board fills 800 MB.
const MaxSize = 100_000_000

const (
	maxDiagram   = 5_000      // columns: 50 MB of text
	maxBacktrack = 1_000      // columns to fill; far fewer can take years
	maxAttacks   = 5_000_000  // pairs in one list
	maxStory     = 1_000      // genes in a story that copies the child at each step
	maxSearch    = 100_000    // columns for evolution and its rivals
	maxGenes     = 10_000_000 // in a population, or in an experiment's results
	maxRuns      = 1_000_000  // in an experiment
)

// slip panics with a sentence about a mistake in a call to the named function.
func slip(function, format string, args ...any) {
	panic("queens." + function + ": " + fmt.Sprintf(format, args...))
}

// The guards below also tell package check which function was called, since a
// homework answer must not be the library's.

func checkSize(function string, n, limit int) {
	watch.Called(function)
	if n < 0 {
		slip(function, "a board cannot have %d columns", n)
	}
	if n > limit {
		slip(function, "%d columns is more than the limit of %d", n, limit)
	}
}

// checkRows insists on rows from lowest to n: 0 allows empty columns, 1 does not.
func (b Board) checkRows(function string, lowest int) {
	watch.Called(function)
	if c := b.rowOutside(lowest); c >= 0 {
		slip(function, "column %d has row %d, but rows run from 1 to %d", c+1, b[c], len(b))
	}
}

// rowOutside returns the index of the first row not in lowest..n, or -1.
func (b Board) rowOutside(lowest int) int {
	return slices.IndexFunc(b, func(row int) bool { return row < lowest || row > len(b) })
}

func checkParents(function string, a, b Board) {
	watch.Called(function)
	if len(a) != len(b) {
		slip(function, "the parents have different lengths, %d and %d", len(a), len(b))
	}
	for _, parent := range []Board{a, b} {
		if !parent.IsPermutation() {
			slip(function, "the parent %s does not hold each of 1..%d once", parent.brief(), len(parent))
		}
	}
}

func checkProbability(function string, p float64) {
	watch.Called(function)
	if !(p >= 0 && p <= 1) { // written so that NaN fails too
		slip(function, "the probability %v is not between 0 and 1", p)
	}
}

// brief prints the numbers in b for a message, cutting a long board short.
func (b Board) brief() string {
	const most = 40
	if len(b) > most {
		return fmt.Sprintf("%d (and %d more)", b[:most], len(b)-most)
	}
	return fmt.Sprintf("%d", b)
}
