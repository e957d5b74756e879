// Package keyboard makes standard input work in a cell on GoNB, where a read would wait for ever.
// The kernel imports it into any program that reads. A cell has no need to.
//
// Jupyter must not ask for a line until the program wants one, and an *os.File does not say when
// it is read. But it lets only one goroutine read at a time. So a second reader, which reads
// nothing, learns that the program is waiting by being kept waiting itself.
package keyboard

import (
	"bufio"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/janpfeifer/gonb/gonbui/protocol"

	"queenslab/notebooks/internal/turns"
)

const (
	tick = 10 * time.Millisecond
	// patience is how many ticks a read must last to count as waiting.
	patience = 5
)

// This runs before the program's own variables are set, which may hold os.Stdin.
func init() {
	if err := connect(); err != nil {
		panic("standard input: " + err.Error())
	}
}

func connect() error {
	folder := os.Getenv(protocol.GONB_TMP_DIR_ENV)
	if folder == "" {
		return nil
	}
	kernel, err := net.Dial("unix", filepath.Join(folder, turns.Keyboard))
	if err != nil {
		return err
	}
	stdin, typed, err := os.Pipe()
	if err != nil {
		return err
	}
	raw, err := stdin.SyscallConn()
	if err != nil {
		return err
	}
	os.Stdin = stdin
	go fetchLines(kernel, raw, typed)
	return nil
}

// fetchLines asks the kernel for a line whenever the program waits for one, until there are no more.
func fetchLines(kernel net.Conn, stdin syscall.RawConn, typed *os.File) {
	defer func() { _ = typed.Close() }()
	answers := bufio.NewReader(kernel)
	for {
		for !isAwaited(stdin) {
			time.Sleep(tick)
		}
		_, _ = kernel.Write([]byte{'?'}) // if the kernel has hung up, the read says so
		line, err := answers.ReadString('\n')
		if err != nil {
			return
		}
		_, _ = typed.WriteString(line) // the program may have closed its end
	}
}

// isAwaited counts short sleeps, and not one long one, so that a busy machine is not taken for a waiting program.
func isAwaited(stdin syscall.RawConn) bool {
	free := make(chan struct{})
	go func() {
		_ = stdin.Read(func(uintptr) (done bool) { return true })
		close(free)
	}()
	for range patience {
		select {
		case <-free:
			return false
		case <-time.After(tick):
		}
	}
	return true
}
