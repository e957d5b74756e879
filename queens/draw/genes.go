package draw

import (
	"fmt"
	"slices"
	"strings"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

const maxGenes = 30 // in a row of boxes

// Genes are boxes in rows, each row named on its left.
const (
	geneLeft  = 72
	genePitch = 34
	geneSide  = 30
)

func genesWidth(n int) int   { return max(geneLeft+n*genePitch+6, 250) }
func geneMiddle(col int) int { return geneLeft + (col-1)*genePitch + geneSide/2 }

func tooManyGenes(n int) Picture {
	return notice("A genotype of %s is too long to draw; the limit is %d.", counted(n, "gene"), maxGenes)
}

// gene draws one box, whose top is at y. An empty column is a dashed outline.
func gene(col, y, value int, colour string) string {
	box := fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%[3]d" rx="5" stroke="%s" `, geneMiddle(col)-geneSide/2, y, geneSide, colour)
	if value == 0 {
		return box + `fill="none" stroke-dasharray="3 3"/>`
	}
	return box + `fill="` + figure.Tint(colour, 0.22) + `"/>` + label(geneMiddle(col), y+20, value, centred+` font-size="15"`)
}

// geneRow draws a named genotype, asking for the colour of each column.
func geneRow(name string, y int, g queens.Board, colour func(col int) string) []string {
	pieces := []string{label(geneLeft-10, y+20, name, flush)}
	for c, value := range g {
		pieces = append(pieces, gene(c+1, y, value, colour(c+1)))
	}
	return pieces
}

func plain(colour string) func(int) string { return func(int) string { return colour } }

// geneRing makes a box stand out by more than its colour.
func geneRing(col, y int, colour string) string {
	return fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%[3]d" rx="5" fill="none" stroke="%s" stroke-width="3"/>`, geneMiddle(col)-geneSide/2, y, geneSide, colour)
}

// geneArrow leads from a column at one height to a column at another.
func geneArrow(from, y1, to, y2 int, colour string) string {
	heading, back := 90, -7
	if y2 < y1 {
		heading, back = -90, 7
	}
	x1, x2, half := geneMiddle(from), geneMiddle(to), (y1+y2+back)/2
	return stroke(colour, 1.6, "", "M%d %dC%d %d %d %d %d %d", x1, y1, x1, half, x2, half, x2, y2+back) + figure.Arrowhead(x2, y2, heading, colour)
}

func cutLine(cut, y1, y2 int) string {
	x := geneLeft + cut*genePitch - 2
	return stroke("currentColor", 1.3, ` stroke-dasharray="4 4"`, "M%d %dV%d", x, y1, y2) + label(x, y1-5, "cut", small+centred)
}

// Genes draws a genotype of up to 30 genes as a row of boxes, and marks the
// repeats that keep it from being a permutation.
func Genes(g queens.Board) Picture {
	n := len(g)
	if n > maxGenes {
		return tooManyGenes(n)
	}
	var repeated, missing []int
	var pieces []string
	for c, value := range g {
		colour := figure.Grey
		if value != 0 && (slices.Contains(g[:c], value) || slices.Contains(g[c+1:], value)) {
			colour, repeated = figure.Red, append(repeated, value)
			pieces = append(pieces, geneRing(c+1, 26, colour))
		}
		if !slices.Contains(g, c+1) {
			missing = append(missing, c+1)
		}
		pieces = append(pieces, gene(c+1, 26, value, colour), label(geneMiddle(c+1), 19, c+1, small+centred))
	}
	pieces = append(pieces, label(geneLeft-10, 19, "column", small+flush), label(geneLeft-10, 46, "row", flush))
	caption := fmt.Sprintf("%v is a permutation.", g)
	slices.Sort(repeated)
	if repeated != nil {
		caption = fmt.Sprintf("%v repeats %s, and lacks %s.", g, listed(slices.Compact(repeated)), listed(missing))
	} else if missing != nil {
		caption = fmt.Sprintf("%v lacks %s.", g, listed(missing))
	}
	return Picture{caption: caption, text: caption, body: fixed(figure.Image(caption, genesWidth(n), 68, strings.Join(pieces, "")))}
}

// Mutation draws a genotype of up to 30 genes above its mutant, with an arrow for
// each gene that moved.
func Mutation(before, after queens.Board) Picture {
	const upper, lower = 26, 110
	changed := before.Differences(after)
	if len(before) > maxGenes {
		return tooManyGenes(len(before))
	}
	colour := func(col int) string {
		if slices.Contains(changed, col) {
			return figure.Purple
		}
		return figure.Grey
	}
	pieces := slices.Concat(geneRow("before", upper, before, colour), geneRow("after", lower, after, colour))
	for c := range before {
		pieces = append(pieces, label(geneMiddle(c+1), upper-7, c+1, small+centred))
	}
	for _, from := range changed {
		pieces = append(pieces, geneRing(from, lower, figure.Purple))
		if i := slices.IndexFunc(changed, func(to int) bool { return after[to-1] == before[from-1] }); i >= 0 {
			pieces = append(pieces, geneArrow(from, upper+geneSide, changed[i], lower-2, figure.Purple))
		}
	}
	caption := tellChange(before, after)
	text := fmt.Sprintf("before %v\nafter  %v\n%s", before, after, caption)
	return Picture{caption: caption, text: text,
		body: fixed(figure.Image(text, genesWidth(len(before)), lower+geneSide+14, strings.Join(pieces, "")))}
}

func tellChange(before, after queens.Board) string {
	switch at := before.Differences(after); {
	case len(at) == 0:
		return "No gene changed."
	case len(at) == 1:
		return fmt.Sprintf("The gene in column %d changed.", at[0])
	case len(at) == 2 && before[at[0]-1] == after[at[1]-1] && before[at[1]-1] == after[at[0]-1]:
		return fmt.Sprintf("The genes in columns %s were swapped.", listed(at))
	default:
		return fmt.Sprintf("The genes in columns %s changed.", listed(at))
	}
}

// Birth draws one mating of an evolutionary run, for up to 30 genes: the parents,
// and each child before and after its mutation.
func Birth(b queens.Birth) Picture {
	n := len(b.Parents[0].Board)
	if n > maxGenes {
		return tooManyGenes(n)
	}
	var pieces []string
	y := 26
	row := func(name string, g queens.Board, colour func(int) string, fitness string) {
		pieces = append(append(pieces, geneRow(name, y, g, colour)...), label(geneMiddle(n+1)+6, y+20, fitness, centred+bold))
		y += genePitch
	}
	colours := [2]string{figure.Blue, figure.Orange}
	for i, parent := range b.Parents {
		row(fmt.Sprint("parent ", i+1), parent.Board, plain(colours[i]), fmt.Sprint(parent.Fitness))
	}
	for i, child := range b.Children {
		y += 16
		origin := func(col int) string {
			switch {
			case !b.Crossed, len(b.Cuts) == 1 && col <= b.Cuts[0], len(b.Cuts) == 2 && b.Cuts[0] < col && col <= b.Cuts[1]:
				return colours[i%2]
			case len(b.Cuts) == 0:
				return figure.Grey
			}
			return colours[1-i%2]
		}
		name, moved := fmt.Sprint("child ", i+1), child.Unmutated.Differences(child.Board)
		if moved != nil {
			row(name, child.Unmutated, origin, "")
			name = "mutated"
		}
		for _, col := range moved {
			pieces = append(pieces, geneRing(col, y, figure.Purple))
		}
		row(name, child.Board, func(col int) string {
			if slices.Contains(moved, col) {
				return figure.Purple
			}
			return origin(col)
		}, fmt.Sprint(child.Fitness))
	}
	pieces = append(pieces, label(geneMiddle(n+1)+6, 17, b.Objective, small+centred))
	for _, cut := range b.Cuts {
		pieces = append(pieces, cutLine(cut, 22, y))
	}
	story := b.String()
	return Picture{caption: story, text: story, body: fixed(figure.Image(story, genesWidth(n)+max(48, figure.TextWidth(b.Objective.String(), 11)/2+24), y+10, strings.Join(pieces, "")))}
}
