package eval_test

import (
	"context"
	"errors"
	"flag"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"queenslab/repl/internal/eval"
	"queenslab/repl/source"
)

var (
	slow    = flag.Bool("slow", false, "also run the programs of Go's test suite that take over two seconds")
	folders = flag.String("folders", ".,ken,chan", "the folders of Go's test suite to run")
)

// These do millions of operations.
var slowPrograms = []string{"atomicload.go", "copy.go", "divmod.go", "ken/divconst.go", "ken/modconst.go"}

var studentPackages = strings.Fields(`fmt strings strconv math math/rand math/rand/v2 math/bits math/big slices maps
	cmp iter sort errors time sync os io bufio bytes unicode container/heap container/list container/ring`)

// TestGoSuite runs the programs with which Go tests its own compiler. Each must print its .out file, or nothing.
func TestGoSuite(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs Go's own test suite")
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(strings.TrimSpace(string(goroot)), "test")
	if _, err := os.Stat(root); err != nil && os.Getenv("CI") != "true" {
		t.Skipf("this Go installation has no test folder: %v", err)
	}
	count := 0
	for folder := range strings.SplitSeq(*folders, ",") {
		paths, _ := filepath.Glob(filepath.Join(root, folder, "*.go"))
		for _, path := range paths {
			name := filepath.ToSlash(strings.TrimPrefix(path, root+string(filepath.Separator)))
			if text, ok := studentProgram(path); ok && (*slow || !slices.Contains(slowPrograms, name)) {
				count++
				t.Run(name, func(t *testing.T) {
					want, _ := os.ReadFile(strings.TrimSuffix(path, ".go") + ".out")
					if got, err := runProgram(t, name, text); err != nil || got != string(want) {
						t.Errorf("error %v, output:\n%.2000s\nwant:\n%.2000s", err, got, want)
					}
				})
			}
		}
	}
	t.Logf("ran %d programs", count)
	if count < 20 {
		t.Errorf("found only %d programs in %s", count, root)
	}
}

func studentProgram(path string) (string, bool) {
	text, _ := os.ReadFile(path)
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
	if err != nil || !strings.HasPrefix(string(text), "// run\n") {
		return "", false
	}
	for _, spec := range file.Imports {
		if !slices.Contains(studentPackages, strings.Trim(spec.Path.Value, `"`)) {
			return "", false
		}
	}
	return string(text), true
}

func runProgram(t *testing.T, name, text string) (string, error) {
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	defer cancel()
	s := newSession(t)
	err := s.RunProgram(ctx, source.OneFile(&source.Source{Name: name, Text: text}))
	if errors.Is(err, eval.Exit(0)) {
		err = nil
	}
	return s.output(), err
}
