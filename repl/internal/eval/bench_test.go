package eval_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"queenslab/repl/source"

	"github.com/traefik/yaegi/interp"
	"github.com/traefik/yaegi/stdlib"
)

// BenchmarkAgainstStock enters each typical program a line at a time, and reports the time of its
// work() as a multiple of stock yaegi's, taken in turns, and of the compiled program's.
func BenchmarkAgainstStock(b *testing.B) {
	const imports = `import ("math/rand"; "sort"; "strconv"; "strings")`
	paths, _ := filepath.Glob("testdata/typical/*.txt")
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(b *testing.B) {
			text, err := os.ReadFile(path)
			ours, stock := newSession(b), interp.New(interp.Options{Stdout: io.Discard})
			if err := errors.Join(err, stock.Use(stdlib.Symbols)); err != nil {
				b.Fatal(err)
			}
			for input := range strings.Lines(imports + "\n" + string(text)) {
				ours.must(input)
				if _, err := stock.Eval(input); err != nil {
					b.Fatal(err)
				}
			}
			want, compiled := timeCompiled(b, imports+"\n"+string(text))
			var ratios, times []float64
			for b.Loop() {
				start := time.Now()
				got := ours.must("work()")
				middle := time.Now()
				_, err := stock.Eval("work()") // its answer is not always right
				ratios, times = append(ratios, float64(middle.Sub(start))/float64(time.Since(middle))), append(times, float64(middle.Sub(start)))
				if err != nil || strings.TrimSpace(got) != want {
					b.Fatalf("the prompt gives %s and the compiler %s; %v", got, want, err)
				}
			}
			b.ReportMetric(median(ratios), "×stock")
			b.ReportMetric(median(times)/compiled, "×compiled")
			b.ReportMetric(median(times)/1e6, "ms")
		})
	}
}

// timeCompiled returns the result of work(), and the least of ten times in nanoseconds.
func timeCompiled(b *testing.B, declarations string) (result string, took float64) {
	path := filepath.Join(b.TempDir(), "main.go")
	err := os.WriteFile(path, []byte(`package main; import ("fmt"; "time"); `+declarations+`
var _ = []any{rand.Int, sort.Ints, strconv.Itoa, strings.Fields}
func main() {
	result, least := 0, time.Hour
	for range 10 { start := time.Now(); result = work(); least = min(least, time.Since(start)) }
	fmt.Println(result, int64(least))
}`), 0o600)
	out, failure := exec.Command("go", "run", path).CombinedOutput()
	if _, unread := fmt.Sscan(string(out), &result, &took); errors.Join(err, failure, unread) != nil {
		b.Fatalf("%v\n%s", errors.Join(err, failure, unread), out)
	}
	return result, took
}

func median(xs []float64) float64 {
	slices.Sort(xs)
	return xs[len(xs)/2]
}

// BenchmarkLongSession compares the inputs around the 1,000th with those around the 10th.
func BenchmarkLongSession(b *testing.B) {
	var early, late []float64
	for b.Loop() {
		s := newSession(b)
		for i := range 1005 {
			text := []string{"x%d := %[1]d * 2", "func f%d(n int) int { return n + x%d }", "fmt.Println(f%[2]d(3))"}[i%3]
			if i%3 == 0 {
				text = fmt.Sprintf(text, i)
			} else {
				text = fmt.Sprintf(text, i, i-1)
			}
			start := time.Now()
			if err := s.Eval(b.Context(), &source.Source{Text: text}); err != nil {
				b.Fatal(err)
			}
			if took := float64(time.Since(start)); 6 <= i && i < 15 {
				early = append(early, took)
			} else if i >= 996 {
				late = append(late, took)
			}
		}
	}
	b.ReportMetric(median(late)/median(early), "×10th")
	b.ReportMetric(median(late)/1e6, "ms/input")
}
