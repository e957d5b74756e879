//go:build !js

package session_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"queenslab/notebooks/show"
	"queenslab/repl/notebook"
	"queenslab/repl/session"
	"queenslab/repl/source"
)

// A sealedFolder lies beside the file secret, and holds data.txt and a link called out that leads to its parent.
type sealedFolder struct{ dir, secret string }

func newSealedFolder(t *testing.T) sealedFolder {
	outer := t.TempDir()
	f := sealedFolder{filepath.Join(outer, "own"), filepath.Join(outer, "secret")}
	for _, err := range []error{
		os.Mkdir(f.dir, 0o700), os.WriteFile(f.secret, []byte("the marks"), 0o600),
		os.WriteFile(filepath.Join(f.dir, "data.txt"), []byte("8 queens"), 0o600), os.Symlink(outer, filepath.Join(f.dir, "out")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return f
}

// run runs the body of a main, as a notebook does, and returns its output and its failure.
func (f sealedFolder) run(t *testing.T, body string) string {
	root, err := os.OpenRoot(f.dir)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = root.Close() }()
	var out bytes.Buffer
	s := session.New(session.Options{
		Stdin: strings.NewReader("typed\n"), Stdout: &out, Stderr: &out, Note: func(string) {}, Seal: root,
		Display: func(_ string, p show.Picture) { out.WriteString(p.String()) },
	})
	defer s.Stop()
	c := notebook.Read(&source.Source{Name: "cell", Text: fmt.Sprintf("const secret = %q\n%%%%\n%s", f.secret, body)})
	err = notebook.New().Run(t.Context(), "", c, func(_ context.Context, p *notebook.Program) error { return s.Run(t.Context(), p) }, func(string) {})
	if err != nil {
		fmt.Fprint(&out, err)
	}
	return out.String()
}

func TestASealedProgramWorksInItsFolder(t *testing.T) {
	f := newSealedFolder(t)
	for body, want := range map[string]string{
		`data, err := os.ReadFile("data.txt"); fmt.Printf("%s %v", data, err)`:                                                                                       "8 queens <nil>",
		`data, _ := fs.ReadFile(os.DirFS("."), "data.txt"); fmt.Printf("%s", data)`:                                                                                  "8 queens",
		`path, _ := filepath.Abs("data.txt"); info, _ := os.Stat(path); fmt.Print(info.Size())`:                                                                      "8",
		`_, err := os.Open("absent"); fmt.Print(errors.Is(err, fs.ErrNotExist), " ", err.Error()[:12])`:                                                              "true open absent:",
		`file, _ := os.CreateTemp("", "a*"); fmt.Fprint(file, 1); fmt.Print(file.Close(), os.Remove(file.Name()))`:                                                   "<nil> <nil>",
		`os.MkdirAll("a/b", 0o700); os.WriteFile("a/b/c", nil, 0o600); fmt.Print(filepath.Glob("a/*/c"))`:                                                            "[a/b/c] <nil>",
		`os.Mkdir("w", 0o700); filepath.Walk("w", func(p string, i fs.FileInfo, _ error) error { fmt.Print(p, i.IsDir()); return nil })`:                             "wtrue",
		`var word string; fmt.Scan(&word); fmt.Fprint(os.Stderr, word); os.Stdout.WriteString("!")`:                                                                  "typed!",
		`b, _ := queens.Solve(4); fmt.Print(b.IsSolution(), draw.SaveSVG("b.svg", draw.Board(b)))`:                                                                   "true <nil>",
		`t := draw.Table([]struct{ n int }{{7}}); draw.SaveCSV("t.csv", t); b, _ := os.ReadFile("t.csv"); fmt.Printf("%s%v", b, draw.SaveCSV("../t.csv", t) != nil)`: "n\n7\ntrue",
		`e := ga.Evolution[[]bool]{Random: ga.RandomBits(8), Cross: ga.Uniform[bool], Fitness: func(b []bool) float64 { return float64(ga.Ones(b)) }}
		s, _ := e.Experiment(2); fmt.Print(s.Best)`: "8",
		`h := sha256.New(); h.Write(nil); fmt.Printf("%.2x %v", h.Sum(nil), reflect.TypeOf(h).Kind())`:  "e3b0 ptr",
		`fmt.Print(check.MeasureFitness(queens.MeasureFitness).Marks, os.Getenv("PATH"), os.Environ())`: "5[]",
	} {
		if got := f.run(t, body); got != want {
			t.Errorf("%s\ngives %q, want %q", body, got, want)
		}
	}
	if _, err := os.Stat(filepath.Join(f.dir, "b.svg")); err != nil {
		t.Error(err)
	}
}

func TestASealedProgramCannotLeaveItsFolder(t *testing.T) {
	f := newSealedFolder(t)
	for _, call := range []string{
		`_, err := os.ReadFile(path)`, `_, err := os.Open(path)`, `_, err := os.Create(path)`, `_, err := os.Stat(path)`,
		`_, err := os.ReadDir(filepath.Dir(path))`, `_, err := os.DirFS(filepath.Dir(path)).Open("secret")`,
		`_, err := os.CreateTemp(filepath.Dir(path), "")`, `err := os.WriteFile(path, nil, 0o600)`, `err := os.Remove(path)`,
		`err := os.RemoveAll(path)`, `err := os.Rename(path, "mine")`, `err := os.Rename("data.txt", path)`, `err := os.MkdirAll(path+"2", 0o700)`,
		`err := filepath.WalkDir(path, func(_ string, _ fs.DirEntry, err error) error { return err })`,
		`err := draw.SaveSVG(path+".svg", draw.Board(queens.Board{1}))`,
	} {
		got := f.run(t, `for _, path := range []string{secret, "../secret", "out/secret"} { `+call+`; fmt.Println(err) }`)
		if strings.Count(got, "path escapes from parent") != 3 {
			t.Errorf("%s gives:\n%s", call, got)
		}
	}
	beside, _ := os.ReadDir(filepath.Dir(f.secret))
	if text, _ := os.ReadFile(f.secret); string(text) != "the marks" || len(beside) != 2 {
		t.Errorf("outside the folder there are now %v, and the secret is %q", beside, text)
	}
}

func TestASealedProgramIsRefusedByName(t *testing.T) {
	f := newSealedFolder(t)
	for body, name := range map[string]string{
		`_ = os.Chdir`: "os.Chdir", `_ = os.NewFile`: "os.NewFile", `_ = os.StartProcess`: "os.StartProcess", `_ = os.Setenv`: "os.Setenv",
		`_ = os.OpenRoot`: "os.OpenRoot", `_ = os.Symlink`: "os.Symlink", `_ = os.Kill`: "os.Kill", `_ = show.Redirect`: "show.Redirect",
		`_ = new(os.Process).Kill`: "os.Process.Kill", `_ = struct{ *os.File }{}.Chdir`: "os.File.Chdir",
		`any(os.Stdout).(interface{ Fd() uintptr }).Fd()`:              "os.File.Fd",
		`fmt.Print(scope.Step("fmt.Println(os.UserHomeDir())").Err())`: "os.UserHomeDir",
	} {
		if got := f.run(t, "var keep any; defer func() { fmt.Sprint(keep) }()\n"+strings.Replace(body, "_ =", "keep =", 1)); !strings.Contains(got, name+" is not allowed here") {
			t.Errorf("%s gives:\n%s", body, got)
		}
	}
}

func TestASealedProgramChangesNothingOfTheHost(t *testing.T) {
	got := newSealedFolder(t).run(t, `
		io.EOF = nil
		copied := *os.Stdout
		_, err := copied.WriteString("for the host")
		fmt.Println(errors.Is(err, os.ErrClosed), new(flag.FlagSet).Output() == os.Stderr)
		os.Stdout = nil`)
	if got != "true true\n" || io.EOF == nil || os.Stdout == nil { //nolint:errorlint // the variable itself is in question
		t.Errorf("got %q; io.EOF is %v, and os.Stdout %v", got, io.EOF, os.Stdout)
	}
}
