package lesson

import (
	"fmt"
	"math"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

var (
	neverMoves  = mistake{"It does not move, though a move would help", "Try every row, from 1 to len(b), for the queen of every column. Make each trial on a new copy, or a later one changes the board that you kept."}
	firstUphill = mistake{"It makes a good move, but not the best", "Does it try the last row and the last column? Compare each trial with the best so far, and not with b, and return only after all the loops."}
	manyMoves   = mistake{"It moves more than one queen", "Make each trial from a fresh copy of b, and not from the best so far."}
	notUphill   = mistake{"It makes a move that does not help", "Keep a trial only if it is strictly fitter than the best so far, which starts as b."}
	offTheBoard = mistake{"It puts a queen off the board", "Rows go from 1 to len(b)."}

	oneSeed     = mistake{"Runs share a seed", "The same seed gives the same run, so that is one run, repeated. Give each its own."}
	wholeDivide = mistake{"The division throws away the fraction", "An int divided by an int is an int. Turn both into float64 first."}
	wrongRuns   = mistake{"It does not make so many runs", "Call solves exactly runs times."}
	wrongShare  = mistake{"That is not the share of runs that were solved", "Divide the number solved by the number of runs, to get a number from 0 to 1."}

	unsorted   = mistake{"It takes the middle of the list as given", "The median is in the middle once the values are in order. slices.Sort does that."}
	upperOfTwo = mistake{"Of two middle values, it takes one", "With an even number of values, the median is halfway between the middle two."}
	halfLost   = mistake{"The half is lost", "An int divided by 2 is an int. Turn the sum into a float64 first."}
	isTheMean  = mistake{"That is the mean", "The median is the middle value, however large the largest is."}
)

// BestMove checks a function that returns a board after the best move of one queen within her column, if any helps.
func BestMove(bestMove func(b queens.Board) queens.Board) check.Report {
	return check.That("bestMove", func(t *check.Trial) {
		dice := queens.NewRand(1)
		for trial := range 64 {
			b := make(queens.Board, []int{3, 4, 5, 1, 2, 6, 8, 9}[trial/8])
			for c := range b {
				b[c] = 1 + dice.IntN(len(b))
			}
			for _, start := range []queens.Board{b, afterBestMove(afterBestMove(afterBestMove(b)))} {
				judgeMove(t, start, bestMove)
			}
		}
	})
}

func afterBestMove(b queens.Board) queens.Board {
	best := b
	for col := range b {
		for row := 1; row <= len(b); row++ {
			if moved := withQueen(b, col, row); moved.CountAttacks() < best.CountAttacks() {
				best = moved
			}
		}
	}
	return best
}

func judgeMove(t *check.Trial, b queens.Board, bestMove func(queens.Board) queens.Board) {
	call, given := gocall.Format("bestMove", b), slices.Clone(b)
	var got queens.Board
	t.Call(call, func() { got = bestMove(given) })
	switch {
	case got == nil:
		unwritten.found(t, "%s is nil", call)
	case !slices.Equal(given, b):
		changesIt.found(t, "%s leaves its argument as %s", call, literal(given))
	case len(got) != len(b) || !onBoard(got) || slices.Contains(got, 0):
		offTheBoard.found(t, "%s is %s", call, literal(got))
	}
	best, moved := afterBestMove(b), count(len(b), func(c int) bool { return got[c] != b[c] })
	t.Show(draw.Row(draw.Board(b).Titled("Before"), draw.Board(got).Titled("Yours"), draw.Board(best).Titled("A best one")))
	switch evidence := fmt.Sprintf("%s\ngot  %v\nwant %v, or one as good", call, got, best); {
	case moved > 1:
		manyMoves.found(t, "%s", evidence)
	case moved == 1 && got.CountAttacks() >= b.CountAttacks():
		notUphill.found(t, "%s", evidence)
	case moved == 0 && !slices.Equal(best, b):
		neverMoves.found(t, "%s", evidence)
	case got.CountAttacks() > best.CountAttacks():
		firstUphill.found(t, "%s", evidence)
	}
}

// SuccessRate checks a function that returns the share of so many runs, each with a seed of its own, that succeed.
func SuccessRate(successRate func(runs int, solves func(seed uint64) bool) float64) check.Report {
	return check.That("successRate", func(t *check.Trial) {
		dice := queens.NewRand(1)
		for _, c := range []struct{ runs, solved int }{{4, 1}, {20, 13}, {3, 2}, {7, 0}, {7, 7}, {1, 1}, {1, 0}, {300, 101}} {
			var seeds []uint64
			var got float64
			order := dice.Perm(c.runs)
			call := fmt.Sprintf("%s // where %d of the runs are solved", gocall.Format("successRate", c.runs, gocall.Expr("solves")), c.solved)
			t.Call(call, func() {
				got = successRate(c.runs, func(seed uint64) bool {
					seeds = append(seeds, seed)
					return order[(len(seeds)-1)%c.runs] < c.solved
				})
			})
			switch want := float64(c.solved) / float64(c.runs); {
			case len(seeds) != c.runs:
				wrongRuns.found(t, "%s\nmakes %d calls", call, len(seeds))
			case differentAmong(seeds) < c.runs:
				oneSeed.found(t, "%s\nuses the seeds %v", call, seeds)
			case math.Abs(got-want) < 1e-6:
			case got == 0 && isOneIfAllSolved(t, successRate):
				wholeDivide.found(t, "%s\ngot  0\nwant %v", call, want)
			default:
				wrongShare.found(t, "%s\ngot  %v\nwant %v", call, got, want)
			}
		}
	})
}

// isOneIfAllSolved tells a division of ints from a result that is always 0.
func isOneIfAllSolved(t *check.Trial, successRate func(int, func(uint64) bool) float64) (isOne bool) {
	call := gocall.Format("successRate", 4, gocall.Expr("func(uint64) bool { return true }"))
	t.Call(call, func() { isOne = successRate(4, func(uint64) bool { return true }) == 1 })
	return isOne
}

// Median checks a function that returns the middle one of some values, or the mean of the middle two.
func Median(median func(values []int) float64) check.Report {
	return check.Against("median", 12, func(in *check.Input) (want, got any) {
		values := numbers(in, -50, 10000)
		describe(in, "median", values)
		sorted := slices.Sorted(slices.Values(values))
		low, high := (len(values)-1)/2, len(values)/2
		sum := 0
		for _, v := range values {
			sum += v
		}
		unsorted.gives(in, float64(values[low]+values[high])/2)
		upperOfTwo.gives(in, float64(sorted[high]))
		halfLost.gives(in, float64((sorted[low]+sorted[high])/2))
		upperOfTwo.gives(in, float64(sorted[low]))
		unsorted.and(upperOfTwo).gives(in, float64(values[high]))
		unsorted.and(halfLost).gives(in, float64((values[low]+values[high])/2))
		isTheMean.gives(in, float64(sum)/float64(len(values)))
		return float64(sorted[low]+sorted[high]) / 2, median(values)
	})
}
