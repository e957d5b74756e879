// Package cli holds the commands that set up a Go kernel for the lessons, open them in
// JupyterLab, run them headless, make web pages of them and mark the homework. A command
// reads its flags, calls the package that does the work, and words the result.
package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"runtime"

	"github.com/alecthomas/kong"

	"queenslab/notebooks/internal/marking/sandbox"
	"queenslab/notebooks/internal/setup"
)

// Commands returns this package's part of the queenslab command line. The files
// are the repository's, as far as an installed binary needs them: go.mod, go.sum,
// the lessons, and the packages that cells import.
func Commands(files fs.FS) []kong.Option {
	c := carried{files}
	return []kong.Option{
		kong.DynamicCommand("lab", "Set everything up and open the lessons in JupyterLab.", "", &labCommand{carried: c}),
		kong.DynamicCommand("install", "Register the kernel with an existing Jupyter, JupyterHub or VS Code.", "", &installCommand{carried: c}),
		kong.DynamicCommand("doctor", "Say what the notebooks lack, and how to mend it.", "", &doctorCommand{carried: c}),
		kong.DynamicCommand("run", "Execute notebooks without Jupyter.", "", &runCommand{carried: c}),
		kong.DynamicCommand("render", "Make web pages of notebooks, each one file that works anywhere.", "", &renderCommand{carried: c}),
		kong.DynamicCommand("convert", "Turn a Markdown file into a Jupyter notebook, or back.", "", &convertCommand{}),
		kong.DynamicCommand("kernel", "Be the kernel that Jupyter starts.", "", &kernelCommand{}, `hidden:""`),
		kong.DynamicCommand(sandbox.Command, "Be one check of a marking.", "", &containedCommand{}, `hidden:""`),
		kong.DynamicCommand(setup.BuildCacheCommand, "Be the go command's cache, on a kernel for many users.", "", &buildCacheCommand{}, `hidden:""`),
		kong.DynamicCommand("worksheet", "Write the worksheet to hand out: the homework's, or that of your own assignment.", "", &worksheetCommand{marking: marking{carried: c}}),
		kong.DynamicCommand("grade", "Mark worksheets, .go files or a course platform's archive. This runs their code.", "", &gradeCommand{marking: marking{carried: c}}),
	}
}

// carried gives a command the files that the binary carries.
type carried struct{ files fs.FS }

// prepare makes the kernel ready. If the user once registered another version from
// the same cache, their Jupyter is moved on to this one, but never off GoNB.
func prepare(ctx context.Context, k *setup.Kernel) error {
	if err := k.Prepare(ctx); err != nil {
		return err
	}
	if dir, err := setup.UserDataDir(); err == nil && (k.OnGoNB() || runtime.GOOS == "windows") && k.Registration(dir) == setup.Outdated {
		if err := k.Register(ctx, dir); err != nil {
			note("The registered kernel is still another version's: %v", err)
		} else {
			note("The registered kernel now uses this version of queenslab.")
		}
	}
	return nil
}

func note(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

// explained is the failure of a command that has already said what went wrong.
type explained struct{}

func (explained) Error() string   { return "failed" }
func (explained) ExitStatus() int { return 1 }
