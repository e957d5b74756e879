package terminal

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"queenslab/internal/text"
	"queenslab/repl/internal/prompt"
)

// A stdin is shared by the prompt and the code that it runs. It hands out at
// most a line at a time, so that a program's bufio.Scanner does not swallow the
// piped inputs that follow it.
type stdin struct {
	editing atomic.Bool // the keys are the line editor's

	mu     sync.Mutex
	chunks chan chunk
	fetch  func()
	asked  bool
	rest   chunk
	ready  func(time.Duration) bool
}

type chunk struct {
	data []byte
	err  error
}

func newStdin(r io.Reader) *stdin {
	in := &stdin{chunks: make(chan chunk, 1), ready: func(time.Duration) bool { return true }}
	if file, ok := r.(*os.File); ok && isTerminal(file) {
		// A read that was left waiting would take the keys meant for the next prompt.
		in.ready = func(wait time.Duration) bool { return hasInput(file, wait) }
	} else {
		r = text.NewReader(r)
	}
	lines := bufio.NewReader(r)
	in.fetch = func() {
		data, err := lines.ReadSlice('\n')
		if err == bufio.ErrBufferFull { //nolint:errorlint // bufio returns it bare
			err = nil
		}
		in.chunks <- chunk{data, err}
	}
	return in
}

func (in *stdin) Read(p []byte) (int, error) { return in.ReadContext(context.Background(), p) }

// ReadContext gives up when ctx ends. What arrives later goes to the next reader.
func (in *stdin) ReadContext(ctx context.Context, p []byte) (int, error) {
	const patience = 20 * time.Millisecond
	in.mu.Lock()
	defer in.mu.Unlock()
	for len(in.rest.data) == 0 && in.rest.err == nil {
		switch {
		case ctx.Err() != nil:
			return 0, ctx.Err()
		case in.editing.Load():
			return 0, io.EOF
		case !in.asked && !in.ready(patience):
			continue
		case !in.asked:
			in.asked = true
			go in.fetch()
		}
		select {
		case in.rest = <-in.chunks:
			in.asked = false
		case <-ctx.Done():
		}
	}
	n := copy(p, in.rest.data)
	in.rest.data = in.rest.data[n:]
	if n > 0 {
		return n, nil
	}
	err := in.rest.err
	in.rest.err = nil // a terminal can go on after Ctrl-D
	return 0, err
}

// readLine returns the next line with its end. The last may have none.
func (in *stdin) readLine(ctx context.Context) (string, error) {
	var line []byte
	buffer := make([]byte, 4096)
	for len(line) == 0 || line[len(line)-1] != '\n' {
		n, err := in.ReadContext(ctx, buffer)
		line = append(line, buffer[:n]...)
		if len(line) > prompt.MaxSource {
			return "", prompt.ErrTooLarge
		}
		if errors.Is(err, io.EOF) && len(line) > 0 {
			break
		} else if err != nil {
			return "", err
		}
	}
	return string(line), nil
}
