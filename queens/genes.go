package queens

import (
	"fmt"
	"slices"
)

// A GeneKind says what happened in a [GeneStep].
type GeneKind string

// What cut-and-crossfill does with a gene.
const (
	Copied  GeneKind = "copied"  // taken from the first parent, before the cut
	Filled  GeneKind = "filled"  // taken from the second parent
	Skipped GeneKind = "skipped" // met in the second parent, but already in the child
)

// A GeneStep is one action of cut-and-crossfill. Columns count from 1.
type GeneStep struct {
	Kind    GeneKind
	Gene    int
	From    int   // its column in the parent
	To      int   // its column in the child; if Skipped, where it already is
	Wrapped bool  // the scan has just wrapped round to reach this gene
	Child   Board // the child afterwards, with empty columns still to fill
}

// String tells the step in a sentence.
func (s GeneStep) String() string {
	wrap := ""
	if s.Wrapped {
		wrap = "Wrap round to the start. "
	}
	switch s.Kind {
	case Copied:
		return fmt.Sprintf("Copy %d from the first parent into column %d.", s.Gene, s.To)
	case Filled:
		return fmt.Sprintf("%sThe child lacks %d, so it goes into column %d.", wrap, s.Gene, s.To)
	case Skipped:
		return fmt.Sprintf("%sSkip %d: the child already has it, in column %d.", wrap, s.Gene, s.To)
	}
	return "No step."
}

// CrossfillSteps tells gene by gene how [Crossfill] makes its first child, up to
// the gene that completes it. Exchange a and b for the second child.
func CrossfillSteps(a, b Board, cut int) []GeneStep {
	n := len(a)
	checkSize("CrossfillSteps", n, maxStory)
	checkCuts("CrossfillSteps", a, b, cut)
	var steps []GeneStep
	child := make(Board, n)
	for c, gene := range a[:cut] {
		child[c] = gene
		steps = append(steps, GeneStep{Kind: Copied, Gene: gene, From: c + 1, To: c + 1, Child: slices.Clone(child)})
	}
	for scan, filled := cut, cut; filled < n; scan++ {
		step := GeneStep{Kind: Skipped, Gene: b[scan%n], From: scan%n + 1, Wrapped: scan == n}
		if !slices.Contains(child, step.Gene) {
			step.Kind, child[filled] = Filled, step.Gene
			filled++
		}
		step.To, step.Child = slices.Index(child, step.Gene)+1, slices.Clone(child)
		steps = append(steps, step)
	}
	return steps
}
