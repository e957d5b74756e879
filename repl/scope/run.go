package scope

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"queenslab/repl/scope/internal/probe"
)

//go:embed internal/probe/probe.go internal/probe/value.go
var probeSource embed.FS

// maxRunTime stops a program that waits, and so takes no steps.
const maxRunTime = 10 * time.Second

// A workshop is a temporary module in which one program is built.
type workshop struct {
	dir  string
	work string // the value of GOWORK
}

// record builds and runs the program. It returns a problem with the set-up; those
// of the program go into t.
func (t *Trace) record(ctx context.Context) (err error) {
	w := workshop{work: "off"}
	if w.dir, err = os.MkdirTemp("", "queenslab-step-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(w.dir)) }()
	if err := w.furnish(t.p); err != nil {
		return err
	}
	// The probe uses every variable, so the compiler must first see the program as written.
	if t.problems, err = w.compile(ctx, t.p, t.p.code, "list", "-export"); err != nil || t.problems != nil {
		return err
	}
	if t.problems = t.p.unsteppable(); t.problems != nil {
		return nil
	}
	var code string
	code, t.sites = t.p.instrument()
	ours, err := w.compile(ctx, t.p, code, "build", "-buildvcs=false", "-ldflags=-s", "-o", "program.exe")
	if ours != nil {
		return fmt.Errorf("the program is valid Go, but the stepper cannot follow it: %w", joinProblems(ours))
	}
	if err != nil {
		return err
	}
	return t.run(ctx, w)
}

func (p *program) unsteppable() []problem {
	if p.file == nil {
		return p.problems
	}
	if p.file.Name.Name != "main" || p.pkg.Scope().Lookup("main") == nil {
		return []problem{{0, "there is nothing to run: a program needs package main and func main"}}
	}
	for node := range ast.Preorder(p.file) {
		if s, ok := node.(*ast.GoStmt); ok {
			return []problem{{p.place(s.Pos()).line, probe.Concurrent}}
		}
	}
	return nil
}

func (w *workshop) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workshop) furnish(p *program) error {
	const goLine = "go 1.26.0\n"
	files, _ := fs.Sub(probeSource, "internal") // the name is valid
	err := errors.Join(os.CopyFS(w.dir, files), os.WriteFile(w.path("go.mod"), []byte("module program\n"+goLine), 0o644))
	// The program may import queens if the source that we were built from is still there.
	_, self, _, _ := runtime.Caller(0)
	root := filepath.Join(self, "..", "..", "..")
	if _, absent := os.Stat(filepath.Join(root, "go.mod")); absent == nil && filepath.IsAbs(root) && strings.Contains(p.code, `"queenslab/`) {
		w.work = w.path("go.work")
		err = errors.Join(err, os.WriteFile(w.work, fmt.Appendf(nil, "%suse .\nuse %q\n", goLine, root), 0o644))
	}
	return err
}

// compile gives code to the go command, and returns the compiler's complaints.
func (w *workshop) compile(ctx context.Context, p *program, code string, args ...string) ([]problem, error) {
	if err := os.WriteFile(w.path(fileName), []byte(code), 0o644); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "go", append(args, ".")...)
	cmd.Dir, cmd.WaitDelay = w.dir, time.Second
	cmd.Env = append(cmd.Environ(), "GOWORK="+w.work, "GOFLAGS=-mod=readonly", "GO111MODULE=on", "GOPROXY=off",
		"CGO_ENABLED=0", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH, "GOTMPDIR="+w.dir)
	out, err := cmd.CombinedOutput()
	var exit *exec.ExitError
	switch {
	case err == nil || ctx.Err() != nil:
		return nil, ctx.Err()
	case !errors.As(err, &exit):
		return nil, fmt.Errorf("the stepper needs Go's compiler: %w", err)
	}
	var problems []problem
	for _, m := range regexp.MustCompile(`(?m)^\S*?(\w+\.go):(\d+)(?::\d+)?: (.*(?:\n\t.*)*)`).FindAllStringSubmatch(string(out), maxProblems) {
		line, _ := strconv.Atoi(m[2])
		if m[1] != fileName || line > p.lastLine() {
			line = p.lastLine()
		}
		problems = append(problems, problem{line, m[3]})
	}
	if problems == nil {
		problems = []problem{{0, strings.TrimSpace(strings.ReplaceAll(string(out), w.dir, "."))}}
	}
	slices.SortStableFunc(problems, func(a, b problem) int { return a.line - b.line })
	return problems, nil
}

func (t *Trace) run(ctx context.Context, w workshop) error {
	// With a file for its output, the program can ask how much it has printed.
	output, err := os.Create(w.path("output"))
	if err != nil {
		return err
	}
	defer func() { _ = output.Close() }() // only the program writes to it
	limited, cancel := context.WithTimeout(ctx, maxRunTime)
	defer cancel()
	cmd := exec.CommandContext(limited, w.path("program.exe"))
	cmd.Stdout, cmd.Stderr = output, output
	cmd.Env = append(cmd.Environ(), probe.TraceVariable+"="+w.path("trace"), "GOTRACEBACK=single")
	failure := cmd.Run()
	if ctx.Err() != nil || cmd.ProcessState == nil {
		return errors.Join(ctx.Err(), failure)
	}
	printed, err := io.ReadAll(io.NewSectionReader(output, 0, 2*probe.MaxOutput))
	if err != nil {
		return err
	}
	t.output = string(printed)
	trace, _ := os.ReadFile(w.path("trace")) // there is none if the program ended before its first step
	for decoder := json.NewDecoder(bytes.NewReader(trace)); ; {
		var step probe.Step
		if decoder.Decode(&step) != nil {
			break // at the end, or at a line that was being written when time ran out
		}
		if step.Stopped != "" {
			t.problems = []problem{{0, step.Stopped}}
			break
		}
		t.steps = append(t.steps, step)
	}
	switch {
	case limited.Err() != nil && failure != nil:
		t.problems = []problem{{0, fmt.Sprintf("Cut short: the stepper stops a program after %d seconds.", maxRunTime/time.Second)}}
	case failure != nil:
		t.problems = []problem{t.crash(failure)}
	case len(t.output) > probe.MaxOutput && t.problems == nil:
		t.problems = []problem{{0, probe.TooMuchOutput}}
	}
	t.output = t.output[:min(len(t.output), probe.MaxOutput)]
	return nil
}

// crash takes Go's report of a panic out of the output, and keeps its message and line.
func (t *Trace) crash(failure error) problem {
	last := 0
	if len(t.steps) > 0 {
		last = min(len(t.output), slices.MaxFunc(t.steps, func(a, b probe.Step) int { return a.Printed - b.Printed }).Printed)
	}
	m := regexp.MustCompile(`(?s)((?:panic|fatal error): .*?)\n(?:\[signal.*?\n)?\ngoroutine \d+ (?:.*?program\.go:(\d+))?`).FindStringSubmatchIndex(t.output[last:])
	if m == nil {
		return problem{0, fmt.Sprintf("The program ended with %v.", failure)}
	}
	report, line := t.output[last:], 0
	if m[4] >= 0 {
		line, _ = strconv.Atoi(report[m[4]:m[5]])
	}
	t.output = t.output[:last+m[0]]
	return problem{line, report[m[2]:m[3]]}
}
