package draw

import (
	"cmp"
	"fmt"
	"slices"

	"queenslab/queens/ga"
)

// History charts the fitness of the population over a run of package ga, given its Result's History.
func History(generations []ga.Generation) Picture {
	if len(generations) == 0 {
		return notice("There are no generations.")
	}
	var h history
	for _, g := range generations {
		h.number = append(h.number, float64(g.Number))
		h.best, h.mean, h.worst = append(h.best, g.Best), append(h.mean, g.Mean), append(h.worst, g.Worst)
	}
	chart, series := h.fitness()
	return chart.Lines(series...)
}

// Experiments compares up to six experiments of package ga, by a box plot of the best fitness of each run. If
// they have one Target and some run reached it, a second plot has the evaluations that the solved runs took.
func Experiments(summaries ...ga.Summary) Picture {
	switch {
	case len(summaries) == 0:
		return notice("There are no experiments.")
	case len(summaries) > maxSeries:
		return notice("A comparison holds at most %d experiments, not %d.", maxSeries, len(summaries))
	case slices.ContainsFunc(summaries, func(s ga.Summary) bool { return s.Minimise != summaries[0].Minimise }):
		return notice("Some of these experiments minimise and some maximise, so they cannot be compared.")
	}
	var names, outcomes []string
	fitness, costs := make([][]float64, len(summaries)), make([][]float64, len(summaries))
	oneTarget, solved := true, 0
	for i, s := range summaries {
		for _, run := range s.Runs {
			fitness[i] = append(fitness[i], run.Fitness)
			if run.Stop == ga.Solved {
				costs[i] = append(costs[i], float64(run.Evaluations))
			}
		}
		name := cmp.Or(s.Name, fmt.Sprint("experiment ", i+1))
		names, outcomes = append(names, name), append(outcomes, fmt.Sprintf("%s, solved %d of %d", name, s.Solved, len(s.Runs)))
		oneTarget, solved = oneTarget && s.Target != nil && *s.Target == *summaries[0].Target, solved+s.Solved
	}
	best := bestValues("fitness", summaries[0].Minimise, names, fitness)
	if !oneTarget || solved == 0 {
		return best
	}
	return Row(best, boxPlot("Evaluations to reach the target", "Only solved runs count, which flatters settings that often fail.", outcomes, costs))
}
