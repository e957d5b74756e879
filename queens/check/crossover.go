package check

import (
	"fmt"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

var (
	spliced       = mistake{"The halves are spliced, so genes repeat", 4, "A child must hold each gene once. Before it takes a gene from the other parent, what should it ask?"}
	fromStart     = mistake{"The fill reads the other parent from its start", 2, "Some books do that. Where does this sheet say that the reading begins?"}
	wrongCut      = mistake{"The cut is not at the middle", 2, "Count the genes that each child copies before it starts to fill."}
	skipsFirst    = mistake{"The wrap skips the first gene", 2, "This child needs the other parent's first gene. After the last index, which index do you read next?"}
	noWrap        = mistake{"The fill does not wrap round", 3, "When the other parent runs out, the child may still lack genes. Where are they?"}
	parentChanged = mistake{"A parent is changed", 2, "A slice parameter refers to the caller's array, and the parents stay in the population."}
	sharedMemory  = mistake{"A child shares memory with a parent", 2, "a[:k] is a view of a's array, not a copy, and append writes into that array while there is room."}
	sharedTwins   = mistake{"The two children share memory", 2, "Each child needs an array of its own."}
)

// Crossover marks f out of 5. It must return the two children of
// cut-and-crossfill, in either order, and leave the parents alone. For an odd
// n, the cut may be on either side of the middle gene.
func Crossover(f func(a, b queens.Board) (queens.Board, queens.Board)) Report {
	return sheetSize.Crossover(f)
}

// Crossover is [Crossover] for a sheet about n queens.
func (n Size) Crossover(f func(a, b queens.Board) (queens.Board, queens.Board)) Report {
	return n.operator(part{"Crossover", queens.Crossover, crossovers}, f, func(t *trial) { crossoverTrial{t, f}.run() })
}

// crossovers are the library's.
var crossovers = []string{"Crossover", "Crossfill", "CrossfillFromStart", "CrossfillSteps", "PMX", "OrderCrossover", "CycleCrossover"}

type crossoverTrial struct {
	*trial
	f func(a, b queens.Board) (queens.Board, queens.Board)
}

// A mating is one call and its outcome.
type mating struct {
	a, b, first, second queens.Board
	name                string
	cuts                []int // if the function is told where to cut
	panicked            *finding
	memory              *finding // harm to the parents, or shared arrays
}

func (m mating) call() string {
	args := []any{m.a, m.b}
	for _, cut := range m.cuts {
		args = append(args, cut)
	}
	return gocall.Format(m.name, args...)
}

// needsFirstGene reports whether a child may have to take the other parent's first gene.
func (m mating) needsFirstGene() bool {
	cut := len(m.a) / 2
	return !slices.Contains(m.a[:cut], m.b[0]) || !slices.Contains(m.b[:cut], m.a[0])
}

// A recipe reports whether child could come from head and donor, cut there.
type recipe func(child, head, donor queens.Board, cut int) bool

// follows reports whether both children, in either order, fit the recipe.
func (m mating) follows(r recipe) bool {
	n := len(m.a)
	fits := func(child, head, donor queens.Board) bool {
		return r(child, head, donor, n/2) || r(child, head, donor, (n+1)/2)
	}
	return m.panicked == nil && (fits(m.first, m.a, m.b) && fits(m.second, m.b, m.a) || fits(m.second, m.a, m.b) && fits(m.first, m.b, m.a))
}

// filling is the recipe that copies up to the cut, then takes what it lacks
// from the genes that read gives. Places left unfilled are ignored.
func filling(read func(donor queens.Board, cut int) queens.Board) recipe {
	return func(child, head, donor queens.Board, cut int) bool {
		want := slices.Clone(head[:cut])
		for _, gene := range read(donor, cut) {
			if !slices.Contains(want, gene) {
				want = append(want, gene)
			}
		}
		if len(want) < len(head) && len(child) == len(head) {
			child = child[:len(want)]
		}
		return slices.Equal(child, want)
	}
}

func crossfills(child, head, donor queens.Board, cut int) bool {
	want, _ := queens.Crossfill(head, donor, cut)
	return slices.Equal(child, want)
}

// atAnyCut is a recipe with its cut anywhere.
func atAnyCut(r recipe) recipe {
	return func(child, head, donor queens.Board, _ int) bool {
		for cut := range head {
			if r(child, head, donor, cut+1) {
				return true
			}
		}
		return r(child, head, donor, 0)
	}
}

// misreadings names the mistakes that explain every one of the matings, or returns nil.
func misreadings(matings []mating) []mistake {
	// Parents returned as they came fit a cut before the last gene.
	if !slices.ContainsFunc(matings, func(m mating) bool { return !slices.Equal(m.first, m.a) && !slices.Equal(m.first, m.b) }) {
		return nil
	}
	explains := func(r recipe) bool {
		return !slices.ContainsFunc(matings, func(m mating) bool { return !m.follows(r) })
	}
	fills := []struct {
		mistake
		recipe
	}{
		{spliced, func(child, head, donor queens.Board, cut int) bool {
			return slices.Equal(child, slices.Concat(head[:cut], donor[cut:]))
		}},
		{fromStart, filling(func(d queens.Board, _ int) queens.Board { return d })},
		{skipsFirst, filling(func(d queens.Board, cut int) queens.Board { return slices.Concat(d[cut:], d[1:]) })},
		{noWrap, filling(func(d queens.Board, cut int) queens.Board { return d[cut:] })},
	}
	for _, fill := range fills {
		if explains(fill.recipe) {
			return []mistake{fill.mistake}
		}
	}
	if explains(atAnyCut(filling(func(d queens.Board, cut int) queens.Board { return slices.Concat(d[cut:], d) }))) {
		return []mistake{wrongCut}
	}
	for _, fill := range fills {
		if explains(atAnyCut(fill.recipe)) {
			return []mistake{wrongCut, fill.mistake}
		}
	}
	return nil
}

// parents lists the inputs: the sheet's, and then others from small to large.
func (t *trial) parents() []mating {
	all := []mating{{a: queens.Board{5, 4, 2, 6, 8, 9, 3, 1, 7, 10}, b: queens.Board{6, 2, 5, 7, 3, 1, 4, 10, 8, 9}}}
	inputs := queens.NewRand(1)
	if t.size != int(sheetSize) {
		all[0] = mating{a: ascending(t.size), b: inputs.RandomGenotype(t.size)}
	}
	for _, n := range t.sizes(2) {
		if n <= 4 {
			for _, b := range permutations(n) {
				all = append(all, mating{a: ascending(n), b: b})
			}
		} else {
			all = append(all, mating{a: ascending(n), b: descending(n)}, mating{a: ascending(n), b: ascending(n)})
		}
		for range 30 {
			all = append(all, mating{a: inputs.RandomGenotype(n), b: inputs.RandomGenotype(n)})
		}
	}
	return all
}

func (t crossoverTrial) run() {
	all := t.parents()
	if sheet := t.mate(all[0]); sheet.panicked != nil {
		t.addSmallest(sheet.panicked, 2, func(n int) *finding { return t.mate(mating{a: ascending(n), b: descending(n)}).panicked })
		return
	}
	// Inputs that need the other parent's first gene go last. If all else has
	// returned, a hang there has only one likely cause.
	var done []mating
	for _, late := range []bool{false, true} {
		hang := laterHang
		if late {
			hang = skipsFirst
			hang.hint += " The check stopped here."
		}
		t.onHang(hang)
		for _, m := range all {
			if m.needsFirstGene() == late {
				done = append(done, t.mate(m))
			}
		}
		t.findings = nil // the verdict on all the inputs replaces that on the early ones
		t.judge(done)
	}
}

func (t crossoverTrial) judge(matings []mating) {
	slices.SortStableFunc(matings, func(x, y mating) int { return len(x.a) - len(y.a) })
	var wrong, large []mating
	rightAtSize, rightAndLarge := true, 0
	for _, m := range matings {
		right := m.follows(crossfills) || m.memory != nil && m.readItsOwnChild()
		if !right {
			wrong = append(wrong, m)
			rightAtSize = rightAtSize && len(m.a) != t.size
		}
		if len(m.a) >= 6 { // smaller boards fit too many explanations
			large = append(large, m)
			if right {
				rightAndLarge++
			}
		}
	}
	t.add(memoryFault(matings))
	if len(wrong) == 0 {
		return
	}
	causes := misreadings(large)
	switch {
	case rightAtSize:
		causes = []mistake{onlyOneSize(t.size)}
	case causes != nil:
	case !slices.ContainsFunc(wrong, func(m mating) bool { return !m.needsFirstGene() }):
		causes = []mistake{skipsFirst}
	case wrong[0].panicked != nil:
		causes = []mistake{panics.costing(unknownCosting(rightAndLarge, len(large)).cost)}
	case !slices.ContainsFunc(matings, func(m mating) bool { return len(m.first)+len(m.second) > 0 }):
		causes = []mistake{unwritten.costing(unknown.cost)}
	default:
		causes = []mistake{unknownCosting(rightAndLarge, len(large))}
	}
	for _, cause := range causes {
		t.add(wrong[0].shows(cause))
	}
}

func (m mating) shows(cause mistake) *finding {
	if m.panicked != nil {
		return &finding{mistake: cause, evidence: m.panicked.evidence}
	}
	first, second := queens.Crossover(m.a, m.b)
	f := cause.gotWant(m.call(), fmt.Sprint([]int(m.first), []int(m.second)), fmt.Sprint(first, second))
	f.picture = new(draw.Crossfill(m.a, m.b, len(m.a)/2))
	return f
}

// memoryFault returns the first harm to memory. Sharing is the cause of a changed parent, so it is the better name.
func memoryFault(matings []mating) (fault *finding) {
	for _, m := range matings {
		if m.memory != nil && (fault == nil || fault.name == parentChanged.name && m.memory.name == sharedMemory.name) {
			fault = m.memory
		}
	}
	return fault
}

// readItsOwnChild reports whether the second child is wrong only because the
// first had taken its parent's place, which is charged once, as harm to a parent.
func (m mating) readItsOwnChild() bool {
	n := len(m.a)
	return slices.ContainsFunc([]int{n / 2, (n + 1) / 2}, func(cut int) bool {
		return crossfills(m.first, m.a, m.b, cut) && crossfills(m.second, m.b, m.first, cut)
	})
}

func (t crossoverTrial) mate(m mating) mating {
	m.name = "Crossover"
	return t.cross(m, func(a, b queens.Board, _ []int) (queens.Board, queens.Board) { return t.f(a, b) })
}

// A crossing is any crossover, with its cuts in a list.
type crossing func(a, b queens.Board, cuts []int) (queens.Board, queens.Board)

// cross calls f on copies of m's parents.
func (t *trial) cross(m mating, f crossing) mating {
	a, b := slices.Clip(slices.Clone(m.a)), slices.Clip(slices.Clone(m.b))
	var first, second queens.Board
	m.panicked = t.call(m.call, func() { first, second = f(a, b, m.cuts) })
	if m.panicked != nil {
		return m
	}
	m.first, m.second = slices.Clone(first), slices.Clone(second)
	changed := !slices.Equal(a, m.a) || !slices.Equal(b, m.b)
	shared := overlap(first, a) || overlap(first, b) || overlap(second, a) || overlap(second, b)
	switch {
	case changed:
		cause := parentChanged
		if shared {
			cause = sharedMemory
		}
		m.memory = cause.gotWant(m.call(), fmt.Sprint("the parents left as ", []int(a), []int(b)), fmt.Sprint("the parents still ", m.a, m.b))
	case shared:
		m.memory = sharedMemory.gotWant(m.call(), "a child in a parent's array, so mutating the child would change the parent", "children in new arrays")
	case overlap(first, second):
		m.memory = sharedTwins.gotWant(m.call(), "both children in one array", "an array for each")
	}
	return m
}

// overlap reports whether two slices have an element in common.
func overlap(x, y queens.Board) bool {
	holds := func(x, y queens.Board) bool {
		for i := range x {
			if len(y) > 0 && &x[i] == &y[0] {
				return true
			}
		}
		return false
	}
	return holds(x, y) || holds(y, x)
}
