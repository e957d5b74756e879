package rt

import (
	"runtime"
	"syscall/js"
	"time"
)

// Cooperative says that Go cannot pre-empt here, so running code must call [Yield].
const Cooperative = true

// MaxDepth is the number of calls that may be in progress on one goroutine.
// Collecting garbage under a deeper stack takes many seconds here.
const MaxDepth = 25_000

// MaxMemory is the live data, in bytes, beyond which a growing input is stopped.
// WebAssembly can address 4 GB, and Go never gives any of it back.
const MaxMemory = 1 << 30

// turn is how long code runs before the event loop gets a turn.
const turn = 100 * time.Millisecond

// There is one thread, so these need no lock.
var (
	beats     int
	unchecked int // calls of TakeTurns that need not look at the clock
	lastSpent time.Duration
	turnBegan = time.Now()
	gate      chan struct{} // closed once the event loop has had its turn
	openGate  = js.FuncOf(func(js.Value, []js.Value) any {
		close(gate)
		gate, turnBegan = nil, time.Now()
		return nil
	})
)

// TakeTurns lets the event loop run if it is due. That happens only when every goroutine waits, so all stop at one gate.
func TakeTurns() {
	unchecked--
	if gate == nil && unchecked < 0 {
		spent := time.Since(turnBegan)
		unchecked = 0
		if (spent - lastSpent).Abs() < time.Millisecond { // asking JavaScript for the time is slow
			unchecked = 7
		}
		lastSpent = spent
		if spent > turn {
			gate = make(chan struct{})
			js.Global().Call("setTimeout", openGate, 0)
		}
	}
	if gate != nil {
		<-gate
	}
}

// beat counts work, and now and then lets other goroutines, the watchdog and the browser run.
// Switching goroutines also empties the browser's own stack, which is small.
func beat(count int) {
	beats += count
	if beats >= BeatsPerYield {
		beats = 0
		runtime.Gosched()
		TakeTurns()
	}
}
