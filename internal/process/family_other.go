//go:build !unix

package process

import (
	"os/exec"
	"strconv"
	"syscall"
	"time"
)

func ownGroup() *syscall.SysProcAttr { return nil }
func detached() *syscall.SysProcAttr { return nil }

// Guard does nothing here, where closing a console ends all that runs in it.
func (p *Process) Guard() {}

// KillChildren does nothing here, since only GoNB calls for it.
func (p *Process) KillChildren() {}

func (p *Process) stopFamily(time.Duration) {
	select {
	case <-p.done:
	default:
		_ = exec.Command("taskkill", "/f", "/t", "/pid", strconv.Itoa(p.cmd.Process.Pid)).Run()
		_ = p.cmd.Process.Kill()
	}
}
