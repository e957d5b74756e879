package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// A meter shows on a terminal how long work has gone on, and how long is left.
// It draws from a clock of its own, since reports can be minutes apart.
type meter struct {
	label string
	out   io.Writer
	start time.Time

	mu       sync.Mutex
	share    float64       // of the work that is done
	shareAt  time.Duration // when it reached that
	width    int           // of the line on show
	finished bool
}

func startMeter(label string) *meter {
	m := &meter{label: label, out: os.Stderr, start: time.Now()}
	if term.IsTerminal(int(os.Stderr.Fd())) {
		go func() {
			time.Sleep(time.Second) // quick work needs no meter
			for m.draw() {
				time.Sleep(time.Second / 4)
			}
		}()
	}
	return m
}

func (m *meter) report(done, total int) { m.reach(float64(done) / float64(max(total, 1))) }

func (m *meter) reach(share float64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.share, m.shareAt = share, time.Since(m.start)
}

func (m *meter) draw() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.finished {
		text := m.text(time.Since(m.start))
		fmt.Fprintf(m.out, "\r%-*s", m.width, text)
		m.width = max(m.width, len(text))
	}
	return !m.finished
}

func (m *meter) text(elapsed time.Duration) string {
	if m.share <= 0 {
		return fmt.Sprintf("%s: %s so far (Ctrl-C stops)", m.label, roughly(elapsed.Seconds()))
	}
	left := max(m.shareAt.Seconds()/m.share-elapsed.Seconds(), 1)
	return fmt.Sprintf("%s: %.1f%%, about %s left (Ctrl-C stops)", m.label, 100*m.share, roughly(left))
}

// aside takes the meter off the screen while print writes to it.
func (m *meter) aside(print func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.width > 0 {
		// Two more, for the ^C that a terminal echoes.
		fmt.Fprintf(m.out, "\r%*s\r", m.width+2, "")
		m.width = 0
	}
	print()
}

func (m *meter) stop() { m.aside(func() { m.finished = true }) }

func roughly(seconds float64) string {
	const minute, hour, day, year = 60, 3600, 24 * 3600, 365 * 24 * 3600
	switch {
	case seconds < 2*minute:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds < 2*hour:
		return fmt.Sprintf("%.0f min", seconds/minute)
	case seconds < 2*day:
		return fmt.Sprintf("%.0f hours", seconds/hour)
	case seconds < 2*year:
		return fmt.Sprintf("%.0f days", seconds/day)
	}
	return fmt.Sprintf("%.3g years", seconds/year)
}
