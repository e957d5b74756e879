package runner

import (
	"fmt"
	"strings"
	"testing"

	"queenslab/repl/source"
)

func TestACheckCellHoldsAnswersToItsRules(t *testing.T) {
	const check = "// CHECK largest 1\n// BY HAND Pairs\n// FORBID slices.Max IN Largest\n%%\nfmt.Println(Largest([]int{1}) == reference([]int{1}), Pairs)"
	r := New(func() bool { return false })
	run := func(id, code string) (printed string) {
		r.Output.Begin(ForFile, func(e Event) { printed += e.Text })
		if err := r.Run(t.Context(), id, &source.Source{Name: "cell " + id, Text: code}); err != nil {
			t.Fatal(err)
		}
		r.Output.End()
		return printed
	}
	run("1", "func reference(v []int) int { return slices.Max(v) }")
	for _, c := range []struct{ largest, pairs, want string }{
		{"v[0]", "6", "true 6\n"},
		{"reference(v)", "6", "This answer earns nothing, since it uses slices.Max"},
		{"v[0]", "2 * 3", "This answer earns nothing, since Pairs is to be worked out by hand"},
	} {
		run("2", fmt.Sprintf("func Largest(v []int) int { return %s }\nvar Pairs = %s", c.largest, c.pairs))
		if got := run("3", check); !strings.HasPrefix(got, c.want) || strings.Contains(got[1:], "true") {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestAnExperimentInAnotherCellBreaksNoRule(t *testing.T) {
	r := New(func() bool { return false })
	printed := ""
	for i, code := range []string{
		"var Child = []int{2, 1}\ntype list []int\nfunc Largest(v []int) int { return list(v)[0] }",
		"var top = slices.Max(Child)",
		"func (l list) Compare() bool { return Largest(l) == slices.Max(l) }",
		"// CHECK largest 1\n// BY HAND Child\n%%\nfmt.Println(Child)",
		"// CHECK largest 1\n// FORBID slices.Max IN Largest\n%%\nfmt.Println(Largest(Child))",
	} {
		r.Output.Begin(ForFile, func(e Event) { printed += e.Text })
		if err := r.Run(t.Context(), fmt.Sprint(i), &source.Source{Name: fmt.Sprint("cell ", i), Text: code}); err != nil {
			t.Fatal(err)
		}
		r.Output.End()
	}
	if printed != "[2 1]\n2\n" {
		t.Errorf("got %q", printed)
	}
}
