// Package docs tests the manual: its commands and snippets must work as shown.
package docs

import (
	"encoding/json"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var release = flag.String("release", "", "a folder with a release's README and docs, to test in the place of today's")

func pages(t *testing.T) map[string]string {
	folder := "."
	if *release != "" {
		folder = filepath.Join(*release, "docs")
	}
	names, _ := fs.Glob(os.DirFS(folder), "*.md")
	texts := map[string]string{}
	for _, name := range append(names, "../README.md") {
		text, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil {
			t.Fatal(err)
		}
		texts[name] = string(text)
	}
	return texts
}

var (
	block   = regexp.MustCompile("(?ms)^```(sh|go)\n(.*?)^```\n(?:\n```output\n(.*?)^```\n)?")
	fence   = regexp.MustCompile("(?ms)^```.*?^```$|`[^`\n]*`")
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	named   = regexp.MustCompile(`-(?:run|bench) '?([\w|]+)`)
)

func TestLinksLeadSomewhere(t *testing.T) {
	for name, text := range pages(t) {
		for _, m := range link.FindAllStringSubmatch(fence.ReplaceAllString(text, ""), -1) {
			target := filepath.Join(filepath.Dir(name), m[1])
			if m[1] == "" {
				target = name
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", name, err)
			} else if m[2] != "" && !hasHeading(target, m[2]) {
				t.Errorf("%s: %s has no heading %s", name, target, m[2])
			}
		}
	}
}

func hasHeading(path, anchor string) bool {
	text, _ := os.ReadFile(path)
	for _, m := range heading.FindAllStringSubmatch(string(text), -1) {
		if strings.NewReplacer(" ", "-", "`", "", ",", "", "'", "").Replace(strings.ToLower(m[1])) == anchor {
			return true
		}
	}
	return false
}

// A reader follows one page in an empty folder.
type reader struct {
	*testing.T
	root, dir string
	env       []string
	typed     string // at the prompt so far
	printed   string
}

func (r *reader) run(dir, stdin string, command ...string) string {
	r.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", `"$@"`, "sh"}, command...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = dir, r.env, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		r.Errorf("%s\n%s%v\n%s%s", strings.Join(command, " "), stdin, err, out, &stderr)
	}
	return string(out)
}

func (r *reader) write(name, text string) string {
	path := filepath.Join(r.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		r.Fatal(err)
	}
	return path
}

func (r *reader) shell(line string) string {
	line = strings.Replace(line, "go run .", "queenslab", 1)
	switch {
	case strings.HasPrefix(line, "queenslab lab"), strings.HasPrefix(line, "queenslab render --watch"):
		line += " --help" // it would serve for ever
	case line == "queenslab render -o site":
		line += " --no-run" // the notebooks' tests run this very command, which takes every lesson's time
	case strings.HasPrefix(line, "queenslab doctor"):
		if _, err := exec.LookPath("jupyter-lab"); err != nil && os.Getenv("CI") != "true" {
			r.Log("doctor is left out, since jupyter-lab is not on the PATH")
			return ""
		}
	case strings.HasPrefix(line, "go test") && *release != "": // where the tests live is no promise
		return ""
	case strings.HasPrefix(line, "go test"):
		for _, m := range named.FindAllStringSubmatch(line, -1) {
			listed := r.run(r.root, "", "sh", "-c", line+" -list '"+m[1]+"'")
			for name := range strings.SplitSeq(m[1], "|") {
				if !strings.Contains(listed, name) {
					r.Errorf("%s: no test is called %s", line, name)
				}
			}
		}
		return ""
	case strings.HasPrefix(line, "go "):
		return r.run(r.root, "", "sh", "-c", line)
	}
	return r.run(r.dir, "", "sh", "-c", line)
}

// snippet runs a program with the compiler, a cell on the kernel, and anything else at the prompt.
func (r *reader) snippet(code string) string {
	switch {
	case strings.HasPrefix(code, "package main"):
		return r.run(r.root, "", "go", "run", "-ldflags=-s", r.write("main.go", code))
	case strings.Contains("\n"+code, "\n%%"):
		source, _ := json.Marshal(code)
		return r.run(r.dir, "", "queenslab", "run", r.write("cell.ipynb", `{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [
			{"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": null, "source": `+string(source)+`}]}`))
	}
	r.typed += code
	before := r.printed
	r.printed = r.run(r.dir, r.typed, "queenslab")
	return strings.TrimPrefix(r.printed, before)
}

func TestCommandsAndSnippets(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs every command in the manual")
	}
	if runtime.GOOS == "windows" {
		t.Skip("the commands are written for a Unix shell")
	}
	root, _ := filepath.Abs("..")
	cache, _ := os.UserCacheDir()
	bin := t.TempDir()
	env := append(os.Environ(), "GOBIN="+bin, "PATH="+bin+":"+os.Getenv("PATH"), "JUPYTER_DATA_DIR="+t.TempDir(),
		"QUEENSLAB_CACHE="+filepath.Join(cache, "queenslab tests é")) // shared with the notebooks' tests
	(&reader{T: t, env: env}).run(root, "", "go", "install", ".")
	// gopls is built under nice. No page needs it, so spare them those minutes.
	if err := os.WriteFile(filepath.Join(bin, "nice"), []byte("#!/bin/sh\nexit 1\n"), 0o700); err != nil {
		t.Fatal(err)
	}

	for name, text := range pages(t) {
		t.Run(filepath.Base(name), func(t *testing.T) {
			if *release != "" && isStillShown(name, text) {
				t.Skip("today's page has all its examples")
			}
			r := &reader{T: t, root: root, dir: t.TempDir(), env: env}
			r.run(r.dir, "", "sh", "-c", `mkdir docs notebooks && cp -r "$0"/docs/examples docs && cp -r "$0"/notebooks/*.ipynb "$0"/notebooks/teachers notebooks`, root)
			for _, m := range block.FindAllStringSubmatch(text, -1) {
				got := ""
				if m[1] == "go" {
					got = r.snippet(m[2])
				} else {
					for line := range strings.SplitSeq(strings.TrimSpace(m[2]), "\n") {
						got += r.shell(line)
					}
				}
				if m[3] != "" && got != m[3] {
					t.Errorf("%s\ngives:\n%s\nbut the page shows:\n%s", m[2], got, m[3])
				}
			}
		})
	}
}

func isStillShown(name, released string) bool {
	today, _ := os.ReadFile(name)
	return !slices.ContainsFunc(block.FindAllString(released, -1), func(example string) bool {
		return !strings.Contains(example, "\ngo test") && !strings.Contains(string(today), example)
	})
}

// The pages show many more names and flags than their examples use.
func TestNamesAndFlagsExist(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds queenslab")
	}
	r := &reader{T: t, env: os.Environ()}
	binary := filepath.Join(t.TempDir(), "queenslab")
	r.run("..", "", "go", "build", "-ldflags=-s", "-o", binary, ".")
	help := r.run(".", "", binary, "--help")
	for _, m := range regexp.MustCompile(`(?m)^  ([a-z]+) `).FindAllStringSubmatch(help, -1) {
		help += r.run(".", "", binary, m[1], "--help")
	}
	exported := map[string]string{}
	for _, folder := range strings.Fields("queens queens/check queens/check/lesson queens/draw queens/draw/figure queens/ga notebooks/show repl/scope repl/symbols") {
		exported[filepath.Base(folder)] = r.run("..", "", "go", "doc", "-all", "./"+folder)
	}
	for page, text := range pages(t) {
		for _, m := range regexp.MustCompile(`\b([a-z]+)\.([A-Z]\w+)`).FindAllStringSubmatch(text, -1) {
			declared := regexp.MustCompile(`(?m)^(?:func|type|var|const|\t) ?` + m[2] + `\b`)
			if api, isOurs := exported[m[1]]; isOurs && !declared.MatchString(api) {
				t.Errorf("%s: there is no %s", page, m[0])
			}
		}
		for _, m := range regexp.MustCompile("(?m)(?:^\\| `|`queenslab [^`]*?|`)(--[a-z-]+)").FindAllStringSubmatch(text, -1) {
			if !regexp.MustCompile(m[1] + `[^a-z-]`).MatchString(help) {
				t.Errorf("%s: no command has the flag %s", page, m[1])
			}
		}
	}
}
