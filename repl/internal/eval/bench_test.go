package eval_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"queenslab/repl/cell"

	"github.com/traefik/yaegi/interp"
)

// Each workload is a list of inputs, of which the last is timed. They keep to what stock yaegi gets right.
var workloads = []struct {
	name   string
	inputs []string
}{
	{"fitness", []string{
		`func abs(x int) int { if x < 0 { return -x }; return x }`,
		`func fitness(g []int) int {
			n := len(g)
			score := n * (n - 1) / 2
			for i := 0; i < n; i++ {
				for j := i + 1; j < n; j++ {
					if g[i] == g[j] || abs(g[i]-g[j]) == j-i {
						score--
					}
				}
			}
			return score
		}`,
		`func run() int {
			g, total := []int{9, 5, 6, 10, 8, 7, 1, 3, 2, 4}, 0
			for k := 0; k < 1000; k++ {
				total += fitness(g)
			}
			return total
		}`,
	}},
	{"8-queens", []string{
		`func safe(b []int, col, row int) bool {
			for c := 0; c < col; c++ {
				if b[c] == row || b[c]-row == col-c || row-b[c] == col-c {
					return false
				}
			}
			return true
		}`,
		`func count(b []int, col int) int {
			if col == len(b) {
				return 1
			}
			total := 0
			for row := 1; row <= len(b); row++ {
				if safe(b, col, row) {
					b[col] = row
					total += count(b, col+1)
				}
			}
			return total
		}`,
		`func run() int { return count(make([]int, 8), 0) }`,
	}},
	{"struct-and-map", []string{
		`type Square struct{ Row, Col int }`,
		`type Tally struct { Seen map[Square]int; Path []Square }`,
		`func (t *Tally) Visit(s Square) { t.Seen[s] = t.Seen[s] + 1; t.Path = append(t.Path, s) }`,
		`func run() int {
			t := &Tally{Seen: map[Square]int{}}
			for i := 0; i < 10000; i++ {
				t.Visit(Square{i % 13, i % 7})
			}
			total := 0
			for _, s := range t.Path {
				if n, ok := t.Seen[s]; ok {
					total += n + s.Row
				}
			}
			for s, n := range t.Seen {
				total += s.Col * n
			}
			return total
		}`,
	}},
}

// BenchmarkAgainstStock reports the prompt's time as a multiple of stock yaegi's, taken in turns.
func BenchmarkAgainstStock(b *testing.B) {
	for _, w := range workloads {
		b.Run(w.name, func(b *testing.B) {
			ours, stock := newSession(b), interp.New(interp.Options{Stdout: io.Discard})
			for _, input := range w.inputs {
				ours.must(input)
				if _, err := stock.Eval(input); err != nil {
					b.Fatal(err)
				}
			}
			var ratios []float64
			for b.Loop() {
				start := time.Now()
				got := ours.must("run()")
				middle := time.Now()
				want, err := stock.Eval("run()")
				ratios = append(ratios, float64(middle.Sub(start))/float64(time.Since(middle)))
				if err != nil || strings.TrimSpace(got) != fmt.Sprint(want) {
					b.Fatalf("the prompt gives %s and stock yaegi %v, %v", got, want, err)
				}
			}
			b.ReportMetric(median(ratios), "×stock")
		})
	}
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
			if err := s.Eval(b.Context(), &cell.Source{Text: text}); err != nil {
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
