package draw

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

const (
	maxCities      = 2_000
	maxNamedCities = 60
)

// A Point is a place on a map. Y grows upwards.
type Point struct{ X, Y float64 }

// Tour draws a round trip of up to 2,000 cities, in which city 1 is cities[0]. If
// parents are given, it marks each road that none of them has. It panics unless
// every order is a permutation of the cities.
func Tour(cities []Point, order queens.Board, parents ...queens.Board) Picture {
	for _, o := range append([]queens.Board{order}, parents...) {
		if len(o) != len(cities) || !o.IsPermutation() {
			panic(fmt.Sprintf("draw.Tour: %.200s does not hold each of the cities 1..%d once", fmt.Sprint(o), len(cities)))
		}
	}
	if len(cities) == 0 || len(cities) > maxCities {
		return notice("A map holds from 1 to %s cities, not %s.", figure.Grouped(maxCities), figure.Grouped(len(cities)))
	}
	const side = 300
	place := fitMap(cities, side)
	inherited := map[[2]int]bool{}
	for _, parent := range parents {
		for _, road := range roads(parent) {
			inherited[road] = true
		}
	}
	var shapes strings.Builder
	fresh := 0
	for _, road := range roads(order) {
		colour, dashes := figure.Blue, ""
		if parents != nil && !inherited[road] {
			colour, dashes, fresh = figure.Red, ` stroke-dasharray="2 5"`, fresh+1
		}
		shapes.WriteString(stroke(colour, 2, dashes, "M%sL%s", fmt.Sprint(place(road[0])), fmt.Sprint(place(road[1]))))
	}
	for city := 1; city <= len(cities); city++ {
		x, y := place(city)
		if len(cities) > maxNamedCities {
			shapes.WriteString(stroke("currentColor", 3, "", "M%d %dh0", x, y))
		} else {
			shapes.WriteString(stroke("#174f8c", 17, "", "M%d %dh0", x, y) + label(x, y+4, city, centred+` font-size="10.5" fill="#fff"`))
		}
	}
	p := Picture{text: fmt.Sprintf("A round trip through %.200s.", fmt.Sprint(order))}
	if parents != nil {
		p.caption = fmt.Sprintf("New roads, dotted: %d of %d.", fresh, len(order))
	}
	p.text = lines(p.text, p.caption)
	p.body = fixed(figure.Image(p.text, side, side, shapes.String()))
	return p
}

// roads lists the pairs of neighbours on a round trip, each with its lower number first.
func roads(order queens.Board) (pairs [][2]int) {
	for i, city := range order {
		next := order[(i+1)%len(order)]
		pairs = append(pairs, [2]int{min(city, next), max(city, next)})
	}
	return pairs
}

// fitMap returns the pixel of each city in a square, with one scale for both directions.
func fitMap(cities []Point, side int) func(city int) (x, y int) {
	const margin = 18
	var xs, ys []float64
	for _, c := range cities {
		if !(math.Abs(c.X) <= 1e100 && math.Abs(c.Y) <= 1e100) {
			panic(fmt.Sprintf("draw.Tour: a city cannot be at %v", c))
		}
		xs, ys = append(xs, c.X), append(ys, c.Y)
	}
	left, right, bottom, top := slices.Min(xs), slices.Max(xs), slices.Min(ys), slices.Max(ys)
	extent := max(right-left, top-bottom, 1e-100)
	pixels := func(v, low, high float64) int {
		return int(math.Floor(((v-low)-(high-low)/2)/extent*float64(side-2*margin) + 0.5001))
	}
	return func(city int) (x, y int) {
		c := cities[city-1]
		return side/2 + pixels(c.X, left, right), side/2 - pixels(c.Y, bottom, top)
	}
}
