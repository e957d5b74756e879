// Package cli holds the puzzle commands of queenslab.
package cli

import "github.com/alecthomas/kong"

// Commands returns this package's part of the queenslab command line.
func Commands() []kong.Option {
	return []kong.Option{
		kong.DynamicCommand("solve", "Place N queens so that none attacks another.", "", &solveCommand{}),
	}
}
