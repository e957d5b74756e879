package check

import (
	"math/rand/v2"
	"sync"
	"time"
)

// Dice stand in for all that is random in marked code, so that the same work gets the
// same mark on every run and in every place. They are a source for both packages rand,
// a reader of random bytes, and a clock. They are safe for concurrent use.
type Dice struct {
	mu      sync.Mutex
	source  rand.PCG
	elapsed time.Duration
}

// Uint64 returns the next 64 bits.
func (d *Dice) Uint64() uint64 {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.source.Uint64()
}

// Int63 is for package math/rand.
func (d *Dice) Int63() int64 { return int64(d.Uint64() >> 1) }

// Seed does nothing, like the function of that name in math/rand.
func (d *Dice) Seed(int64) {}

// Read fills p.
func (d *Dice) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(d.Uint64())
	}
	return len(p), nil
}

// Now moves on by a few microseconds at each call, as a fine clock does between the calls of a check.
func (d *Dice) Now() time.Time {
	step := time.Microsecond + time.Duration(d.Uint64()%uint64(8*time.Microsecond))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.elapsed += step
	// The date is far ahead, so that a deadline worked out from it has not passed already.
	return time.Date(2100, time.January, 1, 12, 0, 0, 0, time.UTC).Add(d.elapsed)
}

// Since is time.Since by this clock.
func (d *Dice) Since(t time.Time) time.Duration { return d.Now().Sub(t) }

// Until is time.Until by this clock.
func (d *Dice) Until(t time.Time) time.Duration { return t.Sub(d.Now()) }

// Sleep sleeps, and moves the clock on.
func (d *Dice) Sleep(length time.Duration) {
	time.Sleep(length)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.elapsed += max(length, 0)
}
