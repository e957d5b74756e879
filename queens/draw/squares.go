package draw

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"queenslab/queens/draw/figure"
)

const maxGridSide = 60 // rows or columns

// A Square is what [Grid] draws in one place. The zero Square is empty.
type Square struct {
	Label string // a few characters
	// Colour is "blue", "green", "orange", "purple", "red", "grey", or of the form "#rrggbb". With none, the square is chequered.
	Colour string
}

// A Place is a row and a column of a [Grid], both from 0, as the indexes of a slice are.
type Place struct{ Row, Column int }

var colourNames = map[string]string{
	"blue": figure.Blue, "green": figure.Green, "orange": figure.Orange, "purple": figure.Purple, "red": figure.Red, "grey": figure.Grey, "gray": figure.Grey,
}

// Grid draws any rectangular board of up to 60 rows and columns, with a line along a path. It asks
// square what to draw at each row and column, counting from 0. If square is nil, the board is empty.
//
//	draw.Grid(9, 9, func(row, column int) draw.Square {
//		return draw.Square{Label: fmt.Sprint(sudoku[row][column])}
//	})
func Grid(rows, columns int, square func(row, column int) Square, path ...Place) Picture {
	if rows < 0 || columns < 0 {
		panic(fmt.Sprintf("draw.Grid: a board cannot have %d rows and %d columns", rows, columns))
	}
	if rows > maxGridSide || columns > maxGridSide {
		return notice("A grid of %s and %s is too large to draw; the limit is %d of each.", counted(rows, "row"), counted(columns, "column"), maxGridSide)
	}
	for _, p := range path {
		if p.Row < 0 || p.Row >= rows || p.Column < 0 || p.Column >= columns {
			panic(fmt.Sprintf("draw.Grid: the path goes to row %d, column %d, which is off a board of %d by %d; both count from 0", p.Row, p.Column, rows, columns))
		}
	}
	squares := make([][]Square, rows)
	for row := range squares {
		squares[row] = make([]Square, columns)
		for column := 0; column < columns && square != nil; column++ {
			squares[row][column] = checked(square(row, column))
		}
	}
	path = slices.Clone(path)
	text := lines(squaresText(squares), pathText(path))
	return Picture{text: text, body: func() string { return squaresImage(squares, columns, path, text) }}
}

// checked gives a square's colour in the form #rrggbb.
func checked(s Square) Square {
	if named, isName := colourNames[s.Colour]; isName {
		s.Colour = named
	} else if s.Colour != "" && (len(s.Colour) != len("#rrggbb") || s.Colour[0] != '#' || strings.Trim(s.Colour[1:], "0123456789abcdefABCDEF") != "") {
		panic(fmt.Sprintf("draw.Grid: %q is not blue, green, orange, purple, red, grey or a colour of the form #rrggbb", s.Colour))
	}
	return s
}

// squaresText shows a square that has only a colour as #.
func squaresText(squares [][]Square) string {
	width := 1
	for _, s := range slices.Concat(squares...) {
		width = max(width, utf8.RuneCountInString(s.Label))
	}
	var rows []string
	for _, row := range squares {
		var texts []string
		for _, s := range row {
			empty := "."
			if s.Colour != "" {
				empty = "#"
			}
			texts = append(texts, fmt.Sprintf("%*s", width, cmp.Or(s.Label, empty)))
		}
		rows = append(rows, strings.Join(texts, " "))
	}
	return lines(rows...)
}

func pathText(path []Place) string {
	if len(path) == 0 {
		return ""
	}
	first, last := path[0], path[len(path)-1]
	return fmt.Sprintf("A path of %s leads from row %d, column %d to row %d, column %d.", counted(len(path), "square"), first.Row, first.Column, last.Row, last.Column)
}

func squaresImage(squares [][]Square, columns int, path []Place, alt string) string {
	g := newGrid(max(len(squares), columns))
	width, height := g.edge(columns+1)+10, g.edge(len(squares)+1)+10
	var numbers, fills, labels strings.Builder
	for i := range g.n {
		if g.cell < 18 && i%5 != 0 {
			continue
		}
		if i < columns {
			numbers.WriteString(label(g.middle(i+1), g.margin-7, i, ""))
		}
		if i < len(squares) {
			numbers.WriteString(label(g.margin/2, g.middle(i+1)+4, i, ""))
		}
	}
	for row := range squares {
		for column, s := range squares[row] {
			fill := func(colour, attributes string) {
				fmt.Fprintf(&fills, `<rect x="%d" y="%d" width="%d" height="%[3]d" fill="%s"%s/>`, g.edge(column+1), g.edge(row+1), g.cell, colour, attributes)
			}
			if s.Colour != "" { // over the light paper, so that a label stays legible on any colour
				fill(s.Colour, ` fill-opacity=".55"`)
			} else if (row+column)%2 == 1 {
				fill(darkSquare, "")
			}
			if s.Label != "" {
				size := max(5, min(g.cell/2, 100*(g.cell-4)/figure.TextWidth(s.Label, 100)))
				labels.WriteString(label(g.middle(column+1), g.middle(row+1)+size*7/20, s.Label, fmt.Sprintf(` font-size="%d"`, size)))
			}
		}
	}
	paper := fmt.Sprintf(`<rect x="%d" y="%[1]d" width="%d" height="%d" fill="%s"/>`, g.margin, columns*g.cell, len(squares)*g.cell, lightSquare)
	return figure.Image(fmt.Sprintf("%.2000s", alt), width, height, "<g"+small+centred+">"+numbers.String()+"</g>"+paper+fills.String()+g.trail(path)+
		`<g fill="`+queenInk+`"`+centred+">"+labels.String()+"</g>")
}

// trail draws a path, with a ring where it starts.
func (g grid) trail(path []Place) string {
	if len(path) == 0 {
		return ""
	}
	var points []string
	for _, p := range path {
		points = append(points, fmt.Sprint(g.middle(p.Column+1), g.middle(p.Row+1)))
	}
	return stroke(attackInk, 2, ` opacity=".55"`, "M%s", strings.Join(points, "L")) +
		fmt.Sprintf(`<circle cx="%d" cy="%d" r="%d" fill="none" stroke="%s" stroke-width="2"/>`, g.middle(path[0].Column+1), g.middle(path[0].Row+1), g.cell*2/5, attackInk)
}
