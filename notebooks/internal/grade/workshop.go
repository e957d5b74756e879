package grade

import (
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/process"
)

//go:embed marker/marker.go
var markerSource string

const (
	markerPath   = "cell/marker"
	compileLimit = 2 * time.Minute
)

// A bench is a workspace in which parts are built and run.
type bench struct {
	Grader
	dir string
}

func newBench(ctx context.Context, g Grader, dir string) (*bench, error) {
	b := &bench{g, dir}
	if err := os.Mkdir(filepath.Join(dir, "marker"), 0o700); err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "marker", "marker.go"), []byte(markerSource), 0o600); err != nil {
		return nil, err
	}
	return b, g.Kernel.Step("Compiling the checks", func() error { return b.selfTest(ctx) })
}

// selfTest marks a right answer, so that a fault of this machine, such as a full
// disk, is never put down to a student.
func (b *bench) selfTest(ctx context.Context) error {
	s, p := new(submission), questions[4].parts[0]
	s.addCode(0, `var Predictions = []string{"test spam", "nonlocal spam", "nonlocal spam", "global spam"}`)
	return b.inFolder(s.program(p.name, nil).files(p), func(dir string) error {
		if output, err := b.build(ctx, dir); err != nil {
			return fmt.Errorf("cannot compile on this machine: %w\n%s", err, output)
		}
		a, err := b.run(ctx, dir, p, max(b.Timeout, time.Minute))
		if err == nil && a.marks != p.outOf {
			err = fmt.Errorf("cannot run checks on this machine, for a right answer got:\n%s", a.feedback)
		}
		return err
	})
}

func (b *bench) inFolder(files map[string]string, work func(dir string) error) error {
	dir, err := os.MkdirTemp(b.dir, "part")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }() // the workspace goes at the end in any case
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	return work(dir)
}

// A compileError is the compiler's complaint, in the student's cells and lines.
type compileError struct {
	text string
	in   *decl // the first declaration at fault, if that is known
}

func (b *bench) buildAndRun(ctx context.Context, prog program, p part) (a answer, failure *compileError, err error) {
	if i := slices.IndexFunc(prog.needed, func(d *decl) bool { return d.syntax == nil }); i >= 0 {
		return a, &compileError{prog.needed[i].syntaxErr, prog.needed[i]}, nil
	}
	err = b.inFolder(prog.files(p), func(dir string) error {
		output, err := b.build(ctx, dir)
		if err == nil {
			a, err = b.run(ctx, dir, p, b.Timeout)
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if failure = prog.explain(output, p); failure == nil {
			failure = &compileError{text: strings.TrimSpace(fmt.Sprintf("%v\n%.1000s", err, output))}
			return b.selfTest(ctx)
		}
		return nil
	})
	if err != nil {
		failure = nil
	}
	return a, failure, err
}

func (b *bench) build(ctx context.Context, dir string) (output string, err error) {
	ctx, cancel := context.WithTimeout(ctx, compileLimit)
	defer cancel()
	var log lastBytes
	cmd := b.Kernel.Go(dir, "build", "-o", "program", ".")
	cmd.Env = append(cmd.Env, "GOPROXY=off") // a submission downloads nothing
	cmd.Stdout, cmd.Stderr = &log, &log
	err = process.Run(ctx, cmd)
	return string(log), err
}

var diagnostic = pattern(`(?m)^\S*?(?:cell(\d+)|main\.go):(\d+)(?::\d+)?: (.*)`)

// explain returns nil if the output blames nothing in the program.
func (p program) explain(output string, part part) *compileError {
	var lines []string
	var in *decl
	for _, match := range diagnostic().FindAllStringSubmatch(output, 5) {
		cell, _ := strconv.Atoi(match[1])
		line, _ := strconv.Atoi(match[2])
		message := fmt.Sprintf("%.300s", match[3])
		if match[1] == "" { // our main function could not use it
			cell, line, message = p.needed[0].cell, p.needed[0].line, "it must have the form "+part.form
		} else if strings.Contains(message, "is not in std") || strings.Contains(message, "provides package") {
			message = "it imports a package that is in neither Go's standard library nor queenslab"
		}
		if i := slices.IndexFunc(p.needed, func(d *decl) bool { return d.holds(cell, line) }); i >= 0 && in == nil {
			in = p.needed[i]
		}
		lines = append(lines, place(cell, line)+": "+message)
	}
	if lines == nil {
		return nil
	}
	return &compileError{strings.Join(slices.Compact(lines), "\n"), in}
}

var crash = pattern(`(?m)(?:fatal error|panic): .*`)

// run starts a built part, in its own folder and with none of the teacher's environment.
func (b *bench) run(ctx context.Context, dir string, p part, timeout time.Duration) (answer, error) {
	password := rand.Text()
	var stderr lastBytes
	cmd := exec.Command(filepath.Join(dir, "program"))
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "TMPDIR=" + dir}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(password), io.Discard, &stderr
	running, err := process.Start(cmd)
	if err != nil {
		return answer{}, errors.Join(errors.New("cannot run a check; TMPDIR must be a folder from which programs may run"), err)
	}
	defer running.Stop(0)
	select {
	case <-ctx.Done():
		return answer{}, ctx.Err()
	case <-time.After(timeout):
		return p.zero("took too long", "The check did not finish within %v. It calls your function thousands of times:\nlook for a loop that never ends, or a sleep.", timeout), nil
	case <-running.Done():
	}
	var result struct {
		Password, Feedback string
		Marks              int
	}
	data, _ := ipynb.ReadFile(filepath.Join(dir, "result.json")) // absent after a crash
	if json.Unmarshal(data, &result) == nil && result.Password == password && result.Marks <= p.outOf {
		a := answer{marks: result.Marks, feedback: result.Feedback}
		if strings.Contains(a.feedback, "got  no result after") && a.marks < p.outOf {
			a.problem = "hangs"
		}
		return a, nil
	}
	switch cause := crash().FindString(string(stderr)); {
	case strings.Contains(cause, "stack overflow"):
		return p.zero("overflows the stack", "It overflows the stack. Look for recursion that never reaches its base case."), nil
	case strings.Contains(cause, "out of memory") || strings.Contains(cause, "cannot allocate memory"):
		return p.zero("runs out of memory", "It passes the limit on memory. Look for a loop that appends for ever."), nil
	case cause != "":
		return p.zero("crashes", "It crashes:\n%s", indent(fmt.Sprintf("%.300s", cause))), nil
	}
	return p.zero("ends the program", "The program ended before the check did (%s).\nA function must return, and not call os.Exit or log.Fatal.", running.Status()), nil
}

// lastBytes keeps the end of what is written to it: enough for a crash's report.
type lastBytes []byte

func (l *lastBytes) Write(p []byte) (int, error) {
	*l = append(*l, p...)
	*l = (*l)[max(0, len(*l)-256<<10):]
	return len(p), nil
}
