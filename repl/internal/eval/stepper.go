package eval

import (
	"cmp"
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"reflect"
	"slices"
	"strings"
	"sync"

	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/stdlib"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/internal/probe"
	"queenslab/repl/source"
)

// A Stepper is the [probe.Runner] that needs no toolchain. Each program gets a session of its own.
type Stepper struct {
	Seal *os.Root // as in Options
}

// Check implements [probe.Runner].
func (Stepper) Check(_ context.Context, code string) ([]probe.Problem, error) {
	_, err := typecheck.New().Program(source.OneFile(&source.Source{Name: probe.FileName, Text: code}))
	return refusals(code, err), nil
}

// probeAPI declares the functions of probe/compiled.go.
const probeAPI = `package probe
func Global(name int, pointer any) int
func Closure[F any](f F, line int, pairs ...any) F { return f }
func Enter(function int) int
func Note(call, site int, pairs ...any)
func At(call, site int, pairs ...any) int
func Leave(call int)`

// Run implements [probe.Runner].
func (stepper Stepper) Run(ctx context.Context, code string) (probe.Outcome, error) {
	run := new(steppedRun)
	s := New(Options{Stdin: strings.NewReader(""), Stdout: run, Stderr: run, Args: []string{"program"}, Note: func(string) {}, Report: func(error) {}, Seal: stepper.Seal})
	file, err := parser.ParseFile(s.checker.Fset, "", probeAPI, 0)
	if err != nil {
		return probe.Outcome{}, err
	}
	api, err := new(types.Config).Check(probe.Path, s.checker.Fset, []*ast.File{file}, nil)
	if err != nil {
		return probe.Outcome{}, err
	}
	s.checker.Importer.Add(api)
	s.library.Provide = run.provide
	run.recorder = probe.Recorder{Look: stdlib.Look, Printed: run.printed, Write: run.record}

	limited, cancel := context.WithTimeout(ctx, probe.MaxRunTime)
	defer cancel()
	err = s.RunProgram(limited, source.OneFile(&source.Source{Name: probe.FileName, Text: code}))
	run.mu.Lock()
	defer run.mu.Unlock()
	o := probe.Outcome{Steps: slices.Clip(run.steps), Output: run.output.String()}
	crash, crashed := errors.AsType[*diagnostic.Crash](err)
	switch _, exited := errors.AsType[Exit](err); {
	case err == nil || errors.Is(err, Exit(0)):
	case errors.Is(err, ErrInterrupted):
		o.TimedOut = true
	case exited:
		o.Exit = err
	case crashed:
		o.Crash = &probe.Problem{Message: crash.Message}
		for _, call := range slices.Backward(crash.Calls) {
			o.Crash.Line = cmp.Or(usersLine(code, call.Offset), o.Crash.Line)
		}
	default:
		o.Refused = refusals(code, err)
	}
	return o, ctx.Err()
}

func refusals(code string, err error) (problems []probe.Problem) {
	for _, e := range source.Errors(err) {
		problems = append(problems, probe.Problem{Line: usersLine(code, e.Offset), Message: e.Message})
	}
	if problems == nil && err != nil {
		return []probe.Problem{{Message: err.Error()}}
	}
	return problems
}

// usersLine follows the line directives in code. It returns 0 for a line that the user did not write.
func usersLine(code string, offset int) int {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, probe.FileName, code, parser.SkipObjectResolution) // its errors are known
	if at := files.Position(file.FileStart + token.Pos(offset)); at.Filename == probe.FileName {
		return at.Line
	}
	return 0
}

// A steppedRun collects what a program prints and what its probe records.
type steppedRun struct {
	recorder probe.Recorder

	mu     sync.Mutex // a program that was given up on may still be running
	steps  []probe.Step
	output strings.Builder
}

func (r *steppedRun) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.output.Write(p[:min(len(p), 2*probe.MaxOutput-r.output.Len())])
	return len(p), nil
}

func (r *steppedRun) printed() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.output.Len()
}

func (r *steppedRun) record(step probe.Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.steps = append(r.steps, step)
	if step.Stopped != "" {
		panic(rt.Quit{})
	}
}

func (r *steppedRun) provide(name string, sig rt.Signature) *rt.Function {
	name, ok := strings.CutPrefix(name, probe.Path+".")
	if !ok {
		return nil
	}
	return sig.Native(func(c rt.Call) []reflect.Value {
		number := func(i int) int { return int(c.Args[i].Int()) }
		pairs := func() []any { return c.Args[2].Interface().([]any) }
		result := 0
		switch name {
		case "Global":
			r.recorder.Global(number(0), c.Args[1].Interface())
		case "Closure":
			r.recorder.Closure(c.Args[0].UnsafePointer(), number(1), pairs())
			return c.Args[:1]
		case "Enter":
			if c.Concurrent() {
				r.record(probe.Step{Stopped: probe.Concurrent})
			}
			result = r.recorder.Enter(number(0))
		case "Note":
			r.recorder.Note(number(0), number(1), pairs())
		case "At":
			r.recorder.At(number(0), number(1), pairs())
		case "Leave":
			r.recorder.Leave(number(0), c.Panicking())
		}
		return []reflect.Value{reflect.ValueOf(result)}[:len(sig.Results)]
	})
}
