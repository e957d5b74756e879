//go:build !unix

package process

import (
	"syscall"
	"time"
)

// GoNB runs only on Unix, so elsewhere nothing with a family is ever started.

func ownGroup() *syscall.SysProcAttr { return nil }
func detached() *syscall.SysProcAttr { return nil }

func (p *Process) stopFamily(time.Duration) { _ = p.cmd.Process.Kill() }
