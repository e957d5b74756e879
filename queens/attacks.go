package queens

import "slices"

// An Attack is a pair of queens on one row or diagonal. A is the left one.
type Attack struct {
	A Square `json:"a"`
	B Square `json:"b"`
}

// String names the two queens and the kind of line they share.
func (a Attack) String() string {
	line := "diagonal"
	if a.A.Row == a.B.Row {
		line = "row"
	}
	return "(" + a.A.String() + ") and (" + a.B.String() + ") share a " + line
}

// CountAttacks returns the number of pairs of queens that attack each other.
// Unlike [MeasureFitness], it allows empty columns.
func (b Board) CountAttacks() int {
	b.checkRows("CountAttacks", 0)
	return newLines(len(b)).attacks(b)
}

// Attacks lists the pairs of queens that attack each other, from left to
// right. A queen in between does not shield a pair. It panics if there are
// more than five million; CountAttacks counts any number of them.
func (b Board) Attacks() []Attack {
	b.checkRows("Attacks", 0)
	n := len(b)
	pairs := b.CountAttacks()
	if pairs > maxAttacks {
		slip("Attacks", "%d pairs is more than the limit of %d", pairs, maxAttacks)
	}
	if pairs == 0 {
		return nil
	}
	// Comparing every pair would take hours on a million queens. Link each
	// queen to the next one on each of its lines, and follow the links.
	next := make([][3]int32, n) // a Square's Column, or 0 for none
	nearest := newLines(n)
	for c, row := range slices.Backward(b) {
		if row != 0 {
			for i, line := range nearest.at(c, row) {
				next[c][i], *line = *line, int32(c+1)
			}
		}
	}
	attacks := make([]Attack, 0, pairs)
	for c, row := range b {
		first := len(attacks)
		for i := range 3 {
			for other := int(next[c][i]); other != 0; other = int(next[other-1][i]) {
				attacks = append(attacks, Attack{Square{c + 1, row}, Square{other, b[other-1]}})
			}
		}
		slices.SortFunc(attacks[first:], func(x, y Attack) int { return x.B.Column - y.B.Column })
	}
	return attacks
}

// lines counts the queens on every row and diagonal, so that asking whether a
// square is attacked takes three look-ups however large the board is. Along a
// rising diagonal c+row is constant, and along a falling one c-row is.
type lines struct {
	n                     int
	rows, rising, falling []int32
}

func newLines(n int) *lines {
	all := make([]int32, 5*n+1)
	return &lines{n: n, rows: all[:n+1], rising: all[n+1 : 3*n+1], falling: all[3*n+1:]}
}

func (l *lines) at(c, row int) [3]*int32 {
	return [3]*int32{&l.rows[row], &l.rising[c+row], &l.falling[l.n+c-row]}
}

// through returns the number of queens on the three lines through a square.
func (l *lines) through(c, row int) int {
	return int(l.rows[row] + l.rising[c+row] + l.falling[l.n+c-row])
}

// add puts a queen on a square (change = 1) or takes it away (change = -1).
func (l *lines) add(c, row int, change int32) {
	l.rows[row] += change
	l.rising[c+row] += change
	l.falling[l.n+c-row] += change
}

// attacks refills l from b and returns the number of attacking pairs. Each
// queen makes a pair with every queen already on one of its lines.
func (l *lines) attacks(b Board) int {
	clear(l.rows[:cap(l.rows)]) // all three share one array
	pairs := 0
	for c, row := range b {
		if row != 0 {
			pairs += l.through(c, row)
			l.add(c, row, 1)
		}
	}
	return pairs
}
