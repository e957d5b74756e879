package terminal

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"

	"queenslab/repl/source"
)

// A style is the parameters of an ANSI colour sequence. The basic colours
// follow the user's theme, so they can be read on light and dark.
type style string

const (
	styleError   style = "31"
	styleString  style = "32"
	styleNote    style = "33"
	styleKeyword style = "35"
	styleLiteral style = "36"
	styleComment style = "2"
	styleStrong  style = "1"
)

// A screen is where everything is printed, by any goroutine.
type screen struct {
	stdout, stderr   io.Writer
	terminal, colour bool

	mu      sync.Mutex
	midLine bool
	// aboveEditor prints without spoiling the line being typed. It is set while one is.
	aboveEditor func(print func())
}

func (s *screen) write(to io.Writer, text string) (n int, err error) {
	if text == "" {
		return 0, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.aboveEditor != nil {
		s.aboveEditor(func() {
			_, err = io.WriteString(to, strings.ReplaceAll(strings.TrimSuffix(text, "\n")+"\n", "\n", "\r\n"))
		})
		return len(text), err
	}
	s.midLine = !strings.HasSuffix(text, "\n")
	return io.WriteString(to, text)
}

func (s *screen) setEditor(above func(print func())) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.aboveEditor = above
}

// endLine moves on from output that left a terminal in the middle of a line.
func (s *screen) endLine() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.terminal && s.midLine {
		_, _ = io.WriteString(s.stdout, "\n")
		s.midLine = false
	}
}

// afterEcho notes that the terminal has echoed ^C on the current line.
func (s *screen) afterEcho() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.midLine = true
}

// A checkedWriter remembers a failure to write, which programs seldom look for.
type checkedWriter struct {
	to  io.Writer
	err atomic.Pointer[error]
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.to.Write(p)
	if err != nil {
		w.err.CompareAndSwap(nil, &err)
	}
	return n, err
}

func (w *checkedWriter) failure() error {
	if err := w.err.Load(); err != nil {
		return fmt.Errorf("output was lost: %w", *err)
	}
	return nil
}

type writerFunc func(text string) (int, error)

func (w writerFunc) Write(p []byte) (int, error) { return w(string(p)) }

func (s *screen) programOutput() io.Writer {
	return writerFunc(func(text string) (int, error) { return s.write(s.stdout, text) })
}

func (s *screen) programErrors() io.Writer {
	return writerFunc(func(text string) (int, error) { return s.write(s.stderr, text) })
}

func (s *screen) paint(how style, text string) string {
	if !s.colour || how == "" {
		return text
	}
	// Line by line, since the editor draws each line for itself.
	on, off := "\x1b["+string(how)+"m", "\x1b[0m"
	return on + strings.ReplaceAll(text, "\n", off+"\n"+on) + off
}

// say prints lines of the prompt's own, which are results and not remarks.
func (s *screen) say(text string) { s.sayStyled(source.Printable(text)) }

// sayStyled lets control characters through.
func (s *screen) sayStyled(text string) {
	s.endLine()
	_, _ = s.write(s.stdout, strings.TrimSuffix(text, "\n")+"\n")
}

func (s *screen) note(text string) {
	s.endLine()
	_, _ = s.write(s.stderr, s.paint(styleNote, "note:")+" "+source.Printable(text)+"\n")
}

// error colours the lines that say what is wrong, and leaves quoted code plain.
func (s *screen) error(err error) {
	var out strings.Builder
	for line := range strings.SplitSeq(source.Printable(err.Error()), "\n") {
		if !strings.HasPrefix(line, "    ") {
			line = s.paint(styleError, line)
		}
		out.WriteString(line + "\n")
	}
	s.endLine()
	_, _ = s.write(s.stderr, out.String())
}
