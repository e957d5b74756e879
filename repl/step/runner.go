package step

import (
	"context"
	"time"

	"queenslab/repl/step/probe"
)

// FileName is what the user's lines are called. Line directives give the rest another name.
const FileName = "program.go"

// The limits of a program that a [Runner] runs, where nobody can press Stop.
const (
	MaxRunTime = 10 * time.Second
	MaxOutput  = 64_000 // bytes
)

// A Runner runs a program that is given as text, apart from any notebook or prompt. It is the compiler or the evaluator.
// Its errors are those of the set-up or the context.
type Runner interface {
	// Check returns what keeps a program from compiling.
	Check(ctx context.Context, code string) ([]Problem, error)
	// Run runs a program for at most MaxRunTime.
	Run(ctx context.Context, code string) (Outcome, error)
}

// A Problem is a mistake in a program, or what ended its run.
type Problem struct {
	Line    int // 0 if it is not one of the user's
	Message string
}

// An Outcome is a run of a program.
type Outcome struct {
	Refused   []Problem        // it did not compile, and nothing else is set
	Recording *probe.Recording // nil unless it was instrumented
	Output    string           // up to twice MaxOutput
	TimedOut  bool
	Crash     *Problem // a panic or a fatal error
	Exit      error    // another bad end, such as "exit status 3"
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
