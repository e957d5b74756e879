// Package worker is the Go behind a live page: it answers the page's requests.
// Nothing here is particular to a browser, which is left to package wasm.
package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/site/highlight"
	"queenslab/queens/draw/figure"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A request holds the whole notebook as it is on the screen, so a worker that has just started knows all it needs.
type request struct {
	N      int    // names the request in its reply
	Op     string // what is wanted
	Cells  []mark.Cell
	Sheet  string // the assignment in a worksheet's metadata
	Prompt bool   // the cells are inputs to the prompt
	At     int    // the cell in question
	Text   string
	File   []byte
}

// A message is the reply to request N, or else news of the running cell.
type message struct {
	N     int           `json:"n,omitempty"`
	Event *runner.Event `json:"event,omitempty"`
	Asks  bool          `json:"asks,omitempty"` // for a line of input

	Error   string   `json:"error,omitempty"`
	Cell    int      `json:"cell,omitempty"` // with Line, where the error is, from 1
	Line    int      `json:"line,omitempty"`
	Text    string   `json:"text,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Done    []string `json:"done,omitempty"`   // the questions whose checks all pass
	Partly  []string `json:"partly,omitempty"` // those that pass here, and also have hidden tests
}

// A cellVersion holds all on which the reading of a cell depends. Its name comes from its index.
type cellVersion struct {
	id, source string
	index      int
}

// A Worker serves one page.
type Worker struct {
	page   Page
	post   func(message)
	runner *runner.Runner
	grader mark.Grader
	read   map[cellVersion]*notebook.Cell // the cells of the last request

	busy sync.Mutex // held by the request that uses the runner or the marker
	mu   sync.Mutex
	stop map[int]context.CancelFunc
}

// A Page is what a worker needs of the browser.
type Page interface {
	Post(json string)
	// SetFilesAside leaves only the page's own data files in the working folder, until the reader's are brought back.
	SetFilesAside() (bringBack func())
}

// New returns the worker for a page.
func New(page Page) *Worker {
	w := &Worker{stop: map[int]context.CancelFunc{}, page: page}
	w.grader.Engine = w.runCheck
	w.post = func(m message) {
		text, _ := json.Marshal(m) // a display holds only strings
		page.Post(string(text))
	}
	w.runner = runner.New(func() bool {
		w.runner.Output.Flush()
		w.post(message{Asks: true})
		return true
	})
	return w
}

// Take starts on a request, and does not wait for it.
func (w *Worker) Take(text string) {
	var r request
	err := json.Unmarshal([]byte(text), &r)
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case err != nil:
		w.post(message{N: r.N, Error: err.Error()})
	case r.Op == "stop":
		if stop := w.stop[r.N]; stop != nil {
			stop()
		}
	case r.Op == "input":
		w.runner.Type(r.Text)
	default:
		ctx, stop := context.WithCancel(context.Background())
		w.stop[r.N] = stop
		go func() {
			reply := w.answer(ctx, r)
			w.mu.Lock()
			delete(w.stop, r.N)
			w.mu.Unlock()
			stop()
			reply.N = r.N
			w.post(reply)
		}()
	}
}

func (w *Worker) answer(ctx context.Context, r request) message {
	switch r.Op {
	case "colour":
		return message{Text: highlight.Code("go", r.Text)}
	case "terminal":
		return message{Text: highlight.Terminal(r.Text)}
	case "picture":
		return message{Text: figure.SVG(r.Text)}
	case "open":
		nb, err := ipynb.Parse(r.File)
		if err != nil {
			return message{Error: err.Error()}
		}
		return message{Text: string(nb.Marshal())}
	}
	w.busy.Lock()
	defer w.busy.Unlock()
	switch r.Op {
	case "wait": // for the requests before it
		return message{}
	case "warm":
		warm(ctx)
		return message{}
	case "complete":
		w.arrange(r)
		word, choices := w.runner.Complete(r.Cells[r.At].ID, r.Cells[r.At].Source, len(r.Text))
		return message{Text: word, Choices: choices}
	case "total":
		result, _, err := w.mark(ctx, r)
		if err != nil {
			return message{Error: err.Error()}
		}
		return total(result, r.Sheet)
	}
	return w.run(ctx, r)
}

// total words a result, and says where hidden tests may make the teacher's differ.
func total(result mark.Result, sheet string) message {
	hidden := map[string]bool{}
	if assignment, err := mark.ReadMetadata(sheet); err == nil { // marking has refused one that cannot be read
		for _, c := range assignment.Checks {
			if c.HiddenTestsCut {
				hidden[c.Name] = true
			}
		}
	}
	reply := message{Text: fmt.Sprintf("%v/%v", result.Total(), result.OutOf())}
	if !result.Certain() {
		reply.Text += " (not certain)"
	}
	if len(hidden) > 0 {
		reply.Text += " before hidden tests"
	}
	for _, q := range result.Questions {
		switch {
		case !q.Passed():
		case !hidden[q.Name]:
			reply.Done = append(reply.Done, q.Name)
		case q.Marks > 0:
			reply.Partly = append(reply.Partly, q.Name)
		}
	}
	return reply
}

func (w *Worker) mark(ctx context.Context, r request) (result mark.Result, summary string, err error) {
	return master.HandIn(ctx, &w.grader, mark.Work{Metadata: r.Sheet, Cells: r.Cells})
}

// runCheck gives each program just the teacher's files, as grade does.
func (w *Worker) runCheck(ctx context.Context, p *notebook.Program, stdin string, stdout io.Writer) error {
	bringBack := w.page.SetFilesAside()
	defer bringBack()
	return mark.OnYaegi(nil)(ctx, p, stdin, stdout)
}

// warm runs a small program apart from the reader's. A browser compiles each part of Go at its
// first use, and this has that done while they are still typing.
func warm(ctx context.Context) {
	const program = "%%\nfor _, n := range []int{4} {\n\tboard, _ := queens.Solve(n)\n\tfmt.Println(board)\n\tshow.Board(board)\n}"
	r := runner.New(func() bool { return false })
	r.Output.Begin(runner.ForBrowser, func(runner.Event) {})
	defer r.Output.End()
	_ = r.Run(ctx, "", &source.Source{Name: "warm-up", Text: program}) // it has only to be tried
}

func sourceOf(r request, i int) *source.Source {
	return &source.Source{Name: fmt.Sprint("cell ", i+1), Text: source.Clean(r.Cells[i].Source)}
}

// arrange orders the cells as the marker does: by when they last ran, after those that never did.
// Of the latter, one above the cell in question counts before one below it.
func (w *Worker) arrange(r request) {
	var order []int
	for step := range r.Cells {
		if i := (r.At + 1 + step) % len(r.Cells); r.Cells[i].Type == "code" && !r.Prompt {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(r.Cells[a].Count, r.Cells[b].Count) })
	var ids []string
	var cells []*notebook.Cell
	read := map[cellVersion]*notebook.Cell{}
	for _, i := range order {
		version := cellVersion{r.Cells[i].ID, r.Cells[i].Source, i}
		c := w.read[version]
		if c == nil {
			c = notebook.Read(sourceOf(r, i))
		}
		read[version] = c
		ids = append(ids, version.id)
		cells = append(cells, c)
	}
	w.read = read
	w.runner.Notebook.Arrange(ids, cells)
}

func (w *Worker) run(ctx context.Context, r request) message {
	w.runner.Output.Begin(runner.ForBrowser, func(e runner.Event) { w.post(message{Event: &e}) })
	w.runner.HandIn = func(ctx context.Context) error {
		_, summary, err := w.mark(ctx, r)
		if err == nil {
			w.runner.Output.Print("stdout", summary+"\nUse “Download notebook” above, and hand in that file. For a paper copy, print this page.\n")
		}
		return err
	}
	var err error
	w.arrange(r)
	if r.Prompt {
		err = w.runner.Enter(ctx, sourceOf(r, r.At))
	} else {
		err = w.runner.Run(ctx, r.Cells[r.At].ID, sourceOf(r, r.At))
	}
	w.runner.Output.End()
	if err == nil {
		return message{}
	}
	text, at := runner.Explain(err)
	reply := message{Error: text}
	if at.Source != nil && !errors.Is(err, runner.ErrInterrupted) {
		reply.Line, _ = at.Place()
		_, _ = fmt.Sscanf(at.Source.Name, "cell %d", &reply.Cell) // a library's line is in no cell
	}
	return reply
}
