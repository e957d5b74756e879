package eval_test

import (
	"bytes"
	"strings"
	"sync"
	"testing"

	"queenslab/repl/internal/eval"
	"queenslab/repl/source"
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
	if err := s.Eval(s.tb.Context(), &source.Source{Name: "input", Text: input}); err != nil {
		s.tb.Fatalf("%s\n%v", input, err)
	}
	return s.output()
}

func TestReflectRefusesWhatItCannotAnswer(t *testing.T) {
	s := newSession(t)
	s.must("type T struct{ X int }")
	for input, refused := range map[string]string{
		`reflect.TypeOf(T{}).NumMethod()`:                                  "reflect.Type.NumMethod",
		`reflect.ValueOf(T{}).Method(0)`:                                   "reflect.Value.Method",
		`reflect.ValueOf(&T{}).UnsafePointer()`:                            "reflect.Value.UnsafePointer",
		`reflect.New(reflect.TypeOf(T{}))`:                                 "reflect.New",
		`any(reflect.TypeOf(T{})).(interface{ NumMethod() int })`:          "NumMethod",
		`reflect.ValueOf(bufio.NewWriter(os.Stdout)).Elem().Field(3)`:      "the unexported fields of bufio.Writer",
		`reflect.ValueOf(reflect.ValueOf(T{})).Field(0)`:                   "the unexported fields of reflect.Value",
		`reflect.ValueOf(reflect.TypeOf(T{}))`:                             "reflect.ValueOf on a *reflect.rtype",
		`v := reflect.ValueOf(errors.New("")).Elem(); v.Set(v)`:            "setting a errors.errorString",
		`reflect.ValueOf(new(error)).Elem().Set(reflect.ValueOf(T{X: 1}))`: "from a main.T to a error",
	} {
		err := s.Eval(t.Context(), &source.Source{Name: "input", Text: input})
		if err == nil || !strings.Contains(err.Error(), refused) || !strings.Contains(err.Error(), "is not supported") {
			t.Errorf("%s gives %v", input, err)
		}
	}
}

func TestAMethodThatWasWrittenOutCanBeRedefined(t *testing.T) {
	s := newSession(t)
	s.must("type Shape interface{ Area() int }; type Box struct{ W int }; func (b Box) Area() int { return b.W }")
	s.must("func total(shapes ...Shape) (sum int) { for _, s := range shapes { sum += s.Area() }; return sum }")
	s.must("total(Box{2}, Box{3})")
	s.must("func (b Box) Area() int { return b.W * b.W }")
	s.must("type Dot struct{}; func (Dot) Area() int { return 100 }")
	if got := s.must("total(Box{2}, Box{3}, Dot{})"); got != "113\n" {
		t.Errorf("got %s, want 4 + 9 + 100", got)
	}
}
