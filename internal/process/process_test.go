//go:build unix

package process_test

import (
	"os/exec"
	"testing"
	"time"

	"queenslab/internal/process"
)

// A slowWriter stands for a reader on a busy machine. It counts bytes, and stalls at the first.
type slowWriter struct{ count int }

func (w *slowWriter) Write(p []byte) (int, error) {
	if w.count == 0 {
		time.Sleep(500 * time.Millisecond)
	}
	w.count += len(p)
	return len(p), nil
}

func TestASlowReaderGetsAllTheOutput(t *testing.T) {
	// This is more than one read takes, and fits in Linux's pipe, so the program ends while the reader stalls.
	const size = 60_000
	var out slowWriter
	cmd := exec.Command("head", "-c", "60000", "/dev/zero")
	cmd.Stdout = &out
	if err := process.Run(t.Context(), cmd); err != nil || out.count != size {
		t.Errorf("got %d bytes and the error %v, want %d bytes", out.count, err, size)
	}
}

func TestAnOrphanDoesNotHideTheEnd(t *testing.T) {
	p, err := process.Start(exec.Command("sh", "-c", "sleep 3600 & exit 3"))
	if err != nil {
		t.Fatal(err)
	}
	defer p.Stop(0)
	if got := p.Status(); got != "exit status 3" {
		t.Errorf("got %q, want exit status 3", got)
	}
}
