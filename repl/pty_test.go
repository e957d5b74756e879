//go:build unix

package repl

import (
	"bufio"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/hinshun/vt10x"
	"golang.org/x/term"
)

const (
	ctrlC, ctrlD, ctrlR, enter, tab, backspace = "\x03", "\x04", "\x12", "\r", "\t", "\x7f"
	up, left, altEnter                         = "\x1b[A", "\x1b[D", "\x1b\r"
)

// A window is the prompt on a real pseudo-terminal, with an emulator to say what is on the screen.
type window struct {
	tb       testing.TB
	cmd      *exec.Cmd
	pty, tty *os.File
	screen   vt10x.Terminal
	cooked   *term.State
	number   int // of the next input
	exited   chan struct{}
}

func startTerminal(tb testing.TB, dir string, columns, rows int, env ...string) *window {
	t := &window{tb: tb, cmd: promptCommand(tb, dir), screen: vt10x.New(vt10x.WithSize(columns, rows)), number: 1, exited: make(chan struct{})}
	var err error
	t.pty, t.tty, err = pty.Open()
	if err != nil {
		tb.Fatal(err)
	}
	t.resize(columns, rows)
	t.cooked, _ = term.GetState(int(t.tty.Fd()))
	t.cmd.Env = append(t.cmd.Env, env...)
	t.cmd.Stdin, t.cmd.Stdout, t.cmd.Stderr, t.cmd.SysProcAttr = t.tty, t.tty, t.tty, &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := t.cmd.Start(); err != nil {
		tb.Fatal(err)
	}
	go func() { _ = t.cmd.Wait(); close(t.exited) }()
	go func() {
		for output := bufio.NewReader(t.pty); t.screen.Parse(output) == nil; {
		}
	}()
	tb.Cleanup(func() { _ = t.cmd.Process.Kill(); <-t.exited; _, _ = t.tty.Close(), t.pty.Close() })
	t.ready()
	return t
}

func (t *window) resize(columns, rows int) {
	t.screen.Resize(columns, rows)
	if err := pty.Setsize(t.pty, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}); err != nil {
		t.tb.Fatal(err)
	}
}

func (t *window) text() string {
	var lines []string
	for line := range strings.Lines(t.screen.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}

func (t *window) until(what string, done func() bool) {
	t.tb.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.tb.Fatalf("waited in vain for %q on this screen:\n%s", what, t.text())
		}
	}
}

func (t *window) wait() {
	t.tb.Helper()
	t.until("the prompt to exit", func() bool {
		select {
		case <-t.exited:
			return true
		default:
			return false
		}
	})
}

func (t *window) see(text string) {
	t.tb.Helper()
	t.until(text, func() bool { return strings.Contains(t.text(), text) })
}

func (t *window) label() string { return "go " + strconv.Itoa(t.number) + ">" }

func (t *window) ready() {
	t.tb.Helper()
	t.until(t.label(), func() bool { return strings.HasSuffix(t.text(), "\n"+t.label()) })
}

func (t *window) press(keys string) {
	if _, err := t.pty.WriteString(keys); err != nil {
		t.tb.Fatal(err)
	}
}

// run presses keys that end an input, and waits for the next prompt.
func (t *window) run(keys string) {
	t.tb.Helper()
	t.press(keys + enter)
	t.number++
	t.ready()
}

// prints runs an input, and checks the lines just above the next prompt.
func (t *window) prints(keys, want string) {
	t.tb.Helper()
	t.run(keys)
	if !strings.HasSuffix(t.text(), want+"\n"+t.label()) {
		t.tb.Fatalf("want %q after %q, on this screen:\n%s", want, keys, t.text())
	}
}

func (t *window) isCooked() bool {
	state, err := term.GetState(int(t.tty.Fd()))
	return err == nil && *state == *t.cooked
}

// worker finds the guard's child.
func (t *window) worker() *os.Process {
	if _, err := exec.LookPath("pgrep"); err != nil && os.Getenv("CI") != "true" {
		t.tb.Skip("pgrep is not installed")
	}
	out, err := exec.Command("pgrep", "-P", strconv.Itoa(t.cmd.Process.Pid)).Output()
	pid, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	if err != nil || pid == 0 {
		t.tb.Fatalf("pgrep found no worker: %v", err)
	}
	process, _ := os.FindProcess(pid)
	return process
}
