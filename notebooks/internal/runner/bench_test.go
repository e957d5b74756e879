package runner

import (
	"fmt"
	"testing"
	"time"

	"queenslab/repl/source"
)

// BenchmarkManyCells reports how many times as long 3,000 cells take as 300. Linear growth gives 10.
func BenchmarkManyCells(b *testing.B) {
	kinds := []string{
		"func f%[1]d() int { return %[1]d }",
		"var v%[1]d = f%[2]d()",
		"type T%[1]d struct{ n int }\nfunc (t T%[1]d) String() string { return fmt.Sprint(t.n) }",
		"x%[1]d := T%[2]d{v%[3]d}\ntotal += x%[1]d.n",
		"fmt.Println(x%[2]d, total)",
		"%%%%\nfmt.Println(T%[4]d{})",
	}
	runAll := func(cells int) time.Duration {
		r, began := New(func() bool { return false }), time.Now()
		for i := -1; i < cells; i++ {
			code := "total := 0"
			if i >= 0 {
				code = fmt.Sprintf(kinds[i%len(kinds)], i, i-1, i-2, i-3)
			}
			r.Output.Begin(ForFile, func(Event) {})
			err := r.Run(b.Context(), fmt.Sprint(i), &source.Source{Name: fmt.Sprint("cell ", i), Text: code})
			r.Output.End()
			if err != nil {
				b.Fatal(err)
			}
		}
		return time.Since(began)
	}
	runAll(len(kinds))
	var few, many time.Duration
	for b.Loop() {
		few += runAll(300)
		many += runAll(3000)
	}
	b.ReportMetric(float64(many)/float64(few), "times")
}
