// Package process runs programs that start programs of their own, and stops
// the whole family afterwards.
package process

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// A Process is a started program. It has a process group of its own, so Ctrl-C
// does not reach it: its owner must call Stop.
type Process struct {
	cmd  *exec.Cmd
	log  tail
	done chan struct{}
	err  error // set before done is closed
	stop sync.Once

	dismissGuard func()
}

// Start starts cmd. Output that cmd does not direct elsewhere is kept for Failure.
func Start(cmd *exec.Cmd) (*Process, error) {
	p := &Process{cmd: cmd, done: make(chan struct{}), dismissGuard: func() {}}
	// An orphan may hold an output pipe open, so reading stops some time after the program ends.
	// Output that the caller wants gets far longer than a log, since a busy machine must not cut it short.
	patience := 10 * time.Second
	if cmd.Stdout == nil && cmd.Stderr == nil {
		patience = 200 * time.Millisecond
	}
	cmd.WaitDelay = cmp.Or(cmd.WaitDelay, patience)
	if cmd.Stdout == nil {
		cmd.Stdout = &p.log
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &p.log
	}
	cmd.SysProcAttr = ownGroup()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		if err := cmd.Wait(); cmd.ProcessState == nil || !cmd.ProcessState.Success() {
			p.err = err
		}
		close(p.done)
	}()
	return p, nil
}

// Run runs cmd until it ends or ctx is cancelled, and leaves nothing running.
func Run(ctx context.Context, cmd *exec.Cmd) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	p, err := Start(cmd)
	if err != nil {
		return err
	}
	defer p.Stop(2 * time.Second)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-p.done:
		return p.Failure()
	}
}

// Output is [Run], and also returns what the program wrote to the streams that cmd does not direct elsewhere.
// It keeps the first few megabytes of each. If the program itself fails, the error is an [*exec.ExitError].
func Output(ctx context.Context, cmd *exec.Cmd) (stdout, stderr string, err error) {
	var out, errs Head
	if cmd.Stdout == nil {
		cmd.Stdout = &out
	}
	if cmd.Stderr == nil {
		cmd.Stderr = &errs
	}
	err = Run(ctx, cmd)
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = exit
	}
	return out.String(), errs.String(), err
}

// A Head keeps the first 8 MiB that are written to it.
type Head struct{ text strings.Builder }

func (h *Head) Write(p []byte) (int, error) {
	const most = 8 << 20
	h.text.Write(p[:min(len(p), most-h.text.Len())])
	return len(p), nil
}

func (h *Head) String() string { return h.text.String() }

// Foreground starts a program that shares our terminal, such as an editor. It stays in our
// process group, so that it can read the keyboard and gets Ctrl-C. The channel gives its end.
func Foreground(cmd *exec.Cmd) <-chan error {
	done := make(chan error, 1)
	if err := cmd.Start(); err != nil {
		done <- err
	} else {
		go func() { done <- cmd.Wait() }()
	}
	return done
}

// Detach starts a program that belongs to the user, such as a browser: neither
// Ctrl-C nor our own end stops it.
func Detach(cmd *exec.Cmd) error {
	cmd.SysProcAttr = detached()
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

// Done is closed when the program has ended.
func (p *Process) Done() <-chan struct{} { return p.done }

// Failure waits for the program to end. Unless it succeeded, the error has its
// exit status and the last lines it wrote.
func (p *Process) Failure() error {
	<-p.done
	if p.err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w%s", filepath.Base(p.cmd.Path), p.err, p.LastWords())
}

// Status waits for the program to end and says how it did, as "exit status 1".
func (p *Process) Status() string {
	<-p.done
	return p.cmd.ProcessState.String()
}

// LastWords returns the end of the output so far, indented, each line after a newline.
func (p *Process) LastWords() string {
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	lines := strings.FieldsFunc(string(p.log.text), func(r rune) bool { return r == '\n' || r == '\r' })
	var b strings.Builder
	for _, line := range lines[max(0, len(lines)-12):] {
		b.WriteString("\n    " + line)
	}
	return b.String()
}

// Stop asks the program to end, waits up to grace, and then kills whatever is
// left of it and of its descendants. Later calls do nothing.
func (p *Process) Stop(grace time.Duration) {
	p.stop.Do(func() {
		p.stopFamily(grace)
		p.dismissGuard()
		<-p.done
	})
}

// A tail keeps the last few kilobytes written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-4096):]
	return len(p), nil
}
