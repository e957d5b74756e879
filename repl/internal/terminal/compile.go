package terminal

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"

	"queenslab/internal/process"
)

// RunCompiled builds the Go file that args starts with, against the library in src, and runs it with the rest.
func RunCompiled(src fs.FS, args []string) error {
	if len(args) == 0 || !strings.HasSuffix(args[0], ".go") {
		return errors.New("--compile needs a Go file, as in: queenslab repl --compile program.go")
	}
	if err := needCompiler("--compile"); err != nil {
		return err
	}
	text, err := readSource(args[0])
	if err != nil {
		return err
	}
	path, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	// Ctrl-C stops the build. After that it is for the program, and we stay to clear up.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	p := &terminal{screen: &screen{stdout: os.Stdout, stderr: os.Stderr}, source: src}
	m, binary, err := p.build(ctx, "//line "+path+":1:1\n"+text)
	if err != nil {
		return err
	}
	defer func() { _ = m.Remove() }()
	cmd := exec.Command(binary, args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	err = <-process.Foreground(cmd)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return ExitStatus(exit.ExitCode())
	} else if err != nil && ctx.Err() != nil {
		return statusInterrupted
	}
	return err
}
