package source

import (
	"cmp"
	"slices"
	"strings"
)

// An Edit replaces the bytes from Start to End by Text. If the two are equal, it is an insertion.
type Edit struct {
	Start, End int
	Text       string
}

// Insert returns the edit that puts text in front of an offset.
func Insert(at int, text string) Edit { return Edit{at, at, text} }

// Apply returns text after some edits, which must not overlap. Insertions at one place keep their order.
func Apply(text string, edits []Edit) string {
	var out strings.Builder
	done := 0
	for _, e := range sorted(edits) {
		out.WriteString(text[done:e.Start])
		out.WriteString(e.Text)
		done = e.End
	}
	return out.String() + text[done:]
}

func sorted(edits []Edit) []Edit {
	return slices.SortedStableFunc(slices.Values(edits), func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
}
