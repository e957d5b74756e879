package kernel

import (
	"strings"
	"testing"
	"time"

	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/jupyter/wire"
)

func TestACellThatIsRunIsAliveUntilItIsDeletedAgain(t *testing.T) {
	var b burst
	now := time.Now()
	for i, step := range []struct {
		wait          time.Duration
		cell, deleted string
	}{
		{0, "a", "x"}, {time.Millisecond, "x", ""}, {time.Millisecond, "b", ""}, {time.Millisecond, "c", ""}, // Run All
		{time.Millisecond, "c", "x"},                        // no command runs a cell twice
		{time.Minute, "x", ""}, {2 * time.Second, "d", "x"}, // pasted and run, then deleted
	} {
		now = now.Add(step.wait)
		r := request{Message: wire.Message{Sent: now}, Edit: client.Edit{Cell: step.cell, Deleted: []string{"x"}}, arrived: now}
		if got := strings.Join(b.deleted(r), ""); got != step.deleted {
			t.Errorf("step %d deletes %q, want %q", i+1, got, step.deleted)
		}
		b.answered = now
	}
}
