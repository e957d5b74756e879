//go:build !unix

package check

import "time"

// processorTime is not known here, which leaves the limit on the clock.
func processorTime() time.Duration { return 0 }
