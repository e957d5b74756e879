package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// A Journal records a session's inputs as they run, and is removed when the
// session ends in good order. Its lock tells a live session from a dead one.
// A nil Journal records nothing.
type Journal struct {
	path string
	lock *flock.Flock
}

const (
	journalBytes = 64 << 20
	journalsKept = 20

	fresh     = ".jsonl"
	announced = ".announced.jsonl"
)

func lockOf(path string) *flock.Flock {
	return flock.New(strings.TrimSuffix(strings.TrimSuffix(path, announced), fresh) + ".lock")
}

// NewJournal starts a journal in dir.
func NewJournal(dir string) (*Journal, error) {
	name := fmt.Sprintf("journal-%s-%d%s", time.Now().UTC().Format("20060102T150405.000"), os.Getpid(), fresh)
	j := &Journal{path: filepath.Join(dir, name)}
	j.lock = lockOf(j.path)
	if _, err := j.lock.TryLock(); err != nil {
		return nil, err
	}
	return j, j.Clear()
}

// Clear forgets the inputs so far.
func (j *Journal) Clear() error {
	if j == nil {
		return nil
	}
	return os.WriteFile(j.path, nil, 0o600)
}

// Begin records an input that is about to run.
func (j *Journal) Begin(input string) error { return j.add(record{Input: input}) }

// End records that the input stopped, whether it would stop again, and whether its goroutines went on.
func (j *Journal) End(repeatable, lingers bool) error {
	if repeatable {
		return j.add(record{Ended: "finished", Lingers: lingers})
	}
	return j.add(record{Ended: "stopped"})
}

func (j *Journal) add(r record) error {
	if j == nil {
		return nil
	}
	return appendRecord(j.path, r)
}

// Remove deletes the journal.
func (j *Journal) Remove() error {
	if j == nil {
		return nil
	}
	return errors.Join(os.Remove(j.path), j.lock.Close(), os.Remove(j.lock.Path()))
}

// A Lost session is one that ended without removing its journal.
type Lost struct {
	*Journal
	Inputs  []Input // those that finished
	Running string  // the one under way at the end, if any
	New     bool    // no prompt has found it before
}

// An Input is one that finished.
type Input struct {
	Text    string
	Lingers bool // its goroutines went on running
}

// FindLost returns the newest lost session in dir, or nil. It removes empty ones, and the oldest of very many.
func FindLost(dir string) (newest *Lost) {
	entries, _ := os.ReadDir(dir)
	kept := 0
	for _, entry := range slices.Backward(entries) {
		if !strings.HasPrefix(entry.Name(), "journal-") || !strings.HasSuffix(entry.Name(), fresh) {
			continue
		}
		lost := &Lost{Journal: &Journal{path: filepath.Join(dir, entry.Name())}}
		lost.lock = lockOf(lost.path)
		if dead, _ := lost.lock.TryLock(); !dead {
			continue
		}
		if err := lost.read(); err == nil && (lost.Inputs == nil && lost.Running == "" || kept == journalsKept) {
			_ = lost.Remove()
			continue
		} else if err == nil {
			kept++
			if newest == nil {
				newest = lost.announce()
			}
		}
		_ = lost.lock.Close()
	}
	return newest
}

func (l *Lost) read() error {
	records, err := readRecords(l.path, journalBytes)
	for _, r := range records {
		if r.Ended == "finished" && l.Running != "" {
			l.Inputs = append(l.Inputs, Input{l.Running, r.Lingers})
		}
		l.Running = r.Input
	}
	return err
}

func (l *Lost) announce() *Lost {
	l.New = !strings.HasSuffix(l.path, announced)
	if l.New {
		if renamed := strings.TrimSuffix(l.path, fresh) + announced; os.Rename(l.path, renamed) == nil {
			l.path = renamed
		}
	}
	return l
}
