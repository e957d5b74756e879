package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"syscall"
)

// ownGroup also has the program told to end if we are killed outright.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
}

// table reads /proc, because small containers have no ps.
func table() (entries []entry) {
	dirs, _ := os.ReadDir("/proc")
	for _, dir := range dirs {
		pid, err := strconv.Atoi(dir.Name())
		if err != nil {
			continue
		}
		stat, _ := os.ReadFile("/proc/" + dir.Name() + "/stat") // it may have just ended
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		e, state := entry{pid: pid}, ""
		if _, err := fmt.Sscan(string(afterName), &state, &e.parent, &e.group); err == nil && state != "Z" {
			entries = append(entries, e)
		}
	}
	return entries
}
