// Package prompt is a conversation with the evaluator: inputs, the commands that
// ask about them, completion and scripts. It knows nothing of terminals or of
// Jupyter. Package terminal is one front on it, and package session the other.
package prompt

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"queenslab/notebooks/show"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
	"queenslab/repl/step"
	"queenslab/repl/step/probe"
)

// MaxSource is the size of the largest file or input, in bytes.
const MaxSource = 4 << 20

// ErrTooLarge refuses a larger one.
var ErrTooLarge = fmt.Errorf("the prompt reads at most %d MB of code at once", MaxSource>>20)

// A Front is where a prompt's results go. Its functions may be called from any goroutine.
type Front struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Seal, unless it is nil, is all that programs can reach of the host. Its name must be absolute.
	Seal *os.Root
	// Value gets the result of a bare expression.
	Value func(eval.Result)
	// Picture gets what package show displays. If it is nil, the picture's text is printed.
	Picture func(id string, p show.Picture)
	// KeepsDisplays has pictures, standard error and comments recorded, for [Prompt.Walkthrough].
	KeepsDisplays bool
	// Steps gets what :step has recorded. If it is nil, Picture does.
	Steps func(*step.Trace)
	// Say gets the answers of commands, Note gets remarks, and Fail the failures of goroutines that outlive their input.
	Say, Note func(string)
	Fail      func(error)
	// These three may be nil. Blank is called for an empty input, and the others round each that runs.
	Blank func(context.Context) error
	Began func(text string)
	Ended func(repeatable, lingers bool)
}

// A Prompt holds what was entered. One goroutine at a time may use it.
type Prompt struct {
	Commands []Command
	Entries  []*Entry
	Last     string // the last Go that was entered, valid or not
	LastName string // of its source

	front     Front
	evaluator *eval.Session
	recorder  recorder
	activity  activity
	comments  []comment
}

// New returns a prompt with no commands.
func New(front Front) *Prompt {
	p := &Prompt{front: front}
	p.Reset()
	return p
}

// Reset forgets everything, and stops all goroutines.
func (p *Prompt) Reset() {
	if p.evaluator != nil {
		p.evaluator.StopAll()
	}
	p.Entries, p.comments = nil, nil
	p.evaluator = p.newEvaluator(eval.Options{
		Stdout: p.stdout(), Args: []string{"queenslab"},
		Show:   func(result eval.Result) { p.recordValues(result.Values, result.Line); p.front.Value(result) },
		Note:   p.front.Note,
		Report: func(err error) { p.front.Fail(fmt.Errorf("a goroutine of an earlier input has stopped:\n%w", err)) },
	})
}

// newEvaluator completes the options. QUEENSLAB_EVAL is for whoever mends the evaluator.
func (p *Prompt) newEvaluator(options eval.Options) *eval.Session {
	options.Stdin, options.Stderr, options.Seal = p.front.Stdin, io.MultiWriter(&p.activity, errorRecorder{p}, p.front.Stderr), p.front.Seal
	wanted := strings.Split(os.Getenv("QUEENSLAB_EVAL"), ",")
	options.Plain = slices.Contains(wanted, "plain")
	if slices.Contains(wanted, "list") {
		options.Listing = p.front.Stderr
	}
	return eval.New(options)
}

// StopAll stops the goroutines that earlier inputs left running, and returns how many there were.
func (p *Prompt) StopAll() int { return p.evaluator.StopAll() }

// Enter acts on one input: a command, Go, or an empty line.
func (p *Prompt) Enter(ctx context.Context, src *source.Source) error {
	text := strings.TrimSpace(src.Text)
	switch text {
	case "":
		if p.front.Blank != nil {
			return p.front.Blank(ctx)
		}
	case "exit", "exit()", "quit", "quit()", "help":
		if name := strings.TrimSuffix(text, "()"); !p.Declares(name) {
			text = ":" + strings.Replace(name, "exit", "quit", 1)
		}
	}
	if label().MatchString(text) {
		return p.enterPasted(ctx, src)
	}
	if IsCommand(text) {
		return p.command(ctx, text, src)
	}
	return p.Evaluate(ctx, src)
}

// Declares reports whether an input has declared or imported the name.
func (p *Prompt) Declares(name string) (found bool) {
	p.evaluator.Inspect(func(c *typecheck.Checker) { found = c.Lookup(name) != nil })
	return found
}

// Follow takes some names out of use, and says which others need no warning when what they use is declared again.
func (p *Prompt) Follow(forgotten []string, follows func(name string) bool) {
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		c.Follows = follows
		for _, name := range forgotten {
			c.Forget(name)
		}
	})
}

// Survey returns a prompt that knows a file's names, for Complete and Document only.
func Survey(file *source.Source) *Prompt {
	p := New(Front{})
	p.evaluator.Inspect(func(c *typecheck.Checker) { c.Survey(file) })
	return p
}

// Evaluate compiles Go and runs it, until ctx is done.
func (p *Prompt) Evaluate(ctx context.Context, src *source.Source) error {
	input, err := p.compile(src)
	if input == nil {
		return err
	}
	return p.run(ctx, src, input)
}

// compile returns nil and no error for an input that is only comments.
func (p *Prompt) compile(src *source.Source) (*eval.Input, error) {
	if len(src.Text) > MaxSource {
		return nil, ErrTooLarge
	}
	if len(source.Split(src)) == 0 && !source.Incomplete(src.Text) {
		p.keepComment(src.Text)
		return nil, nil
	}
	p.Last, p.LastName = src.Text, src.Name
	if startsFile(src) {
		p.evaluator.ResetFlags()
	}
	return p.evaluator.Compile(p.enforced(src))
}

// LoadPackages runs a program of several files, and keeps the names of its last package. Command is how to do so again.
func (p *Prompt) LoadPackages(ctx context.Context, command string, packages []source.Package) error {
	input, err := p.evaluator.CompilePackages(packages)
	if err != nil {
		return err
	}
	p.evaluator.ResetFlags()
	err = p.run(ctx, &source.Source{Text: command}, input)
	p.Entries[len(p.Entries)-1].packages = packages
	return err
}

func (p *Prompt) run(ctx context.Context, src *source.Source, input *eval.Input) error {
	return p.record(&Entry{Text: src.Text}, input, func() error { return p.evaluator.Run(ctx, input) })
}

// record completes and keeps the entry for an input, which run is to run.
func (p *Prompt) record(e *Entry, input *eval.Input, run func() error) error {
	e.Text, e.output = strings.Trim(e.Text, "\n"), p.recorder.begin()
	p.Entries = append(p.Entries, e)
	if p.front.Began != nil {
		p.front.Began(e.command + e.Text)
	}
	p.takePictures()
	e.Err = run()
	e.Units, e.ran = input.Finished, input.Finished
	if p.front.Ended != nil {
		p.front.Ended(e.repeatable(), input.Lingers)
	}
	return e.Err
}

func (p *Prompt) takePictures() {
	if p.front.Picture != nil {
		show.Redirect(func(id string, picture show.Picture) { p.activity.Add(1); p.front.Picture(id, picture) }, true)
	} else {
		show.Redirect(func(id string, picture show.Picture) {
			text := picture.String() + "\n"
			p.recordPicture(id, picture, text)
			fmt.Fprint(io.MultiWriter(&p.activity, p.front.Stdout), text)
		}, false)
	}
}

// TryProgram runs a complete program with no input, and shows nothing of its output.
func (p *Prompt) TryProgram(ctx context.Context, program source.Package) error {
	defer p.takePictures()
	quiet := New(Front{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard, Seal: p.front.Seal, Picture: func(string, show.Picture) {}})
	return quiet.RunProgram(ctx, []string{"cell"}, program)
}

// RunProgram runs a complete program by the compiler's rules alone, apart from
// what was entered. With no arguments, not even its name, it is only compiled.
func (p *Prompt) RunProgram(ctx context.Context, args []string, packages ...source.Package) error {
	return p.runOn(ctx, p.programEvaluator(args), args, packages)
}

// RecordProgram is RunProgram for one that package step has instrumented.
func (p *Prompt) RecordProgram(ctx context.Context, args []string, packages ...source.Package) (*probe.Recording, error) {
	program := p.programEvaluator(args)
	return program.Record(func() error { return p.runOn(ctx, program, args, packages) })
}

func (p *Prompt) programEvaluator(args []string) *eval.Session {
	return p.newEvaluator(eval.Options{
		Stdout: p.front.Stdout, Args: args,
		Report: func(error) {}, // the program is over
	})
}

func (p *Prompt) runOn(ctx context.Context, program *eval.Session, args []string, packages []source.Package) error {
	if len(packages[0].Files[0].Text) > MaxSource {
		return ErrTooLarge
	}
	if args == nil {
		return program.CompileProgram(packages...)
	}
	p.takePictures()
	err := program.RunProgram(ctx, packages...)
	if exit, ok := errors.AsType[eval.Exit](err); ok && exit == 0 {
		return nil
	}
	return err
}
