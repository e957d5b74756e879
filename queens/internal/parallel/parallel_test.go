package parallel

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
)

func each(job Job) func() Job { return func() Job { return job } }

func TestEveryJobRunsOnce(t *testing.T) {
	var runs [500]atomic.Int32
	reported := 0 // unguarded, so that the race detector watches it
	err := Do(t.Context(), 4, len(runs), each(func(_ context.Context, i int) error {
		runs[i].Add(1)
		return nil
	}), func(done, _ int) { reported = done })
	for i := range runs {
		if runs[i].Load() != 1 || err != nil || reported != len(runs) {
			t.Fatalf("job %d ran %d times; %d reported; %v", i, runs[i].Load(), reported, err)
		}
	}
}

func TestTheLowestFailureWins(t *testing.T) {
	laterFailed := make(chan struct{})
	err := Do(t.Context(), 2, 9, each(func(_ context.Context, i int) error {
		switch i {
		case 0:
			<-laterFailed
		case 1:
			close(laterFailed)
		}
		return fmt.Errorf("job %d", i)
	}), nil)
	if fmt.Sprint(err) != "job 0" {
		t.Error(err)
	}
}

func TestAPanicReachesTheCallerUnchanged(t *testing.T) {
	// The two jobs take turns to panic, so that both goroutines come to do it.
	for round := range 20 {
		value, started := errors.New("mine"), make(chan struct{})
		func() {
			defer func() {
				if got := recover(); got != any(value) {
					t.Errorf("recovered %v", got)
				}
			}()
			_ = Do(t.Context(), 2, 2, each(func(ctx context.Context, i int) error {
				if i == round%2 {
					<-started
					panic(value)
				}
				close(started)
				<-ctx.Done()
				return ctx.Err()
			}), nil)
		}()
	}
}
