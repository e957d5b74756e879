//go:build unix

package process

import (
	"os/exec"
	"slices"
	"strconv"
	"syscall"
	"time"
)

func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// Guard has the program's group killed if we are, when we could not do it
// ourselves. A shell waits for the end of a pipe that only we hold open.
func (p *Process) Guard() {
	guard := exec.Command("/bin/sh", "-c", `read -r _; kill -s KILL -- "-$0"`, strconv.Itoa(p.cmd.Process.Pid))
	guard.Dir = "/"
	if pipe, err := guard.StdinPipe(); err == nil && Detach(guard) == nil {
		p.dismissGuard = func() { _, _ = guard.Process.Kill(), pipe.Close() }
	}
}

// KillChildren kills what the program has started in its own group, and spares the program.
func (p *Process) KillChildren() {
	for _, e := range table() {
		if pid := p.cmd.Process.Pid; e.parent == pid && e.group == pid {
			_ = syscall.Kill(e.pid, syscall.SIGKILL)
		}
	}
}

// An entry is one live process in the system's table.
type entry struct{ pid, parent, group int }

// stopFamily works by process group, since Jupyter gives each kernel its own,
// and GoNB gives gopls another. The groups are noted first, because the family
// tree cannot be read once the parents are gone.
func (p *Process) stopFamily(grace time.Duration) {
	pid := p.cmd.Process.Pid
	groups := []int{pid}
	select {
	case <-p.done:
		if syscall.Kill(-pid, 0) != nil {
			return // the usual case: it ended and left nothing
		}
	default:
	}
	groups = familyGroups(table(), groups)
	if grace > 0 && p.cmd.Process.Signal(syscall.SIGTERM) == nil {
		select {
		case <-p.done:
		case <-time.After(grace):
		}
		groups = familyGroups(table(), groups)
	}
	for _, group := range groups {
		_ = syscall.Kill(-group, syscall.SIGKILL) // most have ended already
	}
	// A kill takes a moment, and the caller is about to delete the family's files.
	member := func(e entry) bool { return slices.Contains(groups, e.group) }
	for range 200 {
		if !slices.ContainsFunc(table(), member) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// familyGroups adds to groups those of their members' descendants.
func familyGroups(table []entry, groups []int) []int {
	groupOf := map[int]int{}
	for _, e := range table {
		groupOf[e.pid] = e.group
	}
	for i := 0; i < len(groups); i++ {
		for _, e := range table {
			// Groups 0 and 1 would mean "ours" and "all" to kill.
			if groupOf[e.parent] == groups[i] && e.group > 1 && e.group != syscall.Getpgrp() && !slices.Contains(groups, e.group) {
				groups = append(groups, e.group)
			}
		}
	}
	return groups
}
