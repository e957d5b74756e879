package rt

import (
	"maps"
	"sync"
	"time"
)

// Timers are what may wake the program from outside. While one is pending, no wait is a deadlock.
type Timers struct {
	mu  sync.Mutex
	due map[any]time.Time
}

// Forever is the time for which a ticker is pending.
const Forever = 100 * 365 * 24 * time.Hour

// Set records that a timer will fire after d, in place of what was known of it.
// Nil stands for all those that cannot be stopped, of which only the last to fire matters.
func (t *Timers) Set(timer any, d time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.due == nil {
		t.due = map[any]time.Time{}
	}
	if due := time.Now().Add(min(d, Forever)); timer != nil || due.After(t.due[nil]) {
		t.due[timer] = due
	}
}

// Stop records that a timer will not fire.
func (t *Timers) Stop(timer any) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.due, timer)
}

// pending forgets the timers that have fired, and reports whether any are left.
func (t *Timers) pending() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(t.due, func(_ any, due time.Time) bool { return due.Before(now) })
	return len(t.due) > 0
}
