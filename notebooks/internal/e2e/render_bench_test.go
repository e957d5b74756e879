//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

// A cost adds up the processor time of whole commands, and keeps their peak memory.
type cost struct{ milliseconds, megabytes float64 }

func (c *cost) run(b *testing.B, cmd *exec.Cmd) {
	Must(b, cmd)
	c.milliseconds += (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds() * 1000
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1000
	if runtime.GOOS == "darwin" { // which counts bytes
		peak /= 1000
	}
	c.megabytes = max(c.megabytes, peak)
}

func BenchmarkRenderAgainstNbconvert(b *testing.B) {
	nbconvert, u := Need(b, "jupyter-nbconvert"), NewUser(b)
	for _, c := range [][2]string{{"lesson", Lessons(b)[2]}, {"tutorial", gonbTutorial(b)}} {
		b.Run(c[0], func(b *testing.B) {
			var ours, theirs cost
			for b.Loop() {
				ours.run(b, u.Queenslab("render", "--no-run", "--trust", c[1]))
				theirs.run(b, u.Exec(nbconvert, "--to", "html", "--output-dir", "theirs", c[1]))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours.milliseconds/float64(b.N), "render-ms")
			b.ReportMetric(theirs.milliseconds/float64(b.N), "nbconvert-ms")
			b.ReportMetric(theirs.milliseconds/ours.milliseconds, "times-as-fast")
		})
	}
}

// The smaller notebook is already large, or starting the program would hide the growth.
func BenchmarkRenderTenTimesTheSize(b *testing.B) {
	u := NewUser(b)
	var cells []json.RawMessage
	for _, path := range []string{gonbTutorial(b), everything()} {
		var nb struct{ Cells []json.RawMessage }
		Check(b, json.Unmarshal([]byte(Read(b, path)), &nb))
		cells = append(cells, nb.Cells...)
	}
	list, err := json.Marshal(cells)
	Check(b, err)
	for name, copies := range map[string]int{"small.ipynb": 10, "large.ipynb": 100} {
		// Written in pieces, since Linux counts this process's peak memory in its children's.
		file, err := os.Create(u.Path(name))
		Check(b, err)
		for i, before := 0, `{"nbformat":4,"cells":[`; i < copies; i, before = i+1, "," {
			fmt.Fprintf(file, "%s%s", before, list[1:len(list)-1])
		}
		fmt.Fprint(file, "]}")
		Check(b, file.Close())
	}
	var small, large cost
	for b.Loop() {
		small.run(b, u.Queenslab("render", "--no-run", "-o", "small", "small.ipynb"))
		large.run(b, u.Queenslab("render", "--no-run", "-o", "large", "large.ipynb"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(u.Read("small.ipynb")))/1e6, "small-notebook-MB")
	b.ReportMetric(small.milliseconds/float64(b.N), "small-ms")
	b.ReportMetric(large.milliseconds/float64(b.N), "large-ms")
	b.ReportMetric(small.megabytes, "small-peak-MB")
	b.ReportMetric(large.megabytes, "large-peak-MB")
}
