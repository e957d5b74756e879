package check

import (
	"slices"
	"strings"

	"queenslab/queens"
	"queenslab/queens/check/internal/gocall"
)

var (
	transposed   = mistake{"Rows and columns are exchanged", 2, "b[c] is the row of the queen in column c, and each line of the diagram is a row."}
	upsideDown   = mistake{"The diagram is upside down", 1, "Row 1 is the top line."}
	topRowIsZero = mistake{"Rows are counted from 0", 1, "Indexes start at 0, but a board's first row is 1."}
	wrongDiagram = mistake{"The diagram is wrong", 3, "Return the text, with a line for each row: 1 for a queen and 0 for an empty square. Rows count from 1."}
	onlyEight    = mistake{"It works for 8 queens, but not for every size", 1, "The board's length says how many lines and columns to draw."}
)

func markDiagram(f func(queens.Board) string) Report {
	return deduct("Diagram", 3, try(8, part{"Diagram", queens.Board.Diagram, []string{"Diagram"}}.closedTo(f), func(t *trial) {
		// No board here is its own mirror image, so each misreading shows.
		boards := []queens.Board{{1, 5, 8, 6, 3, 7, 2, 4}, {4, 2, 7, 3, 6, 8, 5, 1}, {2, 3, 1}, {1, 3, 4, 2}, {1, 3, 6, 8, 10, 5, 9, 2, 4, 7}}
		var atEight *finding
		for i, b := range boards {
			if i == 2 {
				t.onHang(onlyEight)
			}
			switch fault := diagramFault(t, f, b); {
			case i < 2 && atEight == nil:
				atEight = fault
			case i < 2 || fault == nil:
			case atEight == nil:
				t.add(&finding{mistake: onlyEight, evidence: fault.evidence})
			case fault.name == atEight.name:
				t.add(fault) // the same, on a smaller board
			}
			if i >= 2 {
				t.add(atEight)
			}
		}
	}))
}

func diagramFault(t *trial, f func(queens.Board) string, b queens.Board) *finding {
	call := gocall.Format("Diagram", b)
	var got string
	fault := t.call(func() string { return call }, func() { got = f(slices.Clone(b)) })
	if digits(got) != digits(b.Diagram()) && drawsFromZero(t, f, b) {
		return topRowIsZero.shownBy("%s\nis wrong, but is right if 1 is taken from every row", call)
	} else if fault != nil {
		return fault
	}
	across, flipped := make(queens.Board, len(b)), make(queens.Board, len(b))
	for c, row := range b {
		across[row-1], flipped[c] = c+1, len(b)+1-row
	}
	cause := wrongDiagram
	switch digits(got) {
	case digits(b.Diagram()):
		return nil
	case digits(across.Diagram()):
		cause = transposed
	case digits(flipped.Diagram()):
		cause = upsideDown
	}
	if strings.TrimSpace(got) == "" {
		got = "(no text)"
	}
	return cause.shownBy("%s\ngot\n%s\nwant\n%s", call, clip(strings.TrimRight(got, "\n")), b.Diagram())
}

func drawsFromZero(t *trial, f func(queens.Board) string, b queens.Board) bool {
	lowered, got := shifted(b, -1), ""
	t.call(func() string { return gocall.Format("Diagram", lowered) }, func() { got = f(slices.Clone(lowered)) })
	return digits(got) == digits(b.Diagram())
}

// digits drops what the sheet leaves open: spacing, commas, brackets and blank lines.
func digits(diagram string) string {
	return strings.Join(strings.Fields(strings.NewReplacer(" ", "", "\t", "", ",", "", "[", "", "]", "").Replace(diagram)), "\n")
}
