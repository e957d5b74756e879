package draw

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

const (
	maxCharted     = 100_000 // generations in a chart
	maxGenerations = 200     // in a player
	maxMoves       = 1_000   // in a player
)

// A history holds the figures of a run, without its populations.
type history struct{ number, best, mean, worst, diversity []float64 }

func (h *history) add(g queens.Generation) {
	h.number, h.diversity = append(h.number, float64(g.Number)), append(h.diversity, g.Diversity)
	h.best, h.mean, h.worst = append(h.best, float64(g.Best)), append(h.mean, g.Mean), append(h.worst, float64(g.Worst))
}

func (h *history) fitness() (Chart, []Series) {
	return Chart{Title: "Fitness of the population", X: "generation", Y: "fitness"},
		[]Series{{"best", h.number, h.best}, {"mean", h.number, h.mean}, {"worst", h.number, h.worst}}
}

func tellGeneration(g queens.Generation) string {
	sentence := fmt.Sprintf("Generation %d, after %s: the best fitness is %d of %d, the mean is %.1f, and diversity is %.2f.",
		g.Number, counted(g.Evaluations, "evaluation"), g.Best, queens.MaxFitness(len(g.Board)), g.Mean, g.Diversity)
	if g.Solved {
		sentence += " Solved."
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
			caption = lines(caption, fmt.Sprintf("Cut short: the chart holds the first %s generations.", grouped(maxCharted)))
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
	for _, plot := range []*plot{
		newPlot(chart, series, 380, 270),
		newPlot(Chart{Title: "Diversity of the population", X: "generation", Y: "share of genes that differ"},
			[]Series{{"between two members, on average", h.number, h.diversity}}, 380, 270).upTo(1),
	} {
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
	player := &figure.Player{Note: "The first board is the fittest member. On the second, a disc's area is the share of the population with a queen on that square."}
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
		boards = append(boards, append([]string{g.squares()}, g.position(generation.Board)...))
		crowds = append(crowds, append([]string{g.squares()}, g.crowd(generation.Population)...))
	}
	chart, series := h.fitness()
	plot := newPlot(chart, series, 300, max(g.size(), 200))
	player.Panels = []figure.Panel{g.panel("The fittest board"), g.panel("Where the population has its queens"), plot.panel()}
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
		if n = len(m.Board); n > maxPlayed {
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

// An Entry is the outcome of an experiment, with a name for the legend.
type Entry struct {
	Name    string
	Summary queens.Summary
}

// Comparison charts up to six experiments: the share of runs solved within each
// number of evaluations, and each success rate with its 95% interval.
func Comparison(entries ...Entry) Picture {
	if len(entries) > maxSeries {
		return notice("A comparison holds at most %d experiments, not %d.", maxSeries, len(entries))
	}
	var series []Series
	var told []string
	const width, left, span, pitch = 340, 16, 300, 46
	rates := label(14, 22, "Runs solved, with 95% intervals", bold)
	for i, e := range entries {
		s := e.Summary
		series = append(series, solvedWithin(e))
		figures := fmt.Sprintf("%s of %s", grouped(s.Solved), grouped(len(s.Results)))
		told = append(told, fmt.Sprintf("%s: %v", e.Name, s))
		if s.Solved > 0 {
			figures += ", median " + number(math.RoundToEven(s.Quartiles[1])) // as Summary.String rounds
		}
		y, x := 48+pitch*i, func(share float64) int { return left + int(share*span) }
		rates += label(left, y, e.Name, ` font-size="12"`) + label(left+span, y, figures, small+flush) +
			fmt.Sprintf(`<path d="M%d %dh%dv14H%[1]dz" opacity=".08"/><path d="M%[1]d %[2]dH%[4]dv14H%[1]dz" fill="%[5]s"/>`, left, y+6, span, x(s.Rate), seriesColour(i)) +
			stroke("currentColor", 1.4, "", "M%d %dv8m0-4H%dm0-4v8", x(s.Low), y+9, x(s.High))
	}
	bottom := 34 + pitch*len(entries)
	rates += label(left, bottom+4, "0%", small) + label(left+span/2, bottom+4, "50%", small+centred) + label(left+span, bottom+4, "100%", small+flush) +
		label(left, bottom+22, "The median is of the evaluations of solved runs.", small)
	plot := newPlot(Chart{Title: "Runs solved within a budget", X: "evaluations (log scale)", Y: "% of runs solved", LogX: true}, series, 440, 290).upTo(100)
	text := lines(told...)
	return Picture{text: text, body: fixed(
		figure.Image(plot.text(), plot.width, plot.height, plot.shapes()),
		figure.Image("Success rates. "+text, width, max(bottom+34, plot.height), rates))}
}

// solvedWithin samples the staircase of solved runs at evenly growing budgets.
func solvedWithin(e Entry) Series {
	var costs []int
	least, most := math.MaxInt, 1
	for _, r := range e.Summary.Results {
		if least, most = min(least, max(1, r.Evaluations)), max(most, r.Evaluations); r.Solved {
			costs = append(costs, r.Evaluations)
		}
	}
	slices.Sort(costs)
	s := Series{Name: e.Name}
	for budget := min(least, 10); len(e.Summary.Results) > 0; budget = min(most, budget+1+budget/20) {
		solved, _ := slices.BinarySearch(costs, budget+1)
		s.X, s.Y = append(s.X, float64(budget)), append(s.Y, float64(100*solved)/float64(len(e.Summary.Results)))
		if budget >= most {
			break
		}
	}
	return s
}
