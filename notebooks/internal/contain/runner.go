// Package contain runs the programs of marking, each in a process and a folder
// of its own, which it cannot leave where the system has a way to prevent that.
package contain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/assignment"
	"queenslab/repl/cell"
)

const (
	// Command is the hidden command of queenslab that calls [Serve].
	Command = "contained"
	// DefaultTimeout is the time for which one check may run.
	DefaultTimeout = 30 * time.Second
	compileLimit   = 2 * time.Minute
)

// What a process writes to standard error, to say how far it got.
const (
	startedLine = "[started]\n"
	refusedLine = "[refused]\n"
	crashedLine = "[crashed]\n"
)

// A Runner may be used by several goroutines at once.
type Runner struct {
	// Dir holds each program's folder. With Go, it is in a module that can import what cells can.
	Dir string
	// Go returns the go command, to run in a folder. If it is nil, programs run on yaegi.
	Go      func(dir string, args ...string) *exec.Cmd
	Timeout time.Duration

	mu       sync.Mutex
	archives map[string]string // the compiled form of each package so far
}

// Marker returns a marker that runs its programs here.
func (r *Runner) Marker() *assignment.Marker {
	return &assignment.Marker{Run: r.run, Timeout: compileLimit + r.Timeout}
}

func (r *Runner) run(ctx context.Context, p *cell.Program, stdout io.Writer) error {
	dir, err := os.MkdirTemp(r.Dir, "check")
	if err != nil {
		return assignment.NewFault(err)
	}
	defer func() { _ = os.RemoveAll(dir) }() // Dir goes at the end in any case
	args := []string{Command}
	if r.Go != nil {
		if err := r.build(ctx, p, dir); err != nil || p.Trial {
			return err
		}
		args = append(args, filepath.Join(dir, "program"))
	} else if p.Trial {
		args = append(args, "--trial")
	}
	self, err := os.Executable()
	home := filepath.Join(dir, "home")
	if err = errors.Join(err, os.Mkdir(home, 0o700)); err != nil {
		return assignment.NewFault(err)
	}
	var stderr assignment.Tail
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "TMPDIR=" + home, "TMP=" + home}
	if cmd.Stdout, cmd.Stderr = stdout, &stderr; r.Go == nil {
		cmd.Stdin = strings.NewReader(p.Source.Text)
	}
	running, err := process.Start(cmd)
	if err != nil {
		return assignment.NewFault(err)
	}
	defer running.Stop(0)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(r.Timeout):
		return assignment.Overtime(r.Timeout)
	case <-running.Done():
	}
	if running.Failure() == nil {
		return nil
	}
	said := stderr.String()
	if len(said) < 1<<16 && !strings.Contains(said, startedLine) { // a flood pushes that line out
		return assignment.NewFault(fmt.Errorf("cannot run a check on this machine (%s):\n%s", running.Status(), strings.TrimSpace(said)))
	} else if _, problems, ok := strings.Cut(said, refusedLine); ok {
		return compileFailure(p, problems)
	} else if _, crash, ok := strings.Cut(said, crashedLine); ok {
		return &cell.Crash{Message: crash}
	} else if crash := p.Crash(said); crash != nil {
		return crash
	}
	return errors.New(running.Status())
}

func compileFailure(p *cell.Program, said string) error {
	return cmp.Or[error](p.CompilerErrors(said), &cell.Error{Message: strings.TrimSpace(said)})
}
