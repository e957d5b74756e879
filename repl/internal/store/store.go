// Package store keeps what was typed at the prompt: the history of all
// sessions, and a journal of each for use after a crash.
//
// Both are files of JSON records, one to a line, that are only ever appended
// to. A damaged line costs that line alone, and two prompts can share a file.
package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
)

// A record is one line. Readers ignore the fields that they do not know.
type record struct {
	Format int    `json:"format"`
	Input  string `json:"input,omitempty"`
	Ended  string `json:"ended,omitempty"` // in a journal: how the input before ended
	// In a journal: goroutines of that input went on running.
	Lingers bool `json:"lingers,omitempty"`
}

const format = 1

// Dir returns the folder for the user's history and journals, creating it if need be.
func Dir() (string, error) {
	base := os.Getenv("XDG_STATE_HOME")
	var err error
	if base == "" && runtime.GOOS == "windows" {
		base, err = os.UserConfigDir()
	} else if base == "" {
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "state")
	}
	if err != nil {
		return "", err
	}
	dir := filepath.Join(base, "queenslab")
	return dir, os.MkdirAll(dir, 0o700)
}

// SpareDir returns a private folder for journals when Dir cannot be written.
func SpareDir() (string, error) {
	dir := filepath.Join(os.TempDir(), fmt.Sprint("queenslab-", os.Getuid()))
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		return "", fmt.Errorf("%s is not a private folder", dir)
	}
	return dir, nil
}

// appendRecord adds a line in one write, which the system does not interleave with another's.
func appendRecord(path string, r record) error {
	r.Format = format
	line, err := json.Marshal(r)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	if info, err := file.Stat(); err == nil && info.Size() > 0 {
		last := []byte{'\n'}
		_, _ = file.ReadAt(last, info.Size()-1)
		if last[0] != '\n' { // a write was cut short
			line = append([]byte{'\n'}, line...)
		}
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// readRecords returns the whole records in the last limit bytes of a file.
func readRecords(path string, limit int64) (records []record, err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	_, _ = file.Seek(-limit, io.SeekEnd) // fails if the file is shorter, and leaves it at the start
	data, err := io.ReadAll(io.LimitReader(file, limit))
	for line := range bytes.Lines(bytes.TrimPrefix(data, []byte("\uFEFF"))) {
		var r record
		if json.Unmarshal(line, &r) == nil && r.Format > 0 {
			records = append(records, r)
		}
	}
	return records, err
}
