package queens

import (
	"cmp"
	"errors"
	"slices"
)

// An Objective turns a search from queens to a problem of your own: any function of
// a permutation of 1..n, such as the length of a travelling salesman's tour. Each
// Fitness that the search reports is then a value of that function, and a Board is just the permutation.
type Objective struct {
	Name string // what the value is, such as "length"; "fitness" if empty
	// Measure is given a copy, and is called from one goroutine. Values are whole
	// numbers, so scale and round a fraction: metres, say, and not kilometres.
	Measure  func(order Board) int
	Minimise bool // smaller values are better
	// Target, if set, is a value that is good enough, as in Target: queens.Target(400). A run
	// that reaches it is solved. Any other run spends all its evaluations.
	Target *int
}

// Target sets the target of an [Objective]. It is new(value), which stock yaegi takes for new(int).
func Target(value int) *int { return &value }

// String returns the name of the value. A nil Objective stands for the queens, whose value is fitness.
func (o *Objective) String() string {
	if o == nil {
		return "fitness"
	}
	return cmp.Or(o.Name, "fitness")
}

// oriented turns a value into a fitness, of which more is always better, or back again.
func (o *Objective) oriented(value int) int {
	if o != nil && o.Minimise {
		return -value
	}
	return value
}

// pursue makes the tally follow an objective, if there is one.
func (t *tally) pursue(o *Objective) {
	t.result.Objective = o
	if o == nil {
		return
	}
	t.patience = 0
	if o.Measure == nil {
		t.Fail(errors.New("the Objective has no Measure function"))
	}
}

// measure spends one evaluation on the objective, and returns the fitness.
func (t *tally) measure(order Board) int {
	o := t.result.Objective
	fitness := o.oriented(o.Measure(slices.Clone(order)))
	t.record(order, fitness, o.Target != nil && fitness >= o.oriented(*o.Target))
	return fitness
}
