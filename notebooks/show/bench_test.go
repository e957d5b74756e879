package show_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	. "queenslab/notebooks/internal/labtest"
)

// BenchmarkAgainstStockGoNB times a warm cell that shows a board, taking turns between
// our kernel and GoNB with its default settings and gonbui. Every cell differs
// from the last, so each is compiled and linked. The target is a ratio of 0.65.
func BenchmarkAgainstStockGoNB(b *testing.B) {
	k := Kernel(b)
	ours := start(b, k.Command)
	stock := start(b, func(connectionFile string) *exec.Cmd {
		cmd := k.GoNBCommand(connectionFile)
		cmd.Env = append(os.Environ(), "PATH="+filepath.Dir(cmd.Path)+":"+os.Getenv("PATH"), "GOFLAGS=-buildvcs=false")
		return cmd
	})
	seed := time.Now().UnixNano()
	turn := func() (oursTime, stockTime float64) {
		seed++
		board := fmt.Sprintf("queens.NewRand(%d).RandomGenotype(8)", seed)
		t0 := time.Now()
		ours(imports + "%%\nshow.Board(" + board + ")")
		t1 := time.Now()
		stock("import \"queenslab/queens\"\nimport \"github.com/janpfeifer/gonb/gonbui\"\n%%\n" +
			"gonbui.DisplayHTML(\"<pre>\" + " + board + ".Diagram() + \"</pre>\")\ngonbui.Sync()")
		return t1.Sub(t0).Seconds(), time.Since(t1).Seconds()
	}
	stock("!*go get github.com/janpfeifer/gonb@$(go list -m -f '{{.Version}}' github.com/janpfeifer/gonb)") // a proxy may not list its versions
	turn()
	stock("%env GOPROXY off") // so that the network's delays do not flatter us
	turn()
	var oursTimes, stockTimes []float64
	for b.Loop() {
		o, s := turn()
		oursTimes, stockTimes = append(oursTimes, o), append(stockTimes, s)
	}
	median := func(times []float64) float64 { slices.Sort(times); return times[len(times)/2] }
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1000*median(oursTimes), "ms/cell")
	b.ReportMetric(1000*median(stockTimes), "default-ms/cell")
	b.ReportMetric(median(oursTimes)/median(stockTimes), "ratio")
}
