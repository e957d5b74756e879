package symbols_test

import (
	"strings"
	"testing"

	"github.com/traefik/yaegi/interp"

	"queenslab/repl/symbols"
)

const script = `package main

import (
	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/draw"
)

func main() {
	g := queens.RandomGenotype(10)
	println(g.IsPermutation(), len(g.Differences(queens.Mutate(g, 1))))
	a, b := queens.Crossover(queens.Board{5, 4, 2, 6, 8, 9, 3, 1, 7, 10}, queens.Board{6, 2, 5, 7, 3, 1, 4, 10, 8, 9})
	println(a.String(), b.String())
	println(queens.MeasureFitness(queens.Board{9, 5, 6, 10, 8, 7, 1, 3, 2, 4}))
	queens.Solutions(4)(func(b queens.Board) bool {
		println(b.String())
		return true
	})
	println(check.MeasureFitness(queens.MeasureFitness).Marks, draw.Board(a).String() != "", queens.MaxSize > 1000)
}`

func TestStockYaegiUsesTheLibrary(t *testing.T) {
	var out strings.Builder
	i := interp.New(interp.Options{Stdout: &out})
	if err := i.Use(symbols.Symbols); err != nil {
		t.Fatal(err)
	}
	if _, err := i.Eval(script); err != nil {
		t.Fatal(err)
	}
	const want = "true 2\n[5 4 2 6 8 1 10 9 7 3] [6 2 5 7 3 9 1 10 4 8]\n38\n[2 4 1 3]\n[3 1 4 2]\n5 true true\n"
	if out.String() != want {
		t.Errorf("got:\n%swant:\n%s", &out, want)
	}
}
