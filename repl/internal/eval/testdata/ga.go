package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/queens/ga"
)

type bits []bool

type item struct {
	name string
	at   []int
}

type expr interface{ value() float64 }
type leaf float64
type sum struct{ left, right expr }

func (l leaf) value() float64 { return float64(l) }
func (s sum) value() float64  { return s.left.value() + s.right.value() }

type colour int

func (c colour) String() string { return []string{"red", "green"}[c] }

type row struct {
	colour colour
	Item   item
	Expr   expr
	Err    error
	Took   time.Duration
	Board  queens.Board
}

type tree struct {
	n    int
	kids []tree
}

func (t tree) size() int {
	n := t.n
	for _, kid := range t.kids {
		n += kid.size()
	}
	return n
}

func (t tree) clone() tree {
	t.kids = slices.Clone(t.kids)
	for i := range t.kids {
		t.kids[i] = t.kids[i].clone()
	}
	return t
}

func ones(g []bool) (n float64) {
	for _, bit := range g {
		if bit {
			n++
		}
	}
	return n
}

func report[G any](e ga.Evolution[G]) {
	e.Evaluations, e.Population = 200, 10
	r, err := e.Run(1)
	fmt.Printf("%T %v %v\n%v %v\n%v\n", r, r, err, r.Best, r.Population, r.History)
	fmt.Println(e.Experiment(3))
}

func main() {
	onemax := ga.Evolution[[]bool]{Random: ga.RandomBits(9), Mutate: ga.FlipBits(0.1), Cross: ga.OnePoint[bool], Fitness: ones, Target: new(9.0)}
	onemax.Progress = func(g ga.Generation, best []bool) { fmt.Println(g, best) }
	report(onemax)
	run := (&onemax).RunContext
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	_, err := run(ctx, 1)
	fmt.Println(err, onemax.Fitness([]bool{true}))

	report(ga.Evolution[bits]{
		Random:  func(r *ga.Rand) bits { return ga.RandomBits(5)(r) },
		Cross:   func(r *ga.Rand, a, b bits) (bits, bits) { return ga.TwoPoint(r, a, b) },
		Fitness: func(g bits) float64 { return ones(g) }, Select: ga.Roulette, Stagnation: 2,
	})
	report(ga.Evolution[[]float64]{
		Random: ga.RandomReals(2, -1, 1), Mutate: ga.Gaussian(0.5, 0.1, -1, 1), Cross: ga.Blend, Minimise: true,
		Fitness: func(x []float64) float64 { return math.Abs(x[0]) }, Model: ga.Generational, Elite: 1, Workers: 2,
	})
	report(ga.Evolution[queens.Board]{
		Random: ga.RandomOrder(6), Mutate: queens.InversionMutation, Cross: queens.RandomSegment(queens.PMX),
		Fitness: func(b queens.Board) float64 { return float64(queens.MeasureFitness(b)) },
		Select:  func(r *ga.Rand, f []float64) (int, int) { return slices.Index(f, slices.Max(f)), r.IntN(len(f)) },
		Replace: func(r *ga.Rand, f []float64) int { return r.IntN(len(f)) },
	})
	report(ga.Evolution[[]item]{
		Random:  func(r *ga.Rand) []item { return []item{{"a", r.Perm(2)}, {"b", r.Perm(3)}} },
		Mutate:  func(r *ga.Rand, g []item) []item { g[r.IntN(2)].at[0] += r.IntN(2); return g },
		Fitness: func(g []item) float64 { return float64(g[0].at[0] - g[1].at[0]) }, Cross: ga.Uniform[item], RejectDuplicates: true,
	})
	report(ga.Evolution[string]{
		Random:  func(*ga.Rand) string { return "" },
		Mutate:  func(r *ga.Rand, g string) string { return g + string(rune('a'+r.IntN(2))) },
		Fitness: func(g string) float64 { return float64(strings.Count(g, "ab")) },
	})
	report(ga.Evolution[expr]{
		Random:  func(r *ga.Rand) expr { return leaf(r.IntN(3)) },
		Cross:   func(_ *ga.Rand, a, b expr) (expr, expr) { return sum{a, b}, a },
		Fitness: expr.value, Clone: func(g expr) expr { return g }, Target: new(20.0),
	})
	trees := ga.Evolution[tree]{
		Random:  func(r *ga.Rand) tree { return tree{n: r.IntN(3)} },
		Mutate:  func(r *ga.Rand, g tree) tree { g.kids = append(g.kids, tree{n: r.IntN(3)}); return g },
		Fitness: func(g tree) float64 { return float64(g.size()) },
	}
	report(trees)
	trees.Clone = tree.clone
	report(trees)

	fmt.Println(draw.Table([]*row{{1, item{"x", []int{1}}, leaf(2), nil, time.Second, queens.Board{1}}, {}}).CSV())
	fmt.Println(draw.Table([]ga.Outcome{{Stop: ga.Solved}}), draw.Table([]row{}))

	a, b := []string{"a", "b", "c"}, []string{"x", "y", "z"}
	ga.OnePoint(queens.NewRand(1), a, b)
	fmt.Println(a, b)
	defer func() { fmt.Println(recover()) }()
	onemax.Fitness = func(g []bool) float64 { return ones(g[:len(g)/(len(g)-9)]) }
	onemax.Run(1)
}
