package queens

import (
	"fmt"
	"slices"
	"strings"
)

// A Member is one board of the population.
type Member struct {
	Index   int // its place in the population, from 0
	Board   Board
	Fitness int
}

// A Birth is the story of one mating. Its boards are the caller's to keep.
type Birth struct {
	Parents [2]Member
	Crossed bool  // false if the children began as plain copies
	Cuts    []int // how many genes lie left of each cut; empty if the crossover does not say
	// Children holds two, or one if the run or the generation ended with it.
	Children    []Child
	Evaluations int        // spent so far
	Objective   *Objective `json:"-"` // nil for the queens
}

// A Child is what became of one child of a [Birth].
type Child struct {
	Unmutated Board // as crossover left it
	Board     Board // after mutation; Differences tells which genes moved
	Fitness   int
	Rejected  bool    // turned away as a duplicate
	Replaced  *Member // whose place it took; nil if rejected, or in the generational model
}

// String tells the story, a sentence to a line.
func (b Birth) String() string {
	var text strings.Builder
	for i, p := range b.Parents {
		fmt.Fprintf(&text, "Parent %d is %v, %v %d.\n", i+1, p.Board, b.Objective, p.Fitness)
	}
	switch {
	case !b.Crossed:
		text.WriteString("They are copied, not crossed.")
	case len(b.Cuts) == 1:
		fmt.Fprintf(&text, "They are cut after gene %d.", b.Cuts[0])
	case len(b.Cuts) == 2:
		fmt.Fprintf(&text, "They are crossed at genes %d to %d.", b.Cuts[0]+1, b.Cuts[1])
	default:
		text.WriteString("They are crossed.")
	}
	for i, c := range b.Children {
		fmt.Fprintf(&text, "\nChild %d is %v", i+1, c.Unmutated)
		if !slices.Equal(c.Unmutated, c.Board) {
			fmt.Fprintf(&text, " and mutates to %v", c.Board)
		}
		fmt.Fprintf(&text, ", %v %d.\n", b.Objective, c.Fitness)
		switch {
		case c.Rejected:
			text.WriteString("It is rejected as a duplicate.")
		case c.Replaced != nil:
			fmt.Fprintf(&text, "It replaces %v, %v %d.", c.Replaced.Board, b.Objective, c.Replaced.Fitness)
		default:
			text.WriteString("It joins the next generation.")
		}
	}
	return text.String()
}

func (r *run) member(i int) Member {
	now := r.loop.Now
	return Member{i, slices.Clone(now.Members[i]), r.settings.Objective.oriented(now.Fitness[i])}
}

func (r *run) beginBirth(i, j int, crossed bool) {
	b := &Birth{Parents: [2]Member{r.member(i), r.member(j)}, Crossed: crossed, Objective: r.settings.Objective}
	r.birth, r.rand.onCut = b, func(cut int) { b.Cuts = append(b.Cuts, cut) }
}

// These three make a run an engine.Witness.

func (r *run) Rejected() { r.birth.latest().Rejected = true }

func (r *run) Replaces(i int) { r.birth.latest().Replaced = new(r.member(i)) }

func (r *run) BirthEnded() {
	if !r.births(*r.birth) {
		r.Over = true
	}
}

// When nobody is listening the Birth is nil, and begin and finish do nothing.

func (b *Birth) begin(child Board) {
	if b != nil {
		b.Children = append(b.Children, Child{Unmutated: slices.Clone(child)})
	}
}

func (b *Birth) finish(child Board, fitness, evaluations int) {
	if b != nil {
		b.latest().Board, b.latest().Fitness, b.Evaluations = slices.Clone(child), b.Objective.oriented(fitness), evaluations
	}
}

func (b *Birth) latest() *Child { return &b.Children[len(b.Children)-1] }
