package eval

import (
	"cmp"
	"context"
	"errors"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
	"sync"

	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
	"queenslab/repl/step"
)

// A Stepper is the [step.Runner] that needs no toolchain. Each program gets a session of its own.
type Stepper struct {
	Seal *os.Root // as in Options
}

// Check implements [step.Runner].
func (Stepper) Check(_ context.Context, code string) ([]step.Problem, error) {
	_, err := typecheck.New().Program(source.OneFile(&source.Source{Name: step.FileName, Text: code}))
	return refusals(code, err), nil
}

// Run implements [step.Runner].
func (stepper Stepper) Run(ctx context.Context, code string) (step.Outcome, error) {
	var output lockedOutput
	s := New(Options{Stdin: strings.NewReader(""), Stdout: &output, Stderr: &output, Args: []string{"program"}, Note: func(string) {}, Report: func(error) {}, Seal: stepper.Seal})
	limited, cancel := context.WithTimeout(ctx, step.MaxRunTime)
	defer cancel()
	var err error
	recording, _ := s.Record(func() error {
		err = s.RunProgram(limited, source.OneFile(&source.Source{Name: step.FileName, Text: code}))
		return err
	})
	o := step.Outcome{Recording: recording, Output: output.String()}
	crash, crashed := errors.AsType[*diagnostic.Crash](err)
	switch _, exited := errors.AsType[Exit](err); {
	case err == nil || errors.Is(err, Exit(0)):
	case errors.Is(err, ErrInterrupted):
		o.TimedOut = true
	case exited:
		o.Exit = err
	case crashed:
		o.Crash = &step.Problem{Message: crash.Message}
		for _, call := range slices.Backward(crash.Calls) {
			o.Crash.Line = cmp.Or(usersLine(code, call.Offset), o.Crash.Line)
		}
	default:
		o.Refused = refusals(code, err)
	}
	return o, ctx.Err()
}

func refusals(code string, err error) (problems []step.Problem) {
	for _, e := range source.Errors(err) {
		problems = append(problems, step.Problem{Line: usersLine(code, e.Offset), Message: e.Message})
	}
	if problems == nil && err != nil {
		return []step.Problem{{Message: err.Error()}}
	}
	return problems
}

// usersLine follows the line directives in code. It returns 0 for a line that the user did not write.
func usersLine(code string, offset int) int {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, step.FileName, code, parser.SkipObjectResolution) // its errors are known
	if at := files.Position(file.FileStart + token.Pos(offset)); at.Filename == step.FileName {
		return at.Line
	}
	return 0
}

// A lockedOutput keeps the start of what a program prints. One that was given up on may still be running.
type lockedOutput struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *lockedOutput) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text.Write(p[:min(len(p), 2*step.MaxOutput-o.text.Len())])
	return len(p), nil
}

func (o *lockedOutput) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
