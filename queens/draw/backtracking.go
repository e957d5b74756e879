package draw

import (
	"fmt"
	"iter"
	"slices"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

const (
	maxSteps  = 3_000 // in a player
	maxPlayed = 20    // columns in a player
)

func played(title string, player *figure.Player) Picture {
	return Picture{title: title, body: player.HTML, text: player.String()}
}

func cutShort(limit int, things string) string {
	return fmt.Sprintf("Cut short: the player holds the first %s %s, and the run goes on.", figure.Grouped(limit), things)
}

func tooWideToPlay(n int) Picture {
	return notice("A board of %s is too large to play; the limit is %d.", counted(n, "column"), maxPlayed)
}

// PlayBacktracking plays the search of [queens.Solve] on up to 20 columns, beside
// its growing search tree. It is cut short after 3,000 steps.
func PlayBacktracking(n int) Picture { return playFromEmpty(n, false) }

// PlayAllBacktracking is [PlayBacktracking], going on after each solution as
// [queens.Solutions] does.
func PlayAllBacktracking(n int) Picture { return playFromEmpty(n, true) }

// PlayCompletion is [PlayBacktracking] from a partial board, whose queens stay where they are.
func PlayCompletion(partial queens.Board) Picture {
	switch {
	case len(partial) > maxPlayed:
		return tooWideToPlay(len(partial))
	case partial.CountAttacks() > 0:
		return Board(partial).Titled("There is nothing to search, since these queens already attack each other")
	}
	return playBacktracking(partial, queens.CompletionSteps(partial), false)
}

func playFromEmpty(n int, all bool) Picture {
	if n > maxPlayed {
		return tooWideToPlay(n)
	}
	search := queens.Steps(n) // which checks n
	return playBacktracking(make(queens.Board, n), search, all)
}

func playBacktracking(start queens.Board, search iter.Seq[queens.Step], all bool) Picture {
	n, first := len(start), slices.Index(start, 0)+1
	var steps []queens.Step
	cut := false
	for s := range search {
		if len(steps) == maxSteps-1 { // the empty board is a step too
			cut = true
			break
		}
		steps = append(steps, s)
		if s.Kind == queens.Solved && !all {
			break
		}
	}
	g := newGrid(n)
	tree := newTree(g, steps)
	player := &figure.Player{
		Panels: []figure.Panel{g.panel("The board"), {Label: "The search tree", Width: treeWidth, Height: g.size()}},
		Note:   "A cross marks a square that has been tried. In the tree, each circle is a queen that was placed, and the number in it is its row. Blue ones are on the board now, grey ones were taken back, and a thick green path is a solution.",
	}
	if cut {
		player.Note = lines(cutShort(maxSteps, "steps"), player.Note)
	}
	squares := g.squares()
	opening := "The board is empty. Start with column 1, row 1."
	if given := len(start.Queens()); given > 0 && first > 0 {
		opening = fmt.Sprintf("The board starts with %s. Begin with column %d, row 1.", counted(given, "queen"), first)
	} else if given > 0 {
		opening = "The board is full already."
	}
	player.Add(opening, append([]string{squares}, g.position(start)...), tree.pieces())
	var refused []queens.Square // in the columns up to the one being tried
	tried, placed, removed, solved := 0, 0, 0, 0
	for i, s := range steps {
		sentence := s.String()
		var marks []string
		switch s.Kind {
		case queens.Tried:
			tried++
			marks = []string{g.outline(s.Square, figure.Green) + g.queen(s.Square, queenInk, ` opacity=".35"`)}
			if s.Attacked() {
				marks = []string{g.attack(s.Attacker, s.Square, false), g.queen(s.Attacker, attackInk, ""),
					g.outline(s.Square, attackInk) + g.queen(s.Square, attackInk, ` opacity=".45"`)}
			}
		case queens.Placed:
			placed++
			marks = []string{g.outline(s.Square, figure.Blue)}
		case queens.Removed:
			removed++
			refused = slices.DeleteFunc(refused, func(r queens.Square) bool { return r.Column > s.Square.Column })
			marks = []string{g.outline(s.Square, figure.Orange), g.queen(s.Square, queenInk, ` opacity=".2"`)}
			if next := slices.Index(start[s.Square.Column:], 0); next >= 0 {
				sentence = fmt.Sprintf("Column %d has no rows left to try. %s", s.Square.Column+1+next, sentence)
			}
		case queens.Solved:
			solved++
			player.Still = i + 2
			sentence += fmt.Sprintf(" That took %s tried, %s placed and %d removed.", counted(tried, "square"), counted(placed, "queen"), removed)
		}
		board := []string{squares}
		for _, r := range refused {
			arm := g.cell / 9
			board = append(board, stroke("#6b7480", 1.5, "", "M%d %dl%d %[3]dm0-%[3]dl-%[3]d %[3]d", g.middle(r.Column)-arm, g.middle(r.Row)-arm, 2*arm))
		}
		if s.Attacked() || s.Kind == queens.Removed {
			refused = append(refused, s.Square)
		}
		if i == len(steps)-1 && !cut && s.Kind != queens.Solved {
			outcome := ", with " + counted(solved, "solution")
			if solved == 0 {
				outcome = ": there is no solution"
			}
			sentence += fmt.Sprintf(" Every row of column %d has been tried, so the search ends%s.", first, outcome)
		}
		tree.follow(s)
		player.Add(sentence, slices.Concat(board, g.position(s.Board), marks), tree.pieces())
	}
	return played("Backtracking with "+counted(n, "queen"), player)
}
