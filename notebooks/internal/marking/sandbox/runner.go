// Package sandbox runs the programs of marking, each in a process and a folder of its own.
//
// There are two walls. On yaegi a program is given nothing that leads out of its folder, on
// any system. A compiled one can be held only by the system, which here means Linux with
// Landlock and seccomp. Where both are to be had, yaegi gets both.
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
	"queenslab/repl/source"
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
	// Data has the files that each program finds in its folder.
	Data map[string][]byte

	mu       sync.Mutex
	archives map[string]string // the compiled form of each package so far
}

// An order is what a process gets that is to evaluate a program.
type order struct {
	Text, Stdin string
	Mode        notebook.Mode
}

// Marker returns a marker that runs its programs here.
func (r *Runner) Marker() *mark.Marker {
	return &mark.Marker{Engine: r.run, Compiles: r.Go != nil, Timeout: compileLimit + r.Timeout}
}

// Account says, for a teacher, how far marked code is contained.
func (r *Runner) Account() string {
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
		return mark.Fault{Err: err}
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
		encoded, _ := json.Marshal(order{p.Source.Text, stdin, p.Mode}) // strings always encode
		stdin = string(encoded)
	}
	cmd, err := r.command(filepath.Join(dir, "home"), args)
	if err != nil {
		return mark.Fault{Err: err}
	}
	var stderr mark.Tail
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(stdin), stdout, &stderr
	running, err := process.Start(cmd)
	if err != nil {
		return mark.Fault{Err: err}
	}
	defer running.Stop(0)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(r.Timeout):
		return mark.Overtime(r.Timeout)
	case <-running.Done():
	}
	if running.Failure() == nil {
		return nil
	}
	return failure(p, stderr.String(), running.Status(), r.Go == nil)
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

// failure reads what a process that failed wrote to standard error.
func failure(p *notebook.Program, said, status string, onYaegi bool) error {
	if len(said) < 1<<16 && !strings.Contains(said, startedLine) { // a flood pushes that line out
		return mark.Fault{Err: fmt.Errorf("cannot run a check on this machine (%s):\n%s", status, strings.TrimSpace(said))}
	}
	if problems, ok := strings.CutPrefix(said, startedLine+refusedLine); ok && onYaegi { // a compiled program could print that itself
		return compileFailure(p, problems)
	}
	if _, crash, ok := strings.Cut(said, crashedLine); ok {
		return &diagnostic.Crash{Message: crash}
	}
	if crash, _ := diagnostic.ReadCrash(p.Source, said); crash != nil {
		return crash
	}
	return errors.New(status)
}

func compileFailure(p *notebook.Program, said string) error {
	return cmp.Or[error](diagnostic.CompilerErrors(p.Source, said), &source.Error{Message: strings.TrimSpace(said)})
}
