package queens

// scratch holds tuned twins of two operators in operators.go, for permutations
// only. They reuse memory and avoid branches that a processor cannot predict.
type scratch struct {
	has       []uint8 // by gene: 1 if the board holds it
	diagonals []int32
	fitness   []int
}

func newScratch(n int) scratch {
	return scratch{has: make([]uint8, n+1), diagonals: make([]int32, 4*n)}
}

func (s *scratch) crossfill(child, head, donor Board, cut int) {
	has := s.has
	clear(has)
	for c, gene := range head[:cut] {
		child[c], has[gene] = gene, 1
	}
	// Write every gene, and move on only past those that the child lacked.
	next := cut
	for _, part := range [2]Board{donor[cut:], donor[:cut]} {
		for _, gene := range part {
			if uint(next) >= uint(len(child)) {
				return
			}
			child[next] = gene
			next += int(has[gene] ^ 1)
		}
	}
}

func (s *scratch) attacks(g Board) int {
	diagonals := s.diagonals
	clear(diagonals)
	pairs, falling := 0, 3*len(g)
	for c, row := range g {
		up, down := &diagonals[c+row], &diagonals[falling+c-row]
		u, d := *up, *down
		*up, *down = u+1, d+1
		pairs += int(u + d)
	}
	return pairs
}
