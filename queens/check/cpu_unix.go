//go:build unix

package check

import (
	"syscall"
	"time"
)

// processorTime returns how long this program has worked so far.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // on failure, the clock's limit still holds
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
