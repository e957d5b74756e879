package terminal

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"queenslab/repl/internal/store"
)

// The line editor cannot scroll, so text that is taller than the window stands
// in it as a label. No label is Go: a damaged one is an error, never a comment.
type folds map[string]string // label → text

func (f folds) fold(text string) string {
	lines := strings.Count(strings.TrimRight(text, "\n"), "\n") + 1
	if _, rows, err := term.GetSize(int(os.Stdout.Fd())); err != nil || lines < max(rows-2, 4) {
		return text
	}
	for i := 1; ; i++ {
		label := fmt.Sprintf("«block %d: %d lines»", i, lines)
		if known, taken := f[label]; !taken || known == text {
			f[label] = text
			return label
		}
	}
}

func (f folds) unfold(line string) string {
	for label, text := range f {
		line = strings.ReplaceAll(line, label, text)
	}
	return line
}

// A foldedHistory stores whole inputs, and recalls tall ones folded.
type foldedHistory struct {
	*store.History
	folds
}

func (h foldedHistory) Write(line string) (int, error) { return h.History.Write(h.unfold(line)) }

func (h foldedHistory) GetLine(i int) (string, error) {
	text, err := h.History.GetLine(i)
	return h.fold(text), err
}
