package probe

import (
	"cmp"
	"slices"
)

// While the program runs, steps point to what they share. None of it changes once it is recorded, but for a call's results.
type (
	step struct {
		number, site int
		kind         Kind
		call         *call
		groups       []*group
		printed      string
	}
	group struct {
		call     *call
		captured int
		boxes    []*box
	}
	box struct {
		id, name int
		value    *Value
	}
	call struct {
		serial, function, depth int
		parent                  *call
		arguments, results      []*Value
		returned                bool
	}
	// A span is the memory of the elements of a slice or an array.
	span struct {
		path       string
		start, end uintptr
		isSlice    bool
	}
)

// A Recording is the kept steps of a run. Its parts refer to each other by their indexes.
type Recording struct {
	Steps  []Step
	States []State
	Groups []Group
	Values []*Value
	Calls  []Call // each after the one that made it
	// Printed is what went to standard output after the last step.
	Printed string
	Stop    Stop
}

// A Kind says when a step was taken.
type Kind int

// The kinds of step.
const (
	Running   Kind = iota // a statement or a condition is next
	Returning             // the call is about to end
	Failing               // the statement of the step before has panicked, or was stopped
)

// A Step is a moment of the run.
type Step struct {
	Number      int // from 1, counting those that were not kept
	Site        int
	Kind        Kind
	Call, State int
	Printed     string `json:",omitempty"` // since the step before
}

// A State is the variables in view.
type State struct {
	// Groups has the package's variables first, then each shown call's, and last those that only pointers and closures reach.
	Groups []int
	// Shared has each set of slices and arrays whose elements overlap in memory.
	Shared [][]Part `json:",omitempty"`
}

// A Part is a variable, or what a path such as .rows[2] leads to in it.
type Part struct {
	ID   int
	Path string
}

// A Group is the variables of one call, or of none if Call is -1. The first few may be captured.
type Group struct {
	Call, Captured int
	Boxes          []Box
}

// A Box is a variable with its value. ID tells it from the others that its declaration has made.
type Box struct{ ID, Name, Value int }

// A Value is a description of one.
type Value struct {
	Cells []Cell // one, or one for each element of a short list of functions or pointers
	Grid  *Grid  `json:",omitempty"`

	spans []span
}

// A Cell is a value as Go source, with the IDs of the variables that it points to or has captured.
type Cell struct {
	Text  string
	Links []int `json:",omitempty"`
}

// A Grid is the part of a value that can be drawn: a queens.Board, or else rows of squares.
type Grid struct {
	Path   string
	Queens []int      `json:",omitempty"`
	Rows   [][]string `json:",omitempty"`
}

// A Call is one of a function of the user's. Parent is -1 if it has none, or if that is too far up to be kept.
type Call struct {
	Function, Depth, Parent int
	Arguments, Results      []int
	Returned                bool
}

// Recording returns the steps so far.
func (r *Recorder) Recording() *Recording {
	t := &tables{Recording: Recording{Stop: r.stop}, states: map[**group]int{}, groups: map[*group]int{}, values: map[*Value]int{}, calls: map[*call]int{}}
	last := slices.SortedFunc(slices.Values(r.last), func(a, b step) int { return a.number - b.number })
	for _, s := range slices.Concat(r.first, last) {
		t.Steps = append(t.Steps, Step{s.number, s.site, s.kind, t.call(s.call, 0), t.state(s.groups), s.printed})
	}
	return &t.Recording
}

// Finish is Recording for a run that has ended.
func (r *Recorder) Finish() *Recording {
	recording := r.Recording()
	recording.Printed = withoutPictures(r.Printed())
	return recording
}

// tables numbers what steps point to.
type tables struct {
	Recording
	states map[**group]int
	groups map[*group]int
	values map[*Value]int
	calls  map[*call]int
}

// indexIn returns the index of a key's entry in a table, and makes that if it is new.
func indexIn[K comparable, E any](indexes map[K]int, table *[]E, key K, makeEntry func() E) int {
	if _, known := indexes[key]; !known {
		entry := makeEntry()
		indexes[key], *table = len(*table), append(*table, entry)
	}
	return indexes[key]
}

func (t *tables) state(groups []*group) int {
	return indexIn(t.states, &t.States, &groups[0], func() (s State) {
		for _, g := range groups {
			s.Groups = append(s.Groups, t.group(g))
		}
		s.Shared = shared(groups)
		return s
	})
}

func (t *tables) group(g *group) int {
	return indexIn(t.groups, &t.Groups, g, func() Group {
		entry := Group{Call: t.call(g.call, 0), Captured: g.captured}
		for _, b := range g.boxes {
			entry.Boxes = append(entry.Boxes, Box{b.id, b.name, t.value(b.value)})
		}
		return entry
	})
}

func (t *tables) value(v *Value) int {
	return indexIn(t.values, &t.Values, v, func() *Value { return v })
}

// call also numbers the calls above c, which is so many levels above one that a step shows.
func (t *tables) call(c *call, levels int) int {
	const mostLevels = 200
	if c == nil || levels > mostLevels {
		return -1
	}
	return indexIn(t.calls, &t.Calls, c, func() Call {
		entry := Call{Function: c.function, Depth: c.depth, Parent: t.call(c.parent, levels+1), Returned: c.returned}
		for _, v := range c.arguments {
			entry.Arguments = append(entry.Arguments, t.value(v))
		}
		for _, v := range c.results {
			entry.Results = append(entry.Results, t.value(v))
		}
		return entry
	})
}

// shared finds the overlapping spans of some variables, by a sweep in the order of their addresses.
func shared(groups []*group) (sets [][]Part) {
	type found struct {
		span
		id int
	}
	var all []found
	for _, g := range groups {
		for _, b := range g.boxes[min(g.captured, len(g.boxes)):] {
			for _, s := range b.value.spans {
				all = append(all, found{s, b.id})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b found) int { return cmp.Compare(a.start, b.start) })
	for len(all) > 0 {
		n, end := 1, all[0].end
		for ; n < len(all) && all[n].start < end; n++ {
			end = max(end, all[n].end)
		}
		// An array is only seen twice through a pointer, which has an arrow or an & to say so.
		if n > 1 && slices.ContainsFunc(all[:n], func(f found) bool { return f.isSlice }) {
			var set []Part
			for _, f := range all[:n] {
				set = append(set, Part{f.id, f.path})
			}
			slices.SortStableFunc(set, comparePart)
			sets = append(sets, set)
		}
		all = all[n:]
	}
	// Addresses differ from run to run, so they must not show in the order.
	slices.SortFunc(sets, func(a, b []Part) int { return comparePart(a[0], b[0]) })
	return sets
}

func comparePart(a, b Part) int {
	return cmp.Or(a.ID-b.ID, len(a.Path)-len(b.Path), cmp.Compare(a.Path, b.Path))
}
