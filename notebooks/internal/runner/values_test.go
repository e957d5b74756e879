package runner

import (
	"strings"
	"testing"

	"queenslab/repl/source"
)

func TestALastingValueCallsCodeAsItStands(t *testing.T) {
	// Each step is a cell's id and its code. The last prints 1 if it is stale.
	for name, steps := range map[string][]string{
		"a method":                    {"a type T int", "b func (T) V() int { return 1 }", "c v := T(0)", "d v.V()", "b func (T) V() int { return 2 }", "d v.V()"},
		"a method that fmt finds":     {"a type T int", "b v := T(1)", `c func (T) String() string { return "2" }`, "d fmt.Println(v)"},
		"a method's constant":         {"a const k = 1", "b type T int\nfunc (T) V() int { return k }", "c v := T(0)", "d v.V()", "a const k = 2", "d v.V()"},
		"a closure's function":        {"a func f() int { return 1 }", "b g := func() int { return f() }", "c h := g", "a func f() int { return 2 }", "d h()"},
		"an element that was added":   {"a var all []fmt.Stringer\ntype T int", `b func (T) String() string { return "1" }`, "c all = append(all, T(0))", `b func (T) String() string { return "2" }`, "d fmt.Println(all[0])"},
		"a function that now is gone": {"a func f() int { return 2 }", "b x := f()", "a // emptied", "c x"},
	} {
		r := New(func() bool { return false })
		var printed string
		for _, step := range steps {
			id, code, _ := strings.Cut(step, " ")
			printed = ""
			r.Output.Begin(ForFile, func(e Event) { printed += e.Text })
			err := r.Run(t.Context(), id, &source.Source{Name: "cell " + id, Text: code})
			r.Output.End()
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
		}
		if printed != "2\n" {
			t.Errorf("%s: got %q, want 2", name, printed)
		}
	}
}
