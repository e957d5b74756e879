// Package stats sums up repeated runs, for the experiments of packages queens and ga and for box plots.
package stats

import (
	"fmt"
	"math"
	"slices"
)

// Quartiles sorts the numbers, and interpolates between neighbours as R, NumPy and spreadsheets do.
func Quartiles(numbers []float64) (three [3]float64) {
	slices.Sort(numbers)
	for q := 0; q < 3 && len(numbers) > 0; q++ {
		quarters := (q + 1) * (len(numbers) - 1)
		below, above := numbers[quarters/4], numbers[(quarters+3)/4]
		if share := float64(quarters%4) / 4; math.IsInf(below, 0) || below == above {
			three[q] = below
		} else {
			three[q] = below + float64((above-below)*share)
		}
	}
	return three
}

// Wilson returns the 95% confidence interval of a success rate. Unlike the simpler
// p ± 1.96σ, it stays honest when nearly every run succeeds.
func Wilson(successes, trials int) (low, high float64) {
	return wilsonLow(successes, trials), 1 - wilsonLow(trials-successes, trials)
}

func wilsonLow(successes, trials int) float64 {
	const z = 1.959963984540054
	if successes == 0 {
		return 0
	}
	k, n := float64(successes), float64(trials)
	// The conversion stops a compiler fusing two operations on some machines only.
	return (k + z*z/2 - float64(z*math.Sqrt(k*(n-k)/n+z*z/4))) / (n + z*z)
}

// Successes words how many runs were solved, and the quartiles of the evaluations that those took.
func Successes(solved, runs int, evaluations [3]float64) string {
	percent := 100 * float64(solved) / float64(max(runs, 1))
	if solved > 0 && solved < runs { // rounding must not turn nearly all into all, or a few into none
		percent = min(max(percent, 0.1), 99.9)
	}
	low, high := Wilson(solved, runs)
	text := fmt.Sprintf("solved %d of %d (%.1f%%, 95%% interval %.1f%% to %.1f%%)",
		solved, runs, percent, math.Floor(1000*low)/10, math.Ceil(1000*high)/10)
	if q := evaluations; solved > 0 {
		text += fmt.Sprintf("; evaluations when solved: median %.0f, quartiles %.0f and %.0f", q[1], q[0], q[2])
	}
	return text
}
