package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

// The go command says which files the packages for cells are built from, on any system.
func TestBinaryCarriesWhatCellsImport(t *testing.T) {
	args := []string{"list", "-deps", "-json", "./queens/...", "./notebooks/show/..."}
	if _, err := os.Stat("repl/scope"); err == nil {
		args = append(args, "./repl/scope/...")
	}
	out, err := exec.Command("go", args...).Output()
	if err != nil {
		t.Fatal(err)
	}
	checked := 0
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		var p struct {
			ImportPath                                                             string
			GoFiles, SFiles, HFiles, EmbedFiles, IgnoredGoFiles, IgnoredOtherFiles []string
		}
		if err := dec.Decode(&p); err != nil {
			t.Fatal(err)
		}
		dir, ours := strings.CutPrefix(p.ImportPath, "queenslab/")
		if !ours {
			continue
		}
		for _, name := range slices.Concat(p.GoFiles, p.SFiles, p.HFiles, p.EmbedFiles, p.IgnoredGoFiles, p.IgnoredOtherFiles) {
			checked++
			if _, err := fs.Stat(carried, path.Join(dir, name)); err != nil {
				t.Errorf("cells need %s/%s: add it to the embed lines in main.go", dir, name)
			}
		}
	}
	if checked == 0 {
		t.Error("go list named no files")
	}
}

func TestBinaryCarriesTheLessonsAndNoSolutions(t *testing.T) {
	want, _ := fs.Glob(os.DirFS("."), "notebooks/[0-9]*.ipynb")
	want = append(want, "notebooks/homework.ipynb", "notebooks/internal/marking/master/starter.ipynb")
	var got []string
	var size int64
	err := fs.WalkDir(carried, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if path.Ext(name) == ".ipynb" {
			got = append(got, name)
		}
		info, err := d.Info()
		size += info.Size()
		return err
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("carries the notebooks %q (%v), want %q", got, err, want)
	}
	if size > 5<<20 {
		t.Errorf("carries %d bytes: keep large test data out of the embedded folders", size)
	}
}

type statusError int

func (statusError) Error() string     { return "already explained" }
func (e statusError) ExitStatus() int { return int(e) }

func TestExitStatus(t *testing.T) {
	for err, want := range map[error]int{
		nil:                                    0,
		errors.New("an example of a failure"):  1,
		fmt.Errorf("in: %w", statusError(3)):   3,
		fmt.Errorf("in: %w", context.Canceled): 130,
	} {
		if got := report(err); got != want {
			t.Errorf("%v: got %d, want %d", err, got, want)
		}
	}
	if got := run([]string{"run", "--no-such-flag"}); got != 2 {
		t.Errorf("a bad flag: got %d, want 2", got)
	}
}

func TestNegativeNumbersAreNotCalledFlags(t *testing.T) {
	defer func(stderr *os.File) { os.Stderr = stderr }(os.Stderr)
	for line, want := range map[string]string{
		"solve -4":             "cannot be negative: -4",
		"count -12":            "cannot be negative: -12",
		"evolve --runs -3":     "cannot be negative: -3",
		"solve --no-such -4":   "unknown flag --no-such",
		"solve -x":             "unknown flag -x",
		"count 8 --workers -1": "cannot be negative: -1",
	} {
		log, err := os.CreateTemp(t.TempDir(), "")
		if err != nil {
			t.Fatal(err)
		}
		os.Stderr = log
		status := run(strings.Fields(line))
		got, err := os.ReadFile(log.Name())
		err = errors.Join(err, log.Close())
		if err != nil || status != 2 || !strings.Contains(string(got), want) {
			t.Errorf("%s: status %d, %q (%v); want 2 and %q", line, status, got, err, want)
		}
	}
}

// Checking types from source finds what a cross-build would, in a fraction of its time.
func TestTypesCheckOnOtherSystems(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads the whole program twice")
	}
	for system, arch := range map[string]string{"darwin": "arm64", "windows": "amd64"} {
		t.Run(system, func(t *testing.T) {
			env := append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0")
			loaded, err := packages.Load(&packages.Config{Mode: packages.LoadAllSyntax &^ packages.NeedTypesInfo, Env: env}, ".")
			if err != nil || len(loaded) != 1 || loaded[0].Types.Scope().Lookup("main") == nil {
				t.Fatalf("loaded %v: %v", loaded, err)
			}
			for p := range packages.Postorder(loaded) {
				for _, err := range p.Errors {
					t.Error(err)
				}
			}
		})
	}
}

const asCommand = "QUEENSLAB_TEST_AS_COMMAND"

// TestMain lets the test binary stand in for queenslab.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	os.Exit(m.Run())
}

// withReleaseFiles runs queenslab in a copy of what the release stored, and returns all that it wrote.
func withReleaseFiles(t *testing.T, dir, input string, args ...string) string {
	t.Helper()
	if err := os.CopyFS(dir, os.DirFS("testdata/release")); err != nil {
		t.Fatal(err)
	}
	self, _ := os.Executable()
	cmd := exec.Command(self, args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	cmd.Env = append(os.Environ(), asCommand+"=1", "XDG_STATE_HOME="+dir)
	out, _ := cmd.CombinedOutput() // the transcript holds a panic
	return string(out)
}

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	list, err := os.ReadFile("testdata/release/commands.txt")
	if err != nil {
		t.Fatal(err)
	}
	promptHelp := withReleaseFiles(t, t.TempDir(), ":help\n")
	for line := range strings.Lines(string(list)) {
		switch words := strings.Fields(line); line[0] {
		case '#':
		case ':':
			if !strings.Contains(promptHelp, "  "+words[0]+" ") {
				t.Errorf("the prompt has lost %s", words[0])
			}
		case '-':
			if got := withReleaseFiles(t, t.TempDir(), "", words...); !strings.HasPrefix(strings.TrimPrefix(got, "Usage: "), "queenslab ") {
				t.Errorf("%s: %s", words[0], got)
			}
		default:
			if _, err := newParser().Parse(words); err != nil {
				t.Errorf("%q: %v", words, err)
			}
		}
	}
}

// The history and the journal are opened in repl/internal/store, and the worksheet in notebooks.
func TestReleasedTranscriptLoads(t *testing.T) {
	if got := withReleaseFiles(t, t.TempDir(), ":load transcript-1.go\ndouble(4)\n"); !strings.HasPrefix(got, "panic: stop") || !strings.HasSuffix(got, "Zoë 42\n8\n") {
		t.Errorf("got %q", got)
	}
}

func TestReleasedPageIsKnownAsOurs(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "page.ipynb"), []byte(`{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "# Rendered again"}]}`), 0o600); err != nil {
		t.Fatal(err)
	}
	out := withReleaseFiles(t, dir, "", "render", "--no-run", "-o", ".", "page.ipynb")
	if page, err := os.ReadFile(filepath.Join(dir, "page.html")); err != nil || !bytes.Contains(page, []byte("Rendered again")) {
		t.Errorf("the page was not replaced (%v): %s", err, out)
	}
}
