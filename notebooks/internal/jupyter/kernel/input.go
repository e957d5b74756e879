package kernel

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"path/filepath"
	"time"

	"queenslab/notebooks/internal/jupyter/wire"
	"queenslab/notebooks/internal/turns"
	"queenslab/repl/notebook"
)

// keyboardImport has a compiled program ask for its standard input as it would on yaegi.
const keyboardImport = `_ "queenslab/notebooks/show/keyboard"`

// listeningTime is how long GoNB gets to start listening for an answer. It does that only after it has
// asked, gives no sign of it, and drops an answer that comes sooner, as a script's can.
const listeningTime = 250 * time.Millisecond

// prompt asks the person at the running cell to type a line, and reports whether there is one to ask.
func (k *kernel) prompt(question any) bool {
	r := k.current()
	k.runner.Output.Flush()
	return r.Interactive && k.stdin.Post(r.Answer("input_request", question)) == nil
}

// promptForGoNB passes on a question of GoNB's own, unless its cell has ended meanwhile.
func (k *kernel) promptForGoNB(m wire.Message) {
	asker := k.current().ID
	time.AfterFunc(listeningTime, func() {
		if k.current().ID == asker {
			k.prompt(m.Content)
		}
	})
}

// takeAnswer tells both who may have asked. The one that did not ignores it.
func (k *kernel) takeAnswer(m wire.Message) {
	if k.gonb != nil {
		k.gonb.forward(m)
	}
	var answer struct{ Value string }
	_ = json.Unmarshal(m.Content, &answer)
	k.runner.Type(answer.Value)
}

// needsKeyboard reports whether a program reads standard input, and leaves the asking to us.
func needsKeyboard(p *notebook.Program) bool {
	reads := p.Uses("os", "Stdin") || p.Uses("fmt", "Scan", "Scanf", "Scanln")
	asks := p.Uses("github.com/janpfeifer/gonb/gonbui", "RequestInput")
	return reads && !asks
}

// serveKeyboard answers package keyboard, in the program that GoNB runs in dir.
// Jupyter's Stop does not end it, or the program would take that for the end of its input and go on.
func (g *gonb) serveKeyboard(dir string) (stop func(), err error) {
	listener, err := net.Listen("unix", filepath.Join(dir, turns.Keyboard))
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		for {
			program, err := listener.Accept()
			if err != nil {
				return
			}
			go g.sendLines(ctx, program)
		}
	}()
	return func() {
		cancel()
		_ = listener.Close()
	}, nil
}

// sendLines answers each byte from the program with a line. Hanging up is the end of its input.
func (g *gonb) sendLines(ctx context.Context, program net.Conn) {
	defer func() { _ = program.Close() }()
	for {
		if _, err := program.Read(make([]byte, 1)); err != nil {
			return
		}
		line, err := g.owner.runner.AskLine(ctx)
		if err != nil {
			return
		}
		_, _ = io.WriteString(program, line) // if the program has ended, the next read says so
	}
}
