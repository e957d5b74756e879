package session_test

import (
	"bytes"
	"context"
	"io"
	"strings"
	"syscall/js"
	"testing"

	"queenslab/repl/session"
	"queenslab/repl/source"
)

// Endless is work that only Stop can end.
var endless = map[string]string{
	"loop":       "for {}",
	"flood":      "for { fmt.Println(1) }",
	"recursion":  "func slow(n int) int { if n == 0 { return 1 }; return slow(n-1) + slow(n-1) }; slow(90)",
	"mutual":     "var f func(int); f = func(n int) { if n > 0 { f(n-1); f(n-1) } }; f(90)",
	"goroutines": "for range 3 { go func() { for {} }() }; select {}",
	"calls":      "s := rand.Perm(100000); for { slices.Reverse(s) }",
	"solve":      "queens.Solve(60)",
	"count":      "queens.Count(20)",
	"context":    "queens.SolveContext(context.Background(), 60)",
}

// stopFromEventLoop runs code, and cancels it from a timer of JavaScript's, as a page does.
// It returns how many milliseconds after the timer was due the code had ended.
func stopFromEventLoop(tb testing.TB, code string) float64 {
	const delay = 300
	s := session.New(session.Options{Stdout: io.Discard, Stderr: io.Discard, Note: func(string) {}})
	if err := s.Enter(tb.Context(), &source.Source{Text: "kept := 5"}); err != nil {
		tb.Fatal(err)
	}
	ctx, cancel := context.WithCancel(tb.Context())
	stop := js.FuncOf(func(js.Value, []js.Value) any { cancel(); return nil })
	defer stop.Release()
	clock := js.Global().Get("performance")
	start := clock.Call("now").Float()
	js.Global().Call("setTimeout", stop, delay)
	if err := s.Enter(ctx, &source.Source{Name: "input", Text: code}); err == nil || !strings.HasPrefix(err.Error(), "interrupted") {
		tb.Fatalf("got %v", err)
	}
	late := clock.Call("now").Float() - start - delay
	if err := s.Enter(tb.Context(), &source.Source{Text: "kept++"}); err != nil {
		tb.Fatal(err)
	}
	return late
}

func TestTheEventLoopCanStopCode(t *testing.T) {
	for name, code := range endless {
		t.Run(name, func(t *testing.T) { stopFromEventLoop(t, code) })
	}
}

func BenchmarkStop(b *testing.B) {
	for name, code := range endless {
		b.Run(name, func(b *testing.B) {
			var slowest float64
			for b.Loop() {
				slowest = max(slowest, stopFromEventLoop(b, code))
			}
			b.ReportMetric(slowest, "ms-to-stop")
		})
	}
}

func TestAccidentsArePlainErrors(t *testing.T) {
	var out bytes.Buffer
	s := newSession(&out)
	for _, c := range [][2]string{
		{"func f(n int) int { return f(n+1) + 1 }; f(0)", "stack overflow"},
		{"var g func(); g = func() { g() }; g()", "stack overflow"},
		{"type T int; func (t T) String() string { return fmt.Sprint(t) }; T(1).String()", "stack overflow"},
		{"{ s := `x`; for { s += s } }", "out of memory"},
		{"{ s := []int{1}; for { s = append(s, s...) } }", "out of memory"},
		{"{ var all [][]int; for { all = append(all, make([]int, 1e7)) } }", "out of memory"},
		{"{ var all [][]int; for { all = append(all, make([]int, 1e4)) } }", "out of memory"},
		{"<-make(chan int)", "deadlock"},
	} {
		t.Run("", func(t *testing.T) {
			if err := s.Enter(t.Context(), &source.Source{Name: "input", Text: c[0]}); err == nil || !strings.Contains(err.Error(), c[1]) {
				t.Errorf("%s gives %v, want %s", c[0], err, c[1])
			}
		})
	}
}

func TestEnterALongLiteral(t *testing.T) {
	var out bytes.Buffer
	err := newSession(&out).Enter(t.Context(), &source.Source{Text: "len([]int{" + strings.Repeat("1,", 12_000) + "})"})
	if err != nil || out.String() != "12000\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}
