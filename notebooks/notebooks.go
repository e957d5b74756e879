// Package notebooks is the folder of the lessons and the homework.
package notebooks

import (
	"io/fs"

	"github.com/alecthomas/kong"

	"queenslab/notebooks/internal/cli"
	"queenslab/repl/notebook/walkthrough"
)

// Commands returns the part of the queenslab command line that works on notebooks.
// The files are the repository's, as far as an installed binary needs them.
func Commands(files fs.FS) []kong.Option { return cli.Commands(files) }

// ForPrompt returns what the prompt needs to load notebooks, and to export them and their pages.
func ForPrompt() walkthrough.Files { return cli.PromptFiles{} }
