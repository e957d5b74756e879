package queens

import (
	"slices"
	"strings"
	"testing"
)

// ring is the length of a round trip of cities that stand on a line, 1 apart. The shortest is 2(n-1).
func ring(order Board) (length int) {
	for i, city := range order {
		next := order[(i+1)%len(order)]
		length += max(city-next, next-city)
	}
	return length
}

func TestAnObjectiveIsNotCutShortByQueens(t *testing.T) {
	// One order of five cities in twelve is a solution for queens.
	for _, o := range []*Objective{{Name: "length", Measure: ring, Minimise: true}, {Measure: ring}} {
		want := map[bool]int{true: 8, false: 12}[o.Minimise]
		for _, method := range []Method{
			Evolution{Objective: o, Evaluations: 500}, Evolution{Objective: o, Evaluations: 500, Model: Generational, Elite: 2},
			RandomSearch{Objective: o, Evaluations: 500},
		} {
			s := mustRun(t, Experiment{Runs: 5}, 5, method)
			for _, r := range s.Results {
				if r.Solved || r.Evaluations != 500 || r.Fitness != want || ring(r.Board) != want {
					t.Errorf("%T: %v, want %d", method, r, want)
				}
			}
			if text := s.String() + s.Results[0].String(); strings.Contains(text, "solved") || strings.Count(text, o.String()) != 2 || s.Values[1] != float64(want) {
				t.Errorf("%T says %s", method, text)
			}
		}
	}
}

func TestATargetEndsTheRun(t *testing.T) {
	var seen []int
	o := &Objective{Name: "length", Minimise: true, Target: new(24), Measure: func(order Board) int {
		seen = append(seen, ring(order))
		defer clear(order) // it is a copy
		return ring(order)
	}}
	r, err := Evolution{Objective: o}.Run(12, 1)
	if first := slices.IndexFunc(seen, func(length int) bool { return length <= 24 }); err != nil || !r.Solved || r.Evaluations != first+1 || len(seen) != first+1 || ring(r.Board) != r.Fitness {
		t.Errorf("got %v, %v; the target was first met at evaluation %d of %d", r, err, first+1, len(seen))
	}
	o.Target = new(0)
	if r, _ := (RandomSearch{Objective: o, Evaluations: 9}).Run(12, 1); !strings.HasPrefix(r.String(), "short of the target after 9 ") {
		t.Error(r)
	}
}

func TestStoriesGiveTheObjectivesOwnValues(t *testing.T) {
	e := Evolution{Objective: &Objective{Name: "length", Measure: ring, Minimise: true}, Evaluations: 400, Population: 20}
	for g := range e.Generations(12, 1) {
		var lengths []int
		for _, order := range g.Population {
			lengths = append(lengths, ring(order))
		}
		if g.Best != slices.Min(lengths) || g.Worst != slices.Max(lengths) || ring(g.Board) != g.Best || g.Mean < float64(g.Best) || g.Mean > float64(g.Worst) {
			t.Fatalf("%v, but the lengths are %v", g, lengths)
		}
	}
	for b := range e.Births(12, 1) {
		child := b.Children[0]
		if b.Parents[0].Fitness != ring(b.Parents[0].Board) || child.Fitness != ring(child.Board) || child.Replaced.Fitness != ring(child.Replaced.Board) || strings.Contains(b.String(), "fitness") {
			t.Fatal(b)
		}
	}
}

func TestABadObjectiveIsNamed(t *testing.T) {
	for _, method := range []Method{
		Evolution{Objective: &Objective{}}, RandomSearch{Objective: &Objective{}},
		Evolution{Objective: &Objective{Measure: ring}, Own: Operators{MeasureFitness: ring}},
	} {
		if _, err := method.Run(5, 1); err == nil || !strings.Contains(err.Error(), "Objective") {
			t.Errorf("%+v gives %v", method, err)
		}
	}
}
