package count

// expandPortable is the [kernel] in plain Go. It writes every board, and moves
// on only past those worth keeping, which needs no branch.
func expandPortable(parents *stack, from, to int, children *stack, height int, lines []line) (int, int) {
	// Each pass is a short loop whose values all fit in registers.
	var reached, untried [batch]uint32
	born := height
	kept := from
	up, down := lines[0].rising[0]%wordBits, lines[0].falling[0]%wordBits
	for i := from; i < to; i++ {
		columns, rising, falling, open := parents.columns[i], parents.rising[i], parents.falling[i], parents.untried[i]
		queen := open & -open
		parents.columns[kept], parents.rising[kept], parents.falling[kept], parents.untried[kept] = columns, rising, falling, open^queen
		kept += nonzero(open ^ queen)
		children.columns[born], children.rising[born], children.falling[born] = columns^queen, rising^queen<<up, falling^queen<<down
		born++
	}

	count := to - from
	columns, rising, falling := children.columns[height:][:count], children.rising[height:][:count], children.falling[height:][:count]
	seen, first := reached[:count], untried[:count]
	up, down = lines[1].rising[0]%wordBits, lines[1].falling[0]%wordBits
	for i := range columns {
		first[i] = columns[i] & (rising[i] >> up) & (falling[i] >> down)
		seen[i] = first[i]
	}
	for _, l := range lines[2:] {
		up, down := l.rising[0]%wordBits, l.falling[0]%wordBits
		for i := range columns {
			open := columns[i] & (rising[i] >> up) & (falling[i] >> down)
			seen[i] |= open | (open-1)&blocked
		}
	}
	for i := range columns {
		c := columns[i]
		children.columns[height], children.rising[height], children.falling[height], children.untried[height] = c, rising[i], falling[i], first[i]
		height += nonzero(first[i]) &^ nonzero(seen[i]^c)
	}
	return kept, height
}

// blocked is a bit that no column uses. Subtracting 1 sets it only in a zero.
const blocked = 1 << (wordBits - 1)

func nonzero(word uint32) int { return int((uint64(word) + (1<<32 - 1)) >> 32) }
