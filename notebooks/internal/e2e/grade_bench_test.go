package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"
	"time"

	. "queenslab/notebooks/internal/labtest"
)

// Each student has an answer of their own to one question.
func BenchmarkGrade1200(b *testing.B) {
	const students = 1200
	u := NewUser(b)
	u.Write("master.ipynb", Notebook("func Double(n int) int {\n// BEGIN SOLUTION\nreturn 2 * n\n// END SOLUTION\n}", "// CHECK double 2\n%%\nif Double(4) != 8 { panic(0) }"))
	files := map[string]string{}
	for i := range students {
		files[fmt.Sprintf("student%d_%[1]d_%[1]d_hw.ipynb", i+1)] = Notebook(fmt.Sprintf("func Double(n int) int { return n + n + %d - %[1]d }", i))
	}
	u.Write("class.zip", zipped(b, files))
	for _, engine := range Engines {
		Engine(b, engine)
		b.Run(engine, func(b *testing.B) {
			peak := 0
			for b.Loop() {
				cmd := u.Queenslab("grade", "class.zip", "--assignment", "master.ipynb", "--csv", "marks.csv", "--report", "report.html", "--return", "back.zip", "--engine", engine)
				Check(b, cmd.Start())
				done := make(chan error)
				go func() { done <- cmd.Wait() }()
				for running := true; running; {
					select {
					case err := <-done:
						Check(b, err)
						running = false
					case <-time.After(20 * time.Millisecond):
						peak = max(peak, peakKilobytes(cmd.Process.Pid))
					}
				}
			}
			b.ReportMetric(float64(peak)/1000, "peak-MB")
		})
	}
}

// peakKilobytes is of the process alone, where its usage would count the compilers too. It is 0 except on Linux.
func peakKilobytes(pid int) (peak int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if m := regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status); m != nil {
		peak, _ = strconv.Atoi(string(m[1]))
	}
	return peak
}
