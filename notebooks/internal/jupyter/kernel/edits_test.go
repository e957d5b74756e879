package kernel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/jupyter/wire"
	"queenslab/notebooks/internal/runner"
	"queenslab/notebooks/internal/turns"
)

func TestACellThatIsRunIsAliveUntilItIsDeletedAgain(t *testing.T) {
	var b burst
	now := time.Now()
	for i, step := range []struct {
		wait          time.Duration
		cell, deleted string
	}{
		{0, "a", "x"}, {time.Millisecond, "x", ""}, {time.Millisecond, "b", ""}, {time.Millisecond, "c", ""}, // Run All
		{time.Millisecond, "c", "x"},                        // no command runs a cell twice
		{time.Minute, "x", ""}, {2 * time.Second, "d", "x"}, // pasted and run, then deleted
	} {
		now = now.Add(step.wait)
		r := request{Message: wire.Message{Sent: now}, Edit: client.Edit{Cell: step.cell, Deleted: []string{"x"}}, arrived: now}
		if got := strings.Join(b.deleted(r), ""); got != step.deleted {
			t.Errorf("step %d deletes %q, want %q", i+1, got, step.deleted)
		}
		b.answered = now
	}
}

func TestACellThatWasSavedEmptyIsForgotten(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.ipynb")
	t.Setenv("JPY_SESSION_NAME", path)
	var w saveWatcher
	for id, ago := range map[string]time.Duration{"emptied": time.Minute, "kept": time.Minute, "typed-since": 0} {
		w.emptied(request{Edit: client.Edit{Cell: id}, arrived: time.Now().Add(-ago)})
	}
	const saved = `{"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [
		{"id": "emptied", "cell_type": "code", "source": " ", "metadata": {}, "outputs": []},
		{"id": "kept", "cell_type": "code", "source": "var a = 1", "metadata": {}, "outputs": []},
		{"id": "typed-since", "cell_type": "code", "source": "", "metadata": {}, "outputs": []}]}`
	if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := w.emptied(request{}); !slices.Equal(got, []string{"emptied"}) {
		t.Errorf("got %q", got)
	}
}

func TestOutputIsSortedHoweverItArrives(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Each round is some text on both streams, then a picture.
		var stdout, stderr, want string
		pictures := rapid.IntRange(0, 4).Draw(t, "pictures")
		for range pictures {
			out, err := rapid.StringMatching("[o\x1b]{0,3}").Draw(t, "out"), rapid.StringMatching("e{0,3}").Draw(t, "err")
			stdout, stderr, want = stdout+out+turns.Mark, stderr+err+turns.Mark, want+out+"|"+err+"P"
		}
		stdout, want = stdout+"o\x1b", want+"o\x1b|"
		var got, out, err string
		s := sorter{stdout: lane{write: func(text string) { out += text }}, stderr: lane{write: func(text string) { err += text }}}
		s.display = func(runner.Event) { got, out, err = got+out+"|"+err+"P", "", "" }
		arrive := func(stream string, rest *string) {
			n := min(len(*rest), rapid.IntRange(1, 30).Draw(t, "bytes"))
			s.print(stream, (*rest)[:n])
			*rest = (*rest)[n:]
		}
		for stdout != "" || stderr != "" || pictures > 0 {
			switch way := rapid.IntRange(0, 2).Draw(t, "way"); {
			case pictures > 0 && (way == 0 || stdout+stderr == ""):
				pictures--
				s.show(runner.Event{Data: map[string]any{turns.MIMEType: ""}})
			case stdout != "" && (way == 1 || stderr == ""):
				arrive("stdout", &stdout)
			default:
				arrive("stderr", &stderr)
			}
		}
		s.end()
		got += out + "|" + err
		if got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
