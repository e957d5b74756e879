package chance

import (
	"math"
	"testing"
)

// The exact binomial distribution is the truth that Chernoff's bound is held to.
func TestFalseAlarmsAreAsRareAsDocumented(t *testing.T) {
	logFactorial := func(n int) float64 { v, _ := math.Lgamma(float64(n + 1)); return v }
	for _, c := range []struct {
		tries int
		p     float64
	}{{200, 0.5}, {2000, 1.0 / 6}, {24000, 1.0 / 24}, {4000, 0.1}, {4000, 0.5}, {3000, 0.8}, {2000, 0.3}, {1000, 0.05}} {
		chance := 0.0
		for k := 0; k <= c.tries; k++ {
			if Implausible(k, c.tries, c.p) {
				chance += math.Exp(logFactorial(c.tries) - logFactorial(k) - logFactorial(c.tries-k) + float64(k)*math.Log(c.p) + float64(c.tries-k)*math.Log1p(-c.p))
			}
		}
		if chance > falseAlarm || chance < falseAlarm/1000 {
			t.Errorf("%+v: the chance of a false alarm is %g, want a little under %g", c, chance, falseAlarm)
		}
	}
}
