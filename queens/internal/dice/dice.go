// Package dice is where the library's casual functions get their seeds. While
// work is being marked they come from a fixed stream, so that a mark can be repeated.
package dice

import (
	"math/rand/v2"
	"sync/atomic"
)

var fixed atomic.Pointer[rand.Source]

// Seed returns a seed that nobody chose.
func Seed() uint64 {
	if source := fixed.Load(); source != nil {
		return (*source).Uint64()
	}
	return rand.Uint64()
}

// Fix takes the seeds from a source, which must be safe for concurrent use, until Release.
func Fix(source rand.Source) { fixed.Store(&source) }

// Release undoes Fix.
func Release() { fixed.Store(nil) }
