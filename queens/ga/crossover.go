package ga

import "queenslab/queens/internal/engine"

// Each crossover here is a value for Evolution's field Cross. It takes two parents of one
// length, turns them into the children in place, and returns them. A run gives it copies.

// OnePoint cuts between two genes, and exchanges the tails in place.
// Name the type of a gene, as in OnePoint[bool].
func OnePoint[T any](r *Rand, a, b []T) ([]T, []T) {
	if n := commonLength("OnePoint", len(a), len(b)); n >= 2 {
		exchange(a, b, 1+r.IntN(n-1), n)
	}
	return a, b
}

// TwoPoint cuts after two different genes, and exchanges what lies between in place.
func TwoPoint[T any](r *Rand, a, b []T) ([]T, []T) {
	if n := commonLength("TwoPoint", len(a), len(b)); n >= 2 {
		i, j := engine.TwoOf(r, n)
		exchange(a, b, 1+min(i, j), 1+max(i, j))
	}
	return a, b
}

// Uniform exchanges each gene in place with probability one half.
func Uniform[T any](r *Rand, a, b []T) ([]T, []T) {
	for i := range commonLength("Uniform", len(a), len(b)) {
		if r.IntN(2) == 1 {
			a[i], b[i] = b[i], a[i]
		}
	}
	return a, b
}

// Blend moves the parents' values of each gene towards each other by a random share of the
// way, in place. So a child stays within any bounds that its parents keep.
func Blend(r *Rand, a, b []float64) ([]float64, []float64) {
	for i := range commonLength("Blend", len(a), len(b)) {
		step := product(r.Float64(), b[i]-a[i])
		a[i], b[i] = a[i]+step, b[i]-step
	}
	return a, b
}

func exchange[T any](a, b []T, from, to int) {
	a, b = a[from:to], b[from:to]
	for i := range a {
		a[i], b[i] = b[i], a[i]
	}
}

func commonLength(function string, a, b int) int {
	if a != b {
		slip(function, "the parents have different lengths, %d and %d", a, b)
	}
	return a
}
