package scope

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"queenslab/internal/gocmd"
	"queenslab/internal/process"
	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/probe"
	"queenslab/repl/source"
)

// A compiler is the [probe.Runner] that uses the go command.
type compiler struct{}

func (compiler) Check(ctx context.Context, code string) (problems []probe.Problem, err error) {
	err = inModule(code, func(m *gocmd.Module) (err error) {
		problems, err = complaints(code, m.Check(ctx))
		return err
	})
	return problems, err
}

func (compiler) Run(ctx context.Context, code string) (o probe.Outcome, err error) {
	err = inModule(code, func(m *gocmd.Module) error {
		if err := os.CopyFS(m.Path("probe"), probe.Source); err != nil {
			return err
		}
		program, err := m.Build(ctx)
		if err != nil {
			o.Refused, err = complaints(code, err)
		} else {
			o, err = execute(ctx, m, code, program)
		}
		return err
	})
	return o, err
}

func inModule(code string, work func(*gocmd.Module) error) (err error) {
	m, err := gocmd.NewModule()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Remove()) }()
	// The program may import queens if the source that we were built from is still there.
	_, self, _, _ := runtime.Caller(0)
	root := filepath.Join(self, "..", "..", "..")
	if _, absent := os.Stat(filepath.Join(root, "go.mod")); absent == nil && filepath.IsAbs(root) && strings.Contains(code, "queenslab/") {
		err = m.Use(root)
	}
	if err := errors.Join(err, m.Write(fileName, code)); err != nil {
		return err
	}
	return work(m)
}

// complaints tells the compiler's refusal of a program from a failure to run the compiler.
func complaints(code string, err error) (problems []probe.Problem, _ error) {
	failure, ok := errors.AsType[gocmd.Failure](err)
	if _, absent := errors.AsType[*exec.Error](err); absent {
		return nil, fmt.Errorf("the stepper needs Go's compiler: %w", err)
	} else if !ok {
		return nil, err
	}
	for _, e := range source.Errors(diagnostic.CompilerErrors(numbering(code), string(failure))) {
		line, _ := e.Place()
		problems = append(problems, probe.Problem{Line: line, Message: e.Message})
	}
	if problems == nil {
		problems = []probe.Problem{{Message: string(failure)}}
	}
	return problems, nil
}

func execute(ctx context.Context, m *gocmd.Module, code, program string) (o probe.Outcome, err error) {
	// With a file for its output, the program can ask how much it has printed.
	output, err := os.Create(m.Path("output"))
	if err != nil {
		return o, err
	}
	defer func() { _ = output.Close() }() // only the program writes to it
	limited, cancel := context.WithTimeout(ctx, probe.MaxRunTime)
	defer cancel()
	cmd := exec.Command(program)
	cmd.Stdout, cmd.Stderr = output, output
	cmd.Env = append(cmd.Environ(), probe.TraceVariable+"="+m.Path("trace"), "GOTRACEBACK=single")
	_, _, o.Exit = process.Output(limited, cmd)
	if ctx.Err() != nil || cmd.ProcessState == nil {
		return o, errors.Join(ctx.Err(), o.Exit)
	}
	printed, err := io.ReadAll(io.NewSectionReader(output, 0, 2*probe.MaxOutput))
	o.Output, o.TimedOut = string(printed), o.Exit != nil && limited.Err() != nil
	trace, _ := os.ReadFile(m.Path("trace")) // there is none if the program ended before its first step
	for decoder := json.NewDecoder(bytes.NewReader(trace)); ; {
		var step probe.Step
		if decoder.Decode(&step) != nil {
			break // at the end, or at a line that was being written when time ran out
		}
		o.Steps = append(o.Steps, step)
	}
	if o.Exit != nil {
		findCrash(code, &o)
	}
	return o, err
}

// findCrash takes Go's report of a panic out of the output, and keeps its message and line.
func findCrash(code string, o *probe.Outcome) {
	last := 0
	for _, step := range o.Steps {
		last = min(len(o.Output), max(last, step.Printed))
	}
	crash, before := diagnostic.ReadCrash(numbering(code), o.Output[last:])
	if crash == nil {
		return
	}
	o.Output, o.Crash = o.Output[:last]+before, &probe.Problem{Message: crash.Message}
	if crash.Calls != nil {
		o.Crash.Line, _ = crash.Calls[0].Place()
	}
}

// numbering returns a source in which each line of the user's program can be located.
func numbering(code string) *source.Source {
	return &source.Source{Name: fileName, Text: code + strings.Repeat("\n", maxLines)}
}
