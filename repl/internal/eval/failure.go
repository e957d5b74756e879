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
	s.program.Lock()
	defer s.program.Unlock()
	crash, omitted := &diagnostic.Crash{Message: p.Heading()}, 0
	for i, site := range p.Trace {
		if i == rt.TraceEnds {
			omitted = p.Omitted
		}
		if at := s.checker.Position(site.Pos); at.Source != nil && at.Source.Name != "" {
			crash.Calls = append(crash.Calls, diagnostic.Call{Position: at, Function: site.Function, Repeats: site.Repeats, Omitted: omitted})
			omitted = 0
		}
	}
	return crash
}

func (s *Session) locate(pos token.Pos) string {
	s.program.Lock()
	defer s.program.Unlock()
	if at := s.checker.Position(pos); at.Source != nil && at.Source.Name != "" {
		return at.Line()
	}
	return ""
}
