package eval_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	programs  = flag.Int("programs", 50, "how many generated programs to compare with the compiler")
	firstSeed = flag.Int("seed", 1, "the seed of the first generated program")
)

// compiled runs a program with the Go compiler. It can import the library, since the test runs in this module.
func compiled(t *testing.T, program string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "run", path).CombinedOutput()
	if err != nil {
		t.Fatalf("go run: %v\n%.3000s", err, out)
	}
	return string(out)
}

func TestGeneratedProgramsAgreeWithTheCompiler(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles and interprets a large batch of programs")
	}
	const batch, separator = 100, "----\n"
	failures := 0
	for first, end := *firstSeed, *firstSeed+*programs; first < end; first += batch {
		var functions []string
		calls := ""
		for seed := first; seed < min(first+batch, end); seed++ {
			functions = append(functions, generate(uint64(seed), fmt.Sprint("program", seed)))
			calls += fmt.Sprintf("fmt.Println(program%d())\nfmt.Print(%q)\n", seed, separator)
		}
		wants := strings.Split(compiled(t, "package main\nimport \"fmt\"\n"+generatedPrelude+strings.Join(functions, "")+"func main() {\n"+calls+"}"), separator)
		s := newSession(t)
		s.must(generatedPrelude)
		for i, function := range functions {
			s.must(function)
			if got := s.must(fmt.Sprintf("program%d()", first+i)); got != wants[i] {
				failures++
				if failures <= 3 {
					t.Errorf("seed %d:\n%s\n%s", first+i, function, firstDifference(got, wants[i]))
				}
			}
		}
	}
	if failures > 0 {
		t.Errorf("%d of %d programs differ", failures, *programs)
	}
}

// The programs in testdata print corners of the language and the library. The compiler says what is right.
func TestProgramsAgreeWithTheCompiler(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles every program")
	}
	paths, _ := filepath.Glob("testdata/*.go")
	if len(paths) == 0 {
		t.Fatal("no programs in testdata")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			got, err := runProgram(t, path, string(text))
			if want := compiled(t, string(text)); err != nil || got != want {
				t.Errorf("error %v\n%s", err, firstDifference(got, want))
			}
		})
	}
}

func TestErrorsAreInTheCompilersWords(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles every program")
	}
	for _, line := range []string{
		`println("a"`, `println(1 2)`, `_ = []int{1 2}`, "_ = []int{\n1\n}", `int x = 5`, `x := 1 2`, `x := 1 +; _ = x`, `var x`, `var 1 int`,
		`println("a)`, `println('ab')`, "if true {\n}\nelse {\n}", `x := )`, `while true {}`, `_ = func(a int {}`,
		`x := 1`, `var s string = 1; _ = s`, `_ = len(1, 2)`, `x := 1; x := 2; _ = x`, `_ = strings.ToUpper(1)`, `_ = 1 + "a"`, `break`, `continue`,
	} {
		program := "package main\nimport \"strings\"\nvar _ = strings.Cut\nfunc main() {\n" + line + "\n}\n"
		path := filepath.Join(t.TempDir(), "main.go")
		if err := os.WriteFile(path, []byte(program), 0o600); err != nil {
			t.Fatal(err)
		}
		out, _ := exec.Command("go", "build", "-o", os.DevNull, path).CombinedOutput()
		_, err := runProgram(t, "main.go", program)
		message := regexp.MustCompile(`main.go:(\d+):\d+: (.*)`)
		if got, want := message.FindStringSubmatch(fmt.Sprint(err)), message.FindStringSubmatch(string(out)); got == nil || want == nil || !slices.Equal(got[1:], want[1:]) {
			t.Errorf("%s\n  prompt:   %q\n  compiler: %q", line, got, want)
		}
	}
}

func firstDifference(got, want string) (report string) {
	a, b := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	for i, shown := 0, 0; i < min(len(a), len(b)) && shown < 12; i++ {
		if a[i] != b[i] {
			report += fmt.Sprintf("line %d:\n  prompt:   %s\n  compiler: %s\n", i+1, a[i], b[i])
			shown++
		}
	}
	return report
}
