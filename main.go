// Queenslab teaches search, evolutionary algorithms and Go's scope rules
// through the N-queens puzzle. Run it with --help for its commands.
package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"queenslab/notebooks"
	"queenslab/queens/cli"
	"queenslab/repl"
)

// carried is what an installed binary needs of this repository: the lessons, the
// worksheet, the packages that cells import, and those that run in a live page. Notebooks
// are named one kind at a time, so that a teacher's solutions never come along.
//
//go:embed go.mod go.sum notebooks/[0-9]*.ipynb notebooks/homework.ipynb
//go:embed internal queens repl/diagnostic repl/notebook repl/rules repl/source repl/step repl/scope repl/session repl/symbols repl/transfer repl/internal notebooks/show notebooks/internal/turns
//go:embed notebooks/internal/marking/mark/*.go notebooks/internal/marking/master/*.go notebooks/internal/marking/master/starter.ipynb
//go:embed notebooks/internal/ipynb notebooks/internal/runner
//go:embed notebooks/internal/live/wasm notebooks/internal/live/worker notebooks/internal/site/highlight
var carried embed.FS

func main() { os.Exit(run(os.Args[1:])) }

func newParser() *kong.Kong {
	var flags struct {
		Version kong.VersionFlag `help:"Print the version."`
	}
	return kong.Must(&flags, slices.Concat(
		[]kong.Option{
			kong.Name("queenslab"),
			kong.Description("Learn search, evolution and Go's scope rules with the N-queens puzzle. With no command, starts the Go prompt."),
			kong.Vars{"version": "queenslab " + version()},
			kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		},
		repl.Commands(carried, notebooks.ForPrompt()), notebooks.Commands(carried), cli.Commands(),
	)...)
}

func run(args []string) int {
	if len(args) == 0 {
		args = []string{"repl"}
	}
	command, err := newParser().Parse(args)
	if err != nil {
		fmt.Fprintf(os.Stderr, "queenslab: %v\nRun \"queenslab --help\" for the commands and their flags.\n", explainParse(err, args))
		return 2
	}
	// Signals are caught only for commands that ask for a context: the prompt
	// gives Ctrl-C a meaning of its own.
	stop := func() {}
	err = command.BindSingletonProvider(func() (ctx context.Context) {
		ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		return ctx
	})
	if err == nil {
		err = command.Run()
	}
	stop()
	return report(err)
}

// explainParse rewords the parser's complaint about a negative number, which it
// takes for a flag. Of -42 it names only the first digit.
func explainParse(err error, args []string) error {
	for _, arg := range args {
		if number, bad := strconv.ParseFloat(arg, 64); bad != nil || number >= 0 || arg[0] != '-' {
			continue
		}
		if text := err.Error(); strings.Contains(text, "unknown flag "+arg[:2]) || strings.Contains(text, strconv.Quote(arg)+" (short flag)") {
			return fmt.Errorf("the number cannot be negative: %s", arg)
		}
	}
	return err
}

// report prints a command's failure and chooses the exit status. An error that
// carries its own status has already been explained by its command.
func report(err error) int {
	var status interface{ ExitStatus() int }
	switch {
	case err == nil:
		return 0
	case errors.As(err, &status):
		return status.ExitStatus()
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(os.Stderr, "queenslab: interrupted")
		return 130
	}
	fmt.Fprintln(os.Stderr, "queenslab:", err)
	return 1
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
