package terminal

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/reeflective/readline"
	"golang.org/x/term"

	"queenslab/repl/diagnostic"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/prompt"
	"queenslab/repl/internal/store"
	"queenslab/repl/source"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

const banner = `Queens Lab: a Go prompt. Three things to try:
  queens.Solve(8)       solve the puzzle
  :demo                 tour the homework
  :help                 list the commands`

// converse is the prompt on a terminal.
func (p *terminal) converse() error {
	plain := os.Getenv("TERM") == "dumb"
	p.interactive, p.screen.terminal, p.screen.colour = true, true, !plain && os.Getenv("NO_COLOR") == ""
	p.screen.say(banner)
	p.openStore()
	read := p.readPlain
	if !plain {
		read = p.editorReader()
	}
	for number := 1; ; {
		p.screen.endLine()
		text, err := read(fmt.Sprintf("go %d> ", number))
		switch {
		case errors.Is(err, readline.ErrInterrupt):
			p.interruptIdle(text)
			continue
		case errors.Is(err, io.EOF):
			return p.leave()
		case err != nil:
			return fmt.Errorf("the terminal cannot be read: %w", err) // the journal stays
		}
		src := &source.Source{Name: fmt.Sprint("input ", number), Text: source.Clean(text)}
		if strings.TrimSpace(text) != "" {
			number++
		}
		select {
		case <-p.interrupts: // a Ctrl-C that came too late for the last input
		default:
		}
		began := time.Now()
		err = p.interruptible(func(ctx context.Context) error { return p.Enter(ctx, src) })
		took := time.Since(began)
		if errors.Is(err, eval.ErrInterrupted) {
			p.screen.afterEcho()
		}
		if p.settle(err) != nil {
			return p.leave()
		}
		if _, crashed := errors.AsType[*diagnostic.Crash](err); crashed && !prompt.IsCommand(text) {
			p.screen.sayStyled(p.screen.paint(styleComment, "(:step runs it again, and shows the variables as they were)"))
		}
		p.mentionFast(text, took)
	}
}

func (p *terminal) leave() error {
	p.StopAll()
	_ = p.journal.Remove() // if that fails, the next prompt offers to replay it
	return nil
}

// interruptIdle is Ctrl-C while nothing runs in the foreground.
func (p *terminal) interruptIdle(typed string) {
	if typed != "" {
		return
	}
	if stopped := p.StopAll(); stopped > 0 {
		p.screen.say("Stopped " + prompt.Plural(stopped, "goroutine") + ".")
	} else {
		p.screen.say("Ctrl-D or :quit leaves the prompt.")
	}
}

func (p *terminal) openStore() {
	p.history = new(store.History)
	dir, err := store.Dir()
	if err == nil {
		p.history, err = store.OpenHistory(dir)
	}
	if err != nil {
		p.screen.note(fmt.Sprintf("history will not be kept after this session: %v", err))
		dir, err = store.SpareDir()
		if err != nil {
			return
		}
	}
	p.stateDir = dir
	if lost := store.FindLost(dir); lost != nil && lost.New && len(lost.Inputs) > 0 {
		p.screen.note(fmt.Sprintf("the last prompt ended abruptly; :replay runs its %s again", prompt.Plural(len(lost.Inputs), "input")))
	}
	p.journal, err = store.NewJournal(dir)
	p.keep(err)
}

// remember adds to the history what did not come through the line editor.
func (p *terminal) remember(input string) { _, _ = p.history.Write(input) }

func (p *terminal) editorReader() func(label string) (string, error) {
	e := p.newEditor(p.history)
	return func(label string) (string, error) {
		e.label = label
		p.stdin.editing.Store(true)
		p.screen.setEditor(e.above)
		defer p.stdin.editing.Store(false)
		defer p.screen.setEditor(nil)
		line, err := e.Readline()
		return e.unfold(line), err
	}
}

// readPlain serves a terminal that cannot move its cursor.
func (p *terminal) readPlain(label string) (text string, err error) {
	err = p.interruptible(func(ctx context.Context) error {
		for first := true; first || p.Incomplete(text); first = false {
			fmt.Fprint(p.screen.stdout, label)
			line, err := p.stdin.readLine(ctx)
			if err != nil {
				fmt.Fprintln(p.screen.stdout)
				return err
			}
			text, label = text+line, strings.Repeat(" ", len(label))
		}
		return nil
	})
	if errors.Is(err, context.Canceled) {
		return text, readline.ErrInterrupt
	}
	if input := strings.TrimSpace(text); input != "" {
		p.remember(input)
	}
	return text, err
}
