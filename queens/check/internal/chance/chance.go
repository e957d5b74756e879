// Package chance tells a count that is wrong from one that is only unlucky.
package chance

import "math"

// falseAlarm bounds the chance that one call of Implausible accuses a correct function.
const falseAlarm = 1e-9

// Implausible reports whether an event of probability p, from 0 to 1, came up
// too often or too seldom. By Chernoff's bound, a count at least this far out
// on one side has a probability of at most exp(-tries × divergence).
func Implausible(count, tries int, p float64) bool {
	term := func(seen, expected float64) float64 {
		if seen == 0 {
			return 0
		}
		return seen * math.Log(seen/expected)
	}
	share := float64(count) / float64(tries)
	divergence := term(share, p) + term(1-share, 1-p)
	return float64(tries)*divergence > math.Log(2/falseAlarm)
}
