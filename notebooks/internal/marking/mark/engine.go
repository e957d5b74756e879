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

// An Engine compiles a program and, unless its mode is CompileOnly, runs it until it ends or ctx is done.
// An error that holds a [*source.Error] means that it did not compile, and a [SystemError] that the machine
// failed. Any other error is the running program's.
type Engine func(ctx context.Context, p *notebook.Program, stdin string, stdout io.Writer) error

// A SystemError is a failure of the machine. It stops the marking, and costs no student any marks.
type SystemError struct{ Err error }

func (f SystemError) Error() string { return f.Err.Error() }
func (f SystemError) Unwrap() error { return f.Err }

// A TimeoutError says that a program was stopped after this long.
type TimeoutError time.Duration

func (o TimeoutError) Error() string {
	return fmt.Sprint("it did not finish within ", time.Duration(o))
}

// A TailBuffer keeps the end of what is written to it: enough for a tally, or for the report of a crash.
type TailBuffer struct {
	mu   sync.Mutex
	text []byte
}

func (t *TailBuffer) Write(p []byte) (int, error) {
	const kept = 256 << 10
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	if len(t.text) > 2*kept {
		t.text = slices.Clone(t.text[len(t.text)-kept:])
	}
	return len(p), nil
}

func (t *TailBuffer) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(t.text)
}
