package repl

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const workFile = `package main

import "fmt"

const size = 2

type Config struct {
	Rates [size]float64
	Next  *Config
	Kind  Kind
}

type Kind int

func (k Kind) String() string { return "old" }

func describe(c Config) string { return fmt.Sprint(c.Kind, len(c.Rates)) }
`

func TestLoadingAgainKeepsUnchangedTypes(t *testing.T) {
	for name, c := range map[string]struct {
		old, new string
		want     string // empty if the type has changed
	}{
		"a method's body":   {`"old"`, `"new"`, "new 2\n"},
		"a comment":         {"type Kind int", "type Kind int // of run", "old 2\n"},
		"a new method":      {"type Kind int", "type Kind int\ntype extra bool\nfunc (Config) more() extra { return true }", "old 2\n"},
		"an array's length": {"size = 2", "size = 3", ""},
		"a field's type":    {"type Kind int", "type Kind uint", ""},
		"a deleted method":  {`func (k Kind) String() string { return "old" }`, "", ""},
	} {
		for _, form := range []string{"work.go", "loose.txt", "."} {
			t.Run(name+" in "+form, func(t *testing.T) {
				t.Parallel()
				dir, file, text := t.TempDir(), "work.go", workFile
				if form == "loose.txt" {
					file, text = form, strings.TrimPrefix(text, "package main\n")
				}
				write(t, filepath.Join(dir, file), text)
				write(t, filepath.Join(dir, "next"), strings.Replace(text, c.old, c.new, 1))
				got := pipe(t, dir, ":load "+form+"\nc := Config{}\n_ = os.Rename(`next`, `"+file+"`)\n:load "+form+"\ndescribe(c)\n")
				if got.stdout != c.want || (c.want == "") != strings.Contains(got.stderr, "cannot use c") || c.want != "" && got.stderr != "" {
					t.Errorf("got %+v, want %q", got, c.want)
				}
			})
		}
	}
}

func TestTheCompilerAgreesAfterLoadingAgain(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles the session")
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "work.go"), workFile)
	got := pipe(t, dir, ":load work.go\nc := Config{}\n:load work.go\n:fast describe(c)\n:verify\n:save saved.txt\n:reset\n:load saved.txt\n")
	if got.status != 0 || strings.Count(got.stdout, "old 2\n") != 2 || !strings.Contains(got.stdout, "The compiler agrees") {
		t.Errorf("got %+v", got)
	}
}

func TestScopeOfAFunctionLeavesOutTheRestOfItsFile(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.go"), "package main\nfunc f(n int) int { return g(n) }\nfunc g(inner int) int { return inner }\nfunc other() {}\n")
	got := pipe(t, dir, ":load a.go\n:scope f\n").stdout
	if !strings.Contains(got, "\nn on line 2") || !strings.Contains(got, "\ng on line 1") || strings.Contains(got, "other") || strings.Contains(got, "inner on line") {
		t.Errorf("got:\n%s", got)
	}
}

func TestTimeRepeatsOnlyCodeThatLeavesNoTrace(t *testing.T) {
	const before = "r, xs, m := queens.NewRand(1), []int{1, 2}, map[string]*int{`a`: new(1), `b`: new(2)}\n" +
		"func twice(xs []int) []int { xs[0] *= 2; return xs }\n"
	const after = "\nfmt.Println(r.IntN(1000), xs, *m[`a`])\n"
	for code, repeats := range map[string]bool{
		"len(xs)": true, "ys := slices.Clone(xs)": true,
		"xs[0]++": false, "r.Float64()": false, "xs := twice(xs)": false, "*m[`a`]++": false, "println()": false, "fmt.Println()": false,
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			timed, plain := pipe(t, t.TempDir(), before+":time "+code+after), pipe(t, t.TempDir(), before+code+after)
			line := regexp.MustCompile(`took .*\n`).FindString(timed.stdout)
			// Slow code is not repeated either, and a busy machine can make any code slow. The line then has only the time.
			once, _ := time.ParseDuration(strings.TrimSpace(strings.TrimPrefix(line, "took ")))
			mustRepeat := repeats && once < 100*time.Millisecond
			if strings.Replace(timed.stdout, line, "", 1) != plain.stdout || timed.stderr != plain.stderr || strings.Contains(line, " runs)") != mustRepeat {
				t.Errorf("timed: %+v\nplain: %+v", timed, plain)
			}
		})
	}
	got := pipe(t, t.TempDir(), "next := func() func() int { n := 0; return func() int { n++; return n } }()\n:time next()\nnext()\n")
	if !strings.HasSuffix(got.stdout, "\n2\n") {
		t.Errorf("a closure's variable: %+v", got)
	}
}

func TestADeadlockIsReportedOnceNoTimerIsPending(t *testing.T) {
	for code, want := range map[string]string{
		"<-time.After(time.Millisecond)":                                                         "deadlock",
		"t := time.NewTimer(time.Hour); t.Stop()":                                                "deadlock",
		"t := time.NewTicker(time.Hour); t.Stop()":                                               "deadlock",
		"_, stop := context.WithTimeout(context.Background(), time.Hour); stop()":                "deadlock",
		"t := time.AfterFunc(time.Hour, func() { close(c) }); t.Stop(); t.Reset(time.Second)":    "",
		"t := time.NewTicker(time.Second); go func() { <-t.C; close(c) }()":                      "",
		"x, _ := context.WithTimeout(context.TODO(), 1e9); go func() { <-x.Done(); close(c) }()": "",
	} {
		t.Run(code, func(t *testing.T) {
			t.Parallel()
			if got := pipe(t, t.TempDir(), "c := make(chan int)\n"+code+"\n<-c\n"); !strings.Contains(got.stderr, want) || (want == "") != (got.status == 0) {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestAnExportedProgramRunsAnywhere(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil || testing.Short() {
		t.Skip("it compiles a program")
	}
	dir := t.TempDir()
	pipe(t, dir, "fmt.Println(queens.Count(6), ga.Ones([]bool{true}), os.Args[1:])\nif len(os.Args) > 1 { os.Exit(3) }\n:export p.go\n")
	if got := runCommand(t, promptCommand(t, dir, "--compile", "p.go", "-x"), ""); got != (outcome{"4 1 [-x]\n", "", 3}) {
		t.Errorf("got %+v", got)
	}
}
