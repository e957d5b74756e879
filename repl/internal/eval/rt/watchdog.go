package rt

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"runtime/metrics"
	"time"
)

const (
	// LargeAllocation is the size in bytes from which room is checked beforehand.
	LargeAllocation = 1 << 20

	watchInterval = 25 * time.Millisecond

	heapBytes = "/memory/classes/heap/objects:bytes" // garbage included
	liveBytes = "/gc/heap/live:bytes"                // at the last collection
)

// In a browser nothing else runs until lowered code allows it: not Stop, nor the
// watchdog. So there it counts its work in beats, one for each turn of a loop.
const (
	BeatsPerYield = 512
	beatsPerCall  = 16 // each takes room on the browser's stack
)

// Yield returns a function that counts for a whole round of beats.
func Yield() *Function {
	return Native(nil, func(Call) []reflect.Value { beat(BeatsPerYield); return nil })
}

// A politeContext gives others a turn whenever the library asks whether to go on.
type politeContext struct{ context.Context }

func (c politeContext) Err() error {
	TakeTurns()
	return c.Context.Err()
}

func metric(name string) uint64 {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// A watchdog notices what would end a compiled program: deadlock, and memory running out.
type watchdog struct {
	m         *Machine
	firstHeap uint64
	collected chan uint64 // gives the live data, if a collection is under way
	stillFor  int
}

func (w *watchdog) look() error {
	if w.outOfMemory() {
		return outOfMemory()
	}
	// A goroutine that has been woken but has not yet run still counts as
	// blocked, so wait for several looks at which nothing is waiting to run.
	if live := w.m.live.Load(); w.m.Timers.pending() || live == 0 || w.m.blocked.Load() < live || metric("/sched/goroutines/runnable:goroutines") > 0 {
		w.stillFor = 0
	} else {
		w.stillFor++
		if w.stillFor == 12 {
			return FatalError("all goroutines are asleep - deadlock!")
		}
	}
	return nil
}

func (w *watchdog) outOfMemory() bool {
	select {
	case live := <-w.collected:
		w.collected = nil
		return live > MaxMemory
	default:
	}
	// Only growth counts, so that an input may still run to free a large variable.
	heap := metric(heapBytes)
	if w.firstHeap == 0 || heap < w.firstHeap {
		w.firstHeap = heap
	}
	if heap > MaxMemory && heap-w.firstHeap > MaxMemory/16 && w.collected == nil {
		collected := make(chan uint64, 1)
		w.collected = collected
		go func() { collected <- w.m.liveData() }() // aside, so that an interrupt does not wait for it
	}
	return false
}

func (m *Machine) liveData() uint64 {
	m.dismissFrames()
	runtime.GC()
	return metric(liveBytes)
}

// reserve stops the program if so many more bytes cannot fit.
func (c Call) reserve(bytes uint64) {
	if bytes < LargeAllocation || metric(heapBytes)+bytes <= MaxMemory {
		return
	}
	if c.Machine().liveData()+bytes > MaxMemory {
		panic(outOfMemory())
	}
}

func outOfMemory() *Panic {
	return FatalError(fmt.Sprintf("out of memory: the interpreter allows %d GB", MaxMemory>>30))
}
