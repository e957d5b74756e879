package queens

import (
	"reflect"
	"slices"
	"testing"
)

func TestPlainBacktrackingMatchesSolve(t *testing.T) {
	for n := range 16 {
		got, found := plainBacktracking(n, nil)
		if want, solvable := Solve(n); found != solvable || !slices.Equal(got, want) {
			t.Errorf("n = %d: got %v %v, want %v %v", n, got, found, want, solvable)
		}
	}
}

func TestPlainEvolutionMatchesEvolution(t *testing.T) {
	for _, n := range []int{0, 1, 2, 3, 4, 8, 10, 13, 30} {
		for seed := range uint64(8) {
			got, err := MethodFunc(plainEvolution).Run(n, seed)
			if want, _ := (Evolution{}).Run(n, seed); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("n = %d, seed %d: got %v (%v), want %v", n, seed, got, err, want)
			}
		}
	}
}
