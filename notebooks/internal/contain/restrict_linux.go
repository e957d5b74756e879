package contain

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const largestFile = 16 << 20

// restrict leaves this process its working folder, and the program that it is to become.
func restrict(program string) error {
	// EPERM means that the limit is lower already.
	if err := unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: largestFile, Max: largestFile}); err != nil && !errors.Is(err, unix.EPERM) {
		return err
	}
	if err := refuseSockets(); err != nil {
		return err
	}
	rules := []landlock.Rule{landlock.RWDirs("."), landlock.RWFiles("/dev/null")}
	if program != "" {
		rules = append(rules, landlock.ROFiles(program))
	}
	return landlock.V10.BestEffort().Restrict(rules...)
}

// architecture is how seccomp names this machine, or 0 where there is no filter for it.
var architecture = map[string]uint32{"amd64": unix.AUDIT_ARCH_X86_64, "arm64": unix.AUDIT_ARCH_AARCH64}[runtime.GOARCH]

// refuseSockets closes what Landlock leaves open: Multipath TCP, which Go's net.Listen uses, and on most kernels UDP and Unix sockets.
func refuseSockets() error {
	if landlockVersion() == 0 || architecture == 0 {
		return nil
	}
	const load, ifEqual, ifAtLeast = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JGE
	const callAt, architectureAt, firstX32Call = 0, 4, 1 << 30
	filter := []unix.SockFilter{ // each jump is to the last line
		{Code: load, K: architectureAt},
		{Code: ifEqual, K: architecture, Jf: 6},
		{Code: load, K: callAt},
		{Code: ifAtLeast, K: firstX32Call, Jt: 4},
		{Code: ifEqual, K: unix.SYS_SOCKET, Jt: 3},
		{Code: ifEqual, K: unix.SYS_SOCKETPAIR, Jt: 2},
		{Code: ifEqual, K: unix.SYS_IO_URING_SETUP, Jt: 1}, // which can open sockets too
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW},
		{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)},
	}
	runtime.LockOSThread() // the two calls must be on one thread
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

func landlockVersion() int {
	version, _ := kernel.LandlockGetABIVersion() // it fails where there is none
	return max(version, 0)
}

// Account says, for a teacher, how far marked code is contained on this machine.
func Account() string {
	const partly = "Marked code is partly contained by Landlock: "
	switch {
	case landlockVersion() == 0:
		return notContained
	case architecture == 0:
		return partly + "it reads no file outside its own folder, but on this processor it can use the network."
	case landlockVersion() < 3:
		return partly + "it has no network and reads no file outside its own folder, but before Linux 6.2 it can empty your files."
	}
	return "Marked code is contained by Landlock: it has no network, and opens no file outside its own folder."
}
