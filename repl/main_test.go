package repl

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"queenslab/repl/internal/terminal"
)

const asCommand = "QUEENSLAB_TEST_AS_COMMAND"

// TestMain lets the test binary stand in for queenslab, guard and all.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) == "" {
		os.Exit(m.Run())
	}
	parsed, err := kong.Must(&struct{}{}, Commands(os.DirFS(os.Getenv(asCommand)), nil)...).Parse(os.Args[1:])
	if err == nil {
		err = parsed.Run()
	}
	if status, ok := errors.AsType[terminal.ExitStatus](err); ok || err == nil {
		os.Exit(int(status))
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}

var moduleRoot = func() string {
	dir, _ := os.Getwd()
	return dir + "/.."
}()

// promptCommand runs in a scratch folder, which also takes its history.
func promptCommand(tb testing.TB, dir string, args ...string) *exec.Cmd {
	self, err := os.Executable()
	if err != nil {
		tb.Fatal(err)
	}
	cmd := exec.Command(self, append([]string{"repl"}, args...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), asCommand+"="+moduleRoot, "XDG_STATE_HOME="+dir, "TMPDIR="+dir, "TERM=xterm", "NO_COLOR=", "INPUTRC="+os.DevNull)
	return cmd
}

type outcome struct {
	stdout, stderr string
	status         int
}

func runCommand(t *testing.T, cmd *exec.Cmd, input string) outcome {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); err != nil && cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func pipe(t *testing.T, dir, input string) outcome {
	t.Helper()
	return runCommand(t, promptCommand(t, dir), input)
}
