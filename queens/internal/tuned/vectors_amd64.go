//go:build !purego

package tuned

import "golang.org/x/sys/cpu"

var vectors = cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT

// packings[m] is the shuffle that moves the genes whose bits are set in m to the front of a vector of four.
//
//nolint:unused // the assembly reads it
var packings = func() (table [16][8]uint32) {
	for kept := range table {
		halves := table[kept][:0]
		for lane := range uint32(4) {
			if kept>>lane&1 == 1 {
				halves = append(halves, 2*lane, 2*lane+1)
			}
		}
	}
	return table
}()

// crossfillVectors copies head into child, and then the genes of first and second that head lacks.
//
//go:noescape
func crossfillVectors(child, head, first, second []int)

// attacksVectors compares every pair of queens, which in vectors is quicker than counting them in memory.
func attacksVectors(g []int) int {
	between, within := matchDiagonals(g)
	// Within a block, a pair matches twice, and so does a queen with itself. So do the blanks that fill the last block.
	n := len(g)
	return between + within/2 - n - (-n&3)*(-n&15)
}

// matchDiagonals takes the queens in blocks of 16, and counts shared diagonals between blocks and within them.
//
//go:noescape
func matchDiagonals(g []int) (between, within int)
