package rt

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"
)

// The program's waits must end on an interrupt and count towards a deadlock,
// its goroutines' panics must be caught, and a bad unlock must not end the process.

func syncReplacement(name string) any {
	switch name {
	case "time.Sleep":
		return func(c Call, d time.Duration) {
			select {
			case <-time.After(d):
			case <-c.G.job.ctx.Done():
			}
		}
	case "time.AfterFunc":
		return func(c Call, d time.Duration, f func()) *time.Timer { return time.AfterFunc(d, c.later(f)) }
	case "context.AfterFunc":
		return func(c Call, ctx context.Context, f func()) func() bool { return context.AfterFunc(ctx, c.later(f)) }
	case "sync.WaitGroup.Go":
		return func(c Call, wg *sync.WaitGroup, _ func()) {
			f := closureOf(c.Args[1])
			wg.Add(1)
			c.G.job.spawn(func(g *G) { f.enter(g, 0, nil) }, wg.Done)
		}
	case "sync.WaitGroup.Wait":
		return func(c Call, wg *sync.WaitGroup) { c.block(wg.Wait, func() {}) }
	case "sync.Cond.Wait":
		return func(c Call, cond *sync.Cond) {
			if mu, ok := cond.L.(*sync.Mutex); ok {
				mustBeLocked(mu.TryLock, mu.Unlock, "unlock of unlocked mutex")
			}
			c.block(cond.Wait, cond.L.Unlock)
		}
	case "sync.Mutex.Lock":
		return func(c Call, mu *sync.Mutex) { c.lock(mu.TryLock, mu.Lock, mu.Unlock) }
	case "sync.RWMutex.Lock":
		return func(c Call, mu *sync.RWMutex) { c.lock(mu.TryLock, mu.Lock, mu.Unlock) }
	case "sync.RWMutex.RLock":
		return func(c Call, mu *sync.RWMutex) { c.lock(mu.TryRLock, mu.RLock, mu.RUnlock) }
	case "sync.Mutex.Unlock":
		return func(_ Call, mu *sync.Mutex) {
			mustBeLocked(mu.TryLock, mu.Unlock, "unlock of unlocked mutex")
			mu.Unlock()
		}
	case "sync.RWMutex.Unlock":
		return func(_ Call, mu *sync.RWMutex) {
			mustBeLocked(mu.TryRLock, mu.RUnlock, "Unlock of unlocked RWMutex")
			mu.Unlock()
		}
	case "sync.RWMutex.RUnlock":
		return func(_ Call, mu *sync.RWMutex) {
			mustBeLocked(mu.TryLock, mu.Unlock, "RUnlock of unlocked RWMutex")
			mu.RUnlock()
		}
	case "sync/atomic.Value.Store":
		return func(_ Call, v *atomic.Value, x any) { mustMatch("store", v.Load(), x); v.Store(x) }
	case "sync/atomic.Value.Swap":
		return func(_ Call, v *atomic.Value, x any) any { mustMatch("swap", v.Load(), x); return v.Swap(x) }
	case "sync/atomic.Value.CompareAndSwap":
		return func(_ Call, v *atomic.Value, old, x any) bool {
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
	x, isBox := a.(Box)
	y, isBoxToo := b.(Box)
	return isBox && isBoxToo && x.Type != y.Type
}

func mustMatch(operation string, held, x any) {
	if differInType(held, x) {
		panic("sync/atomic: " + operation + " of inconsistently typed value into Value")
	}
}

// later returns a function that starts the call's second argument as a goroutine of the program.
func (c Call) later(func()) func() {
	f, job := closureOf(c.Args[1]), c.G.job
	job.m.hasTimers.Store(true)
	return func() { job.spawn(func(g *G) { f.enter(g, 0, nil) }, nil) }
}

func mustBeLocked(try func() bool, unlock func(), complaint string) {
	if try() {
		unlock()
		panic(fatal("sync: " + complaint))
	}
}

func (c Call) lock(try func() bool, lock, unlock func()) {
	if !try() {
		c.block(lock, unlock)
	}
}

// block waits for acquire to return. If the job is stopped first, release undoes it when it does.
func (c Call) block(acquire, release func()) {
	result, stopped := make(chan any), c.G.job.ctx.Done()
	go func() {
		defer func() {
			failure := recover()
			select {
			case result <- failure:
			case <-stopped:
				if failure == nil {
					release()
				}
			}
		}()
		acquire()
	}()
	if _, failure, _ := c.wait(reflect.SelectCase{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(result)}); !failure.IsNil() {
		panic(failure.Interface())
	}
}
