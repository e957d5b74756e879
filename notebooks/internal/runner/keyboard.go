package runner

import (
	"context"
	"io"
	"strings"
	"sync"
	"sync/atomic"
)

// endOfInput is Ctrl-D, as a console sends it.
const endOfInput = "\x04"

// A keyboard is standard input on yaegi. What a cell leaves unread is not given to the next.
type keyboard struct {
	ask     func() bool
	lines   chan string
	newCell atomic.Bool
	reading sync.Mutex
	typed   strings.Reader
}

// Type gives the running program the line that it asked for. It may be called from any goroutine.
func (r *Runner) Type(line string) {
	select {
	case r.yaegi.stdin.lines <- line:
	default:
	}
}

// AskLine waits for a line, with its line break, for a program that another engine runs. At the end of input it gives [io.EOF].
func (r *Runner) AskLine(ctx context.Context) (string, error) { return r.yaegi.stdin.askLine(ctx) }

func (k *keyboard) Read(p []byte) (int, error) { return k.ReadContext(context.Background(), p) }

func (k *keyboard) ReadContext(ctx context.Context, p []byte) (int, error) {
	k.reading.Lock()
	defer k.reading.Unlock()
	if !k.newCell.Swap(false) && k.typed.Len() > 0 {
		return k.typed.Read(p)
	}
	line, err := k.askLine(ctx)
	k.typed.Reset(line)
	if err != nil {
		return 0, err
	}
	return k.typed.Read(p)
}

func (k *keyboard) askLine(ctx context.Context) (string, error) {
	select {
	case <-k.lines: // for a cell that was stopped
	default:
	}
	if !k.ask() {
		return "", io.EOF
	}
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case line := <-k.lines:
		if line == endOfInput {
			return "", io.EOF
		}
		return line + "\n", nil
	}
}
