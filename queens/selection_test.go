package queens

import (
	"math"
	"testing"
)

func TestSelectionOdds(t *testing.T) {
	const draws = 40_000
	fitness := []int{30, 0, 10, 60, 20, 80}
	for name, c := range map[string]struct {
		pick    Selection
		weights []float64 // for either parent
	}{
		"roulette":     {Roulette, []float64{30, 0, 10, 60, 20, 80}},
		"rank":         {Rank, []float64{4, 1, 2, 5, 3, 6}},
		"tournament 1": {Tournament(1), []float64{1, 1, 1, 1, 1, 1}},
		"tournament 3": {Tournament(3), []float64{37, 1, 7, 61, 19, 91}}, // rank³ - (rank-1)³
		"2 of 5":       {BestTwoOfFive, []float64{2, 0, 0, 5, 0, 5}},     // one of the six is left out
	} {
		r, picked, total := NewRand(8), make([]float64, len(fitness)), 0.0
		for range draws / 2 {
			i, j := c.pick(r, fitness)
			picked[i]++
			picked[j]++
		}
		for _, w := range c.weights {
			total += w
		}
		for i, w := range c.weights {
			if p := w / total; math.Abs(picked[i]-p*draws) > 4*math.Sqrt(draws*p*(1-p)) {
				t.Errorf("%s picked member %d %v times, want about %.0f", name, i, picked[i], p*draws)
			}
		}
	}
}

func TestSelectionEdges(t *testing.T) {
	r := NewRand(9)
	if i, j := BestTwoOfFive(r, []int{3, 9}); i != 1 || j != 0 {
		t.Errorf("got %d and %d out of a population of two", i, j)
	}
	if i, j := Roulette(r, []int{0, 0}); i > 1 || j > 1 {
		t.Errorf("got %d and %d from an empty wheel", i, j)
	}
	wantPanic(t, "fitness of -1", func() { Roulette(r, []int{1, -1}) })
	wantPanic(t, "not 0", func() { Tournament(0) })
	wantPanic(t, "not 1", func() { Rank(r, []int{1}) })
}
