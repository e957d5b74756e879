package queens

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

func methods(evaluations int) []Method {
	return []Method{
		Evolution{Evaluations: evaluations}, Evolution{Evaluations: evaluations, Model: Generational},
		RandomSearch{Evaluations: evaluations}, HillClimbing{Evaluations: evaluations, Sideways: 5, Restart: true},
		Annealing{Evaluations: evaluations}, MinConflicts{Evaluations: evaluations},
	}
}

func TestEveryMethodReportsTheTruth(t *testing.T) {
	for _, budget := range []int{1, 7, 1500} {
		for _, m := range methods(budget) {
			for n := range 10 {
				s := mustRun(t, Experiment{Runs: 8, Workers: 1}, n, m)
				for _, r := range s.Results {
					if len(r.Board) != n || r.Solved != r.Board.IsSolution() || r.Fitness != MeasureFitness(r.Board) ||
						r.Evaluations > budget || !r.Solved && r.Evaluations != budget {
						t.Fatalf("%T, n = %d: %v", m, n, r)
					}
				}
				if budget > 7 && n <= 8 && (s.Solved > 0) != (allCounts[n] > 0) {
					t.Errorf("%T, n = %d: %v", m, n, s)
				}
				if !reflect.DeepEqual(s, mustRun(t, Experiment{Runs: 8, Workers: 3}, n, m)) {
					t.Errorf("%T, n = %d: the workers changed the outcome", m, n)
				}
			}
		}
	}
	for _, m := range methods(0) {
		for _, n := range []int{-1, 1e9} {
			if _, err := m.Run(n, 1); !strings.Contains(fmt.Sprint(err), fmt.Sprint("not ", n)) {
				t.Errorf("%T, n = %d: %v", m, n, err)
			}
		}
	}
	for _, m := range []Method{Annealing{Temperature: -1}, Annealing{Cooling: 2}, HillClimbing{Sideways: -1}, nil,
		MethodFunc(func(*Rand, int) (Board, int) { return Board{1}, 1 })} {
		if _, err := (Experiment{}).Run(8, m); err == nil {
			t.Errorf("%#v was accepted", m)
		}
	}
}

// Russell and Norvig: 14% succeed, in about 4 steps, and 94% with sideways moves.
func TestHillClimbingMatchesTheBook(t *testing.T) {
	plain := mustRun(t, Experiment{Runs: 3000}, 8, HillClimbing{})
	sideways := mustRun(t, Experiment{Runs: 3000}, 8, HillClimbing{Sideways: 100, Evaluations: 1e6})
	if math.Abs(plain.Rate-0.14) > 0.02 || math.Abs(sideways.Rate-0.94) > 0.015 {
		t.Errorf("%v\n%v", plain, sideways)
	}
	steps := 0
	for _, r := range plain.Results {
		if r.Solved {
			steps += len(slices.Collect(HillClimbing{}.Moves(8, r.Seed))) - 1
		}
	}
	if mean := float64(steps) / float64(plain.Solved); math.Abs(mean-4) > 0.3 {
		t.Errorf("%.2f steps to a solution", mean)
	}
}

func TestRandomSearchMatchesTheOdds(t *testing.T) {
	want := 1 - math.Pow(1-92.0/40320, 300)
	if s := mustRun(t, Experiment{Runs: 2000}, 8, RandomSearch{Evaluations: 300}); math.Abs(s.Rate-want) > 0.04 {
		t.Errorf("%v, want %.3f", s, want)
	}
}

func TestMovesReplayTheRun(t *testing.T) {
	for _, m := range []interface {
		Method
		Moves(n int, seed uint64) iter.Seq[Move]
	}{HillClimbing{Sideways: 3, Restart: true}, Annealing{}, MinConflicts{}} {
		for seed := range uint64(20) {
			var last Move
			for move := range m.Moves(8, seed) {
				for i, from := range move.From {
					if last.Board[from.Column-1] != from.Row || move.Kind != slope(last.Fitness, move.Fitness) {
						t.Fatalf("%T: %v after %v", m, move, last.Board)
					}
					last.Board[from.Column-1] = move.To[i].Row
				}
				if move.Fitness != MeasureFitness(move.Board) || move.Kind != Started && !slices.Equal(last.Board, move.Board) {
					t.Fatalf("%T: %v does not lead to %v", m, move, move.Board)
				}
				last = move
			}
			if r, _ := m.Run(8, seed); r.Solved != last.Solved || r.Solved && !slices.Equal(r.Board, last.Board) {
				t.Errorf("%T: Run gives %v but the last move is %v", m, r, last)
			}
		}
	}
}

func TestSummaryStatistics(t *testing.T) {
	// Newcombe (1998) gives Wilson's interval for 81 of 263 as 0.2553 to 0.3662.
	results := make([]Result, 263)
	for i := range 81 {
		results[i] = Result{Solved: true, Evaluations: 81 - i}
	}
	if s := summarize(results); fmt.Sprintf("%.4f %.4f %v", s.Low, s.High, s.Quartiles) != "0.2553 0.3662 [21 41 61]" {
		t.Errorf("%#v", s)
	}
	if s := summarize(results[77:81]); s.High != 1 || s.Quartiles != [3]float64{1.75, 2.5, 3.25} {
		t.Errorf("%#v", s)
	}
}

func TestLongWorkStopsWhenCancelled(t *testing.T) {
	drain := func(ctx context.Context, boards iter.Seq[Board]) error {
		for range boards {
		}
		return ctx.Err()
	}
	work := map[string]func(context.Context) error{
		"Solve":    func(ctx context.Context) error { _, _, err := SolveContext(ctx, 200); return err },
		"Complete": func(ctx context.Context) error { _, _, err := CompleteContext(ctx, make(Board, 1000)); return err },
		"Distinct": func(ctx context.Context) error { return drain(ctx, DistinctSolutionsContext(ctx, 200)) },
		"Count":    func(ctx context.Context) error { _, err := CountContext(ctx, 27); return err },
		"Repair":   func(ctx context.Context) error { _, _, err := RepairContext(ctx, 2e7, 1); return err },
		"Steps": func(ctx context.Context) error {
			for range StepsContext(ctx, 200) {
			}
			return ctx.Err()
		},
		"Generations": func(ctx context.Context) error {
			for range (Evolution{Evaluations: math.MaxInt}).GenerationsContext(ctx, 3, 1) {
			}
			return ctx.Err()
		},
	}
	for i, m := range methods(math.MaxInt) {
		work[fmt.Sprintf("%d %T", i, m)] = func(ctx context.Context) error {
			_, err := Experiment{}.RunContext(ctx, maxSearch, m)
			return err
		}
	}
	for name, f := range work {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		if err := f(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", name, err)
		}
		cancel()
	}
}
