package rt

import (
	"fmt"
	"runtime/metrics"
	"time"
)

const (
	// MaxDepth is the number of calls that may be in progress on one goroutine.
	MaxDepth = 200_000
	// MaxMemory is the size of heap, in bytes, beyond which a growing input is stopped.
	MaxMemory = 2 << 30

	watchInterval = 25 * time.Millisecond
)

// A watchdog notices what would end a compiled program: deadlock, and memory running out.
type watchdog struct {
	m         *Machine
	firstHeap uint64
	stillFor  int
}

func (w *watchdog) look() error {
	samples := []metrics.Sample{
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/sched/goroutines/runnable:goroutines"},
	}
	metrics.Read(samples)
	heap, runnable := samples[0].Value.Uint64(), samples[1].Value.Uint64()

	// Only growth counts, so that an input may still run to free a large variable.
	if w.firstHeap == 0 || heap < w.firstHeap {
		w.firstHeap = heap
	}
	if heap > MaxMemory && heap-w.firstHeap > MaxMemory/16 {
		return outOfMemory()
	}

	// A goroutine that has been woken but has not yet run still counts as
	// blocked, so wait for several looks at which nothing is waiting to run.
	if live := w.m.live.Load(); live == 0 || w.m.blocked.Load() < live || w.m.hasTimers.Load() || runnable > 0 {
		w.stillFor = 0
	} else if w.stillFor++; w.stillFor == 12 {
		return fatal("all goroutines are asleep - deadlock!")
	}
	return nil
}

func outOfMemory() *Panic {
	return fatal(fmt.Sprintf("out of memory: the prompt allows %d GB", MaxMemory>>30))
}
