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
	noWayHome = mistake{"The road home is left out", "A tour ends where it began, so the last city leads to the first."}
	homeTwice = mistake{"The road home is counted twice", "Add it once, either inside the loop or after it."}
	oneWay    = mistake{"A road is found in one direction only", "The road from a to b is the road from b to a."}
	notAcross = mistake{"The road from the last city to the first is missed", "The city after index i is at index (i+1) % len(tour)."}
	bothFlaws = mistake{"It looks one way, and not round the end", "A road runs both ways, and the last city is next to the first."}

	takesTo    = mistake{"The city at index to is reversed too", "As in tour[from:to], the stretch stops just before to."}
	onlyEnds   = mistake{"Only the two ends are swapped", "Go on inwards from both ends, until they meet."}
	turnedBack = mistake{"The tour comes back unchanged", "If you swap every place in the stretch with its opposite, each pair is swapped twice. Stop in the middle."}
	overwrites = mistake{"A city is overwritten before it is moved", "Read from the tour and write to its copy, or swap two cities in one line."}
	notInverse = mistake{"That is not the stretch reversed", "The cities before from, and those from to onwards, stay where they are."}
)

func smallTour(in *check.Input) queens.Board {
	tour := append(in.Genotype(), in.Size()+1, in.Size()+2)
	in.Show(draw.Tour(cities[:len(tour)], tour))
	return tour
}

// RoundTrip checks a function that returns the length of a tour.
func RoundTrip(roundTrip func(tour queens.Board) int) check.Report {
	return check.Against("roundTrip", 6, func(in *check.Input) (want, got any) {
		tour := smallTour(in)
		in.Describe("roundTrip(%v)", tour)
		home := Road(tour[len(tour)-1], tour[0])
		noWayHome.gives(in, TourLength(tour)-home)
		homeTwice.gives(in, TourLength(tour)+home)
		return TourLength(tour), roundTrip(tour)
	})
}

// HasRoad checks a function that reports whether two cities are neighbours on a tour.
func HasRoad(hasRoad func(tour queens.Board, a, b int) bool) check.Report {
	return check.Against("hasRoad", 5, func(in *check.Input) (want, got any) {
		tour := smallTour(in)
		i := in.Int(0, len(tour)-1)
		steps := in.Int(1, len(tour)-1)
		j := (i + steps) % len(tour)
		in.Describe("hasRoad(%v, %d, %d)", tour, tour[i], tour[j])
		oneWay.gives(in, steps == 1)
		notAcross.gives(in, j == i+1 || i == j+1)
		bothFlaws.gives(in, j == i+1)
		return steps == 1 || steps == len(tour)-1, hasRoad(tour, tour[i], tour[j])
	})
}

// Invert checks a function that returns a copy of a tour in which tour[from:to] is reversed.
func Invert(invert func(tour queens.Board, from, to int) queens.Board) check.Report {
	tour := queens.Board{1, 2, 3, 4, 5, 6, 7}
	reversed := func(from, to int) queens.Board {
		result := slices.Clone(tour)
		slices.Reverse(result[from:min(to, len(tour))])
		return result
	}
	return check.That("invert", func(t *check.Trial) {
		for _, stretch := range [][2]int{{1, 3}, {1, 5}, {0, 3}, {2, 7}, {0, 7}, {3, 4}} {
			from, to := stretch[0], stretch[1]
			call, given := fmt.Sprintf("invert(%v, %d, %d)", tour, from, to), slices.Clone(tour)
			var got queens.Board
			t.Call(call, func() { got = invert(given, from, to) })
			want, m := reversed(from, to), notInverse
			switch {
			case got == nil:
				unwritten.found(t, "%s is nil", call)
			case !slices.Equal(given, tour):
				changesIt.found(t, "%s leaves its argument as %s", call, literal(given))
			case slices.Equal(got, want):
				continue
			case slices.Equal(got, tour):
				m = turnedBack
			case slices.Equal(got, reversed(from, to+1)):
				m = takesTo
			case slices.Equal(got, withQueen(withQueen(tour, from, tour[to-1]), to-1, tour[from])):
				m = onlyEnds
			case slices.Equal(got, withQueen(tour, from, tour[to-1])):
				m = overwrites
			}
			t.Show(draw.Mutation(tour, want).Titled("It should do this"))
			m.found(t, "%s\ngot  %s\nwant %v", call, literal(got), want)
		}
	})
}
