package kernel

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
	"regexp"
	"slices"
	"strconv"
	"strings"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/session"
	"queenslab/repl/source"
	"queenslab/repl/step"
	"queenslab/repl/step/probe"
)

// GoNB builds its whole folder, but rewrites and remembers only the file that it
// makes of a cell. So the program goes in a file beside that one, and the cell that
// GoNB gets only calls it. GoNB then has nothing to remember, and the line
// directives reach the compiler as they are.
const cellMain = "mainʹ"

func (g *gonb) Run(ctx context.Context, p *notebook.Program) error {
	return session.HoldToVersion(ctx, p, g.run)
}

func (g *gonb) run(ctx context.Context, p *notebook.Program) error {
	dir, err := g.folder()
	if err != nil {
		return err
	}
	if p.Mode != notebook.Execute {
		return runUnseen(ctx, p, dir)
	}
	name := "cell.go"
	if hasCommand(p.Cell, "%test") {
		name = "cell_test.go"
	}
	file := filepath.Join(dir, name)
	defer func() { _ = os.Remove(file) }()
	if err := os.WriteFile(file, []byte(sideFile(ctx, p, dir)), 0o600); err != nil {
		return err
	}
	if !hasCommand(p.Cell, "%capture") { // which would copy the pictures' escape sequences into its file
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
	stderr := crashFilter{diagnostic.CrashFilter{To: g.owner.runner.Output.Writer("stderr")}}
	errorText, err := g.execute(ctx, caller(p), stderr.write)
	switch {
	case err != nil:
		return err
	case errorText == "":
		stderr.Release()
		return nil
	case exitLine.MatchString(errorText + "\n"):
		return stderr.failure(p, errorText)
	}
	return buildFailure(p, dir, errorText)
}

// Record reads the recording from a file, since the program may be killed.
func (g *gonb) Record(ctx context.Context, instrument func(path string) (*notebook.Program, error)) (*probe.Recording, error) {
	dir, err := g.folder()
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp(filepath.Dir(dir), "steps")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "recording.json")
	p, err := instrument(path)
	if err != nil {
		return nil, err
	}
	err = g.run(ctx, p)
	recording := probe.ReadRecording(path)
	return recording, cmp.Or(step.Stopped(recording), err)
}

// runUnseen compiles a program, or runs its initialisers with no output. GoNB has no way to do either.
func runUnseen(ctx context.Context, p *notebook.Program, dir string) error {
	folder := filepath.Join(dir, "unseen")
	pkg, main := "unseen", cellMain // with no package main, nothing is linked
	if p.Mode == notebook.InitOnly {
		pkg, main = "main", "main"
	}
	text := p.Repackaged(pkg, main, foreignImports(ctx, p, dir)...)
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(filepath.Join(folder, "cell.go"), []byte(text), 0o600)); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	program := filepath.Join(folder, "program")
	for _, args := range [][]string{{"get"}, {"build", "-o", program}} {
		cmd := exec.Command("go", args...)
		cmd.Dir = folder
		if _, said, err := process.Output(ctx, cmd); ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			return buildFailure(p, dir, said)
		}
	}
	if p.Mode == notebook.CompileOnly {
		return nil
	}
	cmd := exec.Command(program, runner.Arguments(p.Cell)...)
	cmd.Stdout = io.Discard
	_, stderr, err := process.Output(ctx, cmd)
	if crash, _ := diagnostic.ReadCrash(p.Source, stderr); err != nil && crash != nil {
		return crash
	}
	return err
}

func hasCommand(c *notebook.Cell, name string) bool {
	return slices.ContainsFunc(c.Commands, func(command notebook.Command) bool { return command.Name == name })
}

// sideFile returns the program with its main under another name.
func sideFile(ctx context.Context, p *notebook.Program, dir string) string {
	imports := foreignImports(ctx, p, dir)
	if needsKeyboard(p) {
		imports = append(imports, keyboardImport)
	}
	return p.Repackaged("main", cellMain, imports...)
}

// foreignImports returns the missing imports from other modules, which goimports may know, as on a plain GoNB.
func foreignImports(ctx context.Context, p *notebook.Program, dir string) (specs []string) {
	if p.Unknown == nil {
		return nil
	}
	goimports := exec.Command("goimports", "-srcdir", dir)
	goimports.Dir, goimports.Stdin = dir, strings.NewReader(p.Source.Text)
	fixed, _, _ := process.Output(ctx, goimports) // the compiler says what is wrong
	file, _ := parser.ParseFile(token.NewFileSet(), "", fixed, parser.ImportsOnly)
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		name := source.PackageName(path)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		if slices.Contains(p.Unknown, name) && !source.IsNewerPackage(path) {
			specs = append(specs, name+" "+spec.Path.Value)
		}
	}
	return specs
}

// caller returns the cell that GoNB gets.
func caller(p *notebook.Program) string {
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
func testArguments(c *notebook.Cell) []string {
	return []string{"-test.v", "-test.run=^(" + strings.Join(c.Names(), "|") + ")$", "-test.bench=^(" + strings.Join(c.Names(), "|") + ")$"}
}

// buildFailure places what the go command said, even when that names no line.
func buildFailure(p *notebook.Program, dir, said string) error {
	said = strings.NewReplacer(dir+"/", "", filepath.Base(dir), "cell", cellMain, "main").Replace(said)
	if err := diagnostic.CompilerErrors(p.Source, said); err != nil {
		return err
	}
	problem := &source.Error{Message: strings.TrimSpace(said)}
	if m := regexp.MustCompile(`imports\n\t(\S+): (.*)`).FindStringSubmatch(said); m != nil {
		problem.Message = fmt.Sprintf("cannot import %q: %s", m[1], m[2])
		if at := strings.Index(p.Cell.Source.Text, strconv.Quote(m[1])); at >= 0 {
			problem.Position = source.Position{Source: p.Cell.Source, Offset: at}
		}
	}
	return problem
}

// exitLine is what GoNB adds to standard error when a program fails.
var exitLine = regexp.MustCompile(`^(\^C\n)?(exit status \d+|signal: .*)\n$`)

// A crashFilter takes a cell's standard error from GoNB.
type crashFilter struct{ diagnostic.CrashFilter }

func (f *crashFilter) write(text string) {
	if !exitLine.MatchString(text) {
		_, _ = io.WriteString(f, text)
	}
}

func (f *crashFilter) failure(p *notebook.Program, status string) error {
	if crash, _ := diagnostic.ReadCrash(p.Source, strings.ReplaceAll(f.Held(), cellMain, "main")); crash != nil {
		return crash
	}
	f.Release()
	return errors.New(status)
}
