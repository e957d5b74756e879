// Package cli holds the puzzle commands of queenslab: solve, count, evolve and score.
//
// Each is a thin layer on package queens. Results go to standard output, and
// notes and progress to standard error, so that the results can be piped.
package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kong"
)

// Commands returns this package's part of the queenslab command line.
func Commands() []kong.Option {
	return []kong.Option{
		kong.DynamicCommand("solve", "Place N queens so that none attacks another.", "", &solveCommand{}),
		kong.DynamicCommand("count", "Count the solutions for N queens.", "", &countCommand{}),
		kong.DynamicCommand("evolve", "Evolve a solution, once or over many seeds.", "", &evolveCommand{}),
		kong.DynamicCommand("score", "Give a board's fitness and list its attacks.", "", &scoreCommand{}),
	}
}

// note tells the user something that is no part of the result.
func note(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// writeLine is for results, whose loss to a full disk must not pass unnoticed.
func writeLine(w io.Writer, value any) error {
	_, err := fmt.Fprintln(w, value)
	return err
}
