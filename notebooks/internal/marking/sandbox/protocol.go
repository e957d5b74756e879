package sandbox

import (
	"errors"
	"strings"

	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// The parent sends a child that is to interpret a program one [request], as JSON on standard input.
// The child answers on standard error, also in JSON: first startedLine, and then, if the program
// does not compile or crashes, one [failure]. Standard output is the program's own.
//
// A compiled program also writes startedLine, but the rest of its standard error is the student's,
// so the parent never reads a failure from it. Without startedLine, the fault is this machine's.

const startedLine = `{"started":true}` + "\n"

type request struct {
	Text, Stdin string
	Mode        notebook.Mode
}

// A failure has either errors or a crash.
type failure struct {
	Errors []compileError `json:",omitempty"`
	Crash  *crash         `json:",omitempty"`
}

// A place is a line of the student's, as the program's line directives name it. The zero place is nowhere.
type place struct {
	File         string
	Line, Column int
}

// A compileError leaves out the hint, so that feedback reads the same as from the compiler.
type compileError struct {
	place
	Message string
	NewerGo bool
}

type crash struct {
	Message string
	Calls   []call
}

type call struct {
	place
	Function         string
	Repeats, Omitted int
}

func placeOf(p source.Position) place {
	if p.Source == nil {
		return place{}
	}
	line, column := p.Place()
	return place{p.Source.Name, line, column}
}

// in finds the place among the cells that the parent built a program from.
func (p place) in(program *source.Source) source.Position {
	if p.File == "" {
		return source.Position{}
	}
	return program.Locate(p.File, p.Line, p.Column)
}

// failureOf returns nil for an error that is neither the compiler's nor a crash, such as that of os.Exit.
func failureOf(err error) *failure {
	if c, isCrash := errors.AsType[*diagnostic.Crash](err); isCrash {
		f := &failure{Crash: &crash{Message: c.Message}}
		for _, each := range c.Calls {
			f.Crash.Calls = append(f.Crash.Calls, call{placeOf(each.Position), each.Function, each.Repeats, each.Omitted})
		}
		return f
	}
	var f failure
	for _, e := range source.Errors(err) {
		f.Errors = append(f.Errors, compileError{placeOf(e.Position), strings.TrimSpace(e.Message), e.NewerGo})
	}
	if f.Errors == nil {
		return nil
	}
	return &f
}

// asError undoes [failureOf].
func (f failure) asError(program *source.Source) error {
	if f.Crash != nil {
		c := &diagnostic.Crash{Message: f.Crash.Message}
		for _, each := range f.Crash.Calls {
			if at := each.in(program); at.Source != nil {
				c.Calls = append(c.Calls, diagnostic.Call{Position: at, Function: each.Function, Repeats: each.Repeats, Omitted: each.Omitted})
			}
		}
		return c
	}
	var list []*source.Error
	for _, e := range f.Errors {
		list = append(list, &source.Error{Position: e.in(program), Message: e.Message, NewerGo: e.NewerGo})
	}
	return source.JoinErrors(list)
}
