package notebook_test

import (
	"slices"
	"strings"
	"testing"

	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

func notebookOf(t *testing.T, script string) *notebook.Notebook {
	cells, err := notebook.ReadScript(&source.Source{Name: "a.go", Text: script})
	if err != nil {
		t.Fatal(err)
	}
	n := notebook.New()
	for _, c := range cells {
		n.Add("", c, notebook.Compiled)
	}
	return n
}

func TestWhatANameNeedsOfAScript(t *testing.T) {
	for script, want := range map[string]string{
		"a, b := 1, 2\nfunc F() int { return b }\nfunc G() {}":                 "F a b",
		"func F() { queens.Solve(1) }\nfunc Solve() {}":                        "F",
		"func F() { x := 1; _ = x }\nvar x int":                                "F",
		"type T int\nfunc (T) m() {}\nfunc (T) n() {}\nfunc F() { T(0).m() }":  "F T T.m",
		"x := 0\nx++\ny := 0\ny++\nfunc F() int { return x }":                  "F x _",
		"x := 0\nx++\nx := 5\nfunc F() int { return x }":                       "F x",
		"var x int\nfunc init() { x = 1 }\nfunc broken( {\nfunc F() { _ = x }": "F x init_1",
	} {
		var got []string
		for _, def := range notebookOf(t, script).Reaches("F") {
			if def.Names() == nil {
				got = append(got, "_")
			}
			got = append(got, def.Names()...)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s\ngot %s, want %s", script, got, want)
		}
	}
}
