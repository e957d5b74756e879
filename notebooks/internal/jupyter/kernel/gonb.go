package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/jupyter/wire"
	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// gonb is the engine that has an unmodified GoNB compile and run each program.
type gonb struct {
	owner   *kernel
	start   func() (*client.Session, error)
	session atomic.Pointer[client.Session] // nil until it has started
	started chan struct{}
}

// startGoNB does not wait, so that Tab works at once. GoNB's widgets find Jupyter by the name of the connection file.
func startGoNB(owner *kernel, launch client.Launcher, connectionName string) *gonb {
	g := &gonb{owner: owner, started: make(chan struct{}), start: func() (*client.Session, error) {
		return client.StartAs(context.Background(), launch, "", connectionName)
	}}
	go func() {
		defer close(g.started)
		s, _ := g.start() // the first cell tries again, and says what went wrong
		g.session.Store(s)
	}()
	return g
}

// ready returns a running GoNB.
func (g *gonb) ready() (*client.Session, error) {
	<-g.started
	if s := g.session.Load(); s != nil {
		select {
		case <-s.Process.Done(): // it died between two cells, which is no failure of the next
			g.close()
		default:
		}
	}
	if g.session.Load() == nil {
		s, err := g.start()
		if err != nil {
			return nil, fmt.Errorf("GoNB: %w\nRun \"queenslab doctor\" in a terminal", err)
		}
		g.session.Store(s)
	}
	return g.session.Load(), nil
}

func (g *gonb) close() {
	<-g.started
	if s := g.session.Swap(nil); s != nil {
		s.Close()
	}
}

// folder returns the one in which GoNB builds cells.
func (g *gonb) folder() (string, error) {
	s, err := g.ready()
	if err != nil {
		return "", err
	}
	modules, _ := filepath.Glob(filepath.Join(s.Scratch.Dir, "gonb_*", "go.mod"))
	if modules == nil {
		return "", errors.New("GoNB's temporary folder has been deleted: restart the kernel")
	}
	return filepath.Dir(modules[0]), nil
}

// forward passes on a line of input, or a widget's message.
func (g *gonb) forward(m wire.Message) {
	if s := g.session.Load(); s != nil && m.Kind == "input_reply" {
		_ = s.Stdin.Post(m.Unrouted())
	} else if s != nil {
		_ = s.Shell.Post(m.Unrouted())
	}
}

func (g *gonb) Obey(ctx context.Context, src *source.Source, commands []notebook.Command) error {
	var lines []string
	for _, command := range commands {
		if command.TakesCell() {
			command.End = len(src.Text)
		}
		lines = append(lines, src.Text[command.Start:command.End])
	}
	errorText, err := g.execute(ctx, strings.Join(lines, "\n"), func(text string) { g.owner.runner.Output.Print("stderr", text) })
	if err == nil && errorText != "" {
		err = errors.New(errorText)
	}
	return err
}

// execute has GoNB run some text as a cell, and returns the text of its error, if any.
func (g *gonb) execute(ctx context.Context, code string, stderr func(string)) (errorText string, err error) {
	s, err := g.ready()
	err = errors.Join(err, ctx.Err())
	if err != nil {
		return "", err
	}
	done := make(chan struct{})
	defer close(done)
	defer context.AfterFunc(ctx, func() { interrupt(s, done) })()
	output := &g.owner.runner.Output
	inOrder := merger{stdout: stream{write: func(text string) { output.Print("stdout", text) }}, stderr: stream{write: stderr}, display: output.Display}
	defer inOrder.end()
	request := client.ExecuteRequest(code, g.owner.current().Interactive)
	reply, err := s.Ask(context.Background(), request, func(m wire.Message) error {
		g.relay(m, request.ID, &inOrder)
		return nil
	})
	if err != nil {
		g.close()
		return "", fmt.Errorf("GoNB: %w. It starts again with the next cell, and your declarations are kept", err)
	}
	var outcome struct{ Evalue string }
	err = json.Unmarshal(reply.Content, &outcome)
	return outcome.Evalue, errors.Join(err, ctx.Err())
}

// interrupt asks politely, and then kills: GoNB would wait five seconds for a program, and to the end for the compiler.
func interrupt(s *client.Session, done <-chan struct{}) {
	_ = s.Control.Post(wire.New("interrupt_request", wire.Fields{}))
	for patience := time.Second; ; patience = 100 * time.Millisecond {
		select {
		case <-done:
			return
		case <-time.After(patience):
			s.Process.KillChildren()
		}
	}
}

// relay passes on a message that GoNB sent while it ran the request with the given ID.
func (g *gonb) relay(m wire.Message, requestID string, inOrder *merger) {
	var content struct {
		Name, Text     string
		Data, Metadata wire.Fields
		Transient      struct {
			ID string `json:"display_id"`
		}
	}
	_ = json.Unmarshal(m.Content, &content)
	switch m.Kind {
	case "stream":
		inOrder.print(content.Name, content.Text)
	case "display_data", "update_display_data", "execute_result":
		if _, isMark := content.Data[turns.InPipe]; !isMark {
			inOrder.fromPipe(func() {
				inOrder.display(runner.Event{Data: content.Data, Metadata: content.Metadata, ID: content.Transient.ID})
			})
		} else if m.Parent == requestID { // the last mark of the cell before can come late
			inOrder.fromPipe(nil)
		}
	case "input_request":
		g.owner.promptForGoNB(m)
	case "comm_open", "comm_msg", "comm_close":
		inOrder.fromPipe(func() {
			g.owner.runner.Output.Flush() // the widget must be there before it is spoken to
			_ = g.owner.iopub.Post(m.Unrouted())
		})
	}
}

// A suggestion is gopls's answer to a completion or an inspection.
type suggestion struct {
	Matches []string
	Data    wire.Fields
}

// assist asks GoNB's gopls, which alone knows the packages that the evaluator lacks. JupyterLab waits a second at most.
func (g *gonb) assist(r request) (answer suggestion) {
	s := g.session.Load()
	if s == nil {
		return answer
	}
	imports := strings.Join(regexp.MustCompile(`(?m)^import .*\n`).FindAllString(g.owner.runner.Overview("", "").Text, -1), "")
	ctx, cancel := context.WithTimeout(r.ctx, 600*time.Millisecond)
	defer cancel()
	question := wire.Fields{"code": imports + r.Code, "cursor_pos": utf8.RuneCountInString(imports) + r.Cursor, "detail_level": 0}
	if reply, err := s.Ask(ctx, wire.New(r.Kind, question), func(wire.Message) error { return nil }); err == nil {
		_ = json.Unmarshal(reply.Content, &answer)
	}
	return answer
}
