package count

import (
	"context"
	"math/bits"
	"slices"
)

// A position is a partly filled board as sets of bits: the rows, columns and
// diagonals that hold a queen. Rows and columns count from 0 in this package.
type position struct{ rows, columns, rising, falling uint64 }

func (p position) with(n, row, column int) position {
	return position{p.rows | 1<<row, p.columns | 1<<column, p.rising | 1<<(column+row), p.falling | 1<<(column+n-1-row)}
}

// open returns the columns of a row's safe squares.
func (p position) open(n, row int) uint64 {
	if p.rows>>row&1 != 0 {
		return 0
	}
	return (1<<n - 1) &^ (p.columns | p.rising>>row | p.falling>>(n-1-row))
}

// A border is where the queens stand on the top, bottom, left and right edges.
// A queen in a corner serves two edges.
type border [4]int

func (b border) squares(n int) [4][2]int {
	return [4][2]int{{0, b[0]}, {n - 1, b[1]}, {b[2], 0}, {b[3], n - 1}}
}

func (b border) position(n int) (p position) {
	for _, s := range b.squares(n) {
		p = p.with(n, s[0], s[1])
	}
	return p
}

func (b border) peaceful(n int) bool {
	squares := b.squares(n)
	for i, s := range squares {
		for _, t := range squares[:i] {
			down, across := s[0]-t[0], s[1]-t[1]
			if s != t && (down == 0 || across == 0 || down == across || down == -across) {
				return false
			}
		}
	}
	return true
}

// images returns b turned and mirrored in all eight ways.
func (b border) images(n int) [8]border {
	top, bottom, left, right, m := b[0], b[1], b[2], b[3], n-1
	return [8]border{
		{top, bottom, left, right}, {m - bottom, m - top, m - right, m - left},
		{bottom, top, m - left, m - right}, {m - top, m - bottom, right, left},
		{left, right, top, bottom}, {m - right, m - left, m - bottom, m - top},
		{right, left, m - top, m - bottom}, {m - left, m - right, bottom, top},
	}
}

// symmetries returns how many images of b are b itself: 1, 2 or 4. They are all
// turns, since queens that mirror each other attack each other.
func (b border) symmetries(n int) (count int) {
	for _, image := range b.images(n) {
		if image == b {
			count++
		}
	}
	return count
}

// borders lists the peaceful borders that come first among their images.
func borders(n int) []border {
	var list []border
	for top := range (n + 1) / 2 {
		// A queen nearer to a corner than the top one would make an earlier image.
		for bottom := top; bottom < n-top; bottom++ {
			for left := top; left < n-top; left++ {
				for right := top; right < n-top; right++ {
					if b := (border{top, bottom, left, right}); b.peaceful(n) && b.isFirst(n) {
						list = append(list, b)
					}
				}
			}
		}
	}
	return list
}

func (b border) isFirst(n int) bool {
	for _, image := range b.images(n) {
		if slices.Compare(image[:], b[:]) < 0 {
			return false
		}
	}
	return true
}

// families returns how many of the solutions found inside b differ by more than
// a turn. By Burnside's lemma that is the mean, over the turns that keep b, of
// the number of solutions that the turn keeps.
func (b border) families(ctx context.Context, n int, found int64) int64 {
	turns := b.symmetries(n)
	if turns >= 2 {
		found += symmetric(ctx, n, b.position(n), 2)
	}
	if turns == 4 {
		found += 2 * symmetric(ctx, n, b.position(n), 1)
	}
	return found / int64(turns)
}

// symmetric counts the completions of p that look the same after so many
// quarter turns. They are rare enough for plain backtracking.
func symmetric(ctx context.Context, n int, p position, quarters int) (found int64) {
	row := bits.TrailingZeros64(^p.rows)
	if row == n {
		return 1
	}
	for open := p.open(n, row); open != 0 && ctx.Err() == nil; open &= open - 1 {
		column := bits.TrailingZeros64(open)
		for q, r, c := p, row, column; q.open(n, r)>>c&1 != 0; {
			q = q.with(n, r, c)
			for range quarters {
				r, c = c, n-1-r
			}
			if r == row && c == column {
				found += symmetric(ctx, n, q, quarters)
				break
			}
		}
	}
	return found
}
