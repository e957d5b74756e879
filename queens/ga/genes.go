package ga

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"queenslab/queens"
)

// Most functions in this file return a value for Evolution's field Random or Mutate.
// A mutation changes its genome in place, and returns it. A run gives it a copy.

// maxGenes is the longest genome that the ready operators make.
const maxGenes = 1_000_000

// RandomBits makes genomes of n bits.
func RandomBits(n int) func(r *Rand) []bool {
	return randomGenes("RandomBits", n, func(r *Rand) bool { return r.IntN(2) == 1 })
}

// FlipBits flips each bit in place with probability p. The usual p is 1/n for n bits.
func FlipBits(p float64) func(r *Rand, g []bool) []bool {
	return mutateGenes("FlipBits", p, func(_ *Rand, bit bool) bool { return !bit })
}

// Ones counts the bits that are set.
func Ones(bits []bool) int {
	count := 0
	for _, bit := range bits {
		if bit {
			count++
		}
	}
	return count
}

// RandomInts makes genomes of n numbers, each one of 0..k-1.
func RandomInts(n, k int) func(r *Rand) []int {
	checkChoices("RandomInts", k)
	return randomGenes("RandomInts", n, func(r *Rand) int { return r.IntN(k) })
}

// ResetInts draws each gene afresh from 0..k-1, in place, with probability p.
func ResetInts(p float64, k int) func(r *Rand, g []int) []int {
	checkChoices("ResetInts", k)
	return mutateGenes("ResetInts", p, func(r *Rand, _ int) int { return r.IntN(k) })
}

// RandomReals makes genomes of n numbers, each from low up to high.
func RandomReals(n int, low, high float64) func(r *Rand) []float64 {
	if !(low <= high) || math.IsInf(high-low, 0) {
		slip("RandomReals", "no number can be drawn from %v up to %v", low, high)
	}
	return randomGenes("RandomReals", n, func(r *Rand) float64 { return low + product(r.Float64(), high-low) })
}

// Gaussian adds normal noise with standard deviation sigma to each gene, in place, with
// probability p. A gene that this takes below low or above high is put back there.
func Gaussian(p, sigma, low, high float64) func(r *Rand, g []float64) []float64 {
	if !(sigma >= 0) {
		slip("Gaussian", "the standard deviation cannot be %v", sigma)
	}
	if !(low <= high) {
		slip("Gaussian", "no number lies from %v up to %v", low, high)
	}
	return mutateGenes("Gaussian", p, func(r *Rand, x float64) float64 {
		return min(max(x+product(sigma, r.NormFloat64()), low), high)
	})
}

// RandomOrder makes permutations of 1..n. The mutations and crossovers of package queens suit
// them, such as [queens.InversionMutation] and queens.RandomSegment(queens.OrderCrossover).
func RandomOrder(n int) func(r *Rand) queens.Board {
	checkLength("RandomOrder", n)
	return func(r *Rand) queens.Board { return r.RandomGenotype(n) }
}

func randomGenes[T any](function string, n int, gene func(*Rand) T) func(*Rand) []T {
	checkLength(function, n)
	return func(r *Rand) []T {
		g := make([]T, n)
		for i := range g {
			g[i] = gene(r)
		}
		return g
	}
}

func mutateGenes[T any](function string, p float64, change func(*Rand, T) T) func(*Rand, []T) []T {
	if !(p >= 0 && p <= 1) {
		slip(function, "the probability %v is not between 0 and 1", p)
	}
	coin := newCoin(p)
	return func(r *Rand, g []T) []T {
		for i := range coin.heads(r, len(g)) {
			g[i] = change(r, g[i])
		}
		return g
	}
}

// A coin is tossed for each gene. Heads are rare, so it saves time to draw how long the wait for the next one is.
// Element i is the chance that there is a head within i+1 tosses.
type coin [128]float64

func newCoin(p float64) *coin {
	c, allTails := new(coin), 1.0
	for i := range c {
		allTails = product(allTails, 1-p)
		c[i] = 1 - allTails
	}
	return c
}

// heads yields which of n tosses come up heads.
func (c *coin) heads(r *Rand, n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := 0; i < n; {
			// The tails are the elements that are no greater than a random number.
			tails, _ := slices.BinarySearch(c[:], math.Nextafter(r.Float64(), 1))
			i += tails
			if tails == len(c) {
				continue // no head yet, and a coin has no memory
			}
			if i >= n || !yield(i) {
				return
			}
			i++
		}
	}
}

// product rounds x*y at once. Otherwise some processors would fuse it with an addition, and get another last digit.
func product(x, y float64) float64 { return float64(x * y) }

func checkLength(function string, n int) {
	if n < 0 || n > maxGenes {
		slip(function, "the number of genes must be from 0 to %d, not %d", maxGenes, n)
	}
}

func checkChoices(function string, k int) {
	if k < 1 {
		slip(function, "a gene needs at least 1 value to choose from, not %d", k)
	}
}

// slip panics with a sentence about a mistake in a call to the named function.
func slip(function, format string, args ...any) {
	panic("ga." + function + ": " + fmt.Sprintf(format, args...))
}
