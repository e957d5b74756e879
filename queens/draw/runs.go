package draw

import (
	"fmt"
	"iter"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

const (
	maxCharted     = 100_000 // generations in a chart
	maxGenerations = 200     // in a player
	maxMoves       = 1_000   // in a player
)

// A history holds the figures of a run, without its populations.
type history struct {
	number, best, mean, worst, diversity []float64
	objective                            *queens.Objective
}

func (h *history) add(g queens.Generation) {
	h.objective = g.Objective
	h.number, h.diversity = append(h.number, float64(g.Number)), append(h.diversity, g.Diversity)
	h.best, h.mean, h.worst = append(h.best, float64(g.Best)), append(h.mean, g.Mean), append(h.worst, float64(g.Worst))
}

func (h *history) fitness() (Chart, []Series) {
	return Chart{Title: capitalised(h.objective.String()) + " of the population", X: "generation", Y: h.objective.String()},
		[]Series{{"best", h.number, h.best}, {"mean", h.number, h.mean}, {"worst", h.number, h.worst}}
}

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

func tellGeneration(g queens.Generation) string {
	best, ending := fmt.Sprint(g.Best, " of ", queens.MaxFitness(len(g.Board))), " Solved."
	if g.Objective != nil {
		best, ending = fmt.Sprint(g.Best), " The target is reached."
	}
	sentence := fmt.Sprintf("Generation %d, after %s: the best %v is %s, the mean is %.1f, and diversity is %.2f.",
		g.Number, counted(g.Evaluations, "evaluation"), g.Objective, best, g.Mean, g.Diversity)
	if g.Solved {
		sentence += ending
	}
	return sentence
}

// Progress charts fitness and diversity over the first 100,000 generations of a
// run, such as [queens.Evolution.Generations] yields.
func Progress(generations iter.Seq[queens.Generation]) Picture {
	var h history
	var caption string
	for g := range generations {
		if len(h.number) == maxCharted {
			caption = lines(caption, fmt.Sprintf("Cut short: the chart holds the first %s generations.", figure.Grouped(maxCharted)))
			break
		}
		h.add(g)
		caption = tellGeneration(g)
	}
	if caption == "" {
		return notice("There are no generations.")
	}
	p := Picture{caption: caption}
	var images []string
	chart, series := h.fitness()
	plots := []*plot{
		newPlot(chart, series, 380, 270),
		newPlot(Chart{Title: "Diversity of the population", X: "generation", Y: "share of genes that differ"},
			[]Series{{"between two members, on average", h.number, h.diversity}}, 380, 270).upTo(1),
	}
	p.sketch = func(t terminal) string { return lines(t.plot(plots[0])+"\n", t.plot(plots[1]), caption) }
	for _, plot := range plots {
		images, p.text = append(images, figure.Image(plot.text(), plot.width, plot.height, plot.shapes())), lines(p.text, plot.text())
	}
	p.body, p.text = fixed(images...), lines(p.text, caption)
	return p
}

// upTo makes the y axis run from 0 to top, whatever the values.
func (p *plot) upTo(top float64) *plot {
	p.y.ticks = []float64{0, top / 4, top / 2, 3 * top / 4, top}
	return p
}

func (p *plot) panel() figure.Panel {
	return figure.Panel{Label: p.Title, Width: p.width, Height: p.height}
}

func (p *plot) cursor(x, y float64) string {
	return stroke("currentColor", 1, ` opacity=".6"`, "M%d %dV%d", p.x.at(x), p.y.from, p.y.to) + stroke("currentColor", 8, "", "M%d %dh0", p.x.at(x), p.y.at(y))
}

// PlayEvolution plays the first 200 generations of a run on up to 20 columns: the
// fittest board, where the whole population has its queens, and the fitness.
func PlayEvolution(generations iter.Seq[queens.Generation]) Picture {
	var h history
	var sentences []string
	var boards, crowds [][]string
	var g grid
	const key = "The first board is the fittest member. On the second, a disc's area is the share of the population with a queen on that square."
	player := &figure.Player{Note: key}
	for generation := range generations {
		n := len(generation.Board)
		if n > maxPlayed {
			return tooWideToPlay(n)
		}
		if len(sentences) == maxGenerations {
			player.Note = lines(cutShort(maxGenerations, "generations"), player.Note)
			break
		}
		g = grid{n: n, cell: min(40, max(12, 220/max(n, 1))), margin: 24}
		h.add(generation)
		sentences = append(sentences, tellGeneration(generation))
		if generation.Objective == nil {
			boards = append(boards, append([]string{g.squares()}, g.position(generation.Board)...))
		} else { // it has no queens to attack each other
			boards = append(boards, append([]string{g.squares()}, g.crowd([]queens.Board{generation.Board})...))
		}
		crowds = append(crowds, append([]string{g.squares()}, g.crowd(generation.Population)...))
	}
	chart, series := h.fitness()
	plot := newPlot(chart, series, 300, max(g.size(), 200))
	player.Panels = []figure.Panel{g.panel("The fittest board"), g.panel("Where the population has its queens"), plot.panel()}
	if h.objective != nil {
		player.Panels[0].Label, player.Panels[1].Label = "The best order", "Where the population has its genes"
		player.Note = strings.Replace(player.Note, key, "A column is a place in the order, and a row is a gene. The first grid is the best member. On the second, a disc's area is the share of the population with that gene there.", 1)
	}
	shapes := plot.shapes()
	for i, sentence := range sentences {
		player.Add(sentence, boards[i], crowds[i], []string{shapes, plot.cursor(h.number[i], h.best[i])})
	}
	return played("Evolution, a generation at a time", player)
}

// crowd draws a disc on each square, as large as the share of boards that use it.
func (g grid) crowd(boards []queens.Board) (discs []string) {
	for c := range g.n {
		holders := make([]int, g.n+1)
		for _, b := range boards {
			holders[b[c]]++
		}
		for row := 1; row <= g.n; row++ {
			if holders[row] > 0 {
				width := math.Ceil(float64(g.cell-2) * math.Sqrt(float64(holders[row])/float64(len(boards))))
				discs = append(discs, stroke("#174f8c", width, "", "M%d %dh0", g.middle(c+1), g.middle(row)))
			}
		}
	}
	return discs
}

// PlayMoves plays the first 1,000 moves of hill climbing, annealing or
// min-conflicts on up to 20 columns, such as [queens.HillClimbing.Moves] yields.
func PlayMoves(moves iter.Seq[queens.Move]) Picture {
	var all []queens.Move
	var fitness Series
	player, n := new(figure.Player), 0
	for m := range moves {
		n = len(m.Board)
		if n > maxPlayed {
			return tooWideToPlay(n)
		}
		if len(all) == maxMoves {
			player.Note = cutShort(maxMoves, "moves")
			break
		}
		all = append(all, m)
		fitness.X, fitness.Y = append(fitness.X, float64(len(all))), append(fitness.Y, float64(m.Fitness))
	}
	g, perfect := newGrid(n), float64(queens.MaxFitness(n))
	fitness.Name = "this board"
	goal := Series{"a solution", []float64{1, float64(max(1, len(all)))}, []float64{perfect, perfect}}
	plot := newPlot(Chart{Title: "Fitness after each step", X: "step", Y: "fitness"}, []Series{fitness, goal}, 380, max(g.size(), 200))
	player.Panels = []figure.Panel{g.panel("The board"), plot.panel()}
	squares, shapes := g.squares(), plot.shapes()
	for i, m := range all {
		board := []string{squares}
		for j, from := range m.From {
			board = append(board, g.queen(from, queenInk, ` opacity=".2"`), g.outline(m.To[j], figure.Blue),
				stroke(figure.Blue, 2, ` stroke-dasharray="2 5"`, "M%d %dV%d", g.middle(from.Column), g.middle(from.Row), g.middle(m.To[j].Row)))
		}
		player.Add(m.String(), append(board, g.position(m.Board)...), []string{shapes, plot.cursor(fitness.X[i], fitness.Y[i])})
	}
	return played("One board, a move at a time", player)
}
