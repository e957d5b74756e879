// Package terminal is the prompt's front for a terminal, a pipe or a file: the
// line editor, colour, Ctrl-C, history, and the commands that use files or programs.
package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/host"
	"queenslab/repl/internal/guard"
	"queenslab/repl/internal/prompt"
	"queenslab/repl/internal/store"
	"queenslab/repl/notebook/walkthrough"
	"queenslab/repl/rules"
	"queenslab/repl/source"
)

// An ExitStatus ends the command; whatever there was to say has been said.
type ExitStatus int

func (s ExitStatus) Error() string { return fmt.Sprint("exit status ", int(s)) }

// ExitStatus is how package main recognises one.
func (s ExitStatus) ExitStatus() int { return int(s) }

const (
	statusFailed      ExitStatus = 1
	statusPanicked    ExitStatus = 2
	statusInterrupted ExitStatus = 130
)

type terminal struct {
	*prompt.Prompt
	stdin      *stdin
	stdout     *checkedWriter
	screen     *screen
	source     fs.FS // of this module, for :verify and :fast
	notebooks  walkthrough.Files
	interrupts <-chan os.Signal

	history  *store.History
	journal  *store.Journal
	stateDir string
	demo     []demoStep            // the steps still to come
	loading  int                   // how many :load commands are under way
	loaded   map[string]loadedFile // by the name of their source

	divert func(eval.Result) // takes the results of bare expressions, while :show runs

	mentionedFast bool
	interactive   bool
	failed        atomic.Bool
}

// Run runs the program in the files or the folder that args starts with, or else the prompt.
// Source holds this module's files, which :verify and :fast compile.
func Run(src fs.FS, notebooks walkthrough.Files, args []string) error {
	interactive := args == nil && isTerminal(os.Stdin) && isTerminal(os.Stdout)
	worker, status := guard.Start(interactive)
	if worker == nil {
		return ExitStatus(status)
	}
	out := &checkedWriter{to: os.Stdout}
	p := &terminal{screen: &screen{stdout: out, stderr: worker.Stderr}, stdout: out, source: src, notebooks: notebooks, interrupts: worker.Interrupts}
	if args != nil {
		return p.runProgram(args)
	}
	p.stdin = newStdin(os.Stdin)
	p.Prompt = prompt.New(prompt.Front{
		Stdin: p.stdin, Stdout: p.screen.programOutput(), Stderr: p.screen.programErrors(),
		Value: p.show, Steps: p.playSteps, Say: p.screen.say, Note: p.screen.note, Fail: p.fail, Blank: p.advanceDemo, KeepsDisplays: true,
		Began: func(text string) { p.keep(p.journal.Begin(text)) },
		Ended: func(repeatable, lingers bool) { p.keep(p.journal.End(repeatable, lingers)) },
	})
	p.Commands = p.commands()
	if interactive {
		return p.converse()
	}
	return p.readPiped()
}

// runProgram takes the arguments as go run does: the first, and all that directly follow it and end in .go, name the program.
func (p *terminal) runProgram(args []string) error {
	n := 1
	for n < len(args) && strings.HasSuffix(args[0], ".go") && strings.HasSuffix(args[n], ".go") {
		n++
	}
	packages, err := readProject(args[:n])
	if err == nil {
		files := packages[len(packages)-1].Files
		files[0] = rules.Enforce(files[0], "", "", host.NewImporter()) // it may be a worksheet
		err = p.interruptible(func(ctx context.Context) error {
			front := prompt.Front{Stdin: os.Stdin, Stdout: p.stdout, Stderr: p.screen.stderr}
			return prompt.New(front).RunProgram(ctx, slices.Concat(args[:1], args[n:]), packages...)
		})
	}
	exit, exited := errors.AsType[eval.Exit](err)
	if err == nil {
		err = p.stdout.failure()
	}
	if exited || err == nil {
		return ExitStatus(exit)
	}
	p.screen.error(err)
	if problem, ok := errors.AsType[*source.Error](err); ok && problem.Missing && n == 1 {
		p.mentionNeighbours(args[0], "queenslab repl")
	}
	if _, ok := errors.AsType[*diagnostic.Crash](err); ok {
		return statusPanicked
	} else if errors.Is(err, eval.ErrInterrupted) {
		return statusInterrupted
	}
	return statusFailed
}

func (p *terminal) commands() []prompt.Command {
	return slices.Concat([]prompt.Command{
		p.HelpCommand("Tab\tcomplete a name", "Up, Ctrl-R\trecall an input, or search for one",
			"Alt-Enter\trun a block from any of its lines", "Ctrl-C\tstop running code, or discard what is typed"),
		{Name: "demo", Help: "tour the three homework problems", Run: p.startDemo},
	}, p.CodeCommands(), []prompt.Command{
		{Name: "fast", Argument: "CODE", Help: "run code with the Go compiler, and keep its results", TakesCode: true, Run: p.fast},
		{Name: "show", Argument: "EXPR", Help: "open a picture, a player or a table in your browser", TakesCode: true, Run: p.showInBrowser},
		{Name: "edit", Argument: "[NAME]", Help: "change a function, or the last input, in your editor", Run: p.edit},
		{Name: "load", Argument: "FILE", Help: "run a transcript, Go files or a folder, or take a notebook's code", Complete: completeFile, Run: p.load},
		{Name: "save", Argument: "FILE", Help: "write your inputs as a transcript", Complete: completeFile, Run: p.save},
		{Name: "export", Argument: "FILE", Help: "write the session as a .go program, a .ipynb or .md notebook, or a .html page", Complete: completeFile, Run: p.export},
		{Name: "verify", Help: "compare the output so far with the Go compiler's", Run: p.verify},
		{Name: "replay", Help: "run the inputs of a prompt that crashed or was killed", Run: p.replay},
		{Name: "reset", Help: "forget everything, and stop all goroutines", Run: p.startOver},
		{Name: "quit", Help: "leave (also exit, or Ctrl-D)", Run: func(context.Context, *source.Source) error { return quit{} }},
	})
}

func (p *terminal) startOver(context.Context, *source.Source) error {
	p.Reset()
	p.demo = nil
	p.keep(p.journal.Clear())
	if p.interactive {
		p.screen.say("Everything is forgotten. Up and Ctrl-R still recall your inputs.")
	}
	return nil
}

var errNeedsTerminal = errors.New("this command needs a terminal")

func (p *terminal) fail(err error) {
	p.failed.Store(true)
	p.screen.error(err)
}

// interruptible runs work with a context that ends on Ctrl-C.
func (p *terminal) interruptible(work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(context.Background())
	watching := make(chan struct{})
	go func() {
		defer close(watching)
		select {
		case <-p.interrupts:
			cancel()
		case <-ctx.Done():
		}
	}()
	defer func() { cancel(); <-watching }()
	return work(ctx)
}

// quit is the error that ends the prompt.
type quit struct{ status *ExitStatus }

func (quit) Error() string { return "quit" }

// settle reports an input's error, unless it is a request to quit, which it returns.
func (p *terminal) settle(err error) error {
	exit, exited := errors.AsType[eval.Exit](err)
	switch {
	case errors.As(err, new(quit)):
		return err
	case exited && !p.interactive:
		return quit{new(ExitStatus(exit))}
	case exited:
		p.screen.note(fmt.Sprintf("os.Exit(%d) ended this input; :quit leaves the prompt", int(exit)))
	case err != nil:
		p.fail(err)
	}
	return nil
}

// keep gives up on a journal that cannot be written.
func (p *terminal) keep(err error) {
	if err != nil {
		p.journal = nil
		p.screen.note(fmt.Sprintf("inputs can no longer be kept for :replay (%v); :save still works", err))
	}
}

// readPiped runs standard input as a script. Ctrl-C stops the input that is running, or else the prompt.
func (p *terminal) readPiped() error {
	s := p.Script("stdin", p.stdin.readLine)
	for {
		err := p.interruptible(func(ctx context.Context) error {
			src, err := s.Next(ctx)
			switch {
			case errors.Is(err, io.EOF):
				return quit{}
			case ctx.Err() != nil:
				return quit{new(statusInterrupted)}
			case err != nil:
				p.fail(err)
				return quit{}
			}
			return p.Step(ctx, s, src)
		})
		q, ends := errors.AsType[quit](p.settle(err))
		if err := p.stdout.failure(); err != nil {
			p.fail(err)
			q, ends = quit{}, true
		}
		if ends {
			p.StopAll()
			if q.status != nil {
				return *q.status
			} else if p.failed.Load() {
				return statusFailed
			}
			return nil
		}
	}
}
