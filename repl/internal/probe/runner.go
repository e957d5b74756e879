package probe

import (
	"context"
	"embed"
	"time"
)

// Source is the part of this package that is compiled beside a program.
//
//go:embed probe.go value.go compiled.go
var Source embed.FS

// Path is the import path under which an instrumented program finds the probe.
const Path = "program/probe"

// FileName is what the user's lines are called. Line directives give the rest another name.
const FileName = "program.go"

// MaxRunTime stops a program that waits, and so takes no steps.
const MaxRunTime = 10 * time.Second

// A Runner is the compiler or the evaluator. Its errors are those of the set-up or the context.
type Runner interface {
	// Check returns what keeps a program from compiling.
	Check(ctx context.Context, code string) ([]Problem, error)
	// Run runs an instrumented program for at most MaxRunTime.
	Run(ctx context.Context, code string) (Outcome, error)
}

// A Problem is a mistake in a program, or what ended its run.
type Problem struct {
	Line    int // 0 if it is not one of the user's
	Message string
}

// An Outcome is a run of a program.
type Outcome struct {
	Refused  []Problem // it did not compile, and nothing else is set
	Steps    []Step
	Output   string // up to twice MaxOutput
	TimedOut bool
	Crash    *Problem // a panic or a fatal error
	Exit     error    // another bad end, such as "exit status 3"
}

type runnerKey struct{}

// WithRunner returns a context under which the stepper uses r, and not the compiler.
func WithRunner(ctx context.Context, r Runner) context.Context {
	return context.WithValue(ctx, runnerKey{}, r)
}

// RunnerOf returns the context's runner, or nil.
func RunnerOf(ctx context.Context) Runner {
	r, _ := ctx.Value(runnerKey{}).(Runner)
	return r
}
