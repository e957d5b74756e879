package eval_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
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
