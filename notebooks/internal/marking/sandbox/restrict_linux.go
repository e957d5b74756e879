package sandbox

import (
	"errors"
	"runtime"
	"unsafe"

	"github.com/landlock-lsm/go-landlock/landlock"
	kernel "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

const largestFile = 16 << 20

// restrict limits this process to its working folder and to the program that it will execute.
func restrict(program string) error {
	// EPERM means that the limit is lower already.
	if err := unix.Setrlimit(unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: largestFile, Max: largestFile}); err != nil && !errors.Is(err, unix.EPERM) {
		return err
	}
	if err := refuseCalls(); err != nil {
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

// refusedCalls are what Landlock leaves open, on some kernels or on all.
var refusedCalls = []uint32{
	// The network: Multipath TCP, which Go's net.Listen uses, UDP and Unix sockets.
	unix.SYS_SOCKET, unix.SYS_SOCKETPAIR, unix.SYS_IO_URING_SETUP,
	// Signals to other processes. Go signals its own threads with tgkill, which no package that is open to marked code offers.
	unix.SYS_KILL, unix.SYS_PIDFD_OPEN, unix.SYS_PIDFD_SEND_SIGNAL,
	// The permissions, owners and times of files.
	unix.SYS_FCHMODAT, unix.SYS_FCHMODAT2, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT,
}

// filter refuses those calls, and any new process.
func filter() []unix.SockFilter {
	const load, answer = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, unix.BPF_RET
	const ifEqual, ifAtLeast, ifSet = unix.BPF_JMP | unix.BPF_JEQ, unix.BPF_JMP | unix.BPF_JGE, unix.BPF_JMP | unix.BPF_JSET
	const callAt, architectureAt, flagsAt, firstX32Call = 0, 4, 16, 1 << 30
	refuse := unix.SockFilter{Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)}
	// Each jump is over the next line, or for clone over three.
	lines := []unix.SockFilter{
		{Code: load, K: architectureAt},
		{Code: ifEqual, K: architecture, Jt: 1}, refuse,
		{Code: load, K: callAt},
		{Code: ifAtLeast, K: firstX32Call, Jf: 1}, refuse,
	}
	for _, call := range refusedCalls {
		lines = append(lines, unix.SockFilter{Code: ifEqual, K: call, Jf: 1}, refuse)
	}
	return append(lines, []unix.SockFilter{
		// The flags of clone3 cannot be seen. Told that there is none, the C library uses clone.
		{Code: ifEqual, K: unix.SYS_CLONE3, Jf: 1}, {Code: answer, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: ifEqual, K: unix.SYS_CLONE, Jf: 3},
		{Code: load, K: flagsAt},
		{Code: ifSet, K: unix.CLONE_THREAD, Jt: 1}, refuse,
		{Code: answer, K: unix.SECCOMP_RET_ALLOW},
	}...)
}

func refuseCalls() error {
	if landlockVersion() == 0 || architecture == 0 {
		return nil
	}
	lines := filter()
	runtime.LockOSThread() // the two calls must be on one thread
	defer runtime.UnlockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	program := unix.SockFprog{Len: uint16(len(lines)), Filter: &lines[0]}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_TSYNC, uintptr(unsafe.Pointer(&program))); errno != 0 {
		return errno
	}
	return nil
}

func landlockVersion() int {
	version, _ := kernel.LandlockGetABIVersion() // it fails where there is none
	return max(version, 0)
}

// ContainsCompiled reports whether this system can hold a compiled program in its folder.
// Before Linux 6.2, Landlock lets it empty any file.
func ContainsCompiled() bool { return landlockVersion() >= 3 && architecture != 0 }
