// Package rt is the run time of lowered programs: goroutines, panics and defer,
// interfaces, channels, and the boundary with compiled code. What stands in for
// the standard packages is in package stdlib.
//
// A panic never travels through yaegi as a Go panic, which would lose its line
// and take time quadratic in the depth. It sets G.Halt instead, and lowered code
// tests that flag after every call and on every loop. An interrupt sets the same
// flag, so running code stops without yaegi's state being touched.
package rt

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"io"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"queenslab/repl/internal/eval/erase"
)

// A Machine runs the code of one session.
type Machine struct {
	Stdin          io.Reader // interruptible if it is a ContextReader
	Stdout, Stderr io.Writer
	Files          Files
	// Report receives the failure of a goroutine that outlived its input.
	Report func(error)
	// Locate names a line of the user's, or returns "".
	Locate func(token.Pos) string
	// FindMethod returns a method of a boxed type, or nil if it has none of that name.
	FindMethod func(t *erase.Type, name string) (*Method, error)
	// Describe gives a type that only the run time has need of.
	Describe func(types.Type) *erase.Type
	Library  Library
	// Plain switches off the speed-ups, here and in package lower.
	Plain bool
	// Stepping makes each call from compiled code find out which goroutine it is on, which takes time.
	Stepping atomic.Bool

	methods       sync.Map // methodKey → *Method
	methodEdition atomic.Int64
	keeping       sync.Map // each *Code that keeps frames

	mu         sync.Mutex
	goroutines []*G
	foreground *Job
	program    atomic.Pointer[Job] // set if the machine runs one whole program

	live, blocked atomic.Int64 // goroutines of the program; those waiting for another
	Timers        Timers
}

// IsIdle reports whether no goroutine of the program is left.
func (m *Machine) IsIdle() bool { return m.live.Load() == 0 }

// A ContextReader is a reader that can stop waiting.
type ContextReader interface {
	ReadContext(ctx context.Context, p []byte) (int, error)
}

// ErrInterrupted is the result of an input that the user stopped.
var ErrInterrupted = errors.New("interrupted")

// An Exit is the result of an input that called os.Exit.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// A Job is one input and the goroutines that it started. They are stopped together.
type Job struct {
	m      *Machine
	ctx    context.Context
	cancel context.CancelCauseFunc
	ended  atomic.Bool
	live   atomic.Int64 // its goroutines
	parent *Job         // the input's own, if this is one that package check runs
	ending sync.Mutex   // so that a failure is either End's or reported
	halted Panic        // only its trace
}

// tuneRuntime makes MaxDepth calls fit. It also keeps a ballast, since yaegi makes garbage fast from
// a tiny heap: that is never touched and so costs no memory, and the collector runs a tenth as often.
var tuneRuntime = sync.OnceValue(func() (ballast []byte) {
	debug.SetMaxStack(2_000_000_000)
	debug.SetGCPercent(100) // a runaway is noticed at a collection, so their pace must be the same everywhere
	return make([]byte, 32<<20)
})

// Begin starts a job in the foreground.
func (m *Machine) Begin() *Job {
	tuneRuntime()
	job := m.newJob(context.Background())
	m.mu.Lock()
	defer m.mu.Unlock()
	m.foreground = job
	return job
}

// BeginProgram is Begin for a whole program. Once that is stopped it writes nothing more, even from compiled code that has yet to notice.
func (m *Machine) BeginProgram() *Job {
	job := m.Begin()
	m.program.Store(job)
	return job
}

func (m *Machine) newJob(parent context.Context) *Job {
	job := &Job{m: m}
	job.ctx, job.cancel = context.WithCancelCause(parent)
	return job
}

// End moves the job's remaining goroutines to the background. It returns the
// job's failure, which may have come after Run returned.
func (j *Job) End() error {
	j.ending.Lock()
	defer j.ending.Unlock()
	j.ended.Store(true)
	// Our caller may be locked to its thread, and Go lets no such goroutine enter a frame's coroutine.
	var tidying sync.WaitGroup
	tidying.Go(j.m.dismissFrames)
	tidying.Wait()
	j.m.Begin() // code that the library calls between inputs needs a job too
	return context.Cause(j.ctx)
}

// Lingers reports whether goroutines that the job started are still running.
func (j *Job) Lingers() bool {
	j.m.mu.Lock()
	defer j.m.mu.Unlock()
	for _, g := range j.m.goroutines {
		if g.job == j && !g.stopped() {
			return true
		}
	}
	return false
}

// whole returns the job that stands for the whole program, which os.Exit and a goroutine's panic end.
func (j *Job) whole() *Job {
	for j.parent != nil {
		j = j.parent
	}
	return j
}

// current returns the job on whose behalf something that j made now works.
// An iterator or a callback can be made by one input and used by a later one.
func (j *Job) current() *Job {
	if !j.ended.Load() {
		return j
	}
	return j.m.foregroundJob()
}

func (m *Machine) foregroundJob() *Job {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.foreground
}

// Run calls a function with no parameters and waits until it returns or fails,
// or until ctx is done.
func (j *Job) Run(ctx context.Context, fn *Function) error {
	done := make(chan struct{})
	j.spawn(func(g *G) { g.aside = false; fn.enter(g, 0, nil) }, func() { close(done) })
	watch := watchdog{m: j.m}
	tick := time.NewTicker(watchInterval)
	defer tick.Stop()
	for j.ctx.Err() == nil {
		select {
		case <-done:
			if j.ctx.Err() == nil {
				return nil
			}
		case <-ctx.Done():
			j.stop(ErrInterrupted)
		case <-j.ctx.Done():
		case <-tick.C:
			if err := watch.look(); err != nil {
				j.stop(err)
			}
		}
	}
	j.awaitHalt(done)
	return context.Cause(j.ctx)
}

// awaitHalt waits for a stopped job's goroutines, so that none finishes a statement during the next input.
// Compiled code that takes no context is left behind, and halts when it returns.
// Counting short waits, and not timing one long one, keeps a busy machine from being taken for such code.
func (j *Job) awaitHalt(firstDone <-chan struct{}) {
	for range 16 {
		select {
		case <-firstDone:
			firstDone = nil
		case <-time.After(5 * time.Millisecond):
		}
		if firstDone == nil && j.live.Load() == 0 {
			return
		}
	}
}

func (j *Job) stop(cause error) {
	j.cancel(cause)
	j.m.mu.Lock()
	defer j.m.mu.Unlock()
	for _, g := range j.m.goroutines {
		g.poll()
	}
}

// fail ends the job with err, or just reports err if the job's input is over.
func (j *Job) fail(err error) {
	j.ending.Lock()
	defer j.ending.Unlock()
	if j.ended.Load() {
		j.m.Report(err)
	} else {
		j.stop(err)
	}
}

// StopAll stops every goroutine of the session and returns how many there were.
func (m *Machine) StopAll() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	count := 0
	for _, g := range m.goroutines {
		if g.job.ctx.Err() == nil {
			count++
		}
	}
	for _, g := range m.goroutines {
		g.job.cancel(ErrInterrupted)
		g.poll()
	}
	m.foreground = m.newJob(context.Background())
	return count
}

// A G is the state of one goroutine.
type G struct {
	// Halt tells lowered code to unwind. Another goroutine may set it at any
	// time: yaegi reads it afresh at each test, and only ever a moment late.
	Halt bool

	job       *Job
	site      *Site       // of the last call that lowered code made
	place     int         // in the machine's list, from 1
	aside     bool        // it is not the goroutine that the input began on
	foreign   bool        // compiled code started it, as for the workers of an experiment
	panic     *Panic      // what is unwinding; nil if it is an interrupt
	deferring *deferFrame // the deferred calls in progress, innermost first
}

var nowhere Site

func (j *Job) newG() *G {
	g := &G{site: &nowhere}
	j.adopt(g)
	return g
}

func (j *Job) adopt(g *G) {
	j.m.mu.Lock()
	defer j.m.mu.Unlock()
	g.job = j
	j.m.goroutines = append(j.m.goroutines, g)
	g.place = len(j.m.goroutines)
	g.poll()
}

func (g *G) release() {
	m := g.job.m
	m.mu.Lock()
	defer m.mu.Unlock()
	if end := len(m.goroutines) - 1; g.place > 0 {
		last := m.goroutines[end]
		m.goroutines[g.place-1], last.place = last, g.place
		m.goroutines[end], m.goroutines, g.place = nil, m.goroutines[:end], 0
	}
}

func (g *G) stopped() bool { return g.job.ctx.Err() != nil }

func (g *G) poll() {
	if g.stopped() {
		g.Halt = true
	}
}

// spawn runs body as a goroutine of the program, then calls finish if there is one.
func (j *Job) spawn(body func(*G), finish func()) {
	g := j.newG()
	g.aside = true
	j.live.Add(1)
	j.m.live.Add(1)
	go func() {
		body(g)
		if g.panic != nil && !g.stopped() {
			g.panic.describe(g)
			j.whole().fail(g.panic)
		}
		g.release()
		j.live.Add(-1)
		if j.m.live.Add(-1) == 0 {
			j.m.dismissFrames()
		}
		if finish != nil {
			finish()
		}
	}()
}

// jobContext is how the library learns of an interrupt. It follows Job.current.
type jobContext struct {
	context.Context
	job *Job
}

func (c jobContext) Done() <-chan struct{} { return c.job.current().ctx.Done() }
func (c jobContext) Err() error            { return c.job.current().ctx.Err() }
