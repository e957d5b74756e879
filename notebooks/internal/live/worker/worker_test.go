package worker

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"queenslab/notebooks/internal/marking/mark"
)

// A page has a worker run its cells.
type page struct {
	worker   *Worker
	messages chan string
	cells    []mark.Cell
	runs     int
	isPrompt bool
}

func newPage(sources ...string) *page {
	p := &page{messages: make(chan string, 100)}
	p.worker = New(p)
	for i, source := range sources {
		p.cells = append(p.cells, mark.Cell{ID: fmt.Sprint(i), Type: "code", Source: source})
	}
	return p
}

func (p *page) Post(text string) { p.messages <- text }

func (p *page) SetFilesAside() func() { return func() {} }

func (p *page) want(t *testing.T, at int, want string) {
	t.Helper()
	p.runs++
	p.cells[at].Count = p.runs
	text, _ := json.Marshal(request{N: p.runs, Op: "run", Cells: p.cells, At: at, Prompt: p.isPrompt})
	p.worker.Take(string(text))
	got := ""
	for m := (message{}); m.N == 0; got += m.Error {
		m = (message{})
		if json.Unmarshal([]byte(<-p.messages), &m) == nil && m.Event != nil {
			got += m.Event.Text
		}
	}
	if !strings.Contains(got, want) {
		t.Errorf("cell %d gives %q, want %q", at+1, got, want)
	}
}

func TestTheNearestDeclarationAboveCountsUntilAnotherIsRun(t *testing.T) {
	p := newPage(`const s = "far"`, `const s = "near"`, "%%\nfmt.Println(s)", `const s = "below"`)
	p.want(t, 2, "near\n")
	p.want(t, 3, "")
	p.want(t, 2, "below\n")
	p.cells = p.cells[:3]
	p.want(t, 2, "near\n")
}

func TestValuesLastAndErrorsFollowACellThatMoves(t *testing.T) {
	p := newPage("func half(n int) int { return 1 / n }", "x := 41", "x++\nfmt.Println(x)", "%%\nhalf(0)")
	p.want(t, 1, "")
	p.want(t, 3, "cell 1:1: panic")
	p.cells = append([]mark.Cell{{ID: "new", Type: "markdown"}}, p.cells...)
	p.want(t, 3, "42\n")
	p.want(t, 4, "cell 2:1: panic")
}

func TestThePlaygroundTakesACellFromALesson(t *testing.T) {
	p := newPage("func twice(n int) int { return 2 * n }", "import \"fmt\"\n\nconst n = 21\n\n%%\nx := twice(n)\nfmt.Println(x)", "%%\nfmt.Println(y)")
	p.isPrompt = true
	p.want(t, 0, "")
	p.want(t, 1, "42\n")
	p.want(t, 2, "cell 3:2:13: undefined: y")
}

func TestAWaitLastsUntilTheWorkerIsFree(t *testing.T) {
	p := newPage()
	next := func() (m message) {
		if err := json.Unmarshal([]byte(<-p.messages), &m); err != nil {
			t.Fatal(err)
		}
		return m
	}
	p.worker.busy.Lock()
	p.worker.Take(`{"n": 1, "op": "wait"}`)
	for range 10 {
		p.worker.Take(`{"n": 2, "op": "colour"}`)
		if m := next(); m.N != 2 {
			t.Fatalf("a busy worker gives %+v", m)
		}
	}
	p.worker.busy.Unlock()
	if m := next(); m.N != 1 || m.Error != "" {
		t.Errorf("a free worker gives %+v", m)
	}
}

func TestATotalSaysThatItLeavesOutHiddenTests(t *testing.T) {
	result := mark.Result{Questions: []mark.Question{
		{Name: "open", Marks: 1, OutOf: 1, Shares: []float64{1}},
		{Name: "mixed", Marks: 1, OutOf: 1, Shares: []float64{1}},
		{Name: "secret", OutOf: 1, HiddenMarks: 1},
	}}
	reply := total(result, `{"format": 2, "checks": [{"name": "open"}, {"name": "mixed", "hidden": true}, {"name": "secret", "hidden": true}]}`)
	if got, want := fmt.Sprint(reply.Text, reply.Done, reply.Partly), "2/3 before hidden tests[open] [mixed]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
