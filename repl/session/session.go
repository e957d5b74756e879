// Package session runs Go on the prompt's evaluator, with no terminal, no Jupyter
// and no Go toolchain. It builds for js/wasm. Cancelling a context interrupts.
package session

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"queenslab/notebooks/show"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/prompt"
	"queenslab/repl/notebook"
	"queenslab/repl/scope/drill"
	"queenslab/repl/source"
	"queenslab/repl/step"
	"queenslab/repl/step/probe"
)

// Options connect a session to the world. All but Seal must be set, and be safe for concurrent use.
type Options struct {
	// Stdin can be interrupted if it has the method ReadContext(context.Context, []byte) (int, error).
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Display gets what package show displays. A picture with an id replaces the last with the same one.
	// Package show serves a whole process, so only one session at a time should use it.
	Display func(id string, p show.Picture)
	// Note gets remarks that are not errors.
	Note func(string)
	// Seal, unless it is nil, is all that programs can reach of the host. It is their working folder, and must have
	// been opened by an absolute path. They have no environment, and what could reach a process, a descriptor or
	// another folder is refused by name. It does not limit time or disk space, and it rests on Go's memory safety,
	// which a data race can break: so keep a hostile program in a process of its own.
	Seal *os.Root
}

// A Session keeps the values of its inputs. One goroutine at a time may use it.
type Session struct{ prompt *prompt.Prompt }

// New starts a session.
func New(options Options) *Session {
	p := prompt.New(prompt.Front{
		Stdin: options.Stdin, Stdout: options.Stdout, Stderr: options.Stderr, Picture: options.Display, Note: options.Note, Seal: options.Seal,
		Say:  func(text string) { fmt.Fprintln(options.Stdout, text) },
		Fail: func(err error) { fmt.Fprintln(options.Stderr, err) },
		Value: func(result eval.Result) {
			picture, withText := prompt.PictureOf(result.Values)
			if picture != nil {
				options.Display("", picture)
			}
			if withText {
				fmt.Fprint(options.Stdout, result.Line)
			}
		},
	})
	if options.Seal != nil {
		return &Session{p} // the prompt's commands read the host's files
	}
	p.Commands = slices.Concat([]prompt.Command{p.HelpCommand()}, p.CodeCommands(), []prompt.Command{{
		Name: "reset", Help: "forget everything, and stop all goroutines",
		Run: func(context.Context, *source.Source) error { p.Reset(); return nil },
	}})
	return &Session{p}
}

// Enter runs one input as the prompt does: Go, or a command such as :doc.
// A failure holds [*source.Error] values, or is a [*diagnostic.Crash], an interruption or an exit status.
func (s *Session) Enter(ctx context.Context, input *source.Source) error {
	return s.prompt.Enter(ctx, input)
}

// Run runs a notebook's program, with the given arguments. It fails as Enter does.
func (s *Session) Run(ctx context.Context, p *notebook.Program, args ...string) error {
	program := source.OneFile(p.Source)
	switch p.Mode {
	case notebook.CompileOnly:
		return s.prompt.RunProgram(ctx, nil, program)
	case notebook.InitOnly:
		return s.prompt.TryProgram(ctx, program)
	case notebook.AtPrompt:
		s.prompt.Follow(p.Forget, p.Follows)
		return s.prompt.Evaluate(ctx, p.Source)
	}
	return s.prompt.RunProgram(ctx, append([]string{"cell"}, args...), program)
}

// Record runs a notebook's program that package step has instrumented, and also returns the steps.
func (s *Session) Record(ctx context.Context, p *notebook.Program, args ...string) (*probe.Recording, error) {
	return s.prompt.RecordProgram(ctx, append([]string{"cell"}, args...), source.OneFile(p.Source))
}

// StepInput runs Go as Enter does, and also returns the steps, if it took any.
func (s *Session) StepInput(ctx context.Context, input *source.Source) (*step.Trace, error) {
	return s.prompt.StepInput(ctx, input)
}

// Drills returns so many scope drills as one picture. The same seed gives the same ones.
func Drills(ctx context.Context, seed uint64, count int) (show.Picture, error) {
	return drill.NewMaker(eval.Stepper{}, seed).Deck(ctx, count)
}

// Stop stops the goroutines that earlier inputs left running.
func (s *Session) Stop() { s.prompt.StopAll() }

// Complete returns the word with which some code ends, and what it could become.
// It knows the session's names and, unless file is nil, those declared there.
func (s *Session) Complete(file *source.Source, code string) (word string, candidates []string) {
	word, candidates = s.prompt.Complete(code)
	if file != nil {
		if _, declared := prompt.Survey(file).Complete(code); word != "" && code[max(0, len(code)-len(word)-1)] != '.' {
			candidates = append(candidates, declared...)
		} else if declared != nil {
			candidates = declared
		}
	}
	slices.Sort(candidates)
	return word, slices.Compact(candidates)
}

// DocumentLast explains the name with which some code ends, which may be a method of one of that code's own variables.
// It knows the session's names and those declared in file.
func (s *Session) DocumentLast(file *source.Source, code string) (string, error) {
	if page, err := prompt.Survey(file).DocumentLast(code); err == nil {
		return page, nil
	}
	return s.prompt.DocumentLast(code)
}
