package eval_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"queenslab/queens/ga"
)

// BenchmarkAgainstPython reports the time of each typical program's work() as a multiple of its
// Python twin's, taken in turns. Both leave out starting up and declaring the functions.
func BenchmarkAgainstPython(b *testing.B) {
	if _, err := exec.LookPath("python3"); err != nil {
		b.Skip(err)
	}
	const timer = "\nimport time\nstart = time.perf_counter_ns()\nwork()\nprint(time.perf_counter_ns() - start)"
	paths, _ := filepath.Glob("testdata/typical/*.txt")
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(b *testing.B) {
			text, err := os.ReadFile(path)
			twin, twinErr := os.ReadFile(strings.TrimSuffix(path, ".txt") + ".py")
			if err != nil || twinErr != nil {
				b.Fatal(err, twinErr)
			}
			s := newSession(b)
			for input := range strings.Lines(string(text)) {
				s.must(input)
			}
			var ratios, times []float64
			for b.Loop() {
				start := time.Now()
				s.must("work()")
				ours, theirs := float64(time.Since(start)), 0.0
				out, err := exec.Command("python3", "-c", string(twin)+timer).CombinedOutput()
				if _, unread := fmt.Sscan(string(out), &theirs); err != nil || unread != nil {
					b.Fatalf("%v: %s", err, out)
				}
				ratios, times = append(ratios, ours/theirs), append(times, ours)
			}
			b.ReportMetric(median(ratios), "×python")
			b.ReportMetric(median(times)/1e6, "ms")
		})
	}
}

// BenchmarkOneMax reports package ga's evaluations a second as a multiple of DEAP's, taken in turns: compiled, and
// with the fitness typed at the prompt, where it either calls the library to count or has a loop of its own.
func BenchmarkOneMax(b *testing.B) {
	const evaluations = 15_100
	if err := exec.Command("python3", "-c", "import deap").Run(); err != nil {
		b.Skip("python3 cannot import deap: ", err)
	}
	compiled := ga.Evolution[[]bool]{
		Random: ga.RandomBits(100), Mutate: ga.FlipBits(0.01), Cross: ga.OnePoint[bool], Model: ga.Generational, Evaluations: evaluations,
		Fitness: func(bits []bool) float64 { return float64(ga.Ones(bits)) },
	}
	atPrompt := func(fitness string) func() {
		s := newSession(b)
		s.must("e := ga.Evolution[[]bool]{Random: ga.RandomBits(100), Mutate: ga.FlipBits(0.01), Cross: ga.OnePoint[bool], Model: ga.Generational}")
		s.must(fmt.Sprintf("e.Evaluations, e.Fitness = %d, func(bits []bool) (n float64) { %s }", evaluations, fitness))
		return func() { s.must("if _, err := e.Experiment(10); err != nil { panic(err) }") }
	}
	ways := map[string]func(){
		"prompt": atPrompt("return float64(ga.Ones(bits))"),
		"loop":   atPrompt("for _, bit := range bits { if bit { n++ } }; return n"),
		"compiled": func() {
			if _, err := compiled.Experiment(10); err != nil {
				b.Fatal(err)
			}
		},
	}
	figures := map[string][]float64{}
	for b.Loop() {
		var theirs float64
		out, err := exec.Command("python3", "testdata/onemax.py").CombinedOutput()
		if _, unread := fmt.Sscan(string(out), &theirs); err != nil || unread != nil {
			b.Fatalf("%v: %s", err, out)
		}
		figures["deap/s"] = append(figures["deap/s"], theirs)
		for name, tenRuns := range ways {
			start := time.Now()
			tenRuns()
			figures[name+"×deap"] = append(figures[name+"×deap"], 10*evaluations/time.Since(start).Seconds()/theirs)
		}
	}
	for unit, values := range figures {
		b.ReportMetric(median(values), unit)
	}
}
