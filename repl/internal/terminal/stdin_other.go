//go:build !unix

package terminal

import (
	"os"
	"time"
)

// hasInput need not look: on Windows, Ctrl-C itself ends a read of the console.
func hasInput(*os.File, time.Duration) bool { return true }
