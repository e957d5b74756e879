package session_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"queenslab/internal/process"
	"queenslab/notebooks/show"
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/session"
	"queenslab/repl/source"
)

func newSession(out *bytes.Buffer) *session.Session {
	return session.New(session.Options{
		Stdin: strings.NewReader(""), Stdout: out, Stderr: out,
		Display: func(_ string, p show.Picture) { fmt.Fprintln(out, "picture:", strings.SplitN(p.String(), "\n", 2)[0]) },
		Note:    func(note string) { fmt.Fprintln(out, "note:", note) },
	})
}

// compiled is an engine made of the go command alone.
func compiled(t *testing.T, out *bytes.Buffer) notebook.Engine {
	dir := t.TempDir()
	return func(ctx context.Context, p *notebook.Program) error {
		if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(p.Source.Text), 0o600); err != nil {
			t.Fatal(err)
		}
		program := filepath.Join(dir, "program.exe")
		if said, err := exec.Command("go", "build", "-ldflags=-s", "-o", program, filepath.Join(dir, "main.go")).CombinedOutput(); err != nil {
			if err := diagnostic.CompilerErrors(p.Source, string(said)); err != nil {
				return err
			}
			t.Fatalf("%s\n%s", said, p.Source.Text)
		}
		if p.Mode == notebook.CompileOnly {
			return nil
		}
		run := exec.Command(program)
		if p.Mode == notebook.Execute {
			run.Stdout = out
		}
		_, stderr, err := process.Output(ctx, run)
		if crash, _ := diagnostic.ReadCrash(p.Source, stderr); crash != nil {
			return crash
		}
		return err
	}
}

// Each file of an archive is a step: "run ID" with the cell's text, "delete ID", or
// "want" with all that the last run must give. An ID of - stands for none.
func TestRulesOfANotebook(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			var out bytes.Buffer
			s := newSession(&out)
			play(t, archive, &out, func(ctx context.Context, p *notebook.Program) error { return s.Run(ctx, p) })
		})
		if !testing.Short() && !strings.Contains(path, "statements") {
			t.Run(filepath.Base(path)+" compiled", func(t *testing.T) {
				t.Parallel()
				var out bytes.Buffer
				play(t, archive, &out, compiled(t, &out))
			})
		}
	}
}

func play(t *testing.T, archive *txtar.Archive, out *bytes.Buffer, engine notebook.Engine) {
	nb := notebook.New()
	for i, step := range archive.Files {
		verb, id, _ := strings.Cut(step.Name, " ")
		switch verb {
		case "delete":
			nb.Delete(id)
		case "remove":
			nb.Remove(id)
		case "run":
			out.Reset()
			c := notebook.Read(&source.Source{Name: "cell " + id, Text: string(step.Data)})
			if id == "-" {
				c, id = notebook.Read(&source.Source{Name: fmt.Sprint("cell ", i), Text: string(step.Data)}), ""
			}
			err := nb.Run(t.Context(), id, c, engine, func(note string) { fmt.Fprintln(out, "note:", note) })
			if _, crashed := errors.AsType[*diagnostic.Crash](err); crashed {
				fmt.Fprintln(out, "crash")
			}
			for _, problem := range source.Errors(err) {
				line, column := problem.Place()
				fmt.Fprintf(out, "%s:%d:%d: %s\n", problem.Source.Name, line, column, strings.SplitN(problem.Message, "\n", 2)[0])
				if problem.Hint != "" && !strings.HasPrefix(problem.Hint, "did you mean") {
					fmt.Fprintln(out, "hint:", problem.Hint)
				}
			}
			want := ""
			if i+1 < len(archive.Files) && archive.Files[i+1].Name == "want" {
				want = string(archive.Files[i+1].Data)
			}
			if out.String() != want {
				t.Errorf("step %d, %s:\n%s\ngives\n%s\nwant\n%s", i+1, step.Name, step.Data, out, want)
			}
		}
	}
}
