package check

import "math"

// falseAlarm bounds the chance that one call of implausible accuses a correct function.
const falseAlarm = 1e-9

// implausible reports whether an event of probability p, with 0 < p < 1, came up
// too often or too seldom. By Chernoff's bound, a count at least this far out
// on one side has a probability of at most exp(-tries × divergence).
func implausible(count, tries int, p float64) bool {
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
