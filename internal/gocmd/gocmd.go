// Package gocmd is how Queens Lab runs the go command: unaffected by the user's own settings, and
// for the prompt and the stepper in a scratch module that can import Queens Lab.
package gocmd

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"queenslab/internal/process"
)

// A Failure is what the go command printed when it refused.
type Failure string

func (f Failure) Error() string { return "the go command failed:\n" + string(f) }

// A Setting is an environment variable of the go command.
type Setting struct{ Name, Value string }

// Settings override the user's, wherever Queens Lab compiles something for this machine.
var Settings = []Setting{
	{"GOFLAGS", "-ldflags=-s -buildvcs=false"}, // linking is most of a small program's time
	{"CGO_ENABLED", "0"},
	{"GOWORK", "auto"},
	{"GO111MODULE", "on"},
	{"GOOS", runtime.GOOS},
	{"GOARCH", runtime.GOARCH},
	{"GOROOT", ""}, // an older Go's would be forced on the newer one that it switches to
}

// Environ returns our environment, with the Settings.
func Environ() []string {
	env := os.Environ()
	for _, s := range Settings {
		env = append(env, s.Name+"="+s.Value)
	}
	return env
}

// Command returns a go command for package process to run in dir. It keeps its temporary files there, so that they go with the folder.
func Command(dir string, argv ...string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, append(Environ(), "PWD="+dir, "GOTMPDIR="+dir)
	return cmd
}

// Run runs the go command in dir, outside any workspace, and returns its standard output.
// The error is a [Failure] if the command started.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := Command(dir, append([]string{"go"}, args...)...)
	cmd.Env = append(cmd.Env, "GOWORK=off")
	out, complaints, err := process.Output(ctx, cmd)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if _, started := errors.AsType[*exec.ExitError](err); started {
		return "", Failure(strings.TrimSpace(strings.ReplaceAll(complaints, dir, ".")))
	}
	return out, err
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
	_, err := Run(ctx, m.Dir, "list", "-export", ".")
	return err
}

// Build compiles the module's main package, and returns the program's path.
func (m *Module) Build(ctx context.Context) (string, error) {
	program := m.Path("program.exe")
	// No -trimpath, with which the first build would compile the standard library afresh.
	_, err := Run(ctx, m.Dir, "build", "-o", program, ".")
	return program, err
}
