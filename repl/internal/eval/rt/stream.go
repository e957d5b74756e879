package rt

import (
	"context"
	"io"
	"os"
)

// Files are what a program starts with as os.Stdin, os.Stdout and os.Stderr. They only stand for the machine's streams.
type Files struct{ Stdin, Stdout, Stderr *os.File }

// Stream returns what reading or writing the file really reaches.
func (m *Machine) Stream(file *os.File) io.ReadWriter { return stream{m, file} }

type stream struct {
	m    *Machine
	file *os.File
}

func (s stream) Write(p []byte) (int, error) {
	if program := s.m.program.Load(); program != nil && program.ctx.Err() != nil {
		return 0, os.ErrClosed
	}
	switch s.file {
	case s.m.Files.Stdout:
		return s.m.Stdout.Write(p)
	case s.m.Files.Stderr:
		return s.m.Stderr.Write(p)
	}
	return s.file.Write(p)
}

func (s stream) Read(p []byte) (int, error) {
	if s.file != s.m.Files.Stdin {
		return s.file.Read(p)
	}
	r, ok := s.m.Stdin.(ContextReader)
	if !ok {
		return s.m.Stdin.Read(p)
	}
	n, err := r.ReadContext(s.m.foregroundJob().ctx, p)
	if err == context.Canceled { //nolint:errorlint // it comes straight from the context
		panic(unwinding{}) // a bufio.Scanner would keep the error for good
	}
	return n, err
}
