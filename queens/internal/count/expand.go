package count

// A pair holds the same word of two boards side by side, so that plain 64-bit
// arithmetic works on both. A shift spills bits from one half into the other,
// but only above the last column, where they are masked away.
type pair struct{ columns, rising, falling, untried, reached, alive uint64 }

const (
	halves  = 1<<wordBits | 1
	topBits = halves << (wordBits - 1)
	// Adding this carries into a half's top bit, which no column uses, unless the
	// half is zero.
	carry = topBits - halves
)

// expandPortable is the [expander] in plain Go. It is split into short loops whose
// values fit in registers, which inlining would undo. They write every board
// and move on only past those worth keeping, which needs no branch.
func expandPortable(parents *stack, from, to int, children *stack, height int, lines []line) (int, int) {
	var memory [batch / 2]pair
	pairs := memory[:(to-from+1)/2]
	parents.untried[to] = 0 // the last pair may run past the end
	placeQueens(parents, from, pairs, &lines[0])
	firstRow(pairs, &lines[1])
	for i := 2; i < len(lines); i++ {
		laterRow(pairs, &lines[i])
	}
	return packParents(parents, from, to), pushChildren(children, height, pairs)
}

func join(words *[capacity]uint32, i int) uint64 {
	return uint64(words[i]) | uint64(words[i+1])<<wordBits
}

//go:noinline
func placeQueens(parents *stack, from int, pairs []pair, l *line) {
	up, down := l.rising[0]%wordBits, l.falling[0]%wordBits
	for k := range pairs {
		p, i := &pairs[k], from+2*k
		untried := join(&parents.untried, i)
		queens := untried &^ ((untried | topBits) - halves) // the lowest bit of each half
		p.columns = join(&parents.columns, i) ^ queens
		p.rising = join(&parents.rising, i) ^ queens<<up
		p.falling = join(&parents.falling, i) ^ queens<<down
		p.alive = queens + carry
	}
}

//go:noinline
func firstRow(pairs []pair, l *line) {
	up, down := l.rising[0]%wordBits, l.falling[0]%wordBits
	for k := range pairs {
		p := &pairs[k]
		open := p.columns & (p.rising >> up) & (p.falling >> down)
		p.untried, p.reached = open, open
		p.alive &= open + carry
	}
}

//go:noinline
func laterRow(pairs []pair, l *line) {
	up, down := l.rising[0]%wordBits, l.falling[0]%wordBits
	for k := range pairs {
		p := &pairs[k]
		open := p.columns & (p.rising >> up) & (p.falling >> down)
		p.reached |= open
		p.alive &= open + carry
	}
}

//go:noinline
func packParents(s *stack, from, to int) int {
	height := from
	for i := from; i < to; i++ {
		untried := s.untried[i] & (s.untried[i] - 1)
		s.columns[height], s.rising[height], s.falling[height], s.untried[height] = s.columns[i], s.rising[i], s.falling[i], untried
		height += int(-untried >> (wordBits - 1)) // 1 unless untried is zero
	}
	return height
}

//go:noinline
func pushChildren(s *stack, height int, pairs []pair) int {
	for k := range pairs {
		p := &pairs[k]
		keep := p.alive &^ ((p.reached ^ p.columns) + carry)
		s.columns[height], s.rising[height], s.falling[height], s.untried[height] = uint32(p.columns), uint32(p.rising), uint32(p.falling), uint32(p.untried)
		height += int(keep >> (wordBits - 1) & 1)
		s.columns[height], s.rising[height], s.falling[height], s.untried[height] = uint32(p.columns>>wordBits), uint32(p.rising>>wordBits), uint32(p.falling>>wordBits), uint32(p.untried>>wordBits)
		height += int(keep >> (2*wordBits - 1))
	}
	return height
}
