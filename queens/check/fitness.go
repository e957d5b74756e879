package check

import (
	"fmt"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

var (
	countedTwice = mistake{"Each pair is counted twice", 2, "If one queen attacks another, the other attacks it too. How often do your loops visit that pair?"}
	oneDiagonal  = mistake{"One diagonal direction is missed", 2, "Diagonals both rise and fall, so the difference between two rows can have either sign."}
	perLine      = mistake{"k queens on a line are counted as k-1 attacks", 2, "A queen in between shields nobody. How many pairs do three queens on one diagonal make?"}
	neighbours   = mistake{"Only neighbouring columns are compared", 3, "A queen attacks along the whole of a diagonal."}
	lastColumn   = mistake{"The last column is left out", 2, "Check the last value that each of your loops reaches."}
	lastRow      = mistake{"The last row is left out", 2, "Indexes run from 0 to n-1, but rows run from 1 to n. Check the bounds that you put on a row."}
	attacksAsIs  = mistake{"It returns the attacks, not the fitness", 2, "A better board should score higher. What does a board with no attacks score?"}
	selfAttack   = mistake{"A queen attacks herself", 2, "Every queen shares a row and two diagonals with herself. Where does your inner loop start?"}
	boardChanged = mistake{"The board is changed", 2, "A slice parameter refers to the caller's array. Measuring a board should only read it."}
	rowsIgnored  = mistake{"It is right only while no row repeats", 0, "That is enough for genotypes. Other searches put two queens in one row, and those attack each other too."}
)

// MeasureFitness marks f out of 5. For a permutation it must return n(n-1)/2,
// less 1 for each pair of queens that attack each other. A wrong answer for a
// board with a repeated row earns a note, and costs nothing.
func MeasureFitness(f func(g queens.Board) int) Report { return sheetSize.MeasureFitness(f) }

// MeasureFitness is [MeasureFitness] for a sheet about n queens.
func (n Size) MeasureFitness(f func(g queens.Board) int) Report {
	fitness := part{"MeasureFitness", queens.MeasureFitness, []string{"MeasureFitness", "CountAttacks", "Attacks"}}
	return n.operator(fitness, f, func(t *trial) { fitnessTrial{t, f}.run() })
}

type fitnessTrial struct {
	*trial
	f func(queens.Board) int
}

// A measurement is one call and its outcome.
type measurement struct {
	board    queens.Board
	got      int
	panicked *finding
	left     queens.Board // the argument, afterwards
}

func (m measurement) call() string { return gocall.Format("MeasureFitness", m.board) }

func (m measurement) right() bool {
	return m.panicked == nil && m.got == queens.MeasureFitness(m.board)
}

func (m measurement) shows(cause mistake) *finding {
	if m.panicked != nil {
		return &finding{mistake: cause, evidence: m.panicked.evidence}
	}
	f := cause.gotWant(m.call(), m.got, fmt.Sprintf("%d (pairs: %d, attacking: %d)",
		queens.MeasureFitness(m.board), queens.MaxFitness(len(m.board)), m.board.CountAttacks()))
	return f.drawing(draw.Board(m.board))
}

func (t fitnessTrial) measure(g queens.Board) measurement {
	m := measurement{board: g, left: slices.Clone(g)}
	m.panicked = t.call(m.call, func() { m.got = t.f(m.left) })
	return m
}

func (t fitnessTrial) run() {
	var all []measurement
	sheet := []queens.Board{ascending(t.size)}
	if t.size == int(sheetSize) {
		sheet = append(sheet, []queens.Board{{9, 5, 6, 10, 8, 7, 1, 3, 2, 4}, {9, 4, 3, 1, 2, 5, 10, 7, 8, 6}, {7, 8, 9, 1, 10, 2, 3, 4, 5, 6}, {10, 6, 4, 2, 8, 5, 9, 1, 3, 7}}...)
	}
	for _, g := range sheet {
		m := t.measure(g)
		all = append(all, m)
		if m.panicked != nil {
			t.addSmallest(m.panicked, 1, func(n int) *finding { return t.measure(ascending(n)).panicked })
			return
		}
	}
	if !slices.ContainsFunc(all, func(m measurement) bool { return !m.right() }) {
		t.onHang(laterHang)
	}
	inputs := queens.NewRand(1)
	for _, n := range t.sizes(1) {
		var boards []queens.Board
		if n <= 5 {
			boards = permutations(n)
		} else {
			solution, _ := queens.Repair(n, 1)
			boards = append(boards, ascending(n), descending(n), solution)
			for range 30 {
				boards = append(boards, inputs.RandomGenotype(n))
			}
		}
		for _, g := range boards {
			all = append(all, t.measure(g))
		}
	}
	t.judge(all)
	if len(t.findings) > 0 {
		return
	}
	t.onHang(rowsIgnored)
	for _, g := range []queens.Board{{1, 1}, {1, 1, 1}, {1, 3, 1}, {2, 4, 2, 2}} {
		if m := t.measure(g); !m.right() {
			t.add(m.shows(rowsIgnored))
			return
		}
	}
}

func (t fitnessTrial) judge(all []measurement) {
	slices.SortStableFunc(all, func(x, y measurement) int { return len(x.board) - len(y.board) })
	var wrong []measurement
	for _, m := range all {
		if !slices.Equal(m.left, m.board) {
			t.add(boardChanged.gotWant(m.call(), fmt.Sprint("the board left as ", []int(m.left)), fmt.Sprint("the board still ", m.board)))
		}
		if !m.right() {
			wrong = append(wrong, m)
		}
	}
	if len(wrong) == 0 {
		return
	}
	for _, model := range fitnessModels(t.size) {
		if !slices.ContainsFunc(all, func(m measurement) bool { return !model.predicts(m) }) {
			for _, cause := range model.mistakes {
				t.add(wrong[0].shows(cause))
			}
			return
		}
	}
	cause := unknownCosting(len(all)-len(wrong), len(all))
	switch {
	case !slices.ContainsFunc(wrong, func(m measurement) bool { return len(m.board) == t.size }):
		cause = onlyOneSize(t.size)
	case wrong[0].panicked != nil:
		cause = panics.costing(cause.cost)
	case !slices.ContainsFunc(all, func(m measurement) bool { return m.got != all[0].got }):
		cause = unwritten.costing(cause.cost)
	}
	t.add(wrong[0].shows(cause))
}

// A fitnessModel is what a function with certain mistakes would return.
type fitnessModel struct {
	mistakes []mistake
	fitness  func(queens.Board) int
}

// predicts allows for a function that never lets its result fall below 0.
func (model fitnessModel) predicts(m measurement) bool {
	want := model.fitness(m.board)
	return m.panicked == nil && (m.got == want || m.got == max(want, 0))
}

// fitnessModels combines the ways to overlook attacks, to miscount them and to misuse the count.
// Those with fewer mistakes come first.
func fitnessModels(size int) (models []fitnessModel) {
	best := queens.MaxFitness(size)
	alwaysBest := mistake{fmt.Sprintf("%d is the best score for every n", best), 1, fmt.Sprintf("%d is the number of pairs among %d queens. How many pairs are there among n?", best, size)}
	sights := []struct {
		mistakes []mistake
		sees     func(g queens.Board, a queens.Attack) bool
	}{
		{nil, func(queens.Board, queens.Attack) bool { return true }},
		{[]mistake{oneDiagonal}, func(_ queens.Board, a queens.Attack) bool { return a.A.Row < a.B.Row }},
		{[]mistake{oneDiagonal}, func(_ queens.Board, a queens.Attack) bool { return a.A.Row > a.B.Row }},
		{[]mistake{perLine}, unshielded},
		{[]mistake{neighbours}, func(_ queens.Board, a queens.Attack) bool { return a.B.Column == a.A.Column+1 }},
		{[]mistake{lastColumn}, func(g queens.Board, a queens.Attack) bool { return a.B.Column < len(g) }},
		{[]mistake{lastRow}, func(g queens.Board, a queens.Attack) bool { return a.B.Row < len(g) }},
		{[]mistake{lastRow}, func(g queens.Board, a queens.Attack) bool { return a.A.Row < len(g) }},
		{[]mistake{lastRow}, func(g queens.Board, a queens.Attack) bool { return max(a.A.Row, a.B.Row) < len(g) }},
	}
	type step struct {
		mistakes []mistake
		apply    func(n, attacks int) int
	}
	same := func(_, attacks int) int { return attacks }
	weights := []step{{nil, same}, {[]mistake{countedTwice}, func(_, attacks int) int { return 2 * attacks }}}
	selves := []step{{nil, same}}
	for _, halves := range []int{2, 4, 6, 1} { // she may be met once on each of her lines, or be halved along with the pairs
		selves = append(selves, step{[]mistake{selfAttack}, func(n, attacks int) int { return attacks + n*halves/2 }})
	}
	results := []step{
		{nil, func(n, attacks int) int { return queens.MaxFitness(n) - attacks }},
		{[]mistake{attacksAsIs}, same},
		{[]mistake{alwaysBest}, func(_, attacks int) int { return best - attacks }},
		{[]mistake{countedTwice}, func(n, attacks int) int { return 2 * (queens.MaxFitness(n) - attacks) }}, // the peaceful pairs
	}
	for _, sight := range sights {
		for _, weight := range weights {
			for _, self := range selves {
				for _, result := range results {
					mistakes := slices.Concat(sight.mistakes, weight.mistakes, self.mistakes, result.mistakes)
					models = append(models, fitnessModel{mistakes, func(g queens.Board) int {
						n := len(g)
						seen := slices.DeleteFunc(g.Attacks(), func(a queens.Attack) bool { return !sight.sees(g, a) })
						return result.apply(n, self.apply(n, weight.apply(n, len(seen))))
					}})
				}
			}
		}
	}
	slices.SortStableFunc(models, func(a, b fitnessModel) int { return len(a.mistakes) - len(b.mistakes) })
	return models
}

// unshielded reports whether no queen stands between the two of an attack.
func unshielded(g queens.Board, a queens.Attack) bool {
	slope := (a.B.Row - a.A.Row) / (a.B.Column - a.A.Column)
	for column := a.A.Column + 1; column < a.B.Column; column++ {
		if g[column-1] == a.A.Row+slope*(column-a.A.Column) {
			return false
		}
	}
	return true
}
