package count

import (
	"context"
	"math/bits"
	"slices"
)

const (
	wordBits = 32  // in each of a board's words
	lanes    = 8   // boards in one vector
	batch    = 256 // boards for one call of the expander
	// A stack holds less than a batch when it gains a batch of children, and a
	// expander may write a whole vector past the end.
	capacity = 2*batch + 2*lanes
)

// A stack holds boards with the same rows filled, as one array for each word.
// A set bit is a line that is still free. Columns leave out the two edges.
type stack struct {
	columns, rising, falling [capacity]uint32
	untried                  [capacity]uint32 // safe squares in the next row to fill
}

// A line says how far to shift the diagonals to line them up with the columns
// of one row. Each distance is repeated to fill a vector.
type line struct{ rising, falling [lanes]uint32 }

// An expander gives each board in parents[from:to] its next untried square on
// lines[0]. A child is pushed on children if every row in lines[1:], of which
// there is at least one, and every free column still has a safe square. Parents
// with squares left to try are packed together again. It returns the new
// heights of the two stacks.
type expander func(parents *stack, from, to int, children *stack, height int, lines []line) (parentHeight, childHeight int)

// A searcher is one worker's memory.
type searcher struct {
	n      int
	expand expander
	window int // the most diagonals that may cross the rows left to the expander

	ctx     context.Context
	found   int64
	first   int   // the top row left to the expander
	last    int   // and the bottom one
	order   []int // its rows, in the order that it fills them
	lines   []line
	stacks  []stack
	heights [MaxSize]int
}

// completions counts the ways to fill p, whose four edges have their queens.
// If ctx is cancelled the answer is meaningless.
func (s *searcher) completions(ctx context.Context, p position) int64 {
	var rows []int
	for row := range s.n {
		if p.rows>>row&1 == 0 {
			rows = append(rows, row)
		}
	}
	if len(rows) == 0 {
		return 1
	}
	if s.stacks == nil {
		s.stacks = make([]stack, s.n)
	}
	s.ctx, s.found = ctx, 0
	outer := s.plan(p, rows)
	s.seed(p, outer)
	for depth := range s.order {
		s.drain(depth, 1)
	}
	return s.found
}

// plan chooses the expander's rows and their order. Above n = 18 a word cannot
// hold all the diagonals, so it returns some outer rows to be filled beforehand.
func (s *searcher) plan(p position, rows []int) (outer []int) {
	n := s.n
	var cost [MaxSize]int
	for _, row := range rows {
		// A central queen attacks more squares. The weights were found by trial.
		cost[row] = 9*bits.OnesCount64(p.open(n, row)) + 4*max(2*row-(n-1), n-1-2*row)
	}
	for end := len(rows) - 1; n-2+rows[end]-rows[0] > s.window; end-- {
		if cost[rows[0]] < cost[rows[end]] {
			outer, rows = append(outer, rows[0]), rows[1:]
		} else {
			outer, rows = append(outer, rows[end]), rows[:end]
		}
	}
	s.first, s.last, s.order = rows[0], rows[len(rows)-1], rows
	slices.SortStableFunc(s.order, func(a, b int) int { return cost[a] - cost[b] })
	s.lines = s.lines[:0]
	for _, row := range s.order {
		var l line
		for i := range lanes {
			l.rising[i], l.falling[i] = uint32(row-s.first), uint32(s.last-row)
		}
		s.lines = append(s.lines, l)
	}
	return outer
}

// seed fills the outer rows in every way, and pushes the boards on the first stack.
func (s *searcher) seed(p position, outer []int) {
	if len(outer) > 0 {
		for open := p.open(s.n, outer[0]); open != 0 && s.ctx.Err() == nil; open &= open - 1 {
			s.seed(p.with(s.n, outer[0], bits.TrailingZeros64(open)), outer[1:])
		}
		return
	}
	untried := uint32(p.open(s.n, s.order[0]) >> 1)
	if untried == 0 {
		return
	}
	to, i := &s.stacks[0], s.heights[0]
	to.columns[i] = uint32((1<<s.n - 1) &^ p.columns >> 1)
	to.rising[i] = ^uint32(p.rising >> (s.first + 1))
	to.falling[i] = ^uint32(p.falling >> (s.n - s.last))
	to.untried[i] = untried
	s.heights[0]++
	s.drain(0, batch)
}

// drain expands the boards at one depth until fewer than least are left.
func (s *searcher) drain(depth, least int) {
	height := &s.heights[depth]
	if depth == len(s.lines)-1 { // one row is left, and it has a safe square
		s.found += int64(*height)
		*height = 0
		return
	}
	for *height >= least && s.ctx.Err() == nil {
		*height, s.heights[depth+1] = s.expand(
			&s.stacks[depth], max(0, *height-batch), *height,
			&s.stacks[depth+1], s.heights[depth+1], s.lines[depth:])
		s.drain(depth+1, batch)
	}
}
