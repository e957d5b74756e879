// Package repl is the Go prompt of Queens Lab: the command queenslab repl.
package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"

	"github.com/alecthomas/kong"
	"golang.org/x/term"

	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/internal/guard"
)

// Commands returns this package's part of the queenslab command line.
// Source holds this module's go.mod, go.sum and queens folder, which :verify compiles.
func Commands(source fs.FS) []kong.Option {
	return []kong.Option{
		kong.DynamicCommand("repl", "Start the Go prompt, read piped input, or run a program.", "", &replCommand{source: source}),
	}
}

type replCommand struct {
	File string   `arg:"" optional:"" help:"A complete Go program to run on the prompt's evaluator."`
	Args []string `arg:"" optional:"" passthrough:"" help:"The program's arguments."`

	source fs.FS
}

// An exitStatus ends the command; whatever there was to say has been said.
type exitStatus int

func (s exitStatus) Error() string   { return fmt.Sprint("exit status ", int(s)) }
func (s exitStatus) ExitStatus() int { return int(s) }

const (
	statusFailed      exitStatus = 1
	statusPanicked    exitStatus = 2
	statusInterrupted exitStatus = 130
)

func (c *replCommand) Run() error {
	interactive := c.File == "" && term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
	worker, status := guard.Start(interactive)
	if worker == nil {
		return exitStatus(status)
	}
	// yaegi makes garbage fast from a tiny heap. With this, which is never touched
	// and so costs no memory, the collector runs a tenth as often.
	ballast := make([]byte, 32<<20)
	defer runtime.KeepAlive(ballast)

	if c.File != "" {
		return c.runProgram(worker)
	}
	p := newPrompt(newStdin(os.Stdin), os.Stdout, worker.Stderr)
	p.source, p.interrupts = c.source, worker.Interrupts
	if interactive {
		return p.converse()
	}
	return p.readPiped()
}

func (c *replCommand) runProgram(worker *guard.Worker) error {
	text, err := readSource(c.File)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	go func() { <-worker.Interrupts; cancel() }()
	session := eval.New(eval.Options{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: worker.Stderr, Args: append([]string{c.File}, c.Args...),
		Report: func(error) {}, // the program is over
	})
	err = session.RunProgram(ctx, &typecheck.Source{Name: c.File, Text: text})
	if exit, ok := errors.AsType[eval.Exit](err); ok || err == nil {
		return exitStatus(exit)
	}
	fmt.Fprintln(worker.Stderr, err)
	if _, ok := errors.AsType[eval.Panic](err); ok {
		return statusPanicked
	} else if errors.Is(err, eval.ErrInterrupted) {
		return statusInterrupted
	}
	return statusFailed
}

// maxSource is the size of the largest file or input, in bytes.
const maxSource = 4 << 20

var errTooLarge = fmt.Errorf("the prompt reads at most %d MB of code at once", maxSource>>20)

func readSource(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(decode(file), maxSource+1))
	if err == nil && len(data) > maxSource {
		err = fmt.Errorf("%s: %w", path, errTooLarge)
	}
	return typecheck.Clean(string(data)), err
}
