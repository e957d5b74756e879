package mark

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"queenslab/repl/notebook"
)

// An Engine compiles a program and, unless it is a trial, runs it with that input and output until ctx is done.
// Unless its error holds a [*source.Error] or is a [Fault], it is put down to the program.
type Engine func(ctx context.Context, p *notebook.Program, stdin string, stdout io.Writer) error

// A Fault is a failure of the machine, for which no student loses marks.
type Fault struct{ Err error }

func (f Fault) Error() string { return f.Err.Error() }
func (f Fault) Unwrap() error { return f.Err }

// Overtime is the error of a program that was stopped after so long.
type Overtime time.Duration

func (o Overtime) Error() string { return fmt.Sprint("it did not finish within ", time.Duration(o)) }

// A Tail keeps the end of what is written to it: enough for a tally, or a crash's report.
type Tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	const kept = 256 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if len(t.text) > 2*kept {
		t.text = slices.Clone(t.text[len(t.text)-kept:])
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
