package queens

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func mustRun(t *testing.T, x Experiment, n int, m Method) Summary {
	t.Helper()
	s, err := x.Run(n, m)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestTextbookSettingSolvesTenQueens(t *testing.T) {
	s := mustRun(t, Experiment{Runs: 1000, Seed: 1}, 10, Evolution{})
	if s.Rate < 0.98 || math.Abs(s.Quartiles[1]-784) > 80 {
		t.Error(s)
	}
}

// The default parts are tuned to work in place. Plugging in the plain ones, which
// make the same random choices, must give the very same run.
func TestTunedPartsMatchThePlainOnes(t *testing.T) {
	for model, selection := range map[Model]Selection{SteadyState: BestTwoOfFive, Generational: Tournament(3)} {
		for n := range 20 {
			tuned := Evolution{Model: model, Population: 21, Evaluations: 700}
			plain := tuned
			plain.Genotype, plain.Select, plain.Crossover, plain.Mutation = (*Rand).RandomGenotype, selection, NoCut(Crossover), SwapMutation
			plain.Own.MeasureFitness = MeasureFitness
			if !reflect.DeepEqual(slices.Collect(tuned.Generations(n, 1)), slices.Collect(plain.Generations(n, 1))) {
				t.Errorf("%s, n = %d: the runs differ", model, n)
			}
		}
	}
}

func TestEveryCombinationOfPartsRuns(t *testing.T) {
	for _, model := range []Model{SteadyState, Generational} {
		for _, selection := range []Selection{Tournament(2), BestTwoOfFive, Roulette, Rank} {
			for _, crossover := range recombinations {
				for _, mutation := range mutations {
					e := Evolution{Model: model, Select: selection, Crossover: crossover, Mutation: mutation,
						Population: 9, Evaluations: 60, Elite: 2, RejectDuplicates: true, CrossoverRate: Rate(0.7)}
					for _, n := range []int{2, 9} {
						r, err := e.Run(n, 1)
						if err != nil || r.Fitness != MeasureFitness(r.Board) || !r.Solved && r.Evaluations != 60 {
							t.Fatal(r, err)
						}
					}
				}
			}
		}
	}
}

func TestGenerationsDescribeTheirPopulation(t *testing.T) {
	for _, e := range []Evolution{{Population: 15, Evaluations: 500}, {Population: 15, Evaluations: 500, Model: Generational, Elite: 1}} {
		var last Generation
		for g := range e.Generations(14, 3) {
			var fitness []int
			sum, differences := 0, 0
			for i, b := range g.Population {
				fitness, sum = append(fitness, MeasureFitness(b)), sum+MeasureFitness(b)
				for _, other := range g.Population[:i] {
					differences += len(b.Differences(other))
				}
			}
			if len(fitness) != 15 || g.Best != slices.Max(fitness) || g.Worst != slices.Min(fitness) || g.Mean != float64(sum)/15 ||
				g.Diversity != float64(differences)/(14*15*7) || MeasureFitness(g.Board) != g.Best || g.Best < last.Best {
				t.Fatalf("%v does not describe %v", g, g.Population)
			}
			last = g
		}
		if r, _ := e.Run(14, 3); r.Evaluations != last.Evaluations || r.Fitness != last.Best || last.Number < 5 {
			t.Errorf("Run gives %v but the last generation is %v", r, last)
		}
	}
}

func TestBirthsReplayTheRun(t *testing.T) {
	for _, reject := range []bool{false, true} {
		e := Evolution{Population: 12, Evaluations: 601, Crossover: RandomCut(Crossfill), RejectDuplicates: reject}
		generations := slices.Collect(e.Generations(16, 2))
		population, rejected := generations[0].Population, 0
		for birth := range e.Births(16, 2) {
			for _, p := range birth.Parents {
				wantBoard(t, p.Board, population[p.Index])
			}
			first, second := Crossfill(birth.Parents[0].Board, birth.Parents[1].Board, birth.Cuts[0])
			for i, c := range birth.Children {
				wantBoard(t, c.Unmutated, []Board{first, second}[i])
				duplicate := slices.ContainsFunc(population, func(b Board) bool { return slices.Equal(b, c.Board) })
				if moved := len(c.Board.Differences(c.Unmutated)); moved != 0 && moved != 2 || c.Rejected != (reject && duplicate) {
					t.Fatal(birth)
				}
				if c.Rejected {
					rejected++
					continue
				}
				if slices.ContainsFunc(population, func(b Board) bool { return MeasureFitness(b) < c.Replaced.Fitness }) {
					t.Fatalf("not the worst was replaced:\n%v", birth)
				}
				population[c.Replaced.Index] = c.Board
			}
		}
		if !reflect.DeepEqual(population, generations[len(generations)-1].Population) || reject && rejected == 0 {
			t.Errorf("the births, of which %d were rejected, do not lead to the last generation", rejected)
		}
	}
}

func TestRateZeroMeansNever(t *testing.T) {
	births := slices.Collect(Evolution{MutationRate: Rate(0), CrossoverRate: Rate(0), Evaluations: 200}.Births(20, 1))
	for _, b := range births {
		wantBoard(t, b.Children[0].Board, b.Parents[0].Board)
	}
	if len(births) != 50 {
		t.Errorf("%d births, want 50", len(births))
	}
}

func TestEliteSurvivesReplace(t *testing.T) {
	fittest := func(_ *Rand, fitness []int) int { return slices.Index(fitness, slices.Max(fitness)) }
	for elite, wantLoss := range []bool{true, false} {
		best, lost := 0, false
		for g := range (Evolution{Population: 10, Evaluations: 300, Elite: elite, Replace: fittest}).Generations(20, 1) {
			best, lost = max(best, g.Best), lost || g.Best < best
		}
		if lost != wantLoss {
			t.Errorf("with an elite of %d, best lost = %v", elite, lost)
		}
	}
}

func TestOwnOperatorsGetCopiesAndRepeat(t *testing.T) {
	experiment := func() Summary {
		r := NewRand(1) // shared by all runs, which is safe only on one worker
		return mustRun(t, Experiment{Runs: 20, Workers: 4}, 8, Evolution{Own: Operators{
			RandomGenotype: r.RandomGenotype,
			Mutate:         func(g Board, p float64) Board { defer clear(g); return r.Mutate(g, p) },
			Crossover:      func(a, b Board) (Board, Board) { defer clear(a); defer clear(b); return Crossover(a, b) },
			MeasureFitness: func(g Board) int { defer clear(g); return MeasureFitness(g) },
		}})
	}
	if s := experiment(); s.Solved < 19 || !reflect.DeepEqual(s, experiment()) {
		t.Errorf("%v, or it did not repeat", s)
	}
}

func TestAFlatteringFitnessSolvesNothing(t *testing.T) {
	r, _ := Evolution{Evaluations: 50, Own: Operators{MeasureFitness: func(g Board) int { return MaxFitness(len(g)) }}}.Run(20, 1)
	if r.Solved || r.Evaluations != 50 {
		t.Error(r)
	}
}

func TestEvolutionNamesTheFault(t *testing.T) {
	line := func(*Rand, int) Board { return Board{1, 2, 3, 4} }
	for want, e := range map[string]Evolution{
		"RandomGenotype(4) returned [0 1 2 3], which holds 0": {Own: Operators{RandomGenotype: func(int) Board { return Board{0, 1, 2, 3} }}},
		"Genotype(4) returned [], which has 0 genes, not 4":   {Genotype: func(*Rand, int) Board { return nil }},
		"Mutate([1 2 3 4], 0.8) returned [2 2 3 4], which holds 2 twice": {Genotype: line,
			Own: Operators{Mutate: func(g Board, _ float64) Board { g[0] = g[1]; return g }}},
		"Mutation([1 2 3 4]) returned [1]": {Genotype: line, Mutation: func(_ *Rand, g Board) Board { return g[:1] }},
		"Crossover([1 2 3 4], [1 2 3 4]) returned [1 2 3 4] and [1 2], and child 2": {Genotype: line,
			Own: Operators{Crossover: func(a, b Board) (Board, Board) { return a, b[:2] }}},
		"Select returned 0 and 100":                   {Genotype: line, Select: func(_ *Rand, f []int) (int, int) { return 0, len(f) }},
		"Replace returned -1":                         {Genotype: line, Replace: func(*Rand, []int) int { return -1 }},
		"population must be from 2":                   {Population: 1},
		"not 1000000000":                              {Population: 1e9},
		"elite must be from 0 to 99":                  {Elite: 100},
		"cannot be -5":                                {Evaluations: -5},
		`not "island"`:                                {Model: "island"},
		"mutation rate must be from 0 to 1, not 80":   {MutationRate: Rate(80)},
		"crossover rate must be from 0 to 1, not NaN": {CrossoverRate: Rate(math.NaN())},
		"not both":                                    {Mutation: SwapMutation, Own: Operators{Mutate: Mutate}},
		"no use for Replace":                          {Model: Generational, Replace: func(*Rand, []int) int { return 0 }},
	} {
		if _, err := e.Run(4, 1); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		wantPanic(t, want, func() { _ = slices.Collect(e.Generations(4, 1)) })
	}
}

func TestGenerationsAllocateNothing(t *testing.T) {
	for _, e := range []Evolution{{}, {Model: Generational}, {Model: Generational, Elite: 3, RejectDuplicates: true}} {
		allocations := func(evaluations int) float64 {
			e.Evaluations = evaluations
			return testing.AllocsPerRun(3, func() { _, _ = e.Run(100, 1) })
		}
		if short, long := allocations(300), allocations(5000); long != short {
			t.Errorf("%v allocations in 3 generations, but %v in 50", short, long)
		}
	}
}

func BenchmarkEvolution(b *testing.B) {
	for _, n := range []int{10, 100} {
		for name, e := range map[string]Evolution{
			"tuned": {Model: Generational},
			"plain": {Model: Generational, Crossover: NoCut(Crossover), Mutation: SwapMutation, Own: Operators{MeasureFitness: MeasureFitness}},
		} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				evaluations := 0
				for seed := uint64(0); b.Loop(); seed++ {
					r, _ := e.Run(n, seed)
					evaluations += r.Evaluations
				}
				b.ReportMetric(float64(evaluations)/b.Elapsed().Seconds(), "evaluations/s")
			})
		}
	}
}
