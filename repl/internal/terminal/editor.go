package terminal

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/reeflective/readline"
	"github.com/reeflective/readline/inputrc"

	"queenslab/internal/lexer"
	"queenslab/repl/internal/store"
)

const indent = "    "

// An editor is the line editor, taught Go's indentation and names.
type editor struct {
	*readline.Shell
	folds
	incomplete func(string) bool
	label      string
	typed      string       // the input before the menu of completions opened
	choosing   bool         // a completion from the menu stands in the input
	forced     bool         // Alt-Enter was pressed
	cursorRow  atomic.Int64 // within the input
}

// guardsPipe keeps the file from being closed as garbage.
var guardsPipe os.File //nolint:unused // only its being reachable matters

func (p *terminal) newEditor(history *store.History) *editor {
	// The editor measures the window through os.Stderr, which here is the guard's pipe.
	if !isTerminal(os.Stderr) {
		guardsPipe, *os.Stderr = *os.Stderr, *os.Stdout
	}
	e := &editor{Shell: readline.NewShell(), folds: folds{}, incomplete: p.Incomplete}
	e.PasteTransformer = e.fold
	for option, value := range map[string]any{
		"enable-bracketed-paste": true, "input-meta": true, "output-meta": true, "convert-meta": false,
		"menu-complete-display-prefix": true, "multiline-column": false, "comment-begin": `\x00`,
		// Asking the terminal where its cursor is loses keys that arrive with the answer.
		"cursor-position-probe": false,
	} {
		_ = e.Config.Set(option, value)
	}
	e.Prompt.Primary(func() string { return p.screen.paint(styleStrong, e.label) })
	e.History.Add("history", foldedHistory{history, e.folds})
	e.AcceptMultiline = e.accepts
	e.SyntaxHighlighter = func(line []rune) string {
		e.cursorRow.Store(int64(strings.Count(e.beforeCursor(), "\n")))
		e.choosing = e.Keymap.Local() == "menu-select" && string(line) != e.typed
		if e.Keymap.Local() == "" {
			e.typed = string(line)
		}
		// Down and up again: without the probe, the editor needs spare rows below the input.
		return p.highlight(string(line)) + "\x1bD\x1bD\x1bM\x1bM"
	}
	e.Completer = func(line []rune, cursor int) readline.Completions {
		word, candidates := p.Complete(string(line[:cursor]))
		if word == "" { // the editor would replace everything back to a space, so offer that too
			before := string(line[:cursor])
			word = before[strings.LastIndexAny(before, " \t\n")+1:]
			for i := range candidates {
				candidates[i] = word + candidates[i]
			}
			return completions(word, word, candidates)
		}
		return completions(word, "", candidates)
	}
	e.bindKeys()
	return e
}

func completions(word, hidden string, candidates []string) readline.Completions {
	list := make([]readline.Completion, len(candidates))
	for i, candidate := range candidates {
		list[i] = readline.Completion{Value: candidate, Display: strings.TrimPrefix(candidate, hidden)}
	}
	all := readline.CompleteRaw(list)
	all.PREFIX = word
	return all
}

func (e *editor) bindKeys() {
	stock := e.Keymap.Commands()
	accept, insert, complete, erase := stock["accept-line"], stock["self-insert"], stock["complete"], stock["backward-delete-char"]
	e.Keymap.Register(map[string]func(){
		"accept-line": func() {
			if e.choosing {
				return // Enter takes the completion, and does not run it
			}
			length := e.Line().Len()
			accept()
			if e.Line().Len() == length+1 && strings.HasSuffix(e.beforeCursor(), "\n") {
				e.indentLine()
			}
		},
		"run-block": func() { e.forced = true; accept(); e.forced = false },
		"self-insert": func() {
			key := e.Keys.Caller()
			if len(key) > 0 && strings.ContainsRune("})]", key[0]) && e.inIndentation() {
				e.unindent()
			} else if len(key) > 0 {
				e.alignClause(key[0])
			}
			// The stock command moves the cursor by the width of a character, and so skips past a wide one.
			position, length := e.Cursor().Pos(), e.Line().Len()
			insert()
			e.Cursor().Set(position + e.Line().Len() - length)
		},
		"complete": func() {
			if e.inIndentation() {
				e.Cursor().InsertAt([]rune(indent)...)
			} else {
				complete()
			}
		},
		"backward-delete-char": func() {
			if !e.inIndentation() || !e.unindent() {
				erase()
			}
		},
	})
	for keys, action := range map[string]string{
		`\e[A`: "up-line-or-history", `\eOA`: "up-line-or-history", `\e[B`: "down-line-or-history", `\eOB`: "down-line-or-history",
		`\e\r`: "run-block", `\C-r`: "reverse-search-history", `\C-i`: "complete",
	} {
		for _, keymap := range []string{"emacs", "vi-insert"} {
			sequence := inputrc.Unescape(keys)
			// The editor also knows Escape and a key as one "meta" character, and that binding would win.
			if runes := []rune(sequence); runes[0] == inputrc.Esc {
				delete(e.Config.Binds[keymap], string(inputrc.Enmeta(runes[1]))+string(runes[2:]))
			}
			_ = e.Config.Bind(keymap, sequence, action, false)
		}
	}
}

func (e *editor) beforeCursor() string {
	line := *e.Line()
	return string(line[:min(e.Cursor().Pos(), len(line))])
}

// accepts reports whether Enter runs the input, as against starting a new line in it.
func (e *editor) accepts(line []rune) bool {
	after := strings.TrimSpace(strings.TrimPrefix(string(line), e.beforeCursor()))
	inside := strings.Contains(string(line), "\n") && after != "" && lexer.Depth(e.beforeCursor()) > 0
	return e.forced || !inside && !e.incomplete(e.unfold(string(line)))
}

// inIndentation reports whether only spaces are before the cursor on its line, outside any string.
func (e *editor) inIndentation() bool {
	before := e.beforeCursor()
	_, inString := lexer.Tokens(before)
	return !inString && strings.Trim(before[strings.LastIndexByte(before, '\n')+1:], " \t") == ""
}

func (e *editor) indentLine() {
	if e.inIndentation() {
		e.Cursor().InsertAt([]rune(strings.Repeat(indent, lexer.Depth(e.beforeCursor())))...)
	}
}

func (e *editor) unindent() bool {
	if !strings.HasSuffix(e.beforeCursor(), indent) {
		return false
	}
	end := e.Cursor().Pos()
	e.Line().Cut(end-len(indent), end)
	e.Cursor().Set(end - len(indent))
	return true
}

// alignClause moves "case " and "default:" back under their switch or select, as the last key of each is typed.
func (e *editor) alignClause(key rune) {
	word := map[rune]string{' ': "case", ':': "default"}[key]
	before := e.beforeCursor()
	if word == "" || !strings.HasSuffix(before, "\n"+strings.Repeat(indent, lexer.Depth(before))+word) {
		return
	}
	e.Cursor().Move(-len(word))
	if e.inIndentation() {
		e.unindent()
	}
	e.Cursor().Move(len(word))
}

// above prints over the input and has the editor draw it again below.
func (e *editor) above(print func()) {
	rows := int(e.cursorRow.Load())
	fmt.Fprint(os.Stdout, "\r"+strings.Repeat("\x1b[A", rows)+"\x1b[J")
	print()
	fmt.Fprint(os.Stdout, strings.Repeat("\r\n", rows))
	e.Keys.RequestRefresh()
}
