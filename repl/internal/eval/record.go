package eval

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/types"
	"io"
	"reflect"
	"strings"
	"sync"

	"queenslab/repl/internal/eval/rt"
	"queenslab/repl/internal/eval/stdlib"
	"queenslab/repl/step"
	"queenslab/repl/step/probe"
)

// A recording is a run that is being stepped. The session's namesakes of package probe's functions go to it.
type recording struct {
	mu sync.Mutex // a program that was given up on may still be running
	probe.Recorder

	printing sync.Mutex
	printed  []byte // since the last step
}

// tap passes on a program's standard output, and keeps a copy while a run is being stepped.
type tap struct {
	*Session
	to io.Writer
}

func (t tap) Write(p []byte) (int, error) {
	if r := t.recording.Load(); r != nil {
		r.printing.Lock()
		r.printed = append(r.printed, p[:min(len(p), max(0, 1<<20-len(r.printed)))]...)
		r.printing.Unlock()
	}
	return t.to.Write(p)
}

func (r *recording) takePrinted() string {
	r.printing.Lock()
	defer r.printing.Unlock()
	text := string(r.printed)
	r.printed = r.printed[:0]
	return text
}

// Record calls run, which is to compile and run code that package step has instrumented. It returns the steps, and how the run ended.
func (s *Session) Record(run func() error) (*probe.Recording, error) {
	if err := s.offerProbe(); err != nil {
		return nil, err
	}
	r := new(recording)
	r.Look, r.Printed, r.Quit = stdlib.Look, r.takePrinted, func() { panic(rt.Quit{}) }
	s.recording.Store(r)
	s.machine.Stepping.Store(true)
	err := run()
	s.machine.Stepping.Store(false)
	s.recording.Store(nil)
	r.mu.Lock()
	defer r.mu.Unlock()
	if err != nil {
		r.Fail()
	}
	steps := r.Finish()
	return steps, cmp.Or(step.Stopped(steps), err)
}

// offerProbe lets the session's code import package probe.
func (s *Session) offerProbe() error {
	s.program.Lock()
	defer s.program.Unlock()
	if s.library.Provide != nil {
		return nil
	}
	file, err := parser.ParseFile(s.checker.Fset, "", probe.API, 0)
	if err != nil {
		return err
	}
	api, err := new(types.Config).Check(probe.Path, s.checker.Fset, []*ast.File{file}, nil)
	if err != nil {
		return err
	}
	s.checker.Importer.Add(api)
	s.library.Provide = s.provideProbe
	return nil
}

type probeCall struct{ rt.Call }

func (c probeCall) number(i int) int { return int(c.Args[i].Int()) }

// rest returns the variadic arguments.
func (c probeCall) rest() []any {
	if last := c.Args[len(c.Args)-1]; last.Len() > 0 {
		return last.Interface().([]any)
	}
	return nil
}

var probeFunctions = map[string]func(*recording, probeCall){
	"Start": func(r *recording, c probeCall) {
		r.Start(probe.Settings{Run: c.number(1), First: c.number(2), MaxSteps: c.number(3), MaxOutput: c.number(4)})
	},
	"Global": func(r *recording, c probeCall) { r.Global(c.rest()) },
	"Closure": func(r *recording, c probeCall) {
		r.Closure(c.number(0), c.Args[1].UnsafePointer(), c.number(2), c.rest())
	},
	"Enter": func(r *recording, c probeCall) {
		if c.Concurrent() && r.IsOf(c.number(0)) {
			r.GiveUp()
		}
		c.Out[0].SetInt(int64(r.Enter(c.number(0), c.number(1), c.number(2), c.rest())))
	},
	"Note":    func(r *recording, c probeCall) { r.Note(c.number(0), c.number(1), c.rest()) },
	"At":      func(r *recording, c probeCall) { r.At(c.number(0), c.number(1), c.number(2), c.rest()) },
	"MayExit": func(*recording, probeCall) {}, // here an exit ends only the run
	"Leave":   func(r *recording, c probeCall) { r.Leave(c.number(0), c.Panicking(), c.rest()) },
}

func (s *Session) provideProbe(name string, sig rt.Signature) *rt.Function {
	name, isProbes := strings.CutPrefix(name, probe.Path+".")
	if !isProbes {
		return nil
	}
	function := probeFunctions[name]
	return sig.Native(func(c rt.Call) []reflect.Value {
		// These are the results when nothing is being recorded, as when a closure outlives its run.
		switch name {
		case "Leave":
		case "Closure":
			c.Out[0].Set(c.Args[1])
		case "Enter":
			c.Out[0].SetInt(probe.Off)
		default:
			c.Out[0].SetInt(0)
		}
		// A busy recorder may have made this call itself, unless it comes from another goroutine. That waits its turn, and is noticed by Enter.
		if r := s.recording.Load(); r != nil && (!r.IsBusy() || c.Concurrent()) {
			r.mu.Lock()
			defer r.mu.Unlock()
			function(r, probeCall{c})
		}
		return nil
	})
}
