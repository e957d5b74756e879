// Package sandbox runs each program of a marking in a process and a folder of its own.
//
// A program is contained in one of two ways. The yaegi engine offers it nothing that leads out of its
// folder, on any system. A compiled program can be contained only by the operating system, which here
// means Linux with Landlock and seccomp. Where those are available, yaegi runs under them too.
package sandbox

import (
	"cmp"
	"context"
	"encoding/json"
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
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/session"
)

const (
	// Command is the hidden command of queenslab that calls [Serve].
	Command = "contained"
	// DefaultTimeout is the time for which one check may run.
	DefaultTimeout = 30 * time.Second
	compileLimit   = 2 * time.Minute
)

// A Runner starts the child processes. Several goroutines may use it at once.
type Runner struct {
	// Dir holds each program's folder. With Go, it is in a module that can import what cells can.
	Dir string
	// Go returns the go command, to run in a folder. If it is nil, programs run on yaegi.
	Go      func(dir string, args ...string) *exec.Cmd
	Timeout time.Duration
	// Data has the files that each program finds in its folder.
	Data map[string][]byte

	mu       sync.Mutex
	archives map[string]string // the compiled form of each package so far
}

// Grader returns a grader that runs its programs through r.
func (r *Runner) Grader() *mark.Grader {
	return &mark.Grader{Engine: r.run, Compiles: r.Go != nil, Timeout: compileLimit + r.Timeout}
}

// Containment tells a teacher how the students' code is contained.
func (r *Runner) Containment() string {
	switch {
	case r.Go == nil:
		return "Marked code is contained by the yaegi engine: it has no network, and opens no file outside its own folder."
	case ContainsCompiled():
		return "Marked code is contained by Landlock: it has no network, and opens no file outside its own folder."
	}
	return "Marked code is NOT contained, as you asked. It runs with your rights."
}

func (r *Runner) run(ctx context.Context, p *notebook.Program, stdin string, stdout io.Writer) error {
	dir, err := os.MkdirTemp(r.Dir, "check")
	if err != nil {
		return mark.SystemError{Err: err}
	}
	defer func() { _ = os.RemoveAll(dir) }() // Dir goes at the end in any case
	args := []string{Command}
	if r.Go != nil {
		build := func(ctx context.Context, p *notebook.Program) error { return r.build(ctx, p, dir) }
		if err := session.HoldToVersion(ctx, p, build); err != nil || p.Mode == notebook.CompileOnly {
			return err
		}
		args = append(args, filepath.Join(dir, "program"))
	} else {
		encoded, _ := json.Marshal(request{p.Source.Text, stdin, p.Mode}) // strings always encode
		stdin = string(encoded)
	}
	cmd, err := r.command(filepath.Join(dir, "home"), args)
	if err != nil {
		return mark.SystemError{Err: err}
	}
	var stderr mark.TailBuffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), stdout, &stderr
	running, err := process.Start(cmd)
	if err != nil {
		return mark.SystemError{Err: err}
	}
	defer running.Stop(0)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(r.Timeout):
		return mark.TimeoutError(r.Timeout)
	case <-running.Done():
	}
	if running.Failure() == nil {
		return nil
	}
	return readFailure(p, stderr.String(), running.Status(), r.Go == nil)
}

// command makes a program's folder, and returns this binary, to be run in it with no environment.
func (r *Runner) command(home string, args []string) (*exec.Cmd, error) {
	self, err := os.Executable()
	err = errors.Join(err, os.Mkdir(home, 0o700))
	for name, data := range r.Data {
		path := filepath.Join(home, filepath.FromSlash(name))
		err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
	}
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "TMPDIR=" + home, "TMP=" + home}
	if r.Go == nil {
		cmd.Env = append(cmd.Env, "GOGC=400") // only while it compiles: the evaluator then sets its own
	}
	return cmd, err
}

// readFailure explains why a child ended badly, from its standard error.
func readFailure(p *notebook.Program, stderr, status string, isInterpreted bool) error {
	_, rest, started := strings.Cut(stderr, startedLine)
	if !started && len(stderr) < 1<<16 { // a flood of output pushes that line out of the buffer
		return mark.SystemError{Err: fmt.Errorf("cannot run a check on this machine (%s):\n%s", status, strings.TrimSpace(stderr))}
	}
	var f failure
	if isInterpreted && json.Unmarshal([]byte(rest), &f) == nil {
		return cmp.Or(f.asError(p.Source), errors.New(status))
	}
	if crash, _ := diagnostic.ReadCrash(p.Source, stderr); crash != nil { // the Go runtime's own report
		return crash
	}
	return errors.New(status)
}
