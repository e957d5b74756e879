package draw

import (
	"fmt"
	"slices"
	"strings"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

// The child lies between its parents. These are the tops of the three rows.
const headRow, childRow, donorRow, crossfillHeight = 26, 88, 184, 272

// A crossing is the making of one child by cut-and-crossfill.
type crossing struct {
	head, donor queens.Board
	cut         int
	names       [3]string // of the rows
	colours     [2]string // of head and donor
	steps       []queens.GeneStep
}

func newCrossing(a, b queens.Board, cut, child int) crossing {
	c := crossing{head: a, donor: b, cut: cut,
		names: [3]string{"parent 1", "child 1", "parent 2"}, colours: [2]string{figure.Blue, figure.Orange}}
	if child == 2 {
		c = crossing{head: b, donor: a, cut: cut,
			names: [3]string{"parent 2", "child 2", "parent 1"}, colours: [2]string{figure.Orange, figure.Blue}}
	}
	c.steps = queens.CrossfillSteps(c.head, c.donor, cut)
	return c
}

// after draws the first so many steps.
func (c crossing) after(done int) []string {
	n := len(c.head)
	child := make(queens.Board, n)
	if done > 0 {
		child = c.steps[done-1].Child
	}
	pieces := slices.Concat(
		geneRow(c.names[0], headRow, c.head, plain(c.colours[0])),
		geneRow(c.names[2], donorRow, c.donor, plain(c.colours[1])),
		geneRow(c.names[1], childRow, child, func(col int) string {
			switch {
			case child[col-1] == 0:
				return figure.Grey
			case col <= c.cut:
				return c.colours[0]
			}
			return c.colours[1]
		}))
	const below = donorRow + geneSide
	pieces = append(pieces, cutLine(c.cut, headRow-4, below+20), label(geneLeft-10, below+16, "read order", small+flush))
	for i, s := range c.steps[:done] {
		x := geneMiddle(s.From)
		switch s.Kind {
		case queens.Copied:
			pieces = append(pieces, geneArrow(s.From, headRow+geneSide, s.To, childRow-1, c.colours[0]))
			continue
		case queens.Filled:
			pieces = append(pieces, geneArrow(s.From, donorRow, s.To, childRow+geneSide+1, c.colours[1]))
		case queens.Skipped:
			pieces = append(pieces, stroke(figure.Red, 2, "", "M%d %dl24-24", x-12, below-3))
		}
		pieces = append(pieces, label(x, below+16, i+1-c.cut, small+centred))
		if s.Wrapped {
			first, last := geneMiddle(1), geneMiddle(n)
			pieces = append(pieces, stroke(figure.Grey, 1.4, "", "M%d %dv8q0 8-8 8H%dq-8 0-8-8", last, below+22, first+8)+
				figure.Arrowhead(first, below+22, -90, figure.Grey)+label((first+last)/2, below+51, "wrap round", small+centred))
		}
	}
	return pieces
}

func (c crossing) child() queens.Board {
	child, _ := queens.Crossfill(c.head, c.donor, c.cut)
	return child
}

func (c crossing) summary() string {
	var filled, skipped []int
	for _, s := range c.steps[c.cut:] {
		if s.Kind == queens.Filled {
			filled = append(filled, s.Gene)
		} else {
			skipped = append(skipped, s.Gene)
		}
	}
	told := []string{fmt.Sprintf("%s is %v.", strings.Replace(c.names[1], "c", "C", 1), c.child())}
	if c.cut > 0 {
		told = append(told, fmt.Sprintf("It copies %s from %s.", listed(c.head[:c.cut]), c.names[0]))
	}
	if filled != nil {
		told = append(told, fmt.Sprintf("It takes %s from %s.", listed(filled), c.names[2]))
	}
	if skipped != nil {
		told = append(told, fmt.Sprintf("It skips %s, which it already has.", listed(skipped)))
	}
	return lines(told...)
}

// Crossfill draws how [queens.Crossfill] makes both children of parents with up
// to 30 genes: what is copied, the order of reading, and what is skipped.
func Crossfill(a, b queens.Board, cut int) Picture {
	if len(a) > maxGenes {
		return tooManyGenes(len(a))
	}
	var children []Picture
	for child := 1; child <= 2; child++ {
		c := newCrossing(a, b, cut, child)
		told := c.summary()
		children = append(children, Picture{caption: told, text: told,
			body: fixed(figure.Image(told, genesWidth(len(a)), crossfillHeight, strings.Join(c.after(len(c.steps)), "")))})
	}
	return Row(children...)
}

// PlayCrossfill plays the making of the first child, a gene at a time. Exchange a
// and b for the second.
func PlayCrossfill(a, b queens.Board, cut int) Picture {
	if len(a) > maxGenes {
		return tooManyGenes(len(a))
	}
	c := newCrossing(a, b, cut, 1)
	player := &figure.Player{Panels: []figure.Panel{{Label: "A child between its parents", Width: genesWidth(len(a)), Height: crossfillHeight}}}
	player.Add(fmt.Sprintf("Cut both parents after %s. The child starts empty.", counted(cut, "gene")), c.after(0))
	for i, s := range c.steps {
		row, colour, sentence := donorRow, c.colours[1], s.String()
		switch s.Kind {
		case queens.Copied:
			row, colour = headRow, c.colours[0]
		case queens.Skipped:
			colour = figure.Red
		}
		if i == cut {
			sentence = "Now read the second parent, starting at the cut. " + sentence
		}
		player.Add(sentence, append(c.after(i+1), geneRing(s.From, row, colour), geneRing(s.To, childRow, colour)))
	}
	player.Add(fmt.Sprintf("The child is complete: %v.", c.child()), c.after(len(c.steps)))
	return played("Cut-and-crossfill", player)
}
