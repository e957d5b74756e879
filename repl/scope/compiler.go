package scope

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"queenslab/internal/gocmd"
	"queenslab/internal/literal"
	"queenslab/internal/process"
	"queenslab/repl/diagnostic"
	"queenslab/repl/source"
	"queenslab/repl/step"
	"queenslab/repl/step/probe"
)

// A compiler is the [step.Runner] that uses the go command.
type compiler struct{}

func (compiler) Check(ctx context.Context, code string) (problems []step.Problem, err error) {
	err = inModule(code, func(m *gocmd.Module) (err error) {
		problems, err = complaints(code, m.Check(ctx))
		return err
	})
	return problems, err
}

func (compiler) Run(ctx context.Context, code string) (o step.Outcome, err error) {
	err = inModule(code, func(m *gocmd.Module) error {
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
	if _, absent := os.Stat(filepath.Join(root, "go.mod")); absent != nil || !filepath.IsAbs(root) {
		root = m.Path("queenslab")
		err = writeProbe(root)
	}
	if err == nil && strings.Contains(code, "queenslab/") {
		err = m.Use(root)
	}
	if err := errors.Join(err, m.Write(fileName, code)); err != nil {
		return err
	}
	return work(m)
}

// writeProbe makes a module that has only what an instrumented program needs of ours.
func writeProbe(root string) error {
	return errors.Join(
		os.CopyFS(filepath.Join(root, "repl", "step", "probe"), probe.Source),
		os.CopyFS(filepath.Join(root, "internal", "literal"), literal.Source),
		os.WriteFile(filepath.Join(root, "go.mod"), []byte("module queenslab\n\ngo 1.26.0\n"), 0o600),
		os.WriteFile(filepath.Join(root, "go.sum"), nil, 0o600))
}

// complaints tells the compiler's refusal of a program from a failure to run the compiler.
func complaints(code string, err error) (problems []step.Problem, _ error) {
	failure, ok := errors.AsType[gocmd.Failure](err)
	if _, absent := errors.AsType[*exec.Error](err); absent {
		return nil, fmt.Errorf("the stepper needs Go's compiler: %w", err)
	} else if !ok {
		return nil, err
	}
	for _, e := range source.Errors(diagnostic.CompilerErrors(numbering(code), string(failure))) {
		line, _ := e.Place()
		problems = append(problems, step.Problem{Line: line, Message: e.Message})
	}
	if problems == nil {
		problems = []step.Problem{{Message: string(failure)}}
	}
	return problems, nil
}

func execute(ctx context.Context, m *gocmd.Module, code, program string) (o step.Outcome, err error) {
	limited, cancel := context.WithTimeout(ctx, step.MaxRunTime)
	defer cancel()
	var output process.Head
	cmd := exec.Command(program)
	cmd.Stdout, cmd.Stderr = &output, &output
	cmd.Env = append(cmd.Environ(), probe.PathVariable+"="+m.Path("trace"), "GOTRACEBACK=single")
	_, _, o.Exit = process.Output(limited, cmd)
	if ctx.Err() != nil || cmd.ProcessState == nil {
		return o, errors.Join(ctx.Err(), o.Exit)
	}
	o.Output, o.TimedOut, o.Recording = output.String(), o.Exit != nil && limited.Err() != nil, probe.ReadRecording(m.Path("trace"))
	if crash, before := diagnostic.ReadCrash(numbering(code), o.Output); o.Exit != nil && crash != nil {
		o.Output, o.Crash = before, &step.Problem{Message: crash.Message}
		if crash.Calls != nil {
			o.Crash.Line, _ = crash.Calls[0].Place()
		}
	}
	return o, nil
}

// numbering returns a source in which each line of the user's program can be located.
func numbering(code string) *source.Source {
	return &source.Source{Name: fileName, Text: code + strings.Repeat("\n", maxLines)}
}
