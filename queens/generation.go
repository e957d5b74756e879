package queens

import (
	"fmt"
	"slices"
)

// A Generation describes the population at one moment. Its boards are the
// caller's to keep.
type Generation struct {
	Number      int // 0 for the first population
	Evaluations int // spent so far
	Best, Worst int // fitness
	Mean        float64
	// Diversity is the share of columns in which two members differ, averaged
	// over all pairs: about 1-1/n for random boards, and 0 if all are the same.
	Diversity  float64
	Solved     bool
	Board      Board // the solution, or else the fittest member
	Population []Board
	Objective  *Objective `json:"-"` // nil for the queens
}

// String gives the figures in a line.
func (g Generation) String() string {
	return fmt.Sprintf("generation %d: best %d, mean %.2f, worst %d, diversity %.2f (%s)",
		g.Number, g.Best, g.Mean, g.Worst, g.Diversity, counted(g.Evaluations, "evaluation"))
}

func (r *run) describe(number int) Generation {
	boards, fitness := r.loop.Now.Members, r.loop.Now.Fitness
	g := Generation{
		Number: number, Evaluations: r.result.Evaluations, Solved: r.result.Solved,
		Best: slices.Max(fitness), Worst: slices.Min(fitness), Diversity: r.diversity(),
	}
	for i := 0; i < len(boards) && r.ctx.Err() == nil; i++ {
		g.Mean += float64(fitness[i])
		g.Population = append(g.Population, slices.Clone(boards[i]))
	}
	g.Mean /= float64(len(boards))
	g.Board = slices.Clone(boards[slices.Index(fitness, g.Best)])
	if g.Solved {
		copy(g.Board, r.result.Board)
	}
	g.Objective = r.result.Objective
	if g.Objective != nil && g.Objective.Minimise {
		g.Best, g.Worst, g.Mean = -g.Best, -g.Worst, 0-g.Mean
	}
	return g
}

// diversity counts the pairs of members that agree in each column, which is far
// quicker than comparing every pair.
func (r *run) diversity() float64 {
	boards := r.loop.Now.Members
	pairs, agree := r.n*len(boards)*(len(boards)-1)/2, 0
	if pairs == 0 {
		return 0
	}
	holders := make([]int, r.n+1) // by row
	for c := 0; c < r.n && r.ctx.Err() == nil; c++ {
		for _, b := range boards {
			agree += holders[b[c]]
			holders[b[c]]++
		}
		for _, b := range boards {
			holders[b[c]] = 0
		}
	}
	return float64(pairs-agree) / float64(pairs)
}
