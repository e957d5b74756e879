// Package guard runs the prompt in a second process. Some failures, such as
// concurrent map writes, end a Go process whatever it does; the first process
// then restores the terminal, says what happened in a line, and may start again.
package guard

import (
	"os"
	"os/signal"
)

// A Worker is the process that does the work.
type Worker struct {
	Stderr     *os.File
	Interrupts <-chan os.Signal
}

// alone is a worker with no guard.
func alone() *Worker {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	return &Worker{os.Stderr, interrupts}
}
