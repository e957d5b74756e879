package kernel

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
	"queenslab/repl/cell"
)

// GoNB builds its whole folder, but rewrites and remembers only the file that it
// makes of a cell. So the program goes in a file beside that one, and the cell that
// GoNB gets only calls it. GoNB then has nothing to remember, and the line
// directives reach the compiler as they are.
const cellMain = "mainʹ"

func (g *gonb) Run(ctx context.Context, p *cell.Program) error {
	dir, err := g.folder()
	if err != nil {
		return err
	}
	name := "cell.go"
	if p.Trial {
		return try(ctx, p, dir)
	}
	if hasCommand(p.Cell, "%test") {
		name = "cell_test.go"
	}
	file := filepath.Join(dir, name)
	defer func() { _ = os.Remove(file) }()
	if err := os.WriteFile(file, []byte(sideFile(ctx, p, dir)), 0o600); err != nil {
		return err
	}
	if !hasCommand(p.Cell, "%capture") { // which would copy the marks into its file
		signal := filepath.Join(dir, turns.File)
		defer func() { _ = os.Remove(signal) }()
		if err := os.WriteFile(signal, nil, 0o600); err != nil {
			return err
		}
	}
	if needsKeyboard(p) {
		stop, err := g.serveKeyboard(dir)
		if err != nil {
			return err
		}
		defer stop()
	}
	stderr := traceCatcher{output: &g.front.runner.Output}
	complaint, err := g.execute(ctx, caller(p), stderr.write)
	switch {
	case err != nil:
		return err
	case complaint == "":
		stderr.release()
		return nil
	case ending.MatchString(complaint + "\n"):
		return stderr.failure(p, complaint)
	}
	return buildFailure(p, dir, complaint)
}

// try only compiles, which GoNB has no way to do. With no main, nothing is linked.
func try(ctx context.Context, p *cell.Program, dir string) error {
	trial := filepath.Join(dir, "trial")
	text := strings.Replace(sideFile(ctx, p, dir), "package main", "package trial", 1)
	if err := errors.Join(os.MkdirAll(trial, 0o700), os.WriteFile(filepath.Join(trial, "cell.go"), []byte(text), 0o600)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(trial) }()
	for _, verb := range []string{"get", "build"} {
		cmd := exec.CommandContext(ctx, "go", verb)
		cmd.Dir = trial
		if said, err := cmd.CombinedOutput(); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return buildFailure(p, dir, string(said))
		}
	}
	return nil
}

func hasCommand(c *cell.Cell, name string) bool {
	return slices.ContainsFunc(c.Commands, func(command cell.Command) bool { return command.Name == name })
}

// sideFile returns the program with its main under another name.
func sideFile(ctx context.Context, p *cell.Program, dir string) string {
	const header, main = "package main\n", "\nfunc main"
	text := p.Source.Text
	at := strings.Index(text, main) // a cell's own comes first, and an empty one last
	if !p.Cell.HasMain() {
		at = strings.LastIndex(text, main)
	}
	text = text[:at] + "\nfunc " + cellMain + text[at+len(main):]
	if needsKeyboard(p) {
		text = header + keyboardImport + strings.TrimPrefix(text, header)
	}
	if p.Unknown == nil {
		return text
	}
	// As on GoNB, goimports may know a package from another module.
	goimports := exec.CommandContext(ctx, "goimports", "-srcdir", dir)
	goimports.Dir, goimports.Stdin = dir, strings.NewReader(text)
	fixed, _ := goimports.Output() // the compiler says what is wrong
	head, _, _ := strings.Cut(string(fixed), "\nfunc ")
	for _, m := range regexp.MustCompile(`(?m)^(?:import |\t)((?:\w+ )?("[^"\s]+"))$`).FindAllStringSubmatch(head, -1) {
		if !strings.Contains(text, "*/"+m[2]) {
			text = header + "import " + m[1] + "\n" + strings.TrimPrefix(text, header)
		}
	}
	return text
}

// caller returns the cell that GoNB gets.
func caller(p *cell.Program) string {
	var text strings.Builder
	args, starts := runner.Arguments(p.Cell), "%args"
	if hasCommand(p.Cell, "%test") {
		starts = "%test"
		if args == nil {
			args = testArguments(p.Cell)
		}
	}
	text.WriteString(starts)
	for _, arg := range args {
		text.WriteString(" " + strconv.Quote(arg))
	}
	for _, command := range p.Cell.Commands {
		if command.Name == "%wasm" || command.Name == "%capture" {
			fmt.Fprintf(&text, "\n%s %s", command.Name, command.Argument)
		}
	}
	return text.String() + "\nfunc main() { " + cellMain + "() }"
}

// testArguments select the cell's own tests and benchmarks.
func testArguments(c *cell.Cell) []string {
	return []string{"-test.v", "-test.run=^(" + strings.Join(c.Names(), "|") + ")$", "-test.bench=^(" + strings.Join(c.Names(), "|") + ")$"}
}

// buildFailure places what the go command said, even when that names no line.
func buildFailure(p *cell.Program, dir, said string) error {
	said = strings.NewReplacer(dir+"/", "", filepath.Base(dir), "cell", cellMain, "main").Replace(said)
	if err := p.CompilerErrors(said); err != nil {
		return err
	}
	problem := &cell.Error{Message: strings.TrimSpace(said)}
	if m := regexp.MustCompile(`imports\n\t(\S+): (.*)`).FindStringSubmatch(said); m != nil {
		problem.Message = fmt.Sprintf("cannot import %q: %s", m[1], m[2])
		if at := strings.Index(p.Cell.Source.Text, strconv.Quote(m[1])); at >= 0 {
			problem.Position = cell.Position{Source: p.Cell.Source, Offset: at}
		}
	}
	return problem
}

var (
	// ending is what GoNB adds to standard error when a program fails.
	ending     = regexp.MustCompile(`^(\^C\n)?(exit status \d+|signal: .*)\n$`)
	traceStart = regexp.MustCompile(`(?m)^(panic: |fatal error: |runtime: goroutine stack exceeds|runtime: out of memory)`)
)

// A traceCatcher holds back what may be the runtime's account of a crash, until it is known whether there was one.
type traceCatcher struct {
	output *runner.Output
	held   strings.Builder
}

func (t *traceCatcher) write(text string) {
	if ending.MatchString(text) {
		return
	}
	if t.held.Len() > 1<<20 {
		t.release()
	}
	if t.held.Len() == 0 {
		start := len(text)
		if at := traceStart.FindStringIndex(text); at != nil {
			start = at[0]
		}
		t.output.Print("stderr", text[:start])
		text = text[start:]
	}
	t.held.WriteString(text)
}

func (t *traceCatcher) release() {
	t.output.Print("stderr", t.held.String())
	t.held.Reset()
}

func (t *traceCatcher) failure(p *cell.Program, status string) error {
	if crash := p.Crash(strings.ReplaceAll(t.held.String(), cellMain, "main")); crash != nil {
		return crash
	}
	t.release()
	return errors.New(status)
}
