package lesson

import (
	"fmt"
	"math"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/draw"
)

var cities = []draw.Point{
	{X: 8, Y: 12}, {X: 95, Y: 30}, {X: 40, Y: 92}, {X: 62, Y: 8}, {X: 12, Y: 70}, {X: 78, Y: 85}, {X: 30, Y: 40},
	{X: 55, Y: 60}, {X: 98, Y: 70}, {X: 25, Y: 5}, {X: 4, Y: 42}, {X: 70, Y: 42}, {X: 20, Y: 95}, {X: 85, Y: 10},
	{X: 45, Y: 25}, {X: 60, Y: 97}, {X: 35, Y: 68}, {X: 80, Y: 58}, {X: 18, Y: 28}, {X: 96, Y: 96},
}

// Cities returns the salesman's map. City 1 comes first.
func Cities() []draw.Point { return slices.Clone(cities) }

// Road returns the distance between two of the [Cities], rounded.
func Road(from, to int) int {
	if min(from, to) < 1 || max(from, to) > len(cities) {
		panic(fmt.Sprintf("lesson.Road(%d, %d): cities count from 1 to %d", from, to, len(cities)))
	}
	a, b := cities[from-1], cities[to-1]
	return int(math.Round(math.Hypot(a.X-b.X, a.Y-b.Y)))
}

// TourLength returns the length of a round trip through some of the [Cities].
func TourLength(tour queens.Board) (total int) {
	for i, city := range tour {
		total += Road(city, tour[(i+1)%len(tour)])
	}
	return total
}

var (
	noWayHome    = mistake{"The road home is left out", "A tour ends where it began, so the last city leads to the first."}
	homeTwice    = mistake{"The road home is counted twice", "Add it once, either inside the loop or after it."}
	indexForCity = mistake{"A place in the tour is taken for the city that is there", "The city at index i is tour[i]. A tour may visit its cities in any order."}
	oneWay       = mistake{"A road is found in one direction only", "The road from a to b is the road from b to a."}
	notAcross    = mistake{"The road from the last city to the first is missed", "The city after index i is at index (i+1) % len(tour)."}
	bothFlaws    = mistake{"It looks one way, and not round the end", "A road runs both ways, and the last city is next to the first."}

	takesTo    = mistake{"The city at index to is reversed too", "As in tour[from:to], the stretch stops just before to."}
	onlyEnds   = mistake{"Only the two ends are swapped", "Go on inwards from both ends, until they meet."}
	turnedBack = mistake{"The tour comes back unchanged", "If you swap every place in the stretch with its opposite, each pair is swapped twice. Stop in the middle."}
	overwrites = mistake{"A city is overwritten before it is moved", "Read from the tour and write to its copy, or swap two cities in one line."}
)

// drawTour draws the first few cities, at least three, in any order.
func drawTour(in *check.Input) queens.Board {
	tour := append(in.Genotype(), in.Size()+1, in.Size()+2)
	for _, i := range []int{len(tour) - 2, len(tour) - 1} {
		j := i - in.Int(0, i)
		tour[i], tour[j] = tour[j], tour[i]
	}
	in.Unchanged(tour)
	in.Show(draw.Tour(cities[:len(tour)], tour))
	return tour
}

// RoundTrip checks a function that returns the length of a tour.
func RoundTrip(roundTrip func(tour queens.Board) int) check.Report {
	return check.Against("roundTrip", len(cities)-2, func(in *check.Input) (want, got any) {
		tour := drawTour(in)
		describe(in, "roundTrip", tour)
		home := Road(tour[len(tour)-1], tour[0])
		noWayHome.gives(in, TourLength(tour)-home)
		homeTwice.gives(in, TourLength(tour)+home)
		indexForCity.gives(in, TourLength(tour)-home+Road(len(tour), tour[0]))
		indexForCity.gives(in, TourLength(tour)-home+Road(len(tour)-1, tour[0]))
		indexForCity.gives(in, TourLength(tour)-home+Road(tour[len(tour)-1], 1))
		indexForCity.gives(in, TourLength(tour)-home+Road(len(tour), 1))
		return TourLength(tour), roundTrip(tour)
	})
}

// HasRoad checks a function that reports whether two cities are neighbours on a tour.
func HasRoad(hasRoad func(tour queens.Board, a, b int) bool) check.Report {
	return check.Against("hasRoad", len(cities)-2, func(in *check.Input) (want, got any) {
		tour := drawTour(in)
		i := in.Int(0, len(tour)-1)
		steps := []int{1, len(tour) - 1, in.Int(1, len(tour)-1)}[in.Int(0, 2)]
		j := (i + steps) % len(tour)
		describe(in, "hasRoad", tour, tour[i], tour[j])
		oneWay.gives(in, steps == 1)
		oneWay.gives(in, steps == len(tour)-1)
		notAcross.gives(in, j == i+1 || i == j+1)
		bothFlaws.gives(in, j == i+1)
		return steps == 1 || steps == len(tour)-1, hasRoad(tour, tour[i], tour[j])
	})
}

// Invert checks a function that returns a copy of a tour in which tour[from:to] is reversed.
func Invert(invert func(tour queens.Board, from, to int) queens.Board) check.Report {
	return check.Against("invert", len(cities)-2, func(in *check.Input) (want, got any) {
		tour := drawTour(in)
		from := in.Int(0, len(tour)-1)
		to := in.Int(from+1, len(tour))
		describe(in, "invert", tour, from, to)
		reversed := func(to int) queens.Board {
			result := slices.Clone(tour)
			slices.Reverse(result[from:to])
			return result
		}
		mirrored, places := slices.Clone(tour), slices.Clone(tour)
		for i := from; i < to; i++ {
			mirrored[i], places[i] = mirrored[from+to-1-i], from+to-i
		}
		in.Show(draw.Mutation(tour, reversed(to)).Titled("It should do this"))
		turnedBack.gives(in, slices.Clone(tour))
		takesTo.gives(in, reversed(min(to+1, len(tour))))
		onlyEnds.gives(in, withQueen(withQueen(tour, from, tour[to-1]), to-1, tour[from]))
		overwrites.gives(in, mirrored)
		indexForCity.gives(in, places)
		return reversed(to), invert(tour, from, to)
	})
}
