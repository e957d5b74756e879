package stdlib

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"queenslab/repl/internal/eval/rt"
)

// The program's waits must end on an interrupt and count towards a deadlock,
// its goroutines' panics must be caught, and a bad unlock must not end the process.

func syncReplacement(name string) any {
	switch name {
	case "time.Sleep":
		return func(c rt.Call, d time.Duration) {
			select {
			case <-time.After(d):
			case <-c.Context().Done():
			}
		}
	case "context.AfterFunc":
		return func(c rt.Call, ctx context.Context, _ func()) func() bool {
			return context.AfterFunc(ctx, c.Later(rt.ClosureOf(c.Args[1])))
		}
	case "sync.WaitGroup.Go":
		return func(c rt.Call, wg *sync.WaitGroup, _ func()) {
			wg.Add(1)
			c.Go(rt.ClosureOf(c.Args[1]), wg.Done)
		}
	case "sync.WaitGroup.Wait":
		return func(c rt.Call, wg *sync.WaitGroup) { c.Block(wg.Wait, func() {}) }
	case "sync.Cond.Wait":
		return func(c rt.Call, cond *sync.Cond) {
			if mu, ok := cond.L.(*sync.Mutex); ok {
				mustBeLocked(mu.TryLock, mu.Unlock, "unlock of unlocked mutex")
			}
			c.Block(cond.Wait, cond.L.Unlock)
		}
	case "sync.Mutex.Lock":
		return func(c rt.Call, mu *sync.Mutex) { lock(c, mu.TryLock, mu.Lock, mu.Unlock) }
	case "sync.RWMutex.Lock":
		return func(c rt.Call, mu *sync.RWMutex) { lock(c, mu.TryLock, mu.Lock, mu.Unlock) }
	case "sync.RWMutex.RLock":
		return func(c rt.Call, mu *sync.RWMutex) { lock(c, mu.TryRLock, mu.RLock, mu.RUnlock) }
	case "sync.Mutex.Unlock":
		return func(_ rt.Call, mu *sync.Mutex) {
			mustBeLocked(mu.TryLock, mu.Unlock, "unlock of unlocked mutex")
			mu.Unlock()
		}
	case "sync.RWMutex.Unlock":
		return func(_ rt.Call, mu *sync.RWMutex) {
			mustBeLocked(mu.TryRLock, mu.RUnlock, "Unlock of unlocked RWMutex")
			mu.Unlock()
		}
	case "sync.RWMutex.RUnlock":
		return func(_ rt.Call, mu *sync.RWMutex) {
			mustBeLocked(mu.TryLock, mu.Unlock, "RUnlock of unlocked RWMutex")
			mu.RUnlock()
		}
	case "sync/atomic.Value.Store":
		return func(_ rt.Call, v *atomic.Value, x any) { mustMatch("store", v.Load(), x); v.Store(x) }
	case "sync/atomic.Value.Swap":
		return func(_ rt.Call, v *atomic.Value, x any) any { mustMatch("swap", v.Load(), x); return v.Swap(x) }
	case "sync/atomic.Value.CompareAndSwap":
		return func(_ rt.Call, v *atomic.Value, old, x any) bool {
			if differInType(old, x) {
				panic("sync/atomic: compare and swap of inconsistently typed values")
			}
			mustMatch("compare and swap", v.Load(), x)
			return v.CompareAndSwap(old, x)
		}
	}
	return nil
}

// differInType reports what an atomic.Value cannot see: that two boxes hold different types.
func differInType(a, b any) bool {
	x, isBox := a.(rt.Box)
	y, isBoxToo := b.(rt.Box)
	return isBox && isBoxToo && x.Type != y.Type
}

func mustMatch(operation string, held, x any) {
	if differInType(held, x) {
		panic("sync/atomic: " + operation + " of inconsistently typed value into Value")
	}
}

func mustBeLocked(try func() bool, unlock func(), complaint string) {
	if try() {
		unlock()
		panic(rt.FatalError("sync: " + complaint))
	}
}

func lock(c rt.Call, try func() bool, lock, unlock func()) {
	if !try() {
		c.Block(lock, unlock)
	}
}
