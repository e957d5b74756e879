package store

import (
	"errors"
	"os"
	"path/filepath"
)

// historyBytes is how much of the end of the history file is recalled.
const historyBytes = 1 << 20

// A History holds whole inputs, oldest first, for the line editor.
type History struct {
	path   string // empty if it is kept in memory only
	inputs []string
}

// OpenHistory reads the history in dir. If that cannot be kept, it returns the
// reason along with a history that lasts for this session.
func OpenHistory(dir string) (*History, error) {
	h, path := new(History), filepath.Join(dir, "history.jsonl")
	records, _ := readRecords(path, historyBytes)
	for _, r := range records {
		if r.Input != "" {
			h.inputs = append(h.inputs, r.Input)
		}
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err == nil {
		err = errors.Join(file.Close(), os.Chmod(path, 0o600))
	}
	if err == nil {
		h.path = path
	}
	return h, err
}

// Write adds an input.
func (h *History) Write(input string) (int, error) {
	h.inputs = append(h.inputs, input)
	if h.path == "" {
		return len(h.inputs), nil
	}
	return len(h.inputs), appendRecord(h.path, record{Input: input})
}

// GetLine returns input i.
func (h *History) GetLine(i int) (string, error) {
	if i < 0 || i >= len(h.inputs) {
		return "", errors.New("no such input in the history")
	}
	return h.inputs[i], nil
}

// Len returns the number of inputs.
func (h *History) Len() int { return len(h.inputs) }

// Dump returns all the inputs.
func (h *History) Dump() any { return h.inputs }
