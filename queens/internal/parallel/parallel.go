// Package parallel shares numbered jobs among goroutines, so that to the caller
// they look like a plain loop: errors, panics and progress all arrive on the
// calling goroutine.
package parallel

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
)

// MaxWorkers is the most goroutines that a caller may ask for.
const MaxWorkers = 4096

// A Job does the piece of work with the given number.
type Job func(ctx context.Context, number int) error

// Do runs jobs 0..total-1 on so many workers (0 means one for each core), of
// which the calling goroutine is one. Each worker calls newWorker once, to get
// a Job with scratch space of its own. progress may be nil.
//
// Jobs start in order and none starts after a failure, so the error returned,
// that of the lowest job to fail, does not depend on the number of workers.
func Do(ctx context.Context, workers, total int, newWorker func() Job, progress func(done, total int)) error {
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	inner, cancel := context.WithCancel(ctx)
	ctx = nested{inner, ctx}
	p := &pool{total: total, failedJob: total}
	var helpers sync.WaitGroup
	defer helpers.Wait() // so that nothing runs on if this goroutine panics
	defer cancel()

	for range min(workers, total) - 1 {
		helpers.Go(func() {
			returned := false
			defer func() {
				if value := recover(); !returned {
					p.abandon(value)
					cancel()
				}
			}()
			p.work(ctx, newWorker(), nil)
			returned = true
		})
	}
	p.work(ctx, newWorker(), progress)
	helpers.Wait()

	switch {
	case p.panicked != nil:
		panic(p.panicked)
	case p.exited:
		return errors.New("a function ended its goroutine without returning")
	case p.err != nil:
		return p.err
	case int(p.done.Load()) < total:
		return ctx.Err()
	}
	if progress != nil {
		progress(total, total)
	}
	return nil
}

// A nested context still asks the caller's whether to go on. In a browser, that is when the page gets its turn.
type nested struct {
	context.Context
	outer context.Context
}

func (c nested) Err() error { return cmp.Or(c.outer.Err(), c.Context.Err()) }

type pool struct {
	total      int
	next, done atomic.Int64
	failed     atomic.Bool

	mu        sync.Mutex
	err       error
	failedJob int
	panicked  any
	exited    bool
}

func (p *pool) work(ctx context.Context, job Job, progress func(done, total int)) {
	for ctx.Err() == nil && !p.failed.Load() {
		number := int(p.next.Add(1)) - 1
		if number >= p.total {
			return
		}
		if err := job(ctx, number); err != nil {
			p.fail(number, err)
			return
		}
		if done := int(p.done.Add(1)); progress != nil && done < p.total {
			progress(done, p.total)
		}
	}
}

func (p *pool) fail(number int, err error) {
	p.failed.Store(true)
	p.mu.Lock()
	defer p.mu.Unlock()
	if number < p.failedJob {
		p.failedJob, p.err = number, err
	}
}

// abandon records why a worker stopped short: a panic, or runtime.Goexit.
func (p *pool) abandon(value any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.exited = true
	if p.panicked == nil {
		p.panicked = value
	}
}
