// Package contain runs the programs of marking, each in a process and a folder
// of its own, which it cannot leave where the system has a way to prevent that.
package contain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"queenslab/notebooks/internal/assignment"
	"queenslab/notebooks/internal/process"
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

// prelude is initialised before any of the student's code. Its limit on memory is
// well above that of package check, which has more to say about a runaway. The evaluator has its own.
var prelude = fmt.Sprintf(`package main

import (osʹ "os"; debugʹ "runtime/debug"; metricsʹ "runtime/metrics"; timeʹ "time")

var _ = func() struct{} {
	const most = 1 << 30
	osʹ.Stderr.WriteString(%q)
	debugʹ.SetMemoryLimit(most / 2) // so that garbage is not held against the student
	go func() {
		heap := []metricsʹ.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range timeʹ.Tick(5 * timeʹ.Millisecond) {
			if metricsʹ.Read(heap); heap[0].Value.Uint64() > most {
				panic("out of memory")
			}
		}
	}()
	return struct{}{}
}()
`, startedLine)

// A Runner may be used by several goroutines at once.
type Runner struct {
	// Dir holds each program's folder. With Go, it is in a module that can import what cells can.
	Dir string
	// Go returns the go command, to run in a folder. If it is nil, programs run on yaegi.
	Go      func(dir string, args ...string) *exec.Cmd
	Timeout time.Duration
}

// Marker returns a marker that runs its programs here.
func (r Runner) Marker() *assignment.Marker {
	return &assignment.Marker{Run: r.run, Timeout: compileLimit + r.Timeout}
}

func (r Runner) run(ctx context.Context, p *cell.Program, stdout io.Writer) error {
	if err := foreignImport(p); err != nil {
		return err
	}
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

// foreignImport refuses other modules, which one machine may have and another not.
func foreignImport(p *cell.Program) error {
	files := token.NewFileSet()
	file, _ := parser.ParseFile(files, "", p.Source.Text, parser.ImportsOnly) // the engine reports bad syntax
	for _, spec := range file.Imports {
		if root, _, _ := strings.Cut(spec.Path.Value, "/"); strings.Contains(root, ".") {
			at := files.Position(spec.Path.Pos())
			return &cell.Error{Position: p.Locate(at.Filename, at.Line, at.Column), Message: "this package is in neither Go's standard library nor queenslab"}
		}
	}
	return nil
}

func compileFailure(p *cell.Program, said string) error {
	return cmp.Or[error](p.CompilerErrors(said), &cell.Error{Message: strings.TrimSpace(said)})
}

func (r Runner) build(ctx context.Context, p *cell.Program, dir string) error {
	said, err := r.compile(ctx, dir, p.Source.Text, p.Trial)
	if err == nil || ctx.Err() != nil {
		return err
	}
	if problems := p.CompilerErrors(said); problems != nil {
		return problems
	}
	// A fault of this machine, such as a full disk, is never put down to a student.
	if said, err := r.compile(ctx, dir, "package main\nimport _ \"queenslab/queens/check\"\nfunc main() {}", false); err != nil {
		return assignment.NewFault(fmt.Errorf("cannot compile on this machine: %w\n%s", err, said))
	}
	return compileFailure(p, strings.ReplaceAll(said, dir, ""))
}

func (r Runner) compile(ctx context.Context, dir, text string, trial bool) (said string, err error) {
	files, args := map[string]string{"a.go": prelude, "main.go": text}, []string{"build", "-o", "program"}
	if trial { // with no main, nothing is linked
		files, args = map[string]string{"main.go": strings.Replace(text, "package main", "package trial", 1)}, args[:1]
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	var log assignment.Tail
	cmd := r.Go(dir, args...)
	cmd.Env = append(cmd.Environ(), "GOPROXY=off") // a submission downloads nothing
	cmd.Stdout, cmd.Stderr = &log, &log
	err = process.Run(ctx, cmd)
	return log.String(), err
}
