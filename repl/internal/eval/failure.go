package eval

import (
	"errors"
	"fmt"
	"strings"

	"queenslab/repl/internal/eval/rt"
)

// ErrInterrupted is the result of a run whose context ended.
var ErrInterrupted = rt.ErrInterrupted

// An Exit is a call of os.Exit.
type Exit = rt.Exit

// A Panic is a panic or fatal error as Go words it, with the lines that led to it.
type Panic string

func (p Panic) Error() string { return string(p) }

// Fatal reports whether it is a fatal error, such as a stack overflow or a deadlock.
func (p Panic) Fatal() bool { return !strings.HasPrefix(string(p), "panic") }

func (s *Session) describe(err error) error {
	p, ok := errors.AsType[*rt.Panic](err)
	if !ok {
		return err
	}
	s.program.Lock()
	defer s.program.Unlock()
	var text strings.Builder
	text.WriteString(p.Heading())
	for i, site := range p.Trace {
		if i == rt.TraceEnds && p.Omitted > 0 {
			fmt.Fprintf(&text, "\n    … %d more calls", p.Omitted)
		}
		at := s.checker.Position(site.Pos)
		if at.Source == nil || at.Source.Name == "" {
			continue
		}
		fmt.Fprintf(&text, "\n    %s", at.Line())
		if site.Function != "" {
			fmt.Fprintf(&text, ", in %s", site.Function)
		}
		fmt.Fprintf(&text, ": %s", at.Code())
		if site.Repeats > 0 {
			fmt.Fprintf(&text, "\n    … and %d more from the same line", site.Repeats)
		}
	}
	return Panic(text.String())
}
