// Package labtest helps tests use the real thing: the queenslab binary, the GoNB
// kernel, Jupyter and Chromium. All tests share one cache, which is kept between
// runs, so GoNB is built once.
package labtest

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"queenslab/internal/cachedir"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/setup"
	"queenslab/notebooks/show"
)

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Contains fails the test unless text holds every one of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// Slow skips the test under -short, as does all that leads to a real program.
func Slow(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs real programs")
	}
}

// Need returns the path of the first of the programs that is installed. If none
// is, the test is skipped, or fails when CI=true.
func Need(t testing.TB, programs ...string) string {
	t.Helper()
	Slow(t)
	for _, name := range programs {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Absent(t, programs[0]+" is not on the PATH")
	return ""
}

// Absent skips a test that lacks something, or fails it when CI=true.
func Absent(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Root returns the repository's folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(file, "..", "..", "..", "..")
}

// Lessons returns the paths of the committed lessons.
func Lessons(t testing.TB) []string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(Root(), "notebooks", "[0-9]*.ipynb"))
	if err != nil || len(names) == 0 {
		t.Fatalf("found no lessons: %v", err)
	}
	return names
}

// Cache returns the shared cache. Its name keeps spaces and accents under test.
func Cache(t testing.TB) cachedir.Cache {
	t.Helper()
	Slow(t)
	if runtime.GOOS == "windows" {
		t.Skip("GoNB does not run on Windows")
	}
	base, err := os.UserCacheDir()
	Check(t, err)
	return cachedir.Cache{Dir: filepath.Join(base, "queenslab tests é"), Notes: io.Discard}
}

var shared struct {
	sync.Mutex
	kernel *setup.Kernel
	binary string
}

// Kernel returns a ready kernel that imports the working tree's packages.
func Kernel(t testing.TB) *setup.Kernel {
	t.Helper()
	program := Binary(t)
	shared.Lock()
	defer shared.Unlock()
	if shared.kernel == nil {
		k, err := setup.GoNB(t.Context(), Cache(t), os.DirFS(Root()))
		Check(t, err)
		Check(t, k.Prepare(t.Context()))
		k.Program, shared.kernel = program, k
	}
	return shared.kernel
}

// Engines are the values of --engine.
var Engines = []string{"gonb", "yaegi"}

// Engine returns a ready kernel on one of the Engines.
func Engine(t testing.TB, name string) *setup.Kernel {
	t.Helper()
	if name == "gonb" {
		return Kernel(t)
	}
	k := setup.Yaegi(Cache(t))
	k.Program = Binary(t)
	return k
}

// Binary returns queenslab, built from the working tree.
func Binary(t testing.TB) string {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if shared.binary == "" {
		name := fmt.Sprintf("binary-%.4x", sha256.Sum256([]byte(Root())))
		unlock, err := Cache(t).Lock(t.Context(), name)
		Check(t, err)
		defer unlock()
		path := filepath.Join(Cache(t).Dir, name, "queenslab")
		Must(t, exec.Command("go", "build", "-C", Root(), "-ldflags=-s", "-o", path, "."))
		shared.binary = path
	}
	return shared.binary
}

// Must runs a command that has to succeed, and returns all that it wrote.
func Must(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

// Fails runs a command that has to exit with status 1, and returns its standard error.
func Fails(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("%s: got %v, want exit status 1\n%s", cmd, err, &stderr)
	}
	return stderr.String()
}

// A User has a folder, and Jupyter settings apart from those of the real user.
type User struct {
	Dir    string   // where commands run
	Binary string   // queenslab; empty for the working tree's
	Env    []string // later entries win
	t      testing.TB
}

// NewUser returns a user of the shared cache. The test fails if it leaves a
// process running in the user's folder.
func NewUser(t testing.TB) *User {
	t.Helper()
	// This may skip the test, so it comes before there is a folder to remove.
	cache := Cache(t)
	dir, err := os.MkdirTemp("", "zoë ") // t.TempDir is too long for sockets
	Check(t, err)
	dir, err = filepath.EvalSymlinks(dir)
	Check(t, err)
	u := &User{Dir: dir, t: t}
	Check(t, os.Mkdir(u.Path("tmp"), 0o755))
	u.Env = append(os.Environ(), "QUEENSLAB_CACHE="+cache.Dir, "TMPDIR="+u.Path("tmp"),
		"JUPYTER_DATA_DIR="+u.Path("jupyter-data"), "JUPYTER_CONFIG_DIR="+u.Path("jupyter-config"))
	t.Cleanup(func() {
		if left := u.Processes(); left != nil {
			t.Errorf("still running: %q", left)
		}
		Check(t, os.RemoveAll(dir))
	})
	return u
}

// Path returns the absolute form of a name in the user's folder.
func (u *User) Path(name string) string { return filepath.Join(u.Dir, name) }

// Setenv adds settings of the form NAME=value.
func (u *User) Setenv(settings ...string) { u.Env = append(u.Env, settings...) }

// Exec returns a program, as the user would run it.
func (u *User) Exec(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.Dir, slices.Clone(u.Env)
	return cmd
}

// Queenslab returns a queenslab command, as the user would run it.
func (u *User) Queenslab(args ...string) *exec.Cmd {
	if u.Binary == "" {
		u.Binary = Binary(u.t)
	}
	return u.Exec(u.Binary, args...)
}

// Write makes a file, which is executable if it starts with "#!".
func (u *User) Write(name, content string) {
	u.t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
	}
	Check(u.t, os.MkdirAll(filepath.Dir(u.Path(name)), 0o755))
	Check(u.t, os.WriteFile(u.Path(name), []byte(content), mode))
}

// Read returns one of the user's files.
func (u *User) Read(name string) string { return Read(u.t, u.Path(name)) }

// Processes lists the programs running in the user's folder. It sees them only on Linux.
func (u *User) Processes() (commands []string) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		if dir, _ := os.Readlink(link); strings.HasPrefix(dir+"/", u.Dir+"/") {
			argv, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "cmdline"))
			commands = append(commands, strings.ReplaceAll(string(argv), "\x00", " "))
		}
	}
	return commands
}

// Read returns a file's content.
func Read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	Check(t, err)
	return string(data)
}

// WriteFile makes a file.
func WriteFile(t testing.TB, path, content string) {
	t.Helper()
	Check(t, os.WriteFile(path, []byte(content), 0o644))
}

// Parse returns the notebook in the text.
func Parse(t testing.TB, text string) *ipynb.Notebook {
	t.Helper()
	nb, err := ipynb.Parse([]byte(text))
	Check(t, err)
	return nb
}

// Notebook returns the text of a notebook with these code cells. A cell whose
// first line is "//tag NAME" gets that tag.
func Notebook(sources ...string) string {
	cells := []any{}
	for i, source := range sources {
		tags := []string{}
		if rest, ok := strings.CutPrefix(source, "//tag "); ok {
			tags = strings.Fields(rest)[:1]
		}
		cells = append(cells, map[string]any{
			"cell_type": "code", "id": fmt.Sprint("cell-", i), "source": source,
			"metadata": map[string]any{"tags": tags}, "outputs": []any{}, "execution_count": nil,
		})
	}
	data, _ := json.Marshal(map[string]any{
		"cells": cells, "nbformat": 4, "nbformat_minor": 5,
		"metadata": map[string]any{"kernelspec": map[string]string{"name": setup.Name, "display_name": "Go", "language": "go"}},
	})
	return string(data)
}

// Text returns what outputs print, with each display in its plain form.
func Text(outputs ...ipynb.Output) string {
	var b strings.Builder
	for _, out := range outputs {
		b.WriteString(string(out.Text))
		if answered, ok := out.Data.Text(show.AnswerForm); ok {
			b.WriteString(answered + "\n")
		} else if plain, ok := out.Data.Text("text/plain"); ok {
			b.WriteString(plain + "\n")
		}
	}
	return b.String()
}

// NotebookText returns the Text of all of a notebook's outputs.
func NotebookText(nb *ipynb.Notebook) (text string) {
	for _, cell := range nb.Cells {
		text += Text(cell.Outputs...)
	}
	return text
}
