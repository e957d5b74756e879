// Package show displays boards and other pictures below a notebook cell.
//
//	show.Board(queens.Board{2, 4, 1, 3})
//
// A call returns once the kernel has the picture, so none is lost when the cell
// ends. Outside a notebook, it prints the picture's text.
//
// What a cell prints travels apart from what it shows, and the two may arrive in
// either order. Put a caption inside its picture, or print from another cell.
package show

import (
	"fmt"

	"queenslab/queens"
)

// A Picture can draw itself for a browser and for a terminal.
type Picture interface {
	// HTML is shown as it is, so any text in it must be escaped. Jupyter strips
	// scripts, style sheets and inline SVG from a notebook that it does not trust.
	HTML() string
	// String is the plain-text form.
	String() string
}

// Display shows any picture.
func Display(p Picture) {
	if !inNotebook() {
		fmt.Println(p.String())
		return
	}
	if err := send(p.HTML(), p.String()); err != nil {
		panic(fmt.Sprintf("show: the notebook's kernel did not take the picture: %v", err))
	}
}

// Board shows a board, with a line between each pair of queens that attack. Past
// 100 columns it shows just the caption. It panics on a row that is off the board.
func Board(b queens.Board) { Display(newBoardPicture(b)) }
