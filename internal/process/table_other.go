//go:build unix && !linux

package process

import (
	"fmt"
	"os/exec"
	"strings"
	"syscall"
)

func ownGroup() *syscall.SysProcAttr { return detached() }

func table() (entries []entry) {
	// Without ps, the program's own group is still stopped.
	out, _ := exec.Command("/bin/ps", "-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid=", "-o", "state=").Output()
	for line := range strings.Lines(string(out)) {
		var e entry
		var state string
		if _, err := fmt.Sscan(line, &e.pid, &e.parent, &e.group, &state); err == nil && state[0] != 'Z' {
			entries = append(entries, e)
		}
	}
	return entries
}
