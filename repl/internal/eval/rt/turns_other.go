//go:build !js

package rt

// Cooperative says that Go cannot pre-empt here, so running code must call [Yield].
const Cooperative = false

// MaxDepth is the number of calls that may be in progress on one goroutine.
const MaxDepth = 200_000

// MaxMemory is the live data, in bytes, beyond which a growing input is stopped.
const MaxMemory = 2 << 30

// TakeTurns does nothing where Go can pre-empt.
func TakeTurns() {}

func beat(int) {}
