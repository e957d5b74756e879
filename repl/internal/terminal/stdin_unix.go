//go:build unix

package terminal

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// hasInput uses select, since macOS cannot poll a terminal.
func hasInput(file *os.File, wait time.Duration) bool {
	var files unix.FdSet
	files.Set(int(file.Fd()))
	timeout := unix.NsecToTimeval(wait.Nanoseconds())
	n, err := unix.Select(int(file.Fd())+1, &files, nil, nil, &timeout)
	return n > 0 || err != nil && err != unix.EINTR
}
