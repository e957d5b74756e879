package repl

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

	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/internal/store"
)

// A prompt is a session with its commands and its record of inputs.
type prompt struct {
	stdin      *stdin
	screen     *screen
	source     fs.FS // of this module, for :verify
	interrupts <-chan os.Signal

	session  *eval.Session
	entries  []*entry
	last     string // the last Go that was entered, valid or not
	history  *store.History
	journal  *store.Journal
	stateDir string
	demo     []demoStep // the steps still to come
	loading  int        // how many :load commands are under way

	interactive bool
	failed      atomic.Bool
}

// An entry is an input that compiled.
type entry struct {
	text   string
	units  []*typecheck.Unit // as far as they ran
	err    error
	output *recording
}

// repeatable reports whether the input can be trusted to end if it is run again.
func (e *entry) repeatable() bool {
	panicked, ok := errors.AsType[eval.Panic](e.err)
	return e.err == nil || ok && !panicked.Fatal()
}

// exported reports whether the input belongs in a program: it succeeded, or declared something before it failed.
func (e *entry) exported() bool {
	return e.err == nil || slices.ContainsFunc(e.units, func(u *typecheck.Unit) bool {
		return slices.ContainsFunc(u.Items, func(item *typecheck.Item) bool { return item.Declares != nil })
	})
}

func newPrompt(in *stdin, stdout, stderr io.Writer) *prompt {
	p := &prompt{stdin: in, screen: &screen{stdout: stdout, stderr: stderr}}
	p.reset()
	return p
}

func (p *prompt) reset() {
	if p.session != nil {
		p.session.StopAll()
	}
	p.entries = nil
	p.session = eval.New(eval.Options{
		Stdin: p.stdin, Stdout: p.screen.programOutput(), Stderr: p.screen.programErrors(), Args: []string{"queenslab"},
		Show: p.show, Note: p.screen.note,
		Report: func(err error) { p.fail(fmt.Errorf("a goroutine of an earlier input has stopped:\n%w", err)) },
	})
}

func (p *prompt) fail(err error) {
	p.failed.Store(true)
	p.screen.error(err)
}

// interruptible runs work with a context that ends on Ctrl-C.
func (p *prompt) interruptible(work func(context.Context) error) error {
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
type quit struct{ status *exitStatus }

func (quit) Error() string { return "quit" }

// settle reports an input's error, unless it is a request to quit, which it returns.
func (p *prompt) settle(err error) error {
	exit, exited := errors.AsType[eval.Exit](err)
	switch {
	case errors.As(err, new(quit)):
		return err
	case exited && !p.interactive:
		return quit{new(exitStatus(exit))}
	case exited:
		p.screen.note(fmt.Sprintf("os.Exit(%d) ended this input; :quit leaves the prompt", int(exit)))
	case err != nil:
		p.fail(err)
	}
	return nil
}

// enter acts on one input: a command, Go, or an empty line.
func (p *prompt) enter(ctx context.Context, source *typecheck.Source) error {
	text := strings.TrimSpace(source.Text)
	switch text {
	case "":
		return p.advanceDemo(ctx)
	case "exit", "exit()", "quit", "quit()", "help":
		if name := strings.TrimSuffix(text, "()"); !p.declares(name) {
			text = ":" + strings.Replace(name, "exit", "quit", 1)
		}
	}
	if isCommand(text) {
		return p.command(ctx, text, source)
	}
	return p.evaluate(ctx, source)
}

func (p *prompt) declares(name string) (found bool) {
	p.session.Inspect(func(c *typecheck.Checker) { found = c.Lookup(name) != nil })
	return found
}

func (p *prompt) evaluate(ctx context.Context, source *typecheck.Source) error {
	input, err := p.compile(source)
	if input == nil {
		return err
	}
	return p.run(ctx, source, input)
}

// compile returns nil and no error for an input that is only comments.
func (p *prompt) compile(source *typecheck.Source) (*eval.Input, error) {
	if len(source.Text) > maxSource {
		return nil, errTooLarge
	}
	if len(typecheck.Split(source)) == 0 && !typecheck.Incomplete(source.Text) {
		return nil, nil
	}
	p.last = source.Text
	return p.session.Compile(source)
}

func (p *prompt) run(ctx context.Context, source *typecheck.Source, input *eval.Input) error {
	e := &entry{text: strings.Trim(source.Text, "\n"), output: p.screen.record()}
	p.entries = append(p.entries, e)
	p.keep(p.journal.Begin(e.text))
	e.err = p.session.Run(ctx, input)
	e.units = input.Finished
	p.keep(p.journal.End(e.repeatable(), input.Lingers))
	return e.err
}

// keep gives up on a journal that cannot be written.
func (p *prompt) keep(err error) {
	if err != nil {
		p.journal = nil
		p.screen.note(fmt.Sprintf("inputs can no longer be kept for :replay (%v); :save still works", err))
	}
}
