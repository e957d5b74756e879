package kernel_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/mark"
)

// A savingLab is a notebook in JupyterLab, with the edits of which that tells the kernel nothing.
type savingLab struct {
	t      *testing.T
	launch client.Launcher
	kernel *client.Session
	path   string
	cells  []*ipynb.Cell
	ids    int
	saves  int
}

func newSavingLab(t *testing.T, launch client.Launcher, code ...string) *savingLab {
	l := &savingLab{t: t, launch: launch, path: filepath.Join(t.TempDir(), "mine.ipynb")}
	for _, text := range code {
		l.cells = append(l.cells, l.newCell(text))
	}
	l.save()
	l.restart()
	return l
}

func (l *savingLab) newCell(text string) *ipynb.Cell {
	l.ids++
	return ipynb.NewCell("code", fmt.Sprint("id", l.ids), text, nil)
}

func (l *savingLab) restart() {
	l.kernel = start(l.t, func(file string) *exec.Cmd {
		cmd := l.launch(file)
		cmd.Env = append(cmd.Environ(), "JPY_SESSION_NAME="+l.path)
		return cmd
	})
}

func (l *savingLab) save() {
	var cells []map[string]any
	for _, c := range l.cells {
		saved := map[string]any{"id": c.ID, "cell_type": c.Type, "source": c.Source, "metadata": map[string]any{}}
		if c.Type == "code" {
			saved["outputs"], saved["execution_count"] = []any{}, c.Count
		}
		cells = append(cells, saved)
	}
	data, err := json.Marshal(map[string]any{"nbformat": 4, "nbformat_minor": 5, "metadata": map[string]any{}, "cells": cells})
	Check(l.t, err)
	l.saves++
	at := time.Unix(int64(l.saves), 0) // the disk's clock need not be ours
	Check(l.t, errors.Join(os.WriteFile(l.path, data, 0o600), os.Chtimes(l.path, at, at)))
}

// run returns what a cell printed, or its first error without the place.
func (l *savingLab) run(c *ipynb.Cell) (printed string) {
	if c.Type != "code" || c.Source == "" {
		return ""
	}
	result, err := l.kernel.ExecuteEdit(l.t.Context(), client.Edit{Cell: c.ID}, c.Source, 3*time.Minute)
	Check(l.t, err)
	c.Count = result.Count
	for _, out := range result.Outputs {
		if out.Stream == "stdout" {
			printed += Text(out)
		} else if out.Traceback != nil {
			_, printed, _ = strings.Cut(out.Traceback[0], ": ")
		}
	}
	return printed
}

func (l *savingLab) runAll() (last string) {
	for _, c := range l.cells {
		last = l.run(c)
	}
	return last
}

// change does one thing to a cell above the last, and says what.
func (l *savingLab) change(r *rand.Rand) string {
	i := r.IntN(len(l.cells) - 1)
	c := l.cells[i]
	first, rest, canSplit := strings.Cut(c.Source, "\n")
	switch choice := r.IntN(7); {
	case c.Type != "code":
		c.Type = "code"
		l.run(c)
		return "turn back into code: " + c.Source
	case choice < 2 && canSplit:
		c.Source = rest
		l.cells = slices.Insert(l.cells, i, l.newCell(first))
		return "split off " + first
	case choice < 3 && i+2 < len(l.cells) && l.cells[i+1].Type == "code":
		l.cells[i+1].Source = c.Source + "\n" + l.cells[i+1].Source
		l.cells = slices.Delete(l.cells, i, i+1)
		return "merge into the next cell: " + c.Source
	case choice == 3:
		c.Type = "markdown"
		return "turn into text: " + c.Source
	case choice == 4 && strings.Contains(c.Source, "old"):
		c.Source = strings.ReplaceAll(c.Source, "old", "")
		l.run(c)
		return "rename back to " + c.Source
	case choice == 4:
		c.Source = strings.Replace(c.Source, "func f", "func oldf", 1)
		return "rename to " + c.Source
	}
	c.Source = regexp.MustCompile(`return \d+`).ReplaceAllString(c.Source, fmt.Sprint("return ", r.IntN(100)))
	return "edit to " + c.Source
}

func TestAfterASaveTheKernelAgreesWithAFreshOne(t *testing.T) {
	const functions = 5
	for engine, steps := range map[string]int{"yaegi": *edits, "gonb": *edits / 15} {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			launch, r := Engine(t, engine).Command, rand.New(rand.NewPCG(27, 1))
			var code []string
			for i := range functions {
				code = append(code, fmt.Sprintf("func f%d() int { return %[1]d }", i))
			}
			l := newSavingLab(t, launch, append(code, "%%\nprintln()")...)
			l.runAll()
			question, outcomes := l.cells[functions], map[bool]int{}
			var story []string
			for range steps {
				story = append(story, l.change(r))
				l.run(question) // so that the save shows the number of the last run
				l.save()
				code = nil
				for _, c := range l.cells[:len(l.cells)-1] {
					if c.Type == "code" {
						code = append(code, c.Source)
					}
				}
				fresh := newSavingLab(t, launch, code...)
				fresh.runAll()
				for i := range functions {
					question.Source = fmt.Sprintf("%%%%\nfmt.Println(f%d())", i)
					got, want := l.run(question), fresh.run(fresh.newCell(question.Source))
					if got != want {
						t.Fatalf("after\n%s\nf%d gives %q, and on a fresh kernel %q", strings.Join(story, "\n"), i, got, want)
					}
					outcomes[strings.HasPrefix(got, "undefined")]++
				}
				fresh.kernel.Close()
			}
			if len(outcomes) < 2 {
				t.Errorf("every question had the same kind of outcome: %v", outcomes)
			}
		})
	}
}

func TestASaveThatLagsBehindARunUndoesNothing(t *testing.T) {
	t.Parallel()
	l := newSavingLab(t, Engine(t, "yaegi").Command, "func f() int { return 1 }", "%%\nfmt.Println(f())")
	l.runAll()
	onScreen := *l.cells[0]
	onScreen.Source = "func f() int { return 2 }"
	began := time.Now()
	l.run(&onScreen)
	l.save() // with the text and the count from before that run
	lags := time.Since(began) < time.Second
	if got := l.run(l.cells[1]); lags && got != "2\n" {
		t.Errorf("got %q", got)
	}
}

func TestTheKernelAndMarkingTakeTheSameDuplicateAfterARestart(t *testing.T) {
	t.Parallel()
	l := newSavingLab(t, Engine(t, "yaegi").Command, "func f() int { return 1 }", "func f() int { return -1 }", "%%\nfmt.Println(f())")
	l.runAll()
	l.save()
	l.restart()
	l.run(l.cells[0])
	l.save()
	if got := l.run(l.cells[2]); got != "1\n" {
		t.Errorf("the kernel gives %q", got)
	}
	order := mark.InOrderOfRunning(mark.WorkOf(Parse(t, Read(t, l.path))).Cells)
	if slices.Index(order, 0) < slices.Index(order, 1) {
		t.Errorf("marking takes the cells in the order %v", order)
	}
}

func TestHandInFindsANotebookThatJupyterIsSaving(t *testing.T) {
	t.Parallel()
	l := newSavingLab(t, Engine(t, "yaegi").Command, "func f() int { return 1 }", "// CHECK f 2\n%%\nf()", "%handin")
	l.runAll()
	WriteFile(t, filepath.Join(filepath.Dir(l.path), ".~mine.ipynb"), Read(t, l.path))
	WriteFile(t, l.path, "")
	Contains(t, l.run(l.cells[2]), "Total: 2/2", "hand in mine.ipynb")
}
