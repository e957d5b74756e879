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
	"math/rand/v2"
)

// A Picture can draw itself for a browser and for a terminal.
type Picture interface {
	// HTML is shown as it is, so any text in it must be escaped. Jupyter strips
	// scripts, style sheets and inline SVG from a notebook that it does not trust.
	HTML() string
	// String is the plain-text form.
	String() string
}

// Display shows any picture, such as those of packages draw and scope.
func Display(p Picture) {
	if !inNotebook() {
		fmt.Println(p.String())
		return
	}
	deliver("", p)
}

// Live returns a function that shows a picture in place of the last one that it
// showed. Outside a notebook, each is printed.
func Live() func(Picture) {
	if !inNotebook() {
		return Display
	}
	id := fmt.Sprint("queenslab-", rand.Uint64()) // the kernel remembers those of earlier cells
	return func(p Picture) { deliver(id, p) }
}

func deliver(id string, p Picture) {
	if err := send(id, p.HTML(), p.String()); err != nil {
		panic(fmt.Sprintf("show: the notebook's kernel did not take the picture: %v", err))
	}
}
