package eval

import (
	"errors"
	"go/token"

	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval/rt"
)

// ErrInterrupted is the result of a run whose context ended.
var ErrInterrupted = rt.ErrInterrupted

// An Exit is a call of os.Exit.
type Exit = rt.Exit

// describe turns a panic or a fatal error into a [*diagnostic.Crash].
func (s *Session) describe(err error) error {
	p, ok := errors.AsType[*rt.Panic](err)
	if !ok {
		return err
	}
	return &diagnostic.Crash{Message: p.Heading(), Calls: s.calls(p)}
}

// An interruption is [ErrInterrupted], with the calls that were in progress.
type interruption []diagnostic.Call

func (i interruption) Error() string {
	return (&diagnostic.Crash{Message: ErrInterrupted.Error(), Calls: i}).Error()
}
func (interruption) Unwrap() error { return ErrInterrupted }

// calls returns the part of a trace that is in the user's code.
func (s *Session) calls(p *rt.Panic) (calls []diagnostic.Call) {
	s.program.Lock()
	defer s.program.Unlock()
	omitted := 0
	for i, site := range p.Trace {
		if i == rt.TraceEnds {
			omitted = p.Omitted
		}
		if at := s.checker.Position(site.Pos); at.Source != nil && at.Source.Name != "" {
			calls = append(calls, diagnostic.Call{Position: at, Function: site.Function, Repeats: site.Repeats, Omitted: omitted})
			omitted = 0
		}
	}
	return calls
}

func (s *Session) locate(pos token.Pos) string {
	s.program.Lock()
	defer s.program.Unlock()
	if at := s.checker.Position(pos); at.Source != nil && at.Source.Name != "" {
		return at.Line()
	}
	return ""
}
