package drill

import (
	"strings"
	"testing"

	"queenslab/repl/internal/eval"
)

// What each believer would say is worked out here without the rewrites.
func TestEachRewriteGivesWhatItsBelieverWouldSay(t *testing.T) {
	cases := []struct{ top, body, truth, believed string }{
		{"", "x := 1; if true { x := 2; _ = x }; P(x)", "1", "2"},
		{"var x = 1; func f() { x++; x++; P(x) }", "f(); P(x)", "3 3", "3 1"},
		{"", "x := 1; f := func() int { return x }; x = 2; P(f())", "2", "1"},
		{"var x = 1; func g() { P(x) }; func f(x int) { g() }", "f(3); if true { x := 2; _ = x; g() }; g()", "1 1 1", "3 2 1"},
		{"var x = 1; func f() { P(x); x := 2; P(x) }", "f(); P(x)", "1 2 1", "0 2 1"},
		{"", "var fs []func(); for i := 0; i < 2; i++ { fs = append(fs, func() { P(i) }) }; fs[0]()", "0", "2"},
		{"func m() func() int { n := 0; return func() int { n++; return n } }", "a, b := m(), m(); P(a(), b())", "1 1", "1 2"},
		{"", "ok := false; if true { n, ok := 1, true; _, _ = n, ok }; P(ok)", "false", "true"},
		{"func f(n int) { n = 2 }", "x := 1; f(x); f(7); P(x)", "1", "2"},
		{"func f(b []int) { b[1] = 9 }", "a := []int{1, 2}; b := a; b[0] = 8; f(a); P(a)", "[8 9]", "[1 2]"},
		{"", "a := [1]int{1}; b := a; b[0] = 2; P(a)", "[1]", "[2]"},
		{"", "x := 1; defer P(x); x = 2", "1", "2"},
		{"", "a := []int{1}; for _, v := range a { v++; _ = v }; P(a)", "[1]", "[2]"},
	}
	m := NewMaker(eval.Stepper{}, 1)
	for i, idea := range misconceptions {
		c := cases[i]
		program := strings.ReplaceAll("package main\nimport \"fmt\"\n"+c.top+"\nfunc main() { "+c.body+" }\n", "P(", "fmt.Println(")
		for text, want := range map[string]string{program: c.truth, parse(program).rewritten(idea.rewrite): c.believed} {
			if got, err := m.run(t.Context(), text); err != nil || strings.Join(strings.Fields(got), " ") != want {
				t.Errorf("%s: got %q (%v), want %s from\n%s", idea.name, got, err, want, text)
			}
		}
	}
}
