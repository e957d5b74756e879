package draw

import (
	"fmt"
	"math"
	"slices"

	"queenslab/queens/draw/figure"
	"queenslab/queens/internal/stats"
)

const maxBoxes = 60

// Boxes draws a box plot for each of up to 60 named samples. A value that cannot be placed, such
// as NaN, is left out, and the caption says so. It panics if names and samples differ in number.
func Boxes(title string, names []string, samples [][]float64) Picture {
	if len(names) != len(samples) {
		panic(fmt.Sprintf("draw.Boxes: there are %d names but %d samples", len(names), len(samples)))
	}
	if len(names) > maxBoxes {
		return notice("A chart holds at most %d boxes, not %d.", maxBoxes, len(names))
	}
	return boxPlot(title, "A box holds the middle half of the values, and a line all of them.", names, samples)
}

// A box is the five numbers that sum up a sample: the least, the quartiles and the greatest.
type box struct {
	name string
	five []float64 // nil for an empty sample
}

func (b box) median() string {
	if b.five == nil {
		return "no values"
	}
	return "median " + number(b.five[2])
}

func boxPlot(title, key string, names []string, samples [][]float64) Picture {
	var boxes []box
	var all []float64
	told, gaps := []string{title}, 0
	for i, sample := range samples {
		values := slices.DeleteFunc(slices.Clone(sample), func(v float64) bool { return !(math.Abs(v) <= largestValue) })
		gaps += len(sample) - len(values)
		b := box{name: names[i]}
		text := b.name + ": no values"
		if len(values) > 0 {
			q := stats.Quartiles(values)
			b.five = []float64{slices.Min(values), q[0], q[1], q[2], slices.Max(values)}
			text = fmt.Sprintf("%s: %s, quartiles %s and %s, from %s to %s", b.name, b.median(), number(q[0]), number(q[2]), number(b.five[0]), number(b.five[4]))
		}
		boxes, all, told = append(boxes, b), append(all, values...), append(told, text)
	}
	const width, span = 460, 420
	x := newAxis(all, false, left+8, left+span-8)
	titleLines := figure.Wrap(title, 14, span)
	shapes, y := labels(14, 22, titleLines, bold), 33+linePitch*len(titleLines)
	for i, b := range boxes {
		shapes += heading(&y, span, b.name, b.median())
		if v, colour := b.five, seriesColour(i%maxSeries); v != nil {
			shapes += stroke(colour, 1.6, "", "M%d %dv8m0-4H%dm0-4v8", x.at(v[0]), y+9, x.at(v[4])) +
				fmt.Sprintf(`<path d="M%d %dH%dv14H%[1]dz" fill="%[4]s"/>`, x.at(v[1]), y+6, x.at(v[3]), colour) +
				stroke("currentColor", 2, "", "M%d %dv16", x.at(v[2]), y+5)
		}
		y += pitch
	}
	shapes += stroke(figure.Grey, 1, "", "M%d %dH%d", x.from, y-16, x.to)
	for _, tick := range x.ticks {
		shapes += stroke(figure.Grey, 1, "", "M%d %dv4", x.at(tick), y-16) + label(x.at(tick), y+1, tickLabel(tick), small+centred)
	}
	shapes += label(left, y+22, key, small)
	warning, text := leftOut(gaps), lines(told...)
	return Picture{
		caption: warning, text: lines(text, warning), body: fixed(figure.Image(text, width, y+34, shapes)),
		sketch: func(t terminal) string { return lines(title, t.boxes(boxes, x), key, warning) },
	}
}
