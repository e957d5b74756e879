package runner

import (
	"strings"
	"testing"

	"queenslab/repl/source"
)

func TestHintsForAPythonProgrammer(t *testing.T) {
	for code, want := range map[string]string{
		"%%\nfor i in range(len(b)):\n\tprint(i)": "Go writes for i := range len(b) {",
		"%%\nfor i in range(1, n):\n\tprint(i)":   "Go writes for i := 1; i < n; i++ {",
		"%%\nfor x in b:\n\tprint(x)":             "Go writes for _, x := range b {",
		"%%\nif n > 2:\n\tprint(n)":               "a block starts with {",
		"func f(n int):\n\treturn n":              "a block starts with {",
		"%%\nif 1 > 0 and 2 > 1 {\n}":             "Go writes && for and",
		"%%\nif not true {\n}":                    "Go writes ! for not",
		"# this or that\n%%":                      "a comment starts with //",
		"%%\nx := 1 # note":                       "a comment starts with //",
		"%%\nfmt.Println('this and that')":        "text goes in double quotes",
		"%%\nb := [1,2,3]":                        "[]int{1,2,3}",
		"%%\nb := []":                             "as in []int{1, 2, 3}",
		"%%\nb := []int{1}\nb.append(4)":          "b = append(b, …)",
		"%%\nb := []int{1}\nappend(b, 4)":         "b = append(b, …)",
		"func f() bool { return True }":           "Go writes true",
		"func f() {\n\tnonlocal best\n}":          "Go needs no nonlocal",
		"func f() {\n\tfunc inner() {\n\t}\n}":    "inner := func(…) {",
		"four = queens.Board{2, 4, 1, 3}":         "write var four = …",
		"func f() (rows []int, err error) {\n\trow, err = strconv.Atoi(\"1\")\n\treturn append(rows, row), err\n}": "declare row first",
		"func f(total int) {\n\ttotl = 1\n}": "did you mean total?",
		// Nothing in quotes or comments is a habit.
		"%%\nfmt.Println(\"a and b # c\" 1) // this or that": "",
	} {
		r := New(func() bool { return false })
		r.Output.Begin(ForBrowser, func(Event) {})
		problems := source.Errors(r.Run(t.Context(), "", &source.Source{Name: "cell", Text: code}))
		r.Output.End()
		if len(problems) == 0 || !strings.Contains(problems[0].Hint, want) || want == "" && problems[0].Hint != "" {
			t.Errorf("%s\ngives %v\nwant the hint %q", code, problems, want)
		}
	}
}
