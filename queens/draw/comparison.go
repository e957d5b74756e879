package draw

import (
	"fmt"
	"math"
	"slices"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

// An Entry is the outcome of an experiment, with a name for the legend.
type Entry struct {
	Name    string
	Summary queens.Summary
}

// Comparison charts up to six experiments: the share of runs solved within each
// number of evaluations, and each success rate with its 95% interval. If they pursued
// a [queens.Objective], it charts the spread of their best values instead.
func Comparison(entries ...Entry) Picture {
	if len(entries) > maxSeries {
		return notice("A comparison holds at most %d experiments, not %d.", maxSeries, len(entries))
	}
	for _, e := range entries {
		if o, first := e.Summary.Objective(), entries[0].Summary.Objective(); (o == nil) != (first == nil) || o.String() != first.String() {
			return notice("%s and %s did not pursue the same objective, so they cannot be compared.", entries[0].Name, e.Name)
		}
	}
	if len(entries) > 0 && entries[0].Summary.Objective() != nil {
		return compareBestValues(entries)
	}
	var series []Series
	var told []string
	const width, span = 340, 300
	y := 48
	rates := label(14, 22, "Runs solved, with 95% intervals", bold)
	for i, e := range entries {
		s := e.Summary
		series = append(series, solvedWithin(e))
		figures := fmt.Sprintf("%s of %s", figure.Grouped(s.Solved), figure.Grouped(len(s.Results)))
		told = append(told, fmt.Sprintf("%s: %v", e.Name, s))
		if s.Solved > 0 {
			figures += ", median " + number(math.RoundToEven(s.Quartiles[1])) // as Summary.String rounds
		}
		x := func(share float64) int { return left + int(share*span) }
		rates += heading(&y, span, e.Name, figures)
		rates += fmt.Sprintf(`<path d="M%d %dh%dv14H%[1]dz" opacity=".08"/><path d="M%[1]d %[2]dH%[4]dv14H%[1]dz" fill="%[5]s"/>`, left, y+6, span, x(s.Rate), seriesColour(i)) +
			stroke("currentColor", 1.4, "", "M%d %dv8m0-4H%dm0-4v8", x(s.Low), y+9, x(s.High))
		y += pitch
	}
	bottom := y - 14
	rates += label(left, bottom+4, "0%", small) + label(left+span/2, bottom+4, "50%", small+centred) + label(left+span, bottom+4, "100%", small+flush) +
		label(left, bottom+22, "The median is of the evaluations of solved runs.", small)
	plot := newPlot(Chart{Title: "Runs solved within a budget", X: "evaluations (log scale)", Y: "% of runs solved", LogX: true}, series, 440, 290).upTo(100)
	text := lines(told...)
	sketch := func(t terminal) string { return lines(t.plot(plot), text) }
	return Picture{text: text, sketch: sketch, body: fixed(
		figure.Image(plot.text(), plot.width, plot.height, plot.shapes()),
		figure.Image("Success rates. "+text, width, max(bottom+34, plot.height), rates))}
}

// Each experiment has a row, which starts so far from the left and is at least so high.
const left, pitch = 16, 46

// heading puts an experiment's name and figures above its row, on as many lines as they need. It moves y to the last.
func heading(y *int, span int, name, figures string) string {
	wrapped, top := figure.Wrap(name, 12, span), *y
	last := len(wrapped) - 1
	*y += linePitch * last
	if figure.TextWidth(wrapped[last], 12)+figure.TextWidth(figures, 11)+8 > span {
		*y += linePitch
	}
	return labels(left, top, wrapped, ` font-size="12"`) + label(left+span, *y, figures, small+flush)
}

// compareBestValues draws a box plot for each experiment.
func compareBestValues(entries []Entry) Picture {
	var names, told []string
	values := make([][]float64, len(entries))
	for i, e := range entries {
		names, told = append(names, e.Name), append(told, fmt.Sprintf("%s: %v", e.Name, e.Summary))
		for _, r := range e.Summary.Results {
			values[i] = append(values[i], float64(r.Fitness))
		}
	}
	o := entries[0].Summary.Objective()
	p := bestValues(o.String(), o.Minimise, names, values)
	p.text = lines(told...)
	return p
}

func bestValues(what string, minimise bool, names []string, values [][]float64) Picture {
	better := "Larger"
	if minimise {
		better = "Smaller"
	}
	return boxPlot("Best "+what+" of each run", better+" is better. A box holds the middle half of the runs, and a line all of them.", names, values)
}

// solvedWithin samples the staircase of solved runs at evenly growing budgets.
func solvedWithin(e Entry) Series {
	var costs []int
	least, most := math.MaxInt, 1
	for _, r := range e.Summary.Results {
		least, most = min(least, max(1, r.Evaluations)), max(most, r.Evaluations)
		if r.Solved {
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
