//go:build !purego

package count

import (
	"sync"

	"golang.org/x/sys/cpu"
)

func fastestExpander() expander {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasPOPCNT {
		return expandPortable
	}
	fillPackings()
	return expandAVX2
}

// packings[m] is the shuffle that moves the lanes whose bits are clear in m to
// the front of a vector.
var packings [1 << lanes][lanes]uint32

var fillPackings = sync.OnceFunc(func() {
	for dropped := range packings {
		kept := packings[dropped][:0]
		for lane := range uint32(lanes) {
			if dropped>>lane&1 == 0 {
				kept = append(kept, lane)
			}
		}
	}
})

func expandAVX2(parents *stack, from, to int, children *stack, height int, lines []line) (int, int) {
	// The last vector may run past the end. A board with nothing to try vanishes.
	*(*[lanes]uint32)(parents.untried[to:]) = [lanes]uint32{}
	return expandVectors(parents, from, to, children, height, lines)
}

//go:noescape
func expandVectors(parents *stack, from, to int, children *stack, height int, lines []line) (parentHeight, childHeight int)
