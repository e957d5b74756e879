// Package eval runs Go an input at a time, with the compiler's answers. It joins
// the front end's parts: package typecheck says what is valid, lower what it means,
// erase how values are held, rt supports the code while yaegi runs it, and stdlib
// joins it to the packages that it imports. It knows nothing of terminals.
package eval

import (
	"context"
	"errors"
	"go/types"
	"io"
	"os"
	"reflect"
	"sync/atomic"

	"queenslab/repl/internal/eval/lower"
	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/stdlib"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

// Options connect a session to the world.
type Options struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Args           []string
	// Show receives the result of a bare expression. If it is nil, the result's line goes to Stdout.
	Show func(Result)
	// Note receives remarks that are not errors.
	Note func(string)
	// Report receives the failures of goroutines that outlive their input.
	Report func(error)
	// Seal, unless it is nil, is all that programs can reach of the host. Its name must be absolute.
	Seal *os.Root

	// Listing, unless it is nil, receives the Go that yaegi is given.
	Listing io.Writer
	// Plain switches the speed-ups off, so that a fault can be laid at their door or not.
	Plain bool
}

// A Session holds what earlier inputs declared. One goroutine at a time may use it.
type Session struct {
	options Options
	checker *typecheck.Checker
	machine *rt.Machine
	library *stdlib.Library
	program *lower.Program

	recording atomic.Pointer[recording]
	repeating atomic.Bool
	running   atomic.Pointer[typecheck.Unit]
	reached   atomic.Int64 // how many of its items have finished
	shown     atomic.Pointer[[]any]
}

// New starts a session.
func New(options Options) *Session {
	s := &Session{options: options, checker: typecheck.New()}
	s.machine = &rt.Machine{Stdin: options.Stdin, Stdout: tap{s, options.Stdout}, Stderr: options.Stderr, Plain: options.Plain}
	s.machine.Locate = s.locate
	s.library = stdlib.New(s.machine, stdlib.Options{Args: options.Args, Stepper: Stepper{Seal: options.Seal}, Seal: options.Seal})
	s.machine.Report = func(err error) { options.Report(s.describe(err)) }
	s.program = lower.New(s.checker, s.machine, s.library, map[*types.Func]*rt.Function{
		s.checker.Show: rt.Native(nil, s.show),
		s.checker.Reached: rt.Native(nil, func(c rt.Call) []reflect.Value {
			s.reached.Store(c.Args[0].Int())
			return nil
		}),
	}, options.Listing)
	return s
}

func (s *Session) show(c rt.Call) []reflect.Value {
	if s.repeating.Load() {
		return nil
	}
	unit := s.running.Load()
	return s.present(c, c.Args[0].Interface().([]any), endsInError(unit, unit.Items[s.reached.Load()]))
}

func (s *Session) present(c rt.Call, values []any, endsInError bool) []reflect.Value {
	line := stdlib.ResultLine(c, values...)
	if c.G.Halt {
		return nil
	}
	s.shown.Store(&values)
	if s.options.Show != nil {
		s.options.Show(Result{values, line, c, endsInError})
	} else {
		_, _ = io.WriteString(s.options.Stdout, line)
	}
	return nil
}

// An Input is checked and compiled. Running it fills in its exported fields.
type Input struct {
	Finished []*typecheck.Unit // all of it, or the part before it failed
	Lingers  bool              // goroutines that it started outlived it

	units []*typecheck.Unit
	code  []lower.Code
}

// Eval compiles an input and runs it.
func (s *Session) Eval(ctx context.Context, src *source.Source) error {
	input, err := s.Compile(src)
	if err != nil {
		return err
	}
	return s.Run(ctx, input)
}

// Compile prepares an input, which must then be run. On an error it changes nothing.
func (s *Session) Compile(src *source.Source) (*Input, error) {
	return s.compile(func() ([]*typecheck.Unit, error) { return s.checker.Input(src) })
}

// RunProgram runs a complete program by the compiler's rules alone.
func (s *Session) RunProgram(ctx context.Context, packages ...source.Package) error {
	input, err := s.compileProgram(packages)
	if err != nil {
		return err
	}
	defer s.StopAll()
	return s.run(ctx, s.machine.BeginProgram(), input)
}

// CompileProgram says why RunProgram would refuse a program, if it would.
func (s *Session) CompileProgram(packages ...source.Package) error {
	_, err := s.compileProgram(packages)
	return err
}

func (s *Session) compileProgram(packages []source.Package) (*Input, error) {
	return s.compile(func() ([]*typecheck.Unit, error) { return s.checker.Program(packages...) })
}

// CompilePackages is Compile, for a program whose last package's names are to stay in the session.
func (s *Session) CompilePackages(packages []source.Package) (*Input, error) {
	return s.compile(func() ([]*typecheck.Unit, error) { return s.checker.Load(packages...) })
}

// ResetFlags forgets the flags that were defined with package flag, so that a program can be run again.
func (s *Session) ResetFlags() { s.library.ResetFlags() }

func (s *Session) compile(checkSource func() ([]*typecheck.Unit, error)) (input *Input, err error) {
	s.program.Lock()
	defer s.program.Unlock()
	defer func() {
		if r := recover(); r != nil {
			err = rt.InternalError{Cause: r}
		}
		if err != nil {
			s.checker.Rollback(0)
		}
	}()
	input = new(Input)
	input.units, err = checkSource()
	if err != nil {
		return nil, err
	}
	for _, unit := range input.units {
		code, err := s.program.Compile(unit)
		if refusal, ok := errors.AsType[*lower.Refusal](err); ok {
			return nil, s.checker.Errorf(refusal.Pos, "%v", refusal)
		}
		input.code = append(input.code, code)
	}
	return input, nil
}

// Run runs the input that was compiled last, until ctx is done. If it fails,
// the names that it had not yet given a value are forgotten.
func (s *Session) Run(ctx context.Context, input *Input) error {
	return s.run(ctx, s.machine.Begin(), input)
}

func (s *Session) run(ctx context.Context, job *rt.Job, input *Input) error {
	s.runUnits(ctx, job, input)
	s.Inspect(func(*typecheck.Checker) { s.program.ReleaseVariables() })
	input.Lingers = job.Lingers()
	err := job.End()
	if errors.Is(err, ErrInterrupted) {
		return interruption(s.calls(job.Halted()))
	}
	return s.describe(err)
}

func (s *Session) runUnits(ctx context.Context, job *rt.Job, input *Input) {
	for i, unit := range input.units {
		input.code[i].Define()
		s.machine.ForgetMethods()
		s.running.Store(unit)
		s.reached.Store(0)
		for _, step := range input.code[i].Steps {
			if err := job.Run(ctx, step); err != nil {
				reached := int(s.reached.Load())
				s.Inspect(func(c *typecheck.Checker) { c.Rollback(unit.Marks[reached]) })
				s.machine.ForgetMethods()
				input.Finished = append(input.Finished, unit.UpTo(reached))
				return
			}
		}
		s.keepResult(unit)
		input.Finished = append(input.Finished, unit)
		for _, note := range unit.Notes {
			s.options.Note(note)
		}
	}
}

func (s *Session) keepResult(unit *typecheck.Unit) {
	s.program.Lock()
	defer s.program.Unlock()
	for _, item := range unit.Items {
		if shown := s.shown.Load(); item.Result != nil && shown != nil {
			variable, t := s.program.Variable(item.Result)
			if v, ok := s.machine.Unwrap((*shown)[0], t); ok {
				variable.Set(v)
			}
		}
	}
}

// Inspect lends out the session's checker.
func (s *Session) Inspect(look func(*typecheck.Checker)) {
	s.program.Lock()
	defer s.program.Unlock()
	look(s.checker)
}

// Format returns a variable's value as fmt.Sprint gives it.
func (s *Session) Format(ctx context.Context, v *types.Var) (string, error) {
	s.program.Lock()
	variable, t := s.program.Variable(v)
	s.program.Unlock()
	var text atomic.Value
	job := s.machine.Begin()
	_ = job.Run(ctx, rt.Native(nil, func(c rt.Call) []reflect.Value {
		text.Store(stdlib.Sprint(c, variable, t))
		return nil
	}))
	if err := job.End(); err != nil {
		return "", s.describe(err)
	}
	return text.Load().(string), nil
}

// StopAll stops the goroutines that earlier inputs left running, and returns how many there were.
func (s *Session) StopAll() int { return s.machine.StopAll() }
