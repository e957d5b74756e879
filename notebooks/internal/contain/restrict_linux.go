package contain

import (
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
)

const largestFile = 16 << 20

// restrict leaves this process its working folder, and the program that it is to become.
func restrict(program string) error {
	if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: largestFile, Max: largestFile}); err != nil && err != syscall.EPERM { //nolint:errorlint // it is an Errno; EPERM means that the limit is lower already
		return err
	}
	rules := []landlock.Rule{landlock.RWDirs("."), landlock.RWFiles("/dev/null")}
	if program != "" {
		rules = append(rules, landlock.ROFiles(program))
	}
	return landlock.V10.BestEffort().Restrict(rules...)
}

// Account says, for a teacher, how far marked code is contained on this machine.
func Account() string {
	switch version, _ := kernel.LandlockGetABIVersion(); {
	case version >= 4:
		return "Marked code is contained by Landlock: it opens no file outside its own folder, and no TCP connection."
	case version == 3:
		return "Marked code is partly contained by Landlock: it opens no file outside its own folder, but before Linux 6.7 it can use the network."
	case version > 0:
		return "Marked code is partly contained by Landlock: it reads no file outside its own folder, but before Linux 6.2 it can empty your files and use the network."
	}
	return notContained
}
