package eval_test

import (
	"bytes"
	"strings"
	"sync"
	"testing"

	"queenslab/repl/cell"
	"queenslab/repl/internal/eval"
)

// A session collects standard output and standard error together, as go test/run does.
type session struct {
	*eval.Session
	tb  testing.TB
	mu  sync.Mutex
	out bytes.Buffer
}

func newSession(tb testing.TB) *session { return sessionWith(tb, eval.Options{}) }

// sessionWith takes only the options that look into the evaluator.
func sessionWith(tb testing.TB, window eval.Options) *session {
	s := &session{tb: tb}
	s.Session = eval.New(eval.Options{
		Stdin: strings.NewReader(""), Stdout: s, Stderr: s, Args: []string{"program"}, Listing: window.Listing, Plain: window.Plain,
		Note:   func(note string) { _, _ = s.Write([]byte("note: " + note + "\n")) },
		Report: func(err error) { _, _ = s.Write([]byte("background: " + err.Error() + "\n")) },
	})
	tb.Cleanup(func() { s.StopAll() })
	return s
}

func (s *session) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Write(p)
}

// output returns what was written since it was last called.
func (s *session) output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.out.Reset()
	return s.out.String()
}

func (s *session) must(input string) string {
	s.tb.Helper()
	if err := s.Eval(s.tb.Context(), &cell.Source{Name: "input", Text: input}); err != nil {
		s.tb.Fatalf("%s\n%v", input, err)
	}
	return s.output()
}
