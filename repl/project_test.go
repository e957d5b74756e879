package repl

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// agreeWithGoRun compares everything that a program prints, in order.
func agreeWithGoRun(t *testing.T, dir string, args ...string) {
	t.Helper()
	compiler := exec.Command("go", append([]string{"run"}, args...)...)
	compiler.Dir = dir
	want, err := compiler.CombinedOutput()
	if err != nil {
		t.Fatalf("go run %s: %v\n%s", args, err, want)
	}
	if got, err := promptCommand(t, dir, args...).CombinedOutput(); err != nil || string(got) != string(want) {
		t.Errorf("%s gives %v\n%s\nwant\n%s", args, err, got, want)
	}
}

func TestProjectsAgreeWithTheCompiler(t *testing.T) {
	eachArchive(t, "testdata/projects/*.txtar", func(t *testing.T, _ string, parts map[string]string) {
		dir := t.TempDir()
		for name, text := range parts {
			write(t, filepath.Join(dir, name), text)
		}
		for line := range strings.Lines(parts["run"]) {
			agreeWithGoRun(t, dir, strings.Fields(line)...)
		}
	})
}

func TestPackagesStartInTheCompilersOrder(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles every program")
	}
	standard := []string{"fmt", "os", "math/rand", "strings", "sort", "time", "unicode/utf8", "math", "log", "encoding/json"}
	for seed, module := range []string{"example.com/m", "ga", "nqueens", "tsp", "zebra"} {
		r, dir := rand.New(rand.NewPCG(uint64(seed), 0)), t.TempDir()
		write(t, filepath.Join(dir, "go.mod"), "module "+module+"\ngo 1.26\n")
		var imports []string
		for _, n := range r.Perm(12) {
			name, text := fmt.Sprint("p", n), ""
			for _, earlier := range imports {
				if r.IntN(6) == 0 {
					text += earlier
				}
			}
			if r.IntN(3) > 0 {
				text += fmt.Sprintf("import _ %q\n", standard[r.IntN(len(standard))])
			}
			text += []string{"func init() { println(%q) }", "var _ = func() int { println(%q); return 0 }()", "const Name = %q"}[r.IntN(3)]
			write(t, filepath.Join(dir, name, "p.go"), fmt.Sprintf("package %[1]s\n"+strings.Replace(text, "%q", "%[1]q", 1), name))
			imports = append(imports, fmt.Sprintf("import _ \"%s/%s\"\n", module, name))
		}
		write(t, filepath.Join(dir, "main.go"), "package main\n"+strings.Join(imports, "")+"func main() {}")
		agreeWithGoRun(t, dir, ".")
	}
}

func TestLostOutputIsAFailure(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "main.go"), "package main\nimport \"fmt\"\nfunc main() { fmt.Println(1) }\n")
	readOnly, err := os.Open(filepath.Join(dir, "main.go"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = readOnly.Close() }()
	for input, args := range map[string][]string{"1 + 1\n": nil, "fmt.Println(1)\n": nil, ":help\n": nil, "": {"main.go"}} {
		var stderr strings.Builder
		cmd := promptCommand(t, dir, args...)
		cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), readOnly, &stderr
		_ = cmd.Run()
		if cmd.ProcessState.ExitCode() != 1 || !strings.HasPrefix(stderr.String(), "output was lost: ") {
			t.Errorf("%q %v gives %v, %q", input, args, cmd.ProcessState, &stderr)
		}
	}
}

func TestControlCharactersAreNotEchoed(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a\x1b[2J.go"), "package main\nfunc main() { _ = `\x1b[2J\a` + 1 }\n")
	for _, got := range []outcome{
		runCommand(t, promptCommand(t, dir, "a\x1b[2J.go"), ""), runCommand(t, promptCommand(t, dir, "no\x1b[2J.go"), ""),
		pipe(t, dir, ":load a\x1b[2J.go\n"), pipe(t, dir, "func f() { _ = `\x1b[2J`; panic(1) }\nf()\n:scope f\n:doc f\n:\x1b\n"),
	} {
		if all := got.stdout + got.stderr; strings.ContainsAny(all, "\x1b\a") || !strings.Contains(all, "␛[2J") {
			t.Errorf("got %q", all)
		}
	}
}

// Of a crash, Go's message and the lines of the program in its trace are compared.
func TestWholeProgramsAgreeWithGoRun(t *testing.T) {
	dir := filepath.Join(moduleRoot, "repl", "testdata", "programs")
	agreeWithGoRun(t, dir, "arguments.go", "-size", "9", "-12", "-h", "--", "--x")
	agreeWithGoRun(t, dir, "timed-run.go")
	gist := regexp.MustCompile(`panic: .*|again\.go:\d+`)
	want, _ := exec.Command("go", "run", "-C", dir, "raised-again.go").CombinedOutput()
	got, _ := promptCommand(t, t.TempDir(), filepath.Join(dir, "raised-again.go")).CombinedOutput()
	if lines := gist.FindAllString(string(want), -1); len(lines) != 4 || !slices.Equal(gist.FindAllString(string(got), -1), lines) {
		t.Errorf("got\n%s\nwant the message and lines of\n%s", got, want)
	}
}
