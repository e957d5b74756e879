package stdlib

import (
	"context"
	"time"

	"queenslab/repl/internal/eval/rt"
)

// timerReplacement tells the machine of each timer, so that it knows a deadlock from a wait.
func timerReplacement(name string) any {
	timers := func(c rt.Call) *rt.Timers { return &c.Machine().Timers }
	withDeadline := func(c rt.Call, parent context.Context, due time.Time, cause error) (context.Context, context.CancelFunc) {
		ctx, cancel := context.WithDeadlineCause(parent, due, cause)
		pending, key := timers(c), new(int)
		pending.Set(key, time.Until(due))
		context.AfterFunc(ctx, func() { pending.Stop(key) })
		return ctx, cancel
	}
	switch name {
	case "time.After":
		return func(c rt.Call, d time.Duration) <-chan time.Time { timers(c).Set(nil, d); return time.After(d) }
	case "time.Tick":
		return func(c rt.Call, d time.Duration) <-chan time.Time { timers(c).Set(nil, rt.Forever); return time.Tick(d) }
	case "time.NewTimer":
		return func(c rt.Call, d time.Duration) *time.Timer {
			t := time.NewTimer(d)
			timers(c).Set(t, d)
			return t
		}
	case "time.AfterFunc":
		return func(c rt.Call, d time.Duration, _ func()) *time.Timer {
			t := time.AfterFunc(d, c.Later(rt.ClosureOf(c.Args[1])))
			timers(c).Set(t, d)
			return t
		}
	case "time.NewTicker":
		return func(c rt.Call, d time.Duration) *time.Ticker {
			t := time.NewTicker(d)
			timers(c).Set(t, rt.Forever)
			return t
		}
	case "time.Timer.Reset":
		return func(c rt.Call, t *time.Timer, d time.Duration) bool { timers(c).Set(t, d); return t.Reset(d) }
	case "time.Timer.Stop":
		return func(c rt.Call, t *time.Timer) bool { timers(c).Stop(t); return t.Stop() }
	case "time.Ticker.Reset":
		return func(c rt.Call, t *time.Ticker, d time.Duration) { t.Reset(d); timers(c).Set(t, rt.Forever) }
	case "time.Ticker.Stop":
		return func(c rt.Call, t *time.Ticker) { timers(c).Stop(t); t.Stop() }
	case "context.WithDeadlineCause":
		return withDeadline
	case "context.WithDeadline":
		return func(c rt.Call, parent context.Context, due time.Time) (context.Context, context.CancelFunc) {
			return withDeadline(c, parent, due, nil)
		}
	case "context.WithTimeoutCause":
		return func(c rt.Call, parent context.Context, d time.Duration, cause error) (context.Context, context.CancelFunc) {
			return withDeadline(c, parent, time.Now().Add(d), cause)
		}
	case "context.WithTimeout":
		return func(c rt.Call, parent context.Context, d time.Duration) (context.Context, context.CancelFunc) {
			return withDeadline(c, parent, time.Now().Add(d), nil)
		}
	}
	return nil
}
