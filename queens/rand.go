package queens

import (
	"math/bits"
	"math/rand/v2"

	"queenslab/queens/internal/dice"
	"queenslab/queens/internal/engine"
	"queenslab/queens/internal/watch"
)

// A Rand is a repeatable source of random choices: the same seed gives the same
// choices on every machine. It is for one goroutine at a time.
type Rand struct {
	source rand.PCG
	onCut  func(cut int) // told where a Recombination cuts, for the story of a birth
}

// NewRand returns a source that starts from seed.
func NewRand(seed uint64) *Rand {
	r := new(Rand)
	r.source.Seed(scatter(seed), scatter(^seed))
	return r
}

// scatter is SplitMix64. It makes seeds 1, 2, 3 start unrelated streams.
func scatter(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// unseeded serves the package's casual functions, which share no state.
func unseeded() *Rand { return NewRand(dice.Seed()) }

// IntN returns one of 0..n-1, each as likely as any other.
func (r *Rand) IntN(n int) int {
	if n <= 0 {
		slip("Rand.IntN", "n must be at least 1, not %d", n)
	}
	// Lemire's method: scale 64 random bits, and redraw the few that would bias.
	for {
		scaled, fraction := bits.Mul64(r.source.Uint64(), uint64(n))
		if fraction >= uint64(n) || fraction >= -uint64(n)%uint64(n) {
			return int(scaled)
		}
	}
}

// Float64 returns a number from 0 up to, but not including, 1.
func (r *Rand) Float64() float64 { return float64(r.source.Uint64()>>11) / (1 << 53) }

// NormFloat64 returns a number from the normal distribution with mean 0 and standard deviation 1.
// Its last digit can differ between processors.
func (r *Rand) NormFloat64() float64 { return rand.New(&r.source).NormFloat64() }

// Perm returns 0..n-1 in random order.
func (r *Rand) Perm(n int) []int {
	checkSize("Rand.Perm", n, MaxSize)
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	r.shuffle(order)
	return order
}

// shuffle is the Fisher–Yates shuffle. Each place takes one of the values not
// yet placed; drawing from all of them instead would favour some orders.
func (r *Rand) shuffle(values []int) {
	for i := len(values) - 1; i > 0; i-- {
		j := r.IntN(i + 1)
		values[i], values[j] = values[j], values[i]
	}
}

// twoOf returns two different numbers out of 0..n-1.
func (r *Rand) twoOf(n int) (i, j int) {
	watch.Called("mutation")
	return engine.TwoOf(r, n)
}
