// Package repair finds one solution on a huge board, in time that grows only
// linearly, after Sosič and Gu's QS4.
//
// The rows are shuffled once. A sweep then gives each column the next unused row
// that is safe there, which settles all but a few dozen queens even out of
// millions. Each of those swaps rows with random others until it is safe too.
// Boards are in the form of queens.Board.
package repair

import (
	"context"
	"math/bits"
	"math/rand/v2"
)

const (
	patience  = 256     // rows that the sweep offers a column before it moves on
	pollEvery = 1 << 15 // steps between looks at the context
)

// Solve returns a solution for n queens, which must not be 2 or 3. progress,
// which may be nil, is told roughly how far the work has gone.
func Solve(ctx context.Context, n int, seed uint64, progress func(done, total int)) ([]int, error) {
	s := newSolver(ctx, n, seed, progress)
	// Clearing hundreds of megabytes takes a while and cannot be interrupted.
	allocated := make(chan []int, 1)
	go func() { allocated <- make([]int, n) }()
	select {
	case s.rows = <-allocated:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	for i := 0; i < n && s.poll(i, 0); i++ {
		s.rows[i] = i + 1
	}
	for !s.attempt() && ctx.Err() == nil {
		clear(s.rising)
		clear(s.falling)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.rows, nil
}

// Complete looks for a solution that keeps the queens of partial, which must be
// at peace. It gives up after a while, so false does not show that there is none.
func Complete(ctx context.Context, partial []int, seed uint64, progress func(done, total int)) ([]int, bool, error) {
	n := len(partial)
	s := newSolver(ctx, n, seed, progress)
	used := make([]bool, n+1)
	for c, row := range partial {
		used[row] = true
		if row == 0 {
			s.columns = append(s.columns, c)
		}
	}
	for row := 1; row <= n; row++ {
		if !used[row] {
			s.rows = append(s.rows, row)
		}
	}
	for range max(3, 20_000/(n+1)) {
		clear(s.rising)
		clear(s.falling)
		for c, row := range partial {
			if row != 0 {
				s.flip(c, row)
			}
		}
		if s.attempt() {
			board := append([]int{}, partial...)
			for i, c := range s.columns {
				board[c] = s.rows[i]
			}
			return board, true, nil
		}
	}
	return nil, false, ctx.Err()
}

type solver struct {
	ctx      context.Context
	progress func(done, total int)
	random   *rand.PCG
	n        int
	columns  []int // those to fill; nil for all of them
	rows     []int // rows[i] is in column(i); negative while its queen is unsettled
	// One bit for each diagonal, set if a settled queen is on it. Counters would
	// be simpler, but bits stay in the processor's cache.
	rising, falling []uint64
}

func newSolver(ctx context.Context, n int, seed uint64, progress func(done, total int)) *solver {
	return &solver{
		ctx: ctx, progress: progress, random: rand.NewPCG(seed, 0x9e3779b97f4a7c15), n: n,
		rising: make([]uint64, n/32+1), falling: make([]uint64, n/32+1),
	}
}

func (s *solver) column(i int) int {
	if s.columns == nil {
		return i
	}
	return s.columns[i]
}

func (s *solver) safe(c, row int) bool {
	up, down := uint(c+row), uint(s.n+c-row)
	return (s.rising[up/64]>>(up%64)|s.falling[down/64]>>(down%64))&1 == 0
}

// flip settles a queen, or lifts a settled one.
func (s *solver) flip(c, row int) {
	up, down := uint(c+row), uint(s.n+c-row)
	s.rising[up/64] ^= 1 << (up % 64)
	s.falling[down/64] ^= 1 << (down % 64)
}

// below returns one of 0..n-1. Its bias, under 2⁻³², does no harm here.
func (s *solver) below(n int) int {
	scaled, _ := bits.Mul64(s.random.Uint64(), uint64(n))
	return int(scaled)
}

// poll reports whether to go on, and now and then how much is done.
func (s *solver) poll(step, done int) bool { return step%pollEvery != 0 || s.report(done) }

func (s *solver) report(done int) bool {
	if s.progress != nil {
		s.progress(done, 4*len(s.rows)) // a step of the sweep costs about three of the shuffle
	}
	return s.ctx.Err() == nil
}

func (s *solver) attempt() bool {
	s.shuffle()
	return s.ctx.Err() == nil && s.mend(s.sweep()) && s.ctx.Err() == nil
}

// shuffle is Fisher and Yates's. Drawing a batch of places before swapping lets
// the processor wait for many cache misses at once.
func (s *solver) shuffle() {
	var places [256]int
	rows := s.rows
	for start := 0; start < len(rows) && s.poll(start, start); start += len(places) {
		batch := places[:min(len(places), len(rows)-start)]
		for k := range batch {
			batch[k] = s.below(start + k + 1)
		}
		for k, j := range batch {
			row := rows[start+k]
			rows[start+k] = rows[j]
			rows[j] = max(row, -row) // an earlier attempt may have left it unsettled
		}
	}
}

// sweep settles what it can, and returns the indexes of the other queens.
func (s *solver) sweep() (unsettled []int) {
	rows, next := s.rows, 0
	for i := 0; i < len(rows) && s.poll(i, len(rows)+3*i); i++ {
		c, settled := s.column(i), false
		for tries := min(patience, len(rows)-i); tries > 0 && !settled; tries-- {
			next++
			if next >= len(rows) || next < i {
				next = i
			}
			settled = s.safe(c, rows[next])
		}
		rows[i], rows[next] = rows[next], rows[i]
		if settled {
			s.flip(c, rows[i])
		} else {
			rows[i], unsettled = -rows[i], append(unsettled, i)
		}
	}
	return unsettled
}

// mend lets an unsettled queen take any other's row if she is safe there. The
// other gets her row in exchange, and may be unsettled in her turn.
func (s *solver) mend(unsettled []int) bool {
	rows := s.rows
	limit := (len(unsettled) + 10) * 20 * min(len(rows), 2000)
	for step := 1; len(unsettled) > 0; step++ {
		if step > limit || !s.poll(step, 4*len(rows)) {
			return false
		}
		k := s.below(len(unsettled))
		i, j := unsettled[k], s.below(len(rows))
		mine, hers := -rows[i], rows[j]
		here, there := s.column(i), s.column(j)
		switch {
		case s.safe(here, mine):
			s.flip(here, mine)
			rows[i] = mine
		case hers < 0:
			rows[i], rows[j] = hers, -mine
			continue
		default:
			s.flip(there, hers)
			if !s.safe(here, hers) {
				s.flip(there, hers)
				continue
			}
			s.flip(here, hers)
			rows[i], rows[j] = hers, -mine
			if !s.safe(there, mine) {
				unsettled[k] = j
				continue
			}
			s.flip(there, mine)
			rows[j] = mine
		}
		unsettled[k] = unsettled[len(unsettled)-1]
		unsettled = unsettled[:len(unsettled)-1]
	}
	return true
}
