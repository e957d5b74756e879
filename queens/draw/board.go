package draw

import (
	"fmt"
	"slices"
	"strings"

	"queenslab/queens"
	"queenslab/queens/draw/figure"
)

const (
	maxSquares = 40    // columns drawn as squares; a larger board is a field of dots
	maxListed  = 1_000 // columns whose rows are written out
	maxDots    = 2_000 // queens drawn
	maxLines   = 300   // attacking pairs drawn
	maxNamed   = 4     // attacking pairs told in words
	maxGallery = 400   // boards
)

// Board draws a board with its coordinates, and a line between each pair of
// queens that attack. Past 40 columns the queens are dots.
//
// [queens.Parse] reads both text forms back, up to 1,000 columns. Past that they
// only describe the board.
func Board(b queens.Board) Picture {
	n, pairs := len(b), b.CountAttacks()
	verdict := verdict(b, pairs)
	caption := fmt.Sprintf("%v %s.", b[:min(n, maxListed)], verdict)
	p := Picture{caption: caption, text: caption}
	if n == 0 {
		return p
	}
	var attacks []queens.Attack
	if pairs <= maxLines {
		attacks = b.Attacks()
	}
	if n <= maxSquares {
		b = slices.Clone(b)
		told := lines(caption, tellAttacks(attacks))
		if n > 1 { // the coordinates of a lone square would be read as squares
			p.text, p.coloured = lines(gridText(b, false), told), lines(gridText(b, true), told)
		}
		p.body = func() string {
			g := newGrid(n)
			return g.image("Chessboard. "+told, g.squares(), g.position(b))
		}
	} else {
		p.caption = fmt.Sprintf("This board of %s %s.", counted(n, "column"), verdict)
		if n > maxListed {
			p.text = p.caption
		}
		every := (n + maxDots - 1) / maxDots
		if every > 1 {
			p.caption += fmt.Sprintf(" One queen in every %s is drawn.", figure.Grouped(every))
		}
		p.body = fixed(dots(b, every, attacks, p.caption))
	}
	if pairs > maxLines {
		p.caption += fmt.Sprintf(" Attacks are drawn only up to %d pairs.", maxLines)
	}
	return p
}

func verdict(b queens.Board, pairs int) string {
	switch {
	case pairs > 0:
		return "has " + counted(pairs, "attacking pair")
	case slices.Contains(b, 0):
		return "has no attacking pair so far"
	}
	return "is a solution"
}

func tellAttacks(attacks []queens.Attack) string {
	if len(attacks) > maxNamed {
		return ""
	}
	var told []string
	for _, a := range attacks {
		line := "diagonal"
		if a.A.Row == a.B.Row {
			line = "row"
		}
		told = append(told, fmt.Sprintf("The queens of columns %d and %d share a %s.", a.A.Column, a.B.Column, line))
	}
	return lines(told...)
}

// underAttack reports, for each column, whether its queen is attacked.
func underAttack(b queens.Board) []bool {
	attacked := make([]bool, len(b))
	for _, a := range b.Attacks() {
		attacked[a.A.Column-1], attacked[a.B.Column-1] = true, true
	}
	return attacked
}

// gridText sets both colours of every square, so it suits any terminal's theme.
func gridText(b queens.Board, colour bool) string {
	digits, attacked := len(fmt.Sprint(len(b))), underAttack(b)
	width := digits + 1
	if colour {
		width = 3
	}
	var text strings.Builder
	text.WriteString(strings.Repeat(" ", digits))
	for c := range b {
		fmt.Fprintf(&text, "%*d", width, c+1)
	}
	for row := 1; row <= len(b); row++ {
		fmt.Fprintf(&text, "\n%*d", digits, row)
		if colour {
			text.WriteByte(' ')
		}
		for c := range b {
			paper := [2]int{230, 152}[(c+row+1)%2]
			switch queen := b[c] == row; {
			case !colour && queen:
				fmt.Fprintf(&text, "%*s", width, "Q")
			case !colour:
				fmt.Fprintf(&text, "%*s", width, ".")
			case queen && attacked[c]:
				text.WriteString("\x1b[38;5;231;48;5;160m ♛ ")
			case queen:
				fmt.Fprintf(&text, "\x1b[38;5;16;48;5;%dm ♛ ", paper)
			default:
				fmt.Fprintf(&text, "\x1b[38;5;248;48;5;%dm · ", paper)
			}
		}
		if colour {
			text.WriteString("\x1b[0m")
		}
	}
	return text.String()
}

// dots draws a board too large for squares.
func dots(b queens.Board, every int, attacks []queens.Attack, alt string) string {
	const left, top, side = 72, 28, 420
	n := len(b)
	at := func(s queens.Square) string {
		return fmt.Sprintf("%d %d", left+(2*s.Column-1)*side/(2*n), top+(2*s.Row-1)*side/(2*n))
	}
	var path strings.Builder
	for c := 0; c < n; c += every {
		if b[c] != 0 {
			path.WriteString("M" + at(queens.Square{Column: c + 1, Row: b[c]}) + "h0")
		}
	}
	shapes := fmt.Sprintf(`<rect x="%d" y="%d" width="%d" height="%[3]d" rx="3" fill="%s"/>`, left-4, top-4, side+8, lightSquare) +
		label(left, top-10, "column 1", small) + label(left+side, top-10, figure.Grouped(n), small+flush) +
		label(left-8, top+8, "row 1", small+flush) + label(left-8, top+side, figure.Grouped(n), small+flush) +
		stroke(queenInk, float64(max(3, side/n)), "", "%s", path.String())
	for _, a := range attacks {
		shapes += stroke(attackInk, 1, "", "M%sL%s", at(a.A), at(a.B)) + stroke(attackInk, 8, "", "M%sh0M%sh0", at(a.A), at(a.B))
	}
	return figure.Image(alt, left+side+14, top+side+14, shapes)
}

// Gallery draws up to 400 small boards of up to 40 columns, numbered from 1.
func Gallery(boards []queens.Board) Picture {
	var p Picture
	if len(boards) == 0 {
		return notice("There are no boards.")
	}
	if len(boards) > maxGallery {
		p.caption = fmt.Sprintf("These are the first %d of %s.", maxGallery, counted(len(boards), "board"))
		boards = boards[:maxGallery]
	}
	side := 128
	if len(boards) > 24 {
		side = 80
	}
	var images, told []string
	for i, b := range boards {
		if len(b) > maxSquares {
			return notice("Board %d has %s, but a gallery draws at most %d.", i+1, counted(len(b), "column"), maxSquares)
		}
		alt := fmt.Sprintf("%d: %v %s.", i+1, b, verdict(b, b.CountAttacks()))
		g := grid{n: len(b), cell: max(4, side/max(1, len(b))), margin: 6}
		size := g.edge(g.n+1) + g.margin
		images = append(images, figure.Image(alt, size, size+14,
			g.chequers()+strings.Join(g.position(b), "")+label(size/2, size+8, i+1, small+centred)))
		told = append(told, alt)
	}
	p.body, p.text = fixed(images...), lines(append(told, p.caption)...)
	return p
}
