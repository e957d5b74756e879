package runner

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
)

// An Ask gets a line from the person at the running cell, or else [io.EOF].
type Ask func(context.Context) (string, error)

// A keyboard is standard input on yaegi. What a cell leaves unread is not given to the next.
type keyboard struct {
	ask     Ask
	newCell atomic.Bool
	reading sync.Mutex
	typed   strings.Reader
}

func (k *keyboard) Read(p []byte) (int, error) { return k.ReadContext(context.Background(), p) }

func (k *keyboard) ReadContext(ctx context.Context, p []byte) (int, error) {
	k.reading.Lock()
	defer k.reading.Unlock()
	if k.newCell.Swap(false) || k.typed.Len() == 0 {
		k.typed.Reset("")
		line, err := k.ask(ctx)
		if err != nil {
			return 0, err
		}
		k.typed.Reset(line + "\n")
	}
	return k.typed.Read(p)
}
