package show

import (
	"iter"
	"slices"
	"time"

	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/queens/ga"
)

// Each function here displays its namesake in package draw, which states its limits.

// Board shows a board, with a line between each pair of queens that attack.
func Board(b queens.Board) { Display(draw.Board(b)) }

// Gallery shows many small boards.
func Gallery(boards []queens.Board) { Display(draw.Gallery(boards)) }

// Row shows pictures side by side.
func Row(pictures ...draw.Picture) { Display(draw.Row(pictures...)) }

// Genes shows a genotype as a row of boxes, and marks any repeats.
func Genes(g queens.Board) { Display(draw.Genes(g)) }

// Mutation shows which genes moved between a genotype and its mutant.
func Mutation(before, after queens.Board) { Display(draw.Mutation(before, after)) }

// Crossfill shows how cut-and-crossfill makes both children.
func Crossfill(a, b queens.Board, cut int) { Display(draw.Crossfill(a, b, cut)) }

// Birth shows one mating of an evolutionary run.
func Birth(b queens.Birth) { Display(draw.Birth(b)) }

// Comparison charts the outcomes of experiments.
func Comparison(entries ...draw.Entry) { Display(draw.Comparison(entries...)) }

// Bars charts named values.
func Bars(title string, names []string, values []float64) { Display(draw.Bars(title, names, values)) }

// Boxes shows a box plot of each named sample.
func Boxes(title string, names []string, samples [][]float64) {
	Display(draw.Boxes(title, names, samples))
}

// Table shows a slice of structs.
func Table(rows any) { Display(draw.Table(rows)) }

// History charts the fitness over a run of package ga.
func History(generations []ga.Generation) { Display(draw.History(generations)) }

// Experiments compares experiments of package ga.
func Experiments(summaries ...ga.Summary) { Display(draw.Experiments(summaries...)) }

// Tour shows [draw.Tour].
func Tour(cities []draw.Point, order queens.Board, parents ...queens.Board) {
	Display(draw.Tour(cities, order, parents...))
}

// Source shows functions and types of package queens as they are written.
func Source(names ...string) { Display(draw.Source(names...)) }

// PlayBacktracking plays the search for the first solution.
func PlayBacktracking(n int) { Display(draw.PlayBacktracking(n)) }

// PlayAllBacktracking plays the search for every solution.
func PlayAllBacktracking(n int) { Display(draw.PlayAllBacktracking(n)) }

// PlayCompletion plays the search from a partial board.
func PlayCompletion(partial queens.Board) { Display(draw.PlayCompletion(partial)) }

// Grid shows any rectangular board.
func Grid(rows, columns int, square func(row, column int) draw.Square, path ...draw.Place) {
	Display(draw.Grid(rows, columns, square, path...))
}

// Play plays any pictures, one after another.
func Play(pictures ...draw.Picture) { Display(draw.Play(pictures...)) }

// PlayCrossfill plays the making of one child, a gene at a time.
func PlayCrossfill(a, b queens.Board, cut int) { Display(draw.PlayCrossfill(a, b, cut)) }

// PlayEvolution plays a run, a generation at a time.
func PlayEvolution(generations iter.Seq[queens.Generation]) { Display(draw.PlayEvolution(generations)) }

// PlayMoves plays hill climbing, annealing or min-conflicts.
func PlayMoves(moves iter.Seq[queens.Move]) { Display(draw.PlayMoves(moves)) }

// Progress charts a run's fitness and diversity, and in a notebook redraws the
// chart as the run goes on.
func Progress(generations iter.Seq[queens.Generation]) {
	const pause = 200 * time.Millisecond
	update, drawn := Live(), time.Now()
	var soFar []queens.Generation
	watched := func(yield func(queens.Generation) bool) {
		for g := range generations {
			if !yield(g) {
				return
			}
			// The chart needs only the figures, and the size of the latest board.
			g.Population = nil
			if len(soFar) > 0 {
				soFar[len(soFar)-1].Board = nil
			}
			soFar = append(soFar, g)
			if current().live && time.Since(drawn) > pause {
				update(draw.Progress(slices.Values(soFar)))
				drawn = time.Now()
			}
		}
	}
	update(draw.Progress(watched))
}
