package ga_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"queenslab/queens"
	"queenslab/queens/ga"
)

func ones(bits []bool) float64 { return float64(ga.Ones(bits)) }

func oneMax() ga.Evolution[[]bool] {
	return ga.Evolution[[]bool]{Random: ga.RandomBits(100), Mutate: ga.FlipBits(0.01), Cross: ga.OnePoint[bool], Fitness: ones}
}

func mustRun[G any](t *testing.T, e ga.Evolution[G], seed uint64) ga.Result[G] {
	t.Helper()
	result, err := e.Run(seed)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestQueensEvolveAsInPackageQueens(t *testing.T) {
	const n = 9
	oldest := func(r *queens.Rand, size int) int { return r.IntN(size) }
	for i, c := range []struct {
		theirs queens.Evolution
		ours   ga.Evolution[queens.Board]
	}{
		{},
		{queens.Evolution{Model: queens.Generational, Elite: 3, RejectDuplicates: true}, ga.Evolution[queens.Board]{Model: ga.Generational, Elite: 3, RejectDuplicates: true}},
		{queens.Evolution{Select: queens.Rank, CrossoverRate: new(0.5)}, ga.Evolution[queens.Board]{Select: ga.Rank, CrossoverRate: new(0.5)}},
		{
			queens.Evolution{Select: queens.Tournament(4), Elite: 2, Replace: func(r *queens.Rand, f []int) int { return oldest(r, len(f)) }},
			ga.Evolution[queens.Board]{Select: ga.Tournament(4), Elite: 2, Replace: func(r *ga.Rand, f []float64) int { return oldest(r, len(f)) }},
		},
	} {
		e := c.ours
		e.Random, e.Mutate, e.Cross, e.MutationRate = ga.RandomOrder(n), queens.SwapMutation, queens.NoCut(queens.Crossover), new(0.8)
		e.Fitness, e.Minimise, e.Target = func(b queens.Board) float64 { return float64(b.CountAttacks()) }, true, new(0.0)
		e.Workers = 2
		want, _ := queens.Experiment{Runs: 10}.Run(n, c.theirs)
		got, err := e.Experiment(10)
		if err != nil || got.Solved != want.Solved || got.Evaluations != want.Quartiles || got.Low != want.Low {
			t.Errorf("case %d: got %v (%v), want %v", i, got, err, want)
		}
		if best := mustRun(t, e, 3).Best; !slices.Equal(best, want.Results[3].Board) {
			t.Errorf("case %d: got %v, want %v", i, best, want.Results[3].Board)
		}
	}
}

func TestStopping(t *testing.T) {
	e, calls := oneMax(), 0
	e.Fitness, e.Evaluations = func(g []bool) float64 { calls++; return ones(g) }, 251
	if r := mustRun(t, e, 1); r.Stop != ga.Spent || calls != 251 || r.Evaluations != 251 || len(r.History) != 3 {
		t.Errorf("on a budget: %v, after %d calls, with the history %v", r, calls, r.History)
	}
	e.Evaluations, e.Target = 0, new(80.0)
	if r := mustRun(t, e, 1); r.Stop != ga.Solved || strings.Count(fmt.Sprint(r.Best), "true") != int(r.Fitness) || r.Fitness < 80 || r.History[len(r.History)-2].Best >= 80 {
		t.Errorf("with a target: %v, with the history %v", r, r.History)
	}
	e.Evaluations, e.Target, e.Stagnation = 1_000_000, nil, 7
	r := mustRun(t, e, 1)
	if last := r.History[len(r.History)-9:]; r.Stop != ga.Stagnated || last[0].Best == r.Fitness || last[1].Best != r.Fitness {
		t.Errorf("on stagnation: %v, ending with %v", r, last)
	}
	ctx, cancel := context.WithCancel(t.Context())
	e.Progress = func(ga.Generation, []bool) { cancel() }
	if _, err := e.RunContext(ctx, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

// Functions that change, share and spoil their arguments must give the run that careful ones do.
func TestFunctionsGetCopies(t *testing.T) {
	type genome struct {
		rows  [2][]int
		extra map[string][]int
	}
	random := func(r *ga.Rand) genome {
		return genome{[2][]int{r.Perm(3), r.Perm(3)}, map[string][]int{"k": r.Perm(3)}}
	}
	mutate := func(r *ga.Rand, g genome) genome {
		g.rows[1][r.IntN(3)] += r.IntN(3) - 1
		g.extra["k"][0] += r.IntN(3) - 1
		return g
	}
	score := func(g genome) float64 { return float64(slices.Min(g.rows[1]) + g.extra["k"][0]) }
	copyOf := func(g genome) genome {
		return genome{[2][]int{slices.Clone(g.rows[0]), slices.Clone(g.rows[1])}, map[string][]int{"k": slices.Clone(g.extra["k"])}}
	}
	careful := ga.Evolution[genome]{
		Random: random, Fitness: score, Evaluations: 1000, CrossoverRate: new(0.5), Clone: func(g genome) genome { return g },
		Mutate: func(r *ga.Rand, g genome) genome { return mutate(r, copyOf(g)) },
		Cross: func(_ *ga.Rand, a, b genome) (genome, genome) {
			return genome{a.rows, b.extra}, genome{a.rows, b.extra}
		},
	}
	careless := careful
	careless.Clone, careless.Mutate = nil, mutate
	careless.Fitness = func(g genome) float64 { defer clear(g.rows[1]); return score(g) }
	careless.Progress = func(_ ga.Generation, best genome) { clear(best.extra) }
	if got, want := mustRun(t, careless, 1), mustRun(t, careful, 1); !reflect.DeepEqual(got, want) || score(got.Best) != got.Fitness {
		t.Errorf("got %v with %v, want %v with %v", got, got.Best, want, want.Best)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*ga.Evolution[[]bool]){
		"set Random":             func(e *ga.Evolution[[]bool]) { e.Random = nil },
		"set Fitness":            func(e *ga.Evolution[[]bool]) { e.Fitness = nil },
		"set Mutate or Cross":    func(e *ga.Evolution[[]bool]) { e.Mutate, e.Cross = nil, nil },
		"returned NaN":           func(e *ga.Evolution[[]bool]) { e.Fitness = func([]bool) float64 { return math.NaN() } },
		"mutation rate":          func(e *ga.Evolution[[]bool]) { e.MutationRate = new(2.0) },
		"from 2 to 100000":       func(e *ga.Evolution[[]bool]) { e.Population = 1 },
		"Select returned 100":    func(e *ga.Evolution[[]bool]) { e.Select = func(*ga.Rand, []float64) (int, int) { return 100, 0 } },
		"evaluations cannot be":  func(e *ga.Evolution[[]bool]) { e.Evaluations = -1 },
		"the stagnation cannot":  func(e *ga.Evolution[[]bool]) { e.Stagnation = -1 },
		"the number of workers ": func(e *ga.Evolution[[]bool]) { e.Workers = -1 },
	} {
		e := oneMax()
		spoil(&e)
		if _, err := e.Experiment(2); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	type tree struct{ Branches []tree }
	e := ga.Evolution[tree]{Random: func(*ga.Rand) tree { return tree{} }, Fitness: func(tree) float64 { return 0 }, Mutate: func(_ *ga.Rand, g tree) tree { return g }}
	if _, err := e.Run(1); !strings.Contains(fmt.Sprint(err), "set Clone") {
		t.Errorf("a tree without Clone: %v", err)
	}
}

// near reports whether a count of successes is within 4.5 standard deviations of what is expected.
func near(count, trials int, p float64) bool {
	return math.Abs(float64(count)-float64(trials)*p) <= 4.5*math.Sqrt(float64(trials)*p*(1-p))
}

func TestEachBitFlipsWithItsProbability(t *testing.T) {
	const trials, n = 5000, 300
	r := queens.NewRand(1)
	for _, p := range []float64{0, 0.004, 0.3, 1} {
		flip, flips, untouched := ga.FlipBits(p), make([]int, n), 0
		for range trials {
			g := flip(r, make([]bool, n))
			for i, bit := range g {
				if bit {
					flips[i]++
				}
			}
			if ones(g) == 0 {
				untouched++
			}
		}
		if i := slices.IndexFunc(flips, func(count int) bool { return !near(count, trials, p) }); i >= 0 {
			t.Errorf("with p = %v, bit %d flipped %d times in %d", p, i, flips[i], trials)
		}
		if !near(untouched, trials, math.Pow(1-p, n)) {
			t.Errorf("with p = %v, %d of %d genomes were untouched", p, untouched, trials)
		}
	}
}

func TestCrossoversMakeEveryChildThatTheyShould(t *testing.T) {
	r := queens.NewRand(1)
	for want, cross := range map[string]func(*ga.Rand, []byte, []byte) ([]byte, []byte){
		"aab abb":                         ga.OnePoint[byte],
		"aab aba abb":                     ga.TwoPoint[byte],
		"aaa aab aba abb baa bab bba bbb": ga.Uniform[byte],
	} {
		var children []string
		for range 200 {
			a, b := cross(r, []byte("aaa"), []byte("bbb"))
			if a[0] == b[0] || a[1] == b[1] || a[2] == b[2] {
				t.Fatalf("the children %s and %s lost a gene", a, b)
			}
			children = append(children, string(a))
		}
		slices.Sort(children)
		if got := strings.Join(slices.Compact(children), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestRouletteGoesByShare(t *testing.T) {
	r, fitness, wins := queens.NewRand(1), []float64{0, 0.1, 0.3, 0, 0.6, 0}, make([]int, 6)
	for range 5000 {
		i, j := ga.Roulette(r, fitness)
		wins[i]++
		wins[j]++
	}
	for i, share := range fitness {
		if !near(wins[i], 10_000, share) {
			t.Errorf("the shares %v won %v", fitness, wins)
		}
	}
}

func TestRealsStayInBoundsAndFindTheMinimum(t *testing.T) {
	e := ga.Evolution[[]float64]{Random: ga.RandomReals(3, 1, 4), Mutate: ga.Gaussian(0.5, 0.2, 1, 4), Cross: ga.Blend, Minimise: true}
	e.Fitness = func(x []float64) float64 {
		if slices.Min(x) < 1 || slices.Max(x) > 4 {
			t.Fatalf("%v is out of bounds", x)
		}
		return x[0] - x[1] + math.Abs(x[2]-2)
	}
	if r := mustRun(t, e, 1); math.Abs(r.Fitness+3) > 1e-3 {
		t.Errorf("%v at %v, but the minimum is -3 at [1 4 2]", r, r.Best)
	}
}

// BenchmarkOneMax is for profiling. Its namesake in the evaluator compares it with DEAP.
func BenchmarkOneMax(b *testing.B) {
	e := oneMax()
	e.Model, e.Evaluations = ga.Generational, 15_100
	for seed := uint64(0); b.Loop(); seed++ {
		if _, err := e.Run(seed); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.N*e.Evaluations)/b.Elapsed().Seconds(), "evaluations/s")
}

func TestAFailedRunClaimsNoFitness(t *testing.T) {
	var unset ga.Evolution[int]
	for _, printed := range []string{fmt.Sprint(unset.Run(1)), fmt.Sprint(unset.Experiment(2))} {
		if strings.Contains(printed, "fitness") || !strings.Contains(printed, "set Random") {
			t.Errorf("got %q", printed)
		}
	}
}
