// Package gocmd is how the prompt and the stepper run the go command: on one
// program at a time, in a scratch module that can import Queens Lab.
package gocmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// A Failure is what the go command printed when it refused.
type Failure string

func (f Failure) Error() string { return "the go command failed:\n" + string(f) }

// Run runs the go command in dir, unaffected by the user's workspace and
// cross-compiling settings, and returns its standard output. The error is a
// [Failure] if the command started.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.WaitDelay = dir, 50*time.Millisecond
	cmd.Env = append(cmd.Environ(), "GOWORK=off", "GOFLAGS=-mod=readonly", "GO111MODULE=on",
		"CGO_ENABLED=0", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+dir)
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if _, started := errors.AsType[*exec.ExitError](err); started {
		return "", Failure(strings.TrimSpace(strings.ReplaceAll(complaints.String(), dir, ".")))
	}
	return string(out), err
}

// A Module is a temporary folder that holds the module called program.
type Module struct{ Dir string }

// NewModule makes a module, which the caller must Remove.
func NewModule() (*Module, error) {
	dir, err := os.MkdirTemp("", "queenslab-go-")
	if err != nil {
		return nil, err
	}
	m := &Module{dir}
	if err := m.Write("go.mod", "module program\n\ngo 1.26.0\n"); err != nil {
		return nil, errors.Join(err, m.Remove())
	}
	return m, nil
}

// Remove deletes the folder.
func (m *Module) Remove() error { return os.RemoveAll(m.Dir) }

// Path returns the path of a file in the module.
func (m *Module) Path(name string) string { return filepath.Join(m.Dir, name) }

// Write puts a file in the module.
func (m *Module) Write(name, text string) error {
	return os.WriteFile(m.Path(name), []byte(text), 0o600)
}

// Use lets the module import Queens Lab, whose source is in root.
//
// The module takes over all of Queens Lab's requirements. With the full list in
// hand, the go command reads only the modules that the program imports; in a
// workspace it would want the go.mod of every one, downloaded or not.
func (m *Module) Use(root string) error {
	requirements, err := os.ReadFile(filepath.Join(root, "go.mod"))
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(root, "go.sum"))
	if err != nil {
		return err
	}
	text := strings.Replace(string(requirements), "module queenslab", "module program", 1) +
		fmt.Sprintf("\nrequire queenslab v0.0.0\n\nreplace queenslab => %q\n", root)
	return errors.Join(m.Write("go.mod", text), m.Write("go.sum", string(sums)))
}

// Check compiles the module's main package without linking it.
func (m *Module) Check(ctx context.Context) error {
	_, err := Run(ctx, m.Dir, "list", "-buildvcs=false", "-export", ".")
	return err
}

// Build compiles the module's main package, and returns the program's path.
func (m *Module) Build(ctx context.Context) (string, error) {
	program := m.Path("program.exe")
	// No -trimpath, with which the first build would compile the standard library afresh.
	_, err := Run(ctx, m.Dir, "build", "-buildvcs=false", "-ldflags=-s", "-o", program, ".")
	return program, err
}
