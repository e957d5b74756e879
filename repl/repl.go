// Package repl is the Go prompt of Queens Lab: the commands queenslab repl and queenslab drill.
package repl

import (
	"io/fs"

	"queenslab/repl/internal/practice"
	"queenslab/repl/internal/terminal"
	"queenslab/repl/notebook/walkthrough"

	"github.com/alecthomas/kong"
)

// Commands returns this package's part of the queenslab command line.
// Source holds this module's go.mod, go.sum and queens folder, which :verify compiles.
// Notebooks serves :load and :export.
func Commands(source fs.FS, notebooks walkthrough.Files) []kong.Option {
	return []kong.Option{
		kong.DynamicCommand("repl", "Start the Go prompt, read piped input, or run a program.", "", &replCommand{source: source, notebooks: notebooks}),
		kong.DynamicCommand("drill", "Practise scope: say what fresh programs print.", "", &practice.Command{}),
	}
}

type replCommand struct {
	Compile bool `help:"Run one Go file with the Go compiler. It may import queens and our other packages."`
	// One list, since the parser would split a flag such as -size that came first in a second.
	Program []string `arg:"" optional:"" passthrough:"partial" help:"A Go program to run on the prompt's evaluator (one or more files, or a folder), then its arguments."`

	source    fs.FS
	notebooks walkthrough.Files
}

func (c *replCommand) Run() error {
	if c.Compile {
		return terminal.RunCompiled(c.source, c.Program)
	}
	return terminal.Run(c.source, c.notebooks, c.Program)
}
