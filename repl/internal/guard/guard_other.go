//go:build !unix

package guard

// Start makes this process the worker: here a child cannot be handed extra files.
func Start(bool) (worker *Worker, status int) { return alone(), 0 }
