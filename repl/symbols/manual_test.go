package symbols_test

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/traefik/yaegi/interp"
	"github.com/traefik/yaegi/stdlib"

	"queenslab/repl/session"
	"queenslab/repl/source"
	"queenslab/repl/symbols"
)

// withCallbacks rewrites the loops over iterators as docs/plugin.md tells a user to.
func withCallbacks(code string) string {
	types := map[string]string{"solution": "Board", "generation": "Generation", "birth": "Birth"}
	loop := regexp.MustCompile(`(?ms)^for (\w+) := range ([^\n]*\)) \{\n(.*?)^\}`)
	return loop.ReplaceAllStringFunc(code, func(text string) string {
		m := loop.FindStringSubmatch(text)
		return fmt.Sprintf("%s(func(%s queens.%s) bool {\n%sreturn true\n})", m[2], m[1], types[m[1]], strings.ReplaceAll(m[3], "break", "return false"))
	})
}

// The evaluator, which is itself tested against the compiler, says what each example should print.
func TestTheLibrarysManualOnStockYaegi(t *testing.T) {
	page, err := os.ReadFile("../../docs/library.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?ms)^```go\n(.*?)^```").FindAllStringSubmatch(source.Clean(string(page)), -1)
	if len(blocks) == 0 {
		t.Fatal("the page has no examples")
	}
	for _, block := range blocks {
		var got, want strings.Builder
		s := session.New(session.Options{Stdout: &want, Stderr: &want})
		if err := s.Enter(t.Context(), &source.Source{Text: block[1]}); err != nil {
			t.Fatal(err)
		}
		i := interp.New(interp.Options{Stdout: &got})
		if err := errors.Join(i.Use(stdlib.Symbols), i.Use(symbols.Symbols)); err != nil {
			t.Fatal(err)
		}
		_, err := i.Eval("package main\nimport (\"fmt\"; \"queenslab/queens\")\nfunc main() {\n" + withCallbacks(block[1]) + "}")
		if err != nil || got.String() != want.String() {
			t.Errorf("%s\nerror %v\ngot:\n%swant:\n%s", block[1], err, &got, &want)
		}
	}
}
