package nbfile_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/nbfile"
)

// read takes Markdown with ' for each backtick.
func read(t *testing.T, text string) *ipynb.Notebook {
	t.Helper()
	nb, err := nbfile.Parse("a.md", []byte(strings.ReplaceAll(text, "'", "`")))
	Check(t, err)
	return nb
}

func markdown(t *testing.T, nb *ipynb.Notebook) string {
	t.Helper()
	text, err := nbfile.Marshal("a.md", nb)
	Check(t, err)
	return string(text)
}

// cellsOf describes all that Markdown keeps of each cell, but for its id.
func cellsOf(t *testing.T, nb *ipynb.Notebook) (cells []string) {
	var file struct {
		Cells []struct{ Metadata map[string]any }
	}
	Check(t, json.Unmarshal(nb.Marshal(), &file))
	for i, c := range nb.Cells {
		metadata := file.Cells[i].Metadata
		for _, jupytexts := range []string{"id", "lines_to_next_cell", "region_name"} {
			delete(metadata, jupytexts)
		}
		cells = append(cells, fmt.Sprintf("%s %v %q", c.Type, metadata, c.Source))
	}
	return cells
}

func wantSame(t *testing.T, what string, got, want *ipynb.Notebook) {
	t.Helper()
	if g, w := cellsOf(t, got), cellsOf(t, want); !slices.Equal(g, w) {
		for len(g) > 0 && len(w) > 0 && g[0] == w[0] {
			g, w = g[1:], w[1:]
		}
		t.Errorf("%s: got %.400s\nwant %.400s", what, g, w)
	}
	var gotSheet, wantSheet any
	_, _ = json.Unmarshal(got.Metadata("queenslab"), &gotSheet), json.Unmarshal(want.Metadata("queenslab"), &wantSheet)
	if !reflect.DeepEqual(gotSheet, wantSheet) || got.Kernel() != want.Kernel() {
		t.Errorf("%s: the metadata has changed", what)
	}
}

const sample = `---
title: Week four
jupyter:
  kernelspec:
    name: queenslab-yaegi
---
Some text.

'''sh
rm -r notes
'''

'''go .noeval
not a cell
'''


More text.
'''go tags=["hide-input", "a b"] slideshow={"slide_type": "slide"}
//gonb:%%
fmt.Println(1)
'''
<!-- #region {"tags": ["x"]} -->
'''go
quoted
'''
<!-- #endregion -->
`

func TestReading(t *testing.T) {
	text := strings.ReplaceAll(sample, "'", "`")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	clean := read(t, text)
	want := []string{
		`raw map[] "---\ntitle: Week four\n---"`,
		`markdown map[] "Some text.\n\n'''sh\nrm -r notes\n'''\n\n'''go .noeval\nnot a cell\n'''"`,
		`markdown map[] "More text."`,
		`code map[slideshow:map[slide_type:slide] tags:[hide-input a b]] "%%\nfmt.Println(1)"`,
		`markdown map[tags:[x]] "'''go\nquoted\n'''"`,
	}
	if got := strings.ReplaceAll(strings.Join(cellsOf(t, clean), "\n"), "`", "'"); got != strings.Join(want, "\n") {
		t.Errorf("got\n%s", got)
	}
	if title, _ := nbfile.FrontMatter(clean); title != "Week four" || clean.Kernel() != "queenslab-yaegi" {
		t.Errorf("got the title %q and the kernel %q", title, clean.Kernel())
	}
	got := nbfile.WithFileLines("cell 4 (x) failed: cell 4:2:5: oops; cell 3: line 1: no; cell 9: far", "a.md", clean)
	if got != "the cell at line 20 (x) failed: a.md:21:5: oops; line 18: no; cell 9: far" {
		t.Errorf("got %s", got)
	}
	for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"), wide, strings.TrimSpace(text)} {
		nb, err := nbfile.Parse("A.MD", []byte(saved))
		if err != nil || string(nb.Marshal()) != string(clean.Marshal()) {
			t.Errorf("%.20q reads differently: %v", saved, err)
		}
	}
}

func TestWhatIsCommentedOutStaysInItsComment(t *testing.T) {
	const hidden = "Shown.\n<!-- last year's\n'''go\nfunc secret() {}\n'''\n\n\nThe answer is 92.\n-->"
	nb := read(t, hidden+"\n'''go\nx\n'''\n")
	if len(nb.Cells) != 2 || nb.Cells[0].Source != strings.ReplaceAll(hidden, "'", "`") || nb.Cells[1].Source != "x" {
		t.Errorf("got %s", cellsOf(t, nb))
	}
	nb.Cells[0].Source = "<!-- never closed"
	if again := read(t, markdown(t, nb)); len(again.Cells) != 2 || again.Cells[1].Source != "x" {
		t.Errorf("a text cell took the next one in: %s", cellsOf(t, again))
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\n'''go\nx\n":                                       "line 3: this block has no",
		"'''go\nx\n\ntext\n'''go\ny\n'''":                       "line 1: this block has no ``` to close it before the next one starts, on line 5",
		"'''text\nx\n'''go\ny\n'''":                             "line 1: this block has no",
		"a\n<!-- #region -->\nb":                                "line 2: this cell has no line <!-- #endregion -->",
		"\n'''go tags=[hide]\n'''":                              "line 2: cannot read the options",
		"'''go tags=\"remove-cell\"\n'''":                       "line 1: tags must be a list",
		"'''go remove-cell\n'''":                                `line 1: remove-cell is a tag, so write it as tags=["remove-cell"]`,
		"'''go id=\"a\"\n'''\n'''go id=\"a\"\n'''":              `line 3: the cell on line 1 has the id "a"`,
		"---\nauthor: me\ntitle: Knights: a tour\n---\n":        "not valid YAML: line 3",
		"a\n<!-- b\n'''go\nx\n'''":                              "line 2: this comment has no -->",
		"caf\xe9":                                               "not UTF-8",
		`{"nbformat": 4, "cells": []}`:                          "rename it",
		"---\ntitle: a\n---\n'''go id=\"two words\"\nx\n'''\n ": "line 4: an id has",
	} {
		_, err := nbfile.Parse("a.md", []byte(strings.ReplaceAll(text, "'", "`")))
		Contains(t, fmt.Sprint(err), want)
	}
}

// Readers' stored work depends on these very ids.
func TestIDsComeFromTheCellAlone(t *testing.T) {
	const function, statement, essay = "'''go\nfunc f() {}\n'''\n", "'''go\n%%\nf()\n'''\n", "<!-- ESSAY why 2 -->\nWhy?\n"
	ids := func(text string) (list []string) {
		for _, c := range read(t, text).Cells {
			list = append(list, c.ID)
		}
		return list
	}
	before := ids(function + statement + essay)
	if got := strings.Join(before, " "); got != "md-252f10c8-73d166c9 md-d15f0320 essay-2be23c58" {
		t.Errorf("got %s", got)
	}
	after := ids("New.\n" + statement + essay + "Reworded.\n'''go\nfunc f() { println() }\n'''\n" + function + statement)
	if after[1] != before[1] || after[2] != before[2] || after[4] != before[0] || after[3][:12] != before[0][:12] || after[5] != before[1]+"_2" {
		t.Errorf("%s became %s", before, after)
	}
}

func TestPastedPicturesStayInTheText(t *testing.T) {
	nb := Parse(t, `{"nbformat": 4, "cells": [{"cell_type": "markdown", "source": "![a](attachment:my%20plot.png)",
		"attachments": {"my plot.png": {"image/png": "QUJD\n"}}}]}`)
	Contains(t, markdown(t, nb), "![a](data:image/png;base64,QUJD)")
}

// awkwardNotebook has cells that are made of the lines most likely to be taken for something else.
func awkwardNotebook(t *testing.T, seed uint64) *ipynb.Notebook {
	random := rand.New(rand.NewPCG(seed, 0))
	lines := []string{"", "", "", " ", "text é", "# Heading", "---", "title: x", "```", "```go", "````", "```python", "~~~", "    indented", "\ttab ",
		"- item", "%%", "%step", "<!-- #region -->", "<!-- #endregion -->", "<!-- #raw -->", "<!-- ESSAY a 1 -->", "func f() {}"}
	var cells []*ipynb.Cell
	for i := range 1 + random.IntN(8) {
		source := make([]string, random.IntN(6))
		for j := range source {
			source[j] = lines[random.IntN(len(lines))]
		}
		tags := [][]string{nil, nil, nil, {"a"}, {"x=1", "`", "-->", `"é" {`}}[random.IntN(5)]
		kind := []string{"markdown", "markdown", "markdown", "code", "code", "raw"}[random.IntN(6)]
		cells = append(cells, ipynb.NewCell(kind, fmt.Sprint("cell-", i), strings.Join(source, "\n"), tags))
	}
	return Parse(t, Notebook()).Copy(cells)
}

func TestAwkwardCellsSurviveARoundTrip(t *testing.T) {
	for seed := range uint64(2000) {
		nb := awkwardNotebook(t, seed)
		text := markdown(t, nb)
		back, err := nbfile.Parse("a.md", []byte(text))
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, text)
		}
		wantSame(t, fmt.Sprint("seed ", seed), back, nb)
		if again := markdown(t, back); again != text || t.Failed() {
			t.Fatalf("seed %d:\n%s\nbecame\n%s", seed, text, again)
		}
		for i, c := range nb.Cells {
			if c.Type == "code" && back.Cells[i].ID != c.ID {
				t.Fatalf("seed %d: the id %s became %s", seed, c.ID, back.Cells[i].ID)
			}
		}
	}
}

func TestWeAndJupytextReadEachOther(t *testing.T) {
	jupytext := Need(t, "jupytext")
	paths, _ := filepath.Glob(filepath.Join(Root(), "notebooks/teachers/*.ipynb"))
	paths = slices.Concat(paths, Lessons(t), []string{filepath.Join(Root(), "notebooks/homework.ipynb"),
		filepath.Join(Root(), "notebooks/internal/marking/master/starter.ipynb"), filepath.Join(Root(), "docs/examples/knights-tour.md")})
	dir := t.TempDir()
	var originals []*ipynb.Notebook
	var ours, notebooks []string
	for i, path := range paths {
		nb, err := nbfile.Open(path)
		Check(t, err)
		originals = append(originals, nb)
		ours, notebooks = append(ours, fmt.Sprintf("%s/ours%d.md", dir, i)), append(notebooks, fmt.Sprintf("%s/theirs%d.ipynb", dir, i))
		WriteFile(t, ours[i], markdown(t, nb))
		WriteFile(t, notebooks[i], string(nb.Marshal()))
	}
	Must(t, exec.Command(jupytext, append([]string{"--to", "ipynb"}, ours...)...))
	Must(t, exec.Command(jupytext, append([]string{"--to", "md", "--opt", "notebook_metadata_filter=all"}, notebooks...)...))
	for i, original := range originals {
		for what, path := range map[string]string{
			"Jupytext reading ours": strings.TrimSuffix(ours[i], "md") + "ipynb",
			"reading Jupytext's":    strings.TrimSuffix(notebooks[i], "ipynb") + "md",
		} {
			nb, err := nbfile.Open(path)
			Check(t, err)
			wantSame(t, paths[i]+", "+what, nb, original)
		}
	}
}
