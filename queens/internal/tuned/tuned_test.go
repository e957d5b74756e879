package tuned_test

import (
	"slices"
	"testing"

	"queenslab/queens"
	"queenslab/queens/internal/tuned"
)

func TestTwinsAgreeWithThePlainOperators(t *testing.T) {
	r := queens.NewRand(1)
	for n := range 135 {
		s, diagonal := tuned.New(n), r.RandomGenotype(n)
		slices.Sort(diagonal)
		for cut := range n + 1 {
			a, b := r.RandomGenotype(n), r.RandomGenotype(n)
			if cut%7 == 0 {
				a = diagonal
			}
			const untouched = -1
			room := slices.Repeat([]int{untouched}, n+tuned.Slack+4)
			s.Crossfill(room[:n:n+tuned.Slack], a, b, cut)
			if want, _ := queens.Crossfill(a, b, cut); !slices.Equal(room[:n], want) || slices.Max(room[n+tuned.Slack:]) != untouched {
				t.Fatalf("%v and %v, cut at %d, give %v, want %v", a, b, cut, room, want)
			}
			if got := s.Attacks(a); got != a.CountAttacks() {
				t.Fatalf("%v has %d attacks, not %d", a, a.CountAttacks(), got)
			}
		}
	}
}
