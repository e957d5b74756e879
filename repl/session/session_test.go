package session_test

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"
	"testing"

	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

func TestEnterShowsValuesPicturesAndAnswers(t *testing.T) {
	var out bytes.Buffer
	s := newSession(&out)
	for _, step := range [][2]string{
		{"x := 6", ""}, {"x * 7", "42\n"}, {":type x", "int\n"}, {"cmplx.Abs(1i)", "1\n"},
		{"show.Genes(queens.Board{2, 1})", "picture: "}, {"queens.Board{1}", "picture: "}, {`scope.Explain("y := 1")`, "picture: "},
	} {
		out.Reset()
		if err := s.Enter(context.Background(), &source.Source{Name: "input", Text: step[0]}); err != nil || !strings.HasPrefix(out.String(), step[1]) {
			t.Errorf("%s gives %q, %v; want %q", step[0], &out, err, step[1])
		}
	}
}

func TestCancellingInterruptsAndKeepsValues(t *testing.T) {
	var out bytes.Buffer
	s := newSession(&out)
	ctx, cancel := context.WithCancel(context.Background())
	if err := s.Enter(ctx, &source.Source{Text: "kept := 5"}); err != nil {
		t.Fatal(err)
	}
	cancel()
	if err := s.Enter(ctx, &source.Source{Text: "for {}"}); err == nil {
		t.Fatal("an endless loop ended well")
	}
	if err := s.Enter(context.Background(), &source.Source{Text: "kept"}); err != nil || out.String() != "5\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}

// A program's init functions run so, and the main loops of most window toolkits.
func TestCallerMayBeLockedToItsThread(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var out bytes.Buffer
	s := newSession(&out)
	for _, text := range []string{
		"func fib(n int) int { if n < 2 { return n }; return fib(n-1) + fib(n-2) }",
		"go time.Sleep(time.Hour)", // so that the caller is the one to tidy up after an input
		"fib(20)",
		"next, _ := iter.Pull(slices.Values([]int{20}))",
		"n, _ := next(); fmt.Println(fib(n))",
	} {
		if err := s.Enter(context.Background(), &source.Source{Text: text}); err != nil {
			t.Fatal(err)
		}
	}
	s.Stop()
	if out.String() != "6765\n6765\n" {
		t.Errorf("got %q", &out)
	}
}

func TestCompletionKnowsTheNotebook(t *testing.T) {
	nb := notebook.New()
	nb.Add("a", notebook.Read(&source.Source{Name: "a", Text: "import \"math/rand\"\ntype Tour struct{ Length int }\nfunc (Tour) Reverse() {}\nfunc stale() { missing() }"}), notebook.Compiled)
	file := nb.Overview("b", notebook.Read(&source.Source{Name: "b", Text: "func shortest() Tour { return Tour{} }\n%%\nshortest()."}))
	s := newSession(new(bytes.Buffer))
	for code, want := range map[string]string{
		"shortest().": "Reverse", "{ t := shortest()\nt.Le": "Length", "short": "shortest", "rand.Int": "Intn", "queens.Sol": "Solve",
	} {
		if _, got := s.Complete(file, code); !slices.Contains(got, want) {
			t.Errorf("%q completes to %q, without %s", code, got, want)
		}
	}
	if page, err := s.DocumentLast(file, "shortest"); err != nil || !strings.Contains(page, "return Tour{}") {
		t.Errorf("got %q, %v", page, err)
	}
}

func TestReplacedValuesAreFreed(t *testing.T) {
	live := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc >> 20)
	}
	for _, code := range []string{
		"big := make([]byte, 32<<20)",
		"big := make([]byte, 32<<20)\nsize := func() int { return len(big) }\nfunc last() byte { return big[size()-1] }\nlast()",
		"var big = make([]byte, 32<<20)\nlen(big)",
	} {
		s, nb := newSession(new(bytes.Buffer)), notebook.New()
		before := 0
		for run := range 8 {
			err := nb.Run(t.Context(), "a", notebook.Read(&source.Source{Name: "a", Text: code}), func(_ context.Context, p *notebook.Program) error { return s.Run(t.Context(), p) }, func(string) {})
			if err != nil {
				t.Fatal(err)
			}
			if run == 0 {
				before = live()
			}
		}
		if grown := live() - before; grown > 40 {
			t.Errorf("%s\nholds %d MB more after seven more runs", code, grown)
		}
		runtime.KeepAlive(s)
	}
}

func TestAVariableThatLostItsNameLastsForTheCodeThatUsesIt(t *testing.T) {
	var out bytes.Buffer
	s := newSession(&out)
	for _, text := range []string{
		"a := 1", "b := 2", "func bump() int { a++; return a }", "func generic[T any]() int { return b }", `a := ""`, `b := ""`,
		"runtime.GC()", "runtime.GC()", "for range 3 { bump() }", "fmt.Println(bump(), generic[int]())",
	} {
		out.Reset()
		if err := s.Enter(t.Context(), &source.Source{Text: text}); err != nil {
			t.Fatal(err)
		}
	}
	if out.String() != "5 2\n" {
		t.Errorf("got %q", &out)
	}
}
