package source

import (
	"flag"
	"go/importer"
	"go/token"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite packages.txt from this Go's standard library")

func standardPackages(t *testing.T) []string {
	out, err := exec.Command("go", "list", "std").Output()
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(strings.Fields(string(out)), func(path string) bool {
		return strings.Contains(path, "internal") || IsNewerPackage(path) || strings.HasPrefix(path, "vendor/") || path == "runtime/cgo"
	})
}

func TestEveryStandardPackageIsGuessed(t *testing.T) {
	paths := standardPackages(t)
	if *update {
		writePackageList(t, paths)
		return
	}
	for _, path := range paths {
		if !slices.Contains(Guess(PackageName(path)), path) {
			t.Errorf("%s is not guessed: run this test with -update", path)
		}
	}
}

func writePackageList(t *testing.T, standard []string) {
	paths := []string{
		"queenslab/queens", "queenslab/queens/check", "queenslab/queens/check/lesson", "queenslab/queens/draw", "queenslab/queens/draw/figure", "queenslab/queens/ga", "queenslab/notebooks/show", "queenslab/repl/scope",
		"math/rand/v2", "math/rand", "text/template", "text/scanner", "runtime/pprof",
	}
	for _, path := range standard {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	var list strings.Builder
	for _, path := range paths {
		words := []string{path}
		if slices.ContainsFunc(paths, func(other string) bool { return other != path && PackageName(other) == PackageName(path) }) {
			pkg, err := importer.ForCompiler(token.NewFileSet(), "source", nil).Import(path)
			if err != nil {
				t.Fatal(err)
			}
			words = append(words, slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) })...)
		}
		list.WriteString(strings.Join(words, " ") + "\n")
	}
	if err := os.WriteFile("packages.txt", []byte(list.String()), 0o666); err != nil {
		t.Fatal(err)
	}
}

func TestGuessGoesByMembers(t *testing.T) {
	for use, want := range map[string]string{
		"rand IntN": "math/rand/v2", "rand Float64": "math/rand/v2", "rand Float64 Intn": "math/rand", "rand Int Reader": "crypto/rand",
		"template New": "text/template", "template HTML": "html/template", "cmplx Abs": "math/cmplx", "show Board": "queenslab/notebooks/show",
	} {
		words := strings.Fields(use)
		if got := Guess(words[0], words[1:]...); len(got) == 0 || got[0] != want {
			t.Errorf("%s: got %q, want %s first", use, got, want)
		}
	}
}
