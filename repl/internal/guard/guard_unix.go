//go:build unix

package guard

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"queenslab/internal/process"
	"queenslab/repl/diagnostic"
	"queenslab/repl/source"

	"golang.org/x/term"
)

const (
	workerVariable = "QUEENSLAB_WORKER"
	// The worker's own standard error is a pipe, since that is where Go reports a crash.
	userStderr = 3
	// The guard sends a byte down the lifeline for each Ctrl-C. It closes if the guard is killed.
	lifeline = 4

	quickCrashes = 5 // in a row, after which starting again is pointless
)

// Start returns a Worker in the process that is to do the work. In the guard it
// returns nil, when the work is over, and the status to exit with.
func Start(interactive bool) (worker *Worker, status int) {
	restore := func() {}
	if state, err := term.GetState(0); err == nil && interactive {
		restore = func() {
			_ = term.Restore(0, state)
			fmt.Print("\x1b[?2004l\x1b[?25h\x1b[0m") // bracketed paste off, cursor on, plain text
		}
	}
	if os.Getenv(workerVariable) != "" {
		return work(restore), 0
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(signals)
	for quick := 0; ; {
		started := time.Now()
		end, err := watch(signals)
		switch {
		case err != nil:
			return alone(), 0
		case end.crash == "" && !end.asked:
			return nil, end.status
		}
		restore()
		if interactive {
			fmt.Print("\r\n\x1b[J")
		}
		if end.asked {
			return nil, end.status
		}
		fmt.Fprintln(os.Stderr, end.crash)
		quick++
		if time.Since(started) > time.Second {
			quick = 0
		}
		if !interactive || quick == quickCrashes {
			return nil, end.status
		}
		fmt.Fprintln(os.Stderr, "The prompt has started again, with no variables.")
	}
}

func work(restore func()) *Worker {
	_ = os.Unsetenv(workerVariable)
	syscall.CloseOnExec(userStderr)
	syscall.CloseOnExec(lifeline)
	// The terminal sends Ctrl-C to both processes. Only the guard's copy counts.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	leave := func() {
		signal.Ignore(syscall.SIGTTOU) // the shell may have taken the terminal back
		restore()
		os.Exit(128 + int(syscall.SIGHUP))
	}
	hangUp := make(chan os.Signal, 1)
	signal.Notify(hangUp, syscall.SIGHUP)
	go func() { <-hangUp; leave() }()
	interrupts := make(chan os.Signal, 1)
	go func() {
		for line := bufio.NewReader(os.NewFile(lifeline, "lifeline")); ; {
			if _, err := line.ReadByte(); err != nil {
				leave()
			}
			select {
			case interrupts <- os.Interrupt:
			default:
			}
		}
	}()
	return &Worker{os.NewFile(userStderr, "stderr"), interrupts}
}

type ending struct {
	status int
	crash  string
	asked  bool // the guard was told to end it
}

func watch(signals <-chan os.Signal) (end ending, err error) {
	self, err := os.Executable()
	if err != nil {
		return end, err
	}
	theirs, ours, err := os.Pipe()
	if err != nil {
		return end, err
	}
	defer func() { _, _ = theirs.Close(), ours.Close() }()
	var report process.Head
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Env = append(os.Environ(), workerVariable+"=1")
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = os.Stdin, os.Stdout, &report, []*os.File{os.Stderr, theirs}
	done := process.Foreground(cmd)
	if cmd.Process == nil {
		return end, <-done
	}
	for {
		select {
		case received := <-signals:
			if received == os.Interrupt {
				_, _ = ours.Write([]byte{0})
			} else {
				end.asked, end.status = true, 128+int(received.(syscall.Signal))
				_ = cmd.Process.Kill()
			}
		case <-done:
			if !end.asked {
				end = explain(cmd.ProcessState.Sys().(syscall.WaitStatus), report.String())
			}
			return end, nil
		}
	}
}

func explain(status syscall.WaitStatus, report string) ending {
	if status.Signaled() {
		end := ending{status: 128 + int(status.Signal())}
		switch status.Signal() {
		case syscall.SIGPIPE: // whoever read the output has seen enough
		case syscall.SIGHUP, syscall.SIGINT:
			end.asked = true
		case syscall.SIGKILL:
			end.crash = "fatal error: the process was killed, perhaps because memory ran out"
		default:
			end.crash = "fatal error: the process got the signal " + status.Signal().String()
		}
		return end
	}
	if at := diagnostic.CrashStart(report); status.ExitStatus() == 2 && at < len(report) {
		heading := report[at:]
		if crash, _ := diagnostic.ReadCrash(new(source.Source), report); crash != nil {
			heading = crash.Message
		}
		heading, _, _ = strings.Cut(heading, "\n")
		return ending{status: 2, crash: heading}
	}
	_, _ = io.WriteString(os.Stderr, report)
	return ending{status: status.ExitStatus()}
}
