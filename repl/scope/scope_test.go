package scope_test

import (
	"fmt"
	"go/importer"
	"go/token"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"queenslab/repl/scope"
)

func ExampleExplain() {
	fmt.Println(scope.Explain(`spam := "outer"
set := func() { spam = "captured" }
if true {
	spam := "inner"
	fmt.Println(spam)
}
set()`))
	// Output:
	//  1  spam := "outer"
	//  2  set := func() { spam = "captured" }
	//  3  if true {
	//  4      spam := "inner"
	//  5      fmt.Println(spam)
	//  6  }
	//  7  set()
	//
	// spam on line 1 is a variable. It is captured by set: the variable itself is shared, not a copy. It is assigned on line 2.
	// set on line 2 is a variable. It is used on line 7.
	// spam on line 4 is a new variable that hides the one on line 1. Its scope ends with the if block, on line 6. It is used on line 5.
}

func example(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.5000s", part, text)
		}
	}
}

func TestExplain(t *testing.T) {
	t.Setenv("PATH", "") // no toolchain
	for source, want := range map[string][]string{
		example(t, "homework"): {
			"spam on line 5 is a package-level variable. It is assigned on line 7, and used on line 28.",
			"spam on line 10 is a new variable that hides the one on line 5. It is captured by assignNonlocal:",
			"It is assigned on line 16, and used on lines 19, 21 and 23.",
			"spam on line 12 is a new variable that hides the one on line 10. It is used on line 13."},
		example(t, "closures"): {"count on line 6 is a variable of counter. It is captured by the function on line 7", "Each pass of the loop has its own i."},
		example(t, "oldloop"):  {"Under go1.21, all passes of the loop share one i."},
		example(t, "syntax"):   {"max on line 38 is a package-level function that hides Go's built-in max.", "v on line 66 is a new variable that hides the one on line 62.", "err on line 47 is a result of safely."},

		"var x int\nf := func() { x++ }\nx := x + 1\nf()":                        {"x on line 1 is a package-level variable. It is assigned on line 2, and used on line 3."},
		"a, err := strconv.Atoi(`1`)\n\nb, err := strconv.Atoi(`2`)":             {"The := on line 3 assigns to it and makes no new err"},
		"x := 1; { x := 2; _ = x }":                                              {"x on line 1, column 11 is a new variable that hides the one on line 1, column 1."},
		"n := rand.IntN(3)\nfor i := 0; i < n; i++ { fmt := i; _ = fmt }\nfmt.X": {"hides the package fmt"},
		"type T struct{ x int }\nfunc (t T) m() int { return t.x }\nT{x: 1}.m()": {"t on line 2 is a receiver of m.", "T on line 1 is a package-level type. It is used on lines 2 and 3."},
		"import `os`\nfunc main() { p := 1; _ = &p }":                            {"It is pointed to on line 2."},
		"\n\n// é\nfunc() { é := 1; _ = é }() // comment":                        {"é on line 4 is a variable of the function on line 4."},
		"func must[T any](v T, _ error) T { return v }\nmust(strconv.Atoi(`1`))": {"v on line 1 is a parameter of must."},
		"func say[T fmt.Stringer](v T) string { return v.String() }":             {"T on line 1 is a type of say."},
		"cmplx.Abs(1i)\nfor i := 0; i < 1; i++ {}; func f() int { return 1 }":    {"f on line 2 is a package-level function."},
		"": {"nothing to explain"},
	} {
		// As Windows would save it, too.
		for _, text := range []string{source, "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n")} {
			e := scope.Explain(text)
			contains(t, e.String(), want...)
			if e.Err() != nil {
				t.Errorf("%v in\n%s", e.Err(), source)
			}
		}
	}
}

func TestThePromptsConventionsAreNamed(t *testing.T) {
	for source, want := range map[string][]string{
		"x := 1\nx := `again`\nx\nlen(x)":                 {"x on line 2 is a new variable that replaces the variable on line 1. Only the prompt allows that", "It is used on lines 3 and 4."},
		"x := 1\nfunc f() { x++; x++ }\nfunc g(x int) {}": {"x on line 1 is a variable. Only the prompt lets a declared function see it", "x on line 3 is a new parameter that hides the one on line 1."},
	} {
		e := scope.Explainer{AtPrompt: true}.Explain(source)
		contains(t, e.String(), want...)
		if e.Err() != nil {
			t.Errorf("%v in\n%s", e.Err(), source)
		}
	}
}

// BenchmarkLongProgram reports how the time grows when a program is four times as long.
func BenchmarkLongProgram(b *testing.B) {
	timed := func(lines int) float64 {
		var source strings.Builder
		for i := range lines {
			fmt.Fprintf(&source, "x%d := len(`a`); x := x%[1]d\n", i)
		}
		start := time.Now()
		if e := (scope.Explainer{AtPrompt: true}).Explain(source.String()); e.Err() != nil || e.String() == "" {
			b.Fatal(e.Err())
		}
		return float64(time.Since(start))
	}
	var short, long float64
	for b.Loop() {
		short, long = short+timed(480), long+timed(1920)
	}
	b.ReportMetric(long/short, "×")
}

func TestExplainReportsMistakes(t *testing.T) {
	for source, want := range map[string]string{
		"if true {\n\tx := 1\n\t_ = x\n}\nprintln(x)":  "line 5: undefined: x",
		"package main\nfunc main() {\n\tx := 1\n}":     "line 3: declared and not used: x",
		"package main\nfunc main() { fmt.Println(1) }": "line 2: undefined: fmt",
		"x := 1\nx := 2":              "line 2: no new variables on left side of :=",
		"x := 1\nfunc f() { x++ }":    "line 2: undefined: x",
		"x := 1\nfunc f() {\n":        "line 2: syntax error",
		"x := 1\ny := := 2\nz := 3":   "line 2: syntax error",
		"x := 1\n}\ny := 2":           "syntax error",
		strings.Repeat("x++\n", 2001): "limit of 2,000 lines",
	} {
		e := scope.Explain(source)
		contains(t, fmt.Sprint(e.Err()), want)
		contains(t, e.String(), want)
		contains(t, e.HTML(), want)
	}
}

func TestImporterIsUsed(t *testing.T) {
	const source = "x := strings.Nope\nqueens.Solve(8)"
	if err := scope.Explain(source).Err(); err != nil {
		t.Errorf("with no importer: %v", err)
	}
	err := scope.Explainer{Importer: importer.ForCompiler(token.NewFileSet(), "gc", nil)}.Explain(source).Err()
	if fmt.Sprint(err) != "line 1: undefined: strings.Nope" {
		t.Errorf("got %v", err)
	}
}

// Half-typed programs are the usual input.
func TestExplainSurvivesDamage(t *testing.T) {
	r, whole := rand.New(rand.NewPCG(1, 2)), example(t, "syntax")
	loose := strings.Replace(whole[strings.Index(whole, "type yes"):strings.LastIndex(whole, "end:")], "func main() {", "", 1)
	for i := range 300 {
		source := []string{whole, loose}[i%2]
		from := r.IntN(len(source))
		e := scope.Explain(source[:from] + source[min(len(source), from+r.IntN(12)):])
		if page := e.HTML(); e.String() == "" || strings.Contains(page, "</script>") || strings.Count(page, "<span") != strings.Count(page, "</span>") {
			t.Fatalf("bad page for\n%s", e)
		}
	}
}
