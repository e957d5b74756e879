// Package tuned holds twins of the crossover and the fitness of package queens, for
// permutations of 1..n only. They reuse memory and avoid branches that a processor cannot predict.
package tuned

const (
	// Slack is the capacity that a child needs beyond its length.
	Slack = 4
	// small is the largest n for the AVX2 code, which keeps sets of genes in two words and numbers diagonals with a byte.
	small = 126
)

// A Scratch is the memory for one size of board.
type Scratch struct {
	has       []uint8 // by gene: 1 if the child holds it
	diagonals []int32
}

// New returns the scratch for n queens.
func New(n int) Scratch { return Scratch{make([]uint8, n+1), make([]int32, 4*n)} }

// Crossfill makes child of head up to the cut, and then the other genes as donor has them from there on.
func (s *Scratch) Crossfill(child, head, donor []int, cut int) {
	if vectors && len(child) <= small {
		crossfillVectors(child[:len(child)+Slack], head[:cut], donor[cut:], donor[:cut])
	} else {
		s.crossfill(child, head, donor, cut)
	}
}

func (s *Scratch) crossfill(child, head, donor []int, cut int) {
	has := s.has
	clear(has)
	for c, gene := range head[:cut] {
		child[c], has[gene] = gene, 1
	}
	// Write every gene, and move on only past those that the child lacked.
	next := cut
	for _, part := range [2][]int{donor[cut:], donor[:cut]} {
		for _, gene := range part {
			if uint(next) >= uint(len(child)) {
				return
			}
			child[next] = gene
			next += int(has[gene] ^ 1)
		}
	}
}

// Attacks counts the pairs of queens that share a diagonal.
func (s *Scratch) Attacks(g []int) int {
	if vectors && len(g) <= small {
		return attacksVectors(g)
	}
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
