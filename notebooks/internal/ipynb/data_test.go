package ipynb

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestDataFilesAreThoseThatTheCodeNames(t *testing.T) {
	const master = `{"nbformat": 4, "cells": []}`
	top := t.TempDir()
	dir := filepath.Join(top, "week")
	writeFiles(t, top, map[string]string{"outside.txt": "secret"})
	writeFiles(t, dir, map[string]string{
		"cities.csv": "1,2", "data/é b.txt": "raw", "empty": "",
		"in-comment.txt": "", "in-prose.txt": "", "unnamed.txt": "", ".env": "", ".git/config": "",
		"master.IPYNB": "", "master.ipynb~": "", "renamed.json": master, "solution.go": "", "solution.go.bak": "",
	})
	// Where links cannot be made, these names lead nowhere.
	_ = os.Symlink(".env", filepath.Join(dir, "link.txt"))
	_ = os.Symlink(".git", filepath.Join(dir, "linked"))
	nb := &Notebook{Cells: []*Cell{
		NewCell("markdown", "a", `"in-prose.txt"`, nil),
		NewCell("code", "b", "%%\n"+`read("./cities.csv", "empty", "missing.txt", "data", "", ".") // "in-comment.txt"`+"\nread(`data/é b.txt`)", nil),
		NewCell("code", "c", `read(".env", ".git/config", "master.IPYNB", "master.ipynb~", "renamed.json", "solution.go", "solution.go.bak",
			"link.txt", "linked/config", "../outside.txt", "data/../../outside.txt", "`+filepath.ToSlash(top)+`/outside.txt")`, nil),
	}}
	files, err := nb.DataFiles(dir)
	if err != nil {
		t.Fatal(err)
	}
	names := slices.Sorted(maps.Keys(files))
	if want := []string{"cities.csv", "data/é b.txt", "empty"}; !slices.Equal(names, want) || string(files["cities.csv"]) != "1,2" {
		t.Errorf("got %q, want %q with their contents", files, want)
	}
}

func TestDataFilesHaveALimit(t *testing.T) {
	dir := t.TempDir()
	nb := &Notebook{Cells: []*Cell{NewCell("code", "a", `read("a.txt", "b.txt")`, nil)}}
	writeFiles(t, dir, map[string]string{"a.txt": strings.Repeat("x", MaxDataSize)})
	if _, err := nb.DataFiles(dir); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	writeFiles(t, dir, map[string]string{"b.txt": "x"})
	if _, err := nb.DataFiles(dir); err == nil || !strings.Contains(err.Error(), "b.txt") {
		t.Errorf("past the limit: %v", err)
	}
}
