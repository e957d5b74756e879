package repl

import (
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// BenchmarkStart reports the time from start to a first result, as a multiple of the stock yaegi command's.
func BenchmarkStart(b *testing.B) {
	dir := b.TempDir()
	if out, err := exec.Command("go", "build", "-o", dir, "queenslab", "github.com/traefik/yaegi/cmd/yaegi").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	timed := func(name string) float64 {
		cmd := exec.Command(filepath.Join(dir, name))
		cmd.Stdin = strings.NewReader("import \"fmt\"\nfmt.Println(6 * 7)\n")
		start := time.Now()
		if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), "42") {
			b.Fatalf("%s gives %q, %v", name, out, err)
		}
		return float64(time.Since(start))
	}
	var ours, stock []float64
	for b.Loop() {
		ours, stock = append(ours, timed("queenslab")), append(stock, timed("yaegi"))
	}
	slices.Sort(ours)
	slices.Sort(stock)
	b.ReportMetric(ours[len(ours)/2]/stock[len(stock)/2], "×stock")
	b.ReportMetric(ours[len(ours)/2]/1e6, "ms")
}
