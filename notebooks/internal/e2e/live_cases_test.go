package e2e

import (
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	. "queenslab/notebooks/internal/labtest"
)

func liveCase(t testing.TB, name string) string {
	return Read(t, filepath.Join(Root(), "notebooks/internal/e2e/testdata/live", name))
}

// renderLiveCase makes the page of a notebook in testdata/live, and opens it.
func renderLiveCase(r reader, u *User, name string) {
	r.t.Helper()
	u.Write(name+".ipynb", liveCase(r.t, name+".ipynb"))
	Must(r.t, u.Queenslab("render", "--live", "--no-run", name+".ipynb"))
	r.open(lessonPage(u, name))
}

// choose presses a button of the toolbar's menu.
func (r reader) choose(label string) {
	r.t.Helper()
	r.Click(labelled(first(".toolbar"), "More"))
	r.Click(labelled(first(".more"), label))
}

func (r reader) shown() string { return evaluate[string](r.t, r.Browser, first("main")+".innerText") }

func wantAbsent(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("did not want %q in:\n%s", part, text)
		}
	}
}

func TestLiveFoldsStayFolded(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	renderLiveCase(r, u, "folded-solution")
	wantAbsent(t, r.shown(), "OneSolved")
	for i, c := range Parse(t, u.Read("folded-solution.ipynb")).Cells {
		if c.Type == "code" {
			wantEqual(t, r.cell(i).text(), c.Source)
		}
	}
	r.cell(6).write("func Two() int { return 2 }")
	r.cell(7).press("Run")
	wantEqual(t, r.cell(7).output(), "2\n")
	r.runAll()
	wantAbsent(t, r.shown(), "OneSolved")

	renderLiveCase(r, u, "folded-in-master")
	wantAbsent(t, r.shown(), "Add the number")
	Contains(t, r.shown(), "%handin")
	r.Click(first(".fold summary"))
	Contains(t, r.shown(), "Add the number")
}

func TestLiveFiles(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	renderLiveCase(r, u, "writes-a-file")
	writer := r.cell(1)
	writer.press("Run")
	wantEqual(t, writer.output(), "<nil>\nn,steps\n8,876\n <nil>\n")
	wantEqual(t, Read(t, r.save(labelled(first(".notices"), "runs.csv"))), "n,steps\n8,876\n")

	// The files outlast Go, and have a limit.
	Contains(t, writer.run("%%\nvar a [1]any\na[0] = a[:]\nfmt.Println(len(make([]int, 1<<32)), a)"), "memory")
	wantEqual(t, writer.run("%%\ntext, _ := os.ReadFile(\"runs.csv\")\nfmt.Println(len(text))"), "14\n")
	Contains(t, writer.run("%%\nfmt.Println(os.WriteFile(\"vast\", make([]byte, 17<<20), 0o644))"), "No space left")
	r.Await(first(".notices") + ".innerText.includes('room for 16 MiB')")

	// The same program, in the page and compiled.
	program := liveCase(t, "files.go.txt")
	u.Write("week/data/cities.csv", "Oslo,60\n")
	u.Write("week/marks.csv", "")
	u.Write("week/data/key.csv", "")
	u.Write("week/a.ipynb", Notebook(program, "const marks = \"marks.csv\"", "//tag remove-cell\nconst key = \"data/key.csv\""))
	Contains(t, Must(t, u.Queenslab("render", "--live", "--no-run", "--trust", "week/a.ipynb")), `names: ["data/cities.csv" "marks.csv"]`)
	Contains(t, Must(t, u.Queenslab("render", "--live", "--no-run", "week/a.ipynb")), `names: ["data/cities.csv"]`, `"marks.csv", which is left out`)
	u.Write("week/main.go", `package main; import ("errors"; "fmt"; "io"; "io/fs"; "os"; "path/filepath")`+"\n"+program)
	compiled := u.Exec("go", "run", "main.go")
	compiled.Dir = u.Path("week")
	r.open(u.Path("site/a.html"))
	r.cell(0).press("Run")
	wantEqual(t, r.cell(0).output(), Must(t, compiled))
}

func TestLivePicturesAndStartingAfresh(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--live", "--no-run", Lessons(t)[2])) // which is not trusted
	r.open(lessonPage(u, Lessons(t)[2]))
	r.reveal()
	stored := player{r.Browser, 0}
	stored.at(1)
	stored.click("next")
	stored.at(2)
	sentence := evaluate[string](t, r.Browser, stored.part("#sentence")+".textContent")
	svg := Read(t, r.save(labelled(first(".html:has(.queenslab-player) + .saving"), "SVG")))
	Contains(t, svg, sentence, "<path")
	WriteFile(t, filepath.Join(t.ArtifactDir(), "step.svg"), svg)

	edited := pageCell{r, first(".code.editable")}
	original := edited.text()
	const mine = "%%\nshow.Board(queens.Board{2, 4, 1, 3})"
	edited.run(mine)
	saved := Read(t, r.save(labelled(edited.element, "PNG")))
	WriteFile(t, filepath.Join(t.ArtifactDir(), "board.png"), saved)
	picture, err := png.Decode(strings.NewReader(saved))
	Check(t, err)
	colours := map[any]bool{}
	for x := range picture.Bounds().Dx() {
		colours[picture.At(x, picture.Bounds().Dy()/2)] = true
	}
	if len(colours) < 3 {
		t.Errorf("the picture is blank across its middle: %v", colours)
	}

	status := func(want string) { r.Await(first(".saved") + ".textContent.startsWith('" + want + "')") }
	status("Not yet saved")
	r.download()
	status("Saved to a file")
	edited.press("+ Text")
	edited.next().write("a note")
	status("Changed since saved")

	r.choose("Start afresh")
	wantEqual(t, edited.text(), original)
	edited.write("func f() {}")
	r.Await(edited.part(".f") + ".textContent == 'f'") // a new Go has coloured it
	edited.press("Reset")
	r.Do(chromedp.Reload())
	wantEqual(t, edited.text(), original)
	wantAbsent(t, r.shown(), "a note")
	edited.write("// since")
	r.choose("Bring back")
	wantEqual(t, edited.text()+edited.next().text(), mine+"a note")
	r.choose("Bring back")
	wantEqual(t, edited.text(), "// since")
}

func TestLivePageIsReadableBeforeGoArrives(t *testing.T) {
	t.Parallel()
	r, u := reader{NewBrowser(t), t}, NewUser(t)
	u.Write("a.ipynb", Notebook("%%\nfmt.Println(6 * 7)"))
	Must(t, u.Queenslab("render", "--live", "--no-run", "a.ipynb"))
	page, arrive := u.Read("site/a.html"), make(chan struct{})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		_, _ = io.WriteString(w, page[:len(page)/2])
		_ = http.NewResponseController(w).Flush()
		select {
		case <-arrive:
			_, _ = io.WriteString(w, page[len(page)/2:])
		case <-request.Context().Done():
		}
	}))
	defer server.Close()
	defer server.CloseClientConnections()
	r.Await(fmt.Sprintf("location.href == 'about:blank' && location.assign(%q) || true", server.URL))
	r.Await(`document.readyState == 'loading' && performance.getEntriesByName('first-contentful-paint').length`)
	r.Click(first(".theme"))
	r.want("document.documentElement.dataset.theme")
	r.cell(0).write("%%\nfmt.Println(6 * 8)")
	r.cell(0).press("Run")
	close(arrive)
	wantEqual(t, r.cell(0).output(), "48\n")
}

func TestLiveEssayKeepsOnlyTheAnswer(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	publish := func(question string) {
		const placeholder = `\n\n*Double-click here, and replace this sentence with your answer.*`
		u.Write("a.ipynb", `{"nbformat": 4, "cells": [{"cell_type": "markdown", "id": "why", "source": "`+question+placeholder+`"}]}`)
		Must(t, u.Queenslab("render", "--live", "--no-run", "a.ipynb"))
		r.open(u.Path("site/a.html"))
	}
	const answer = "Because.\n\nThat is all."
	publish(`Why?\n\nUse 100 words.`)
	r.cell(0).write(answer)
	before := r.download()
	publish("Why?")
	wantEqual(t, r.cell(0).text(), answer)
	Contains(t, r.cell(0).shown(), "The question has changed")
	wantEqual(t, Parse(t, Read(t, r.download())).Cells[0].Source, "Why?\n\n"+answer)

	r.choose("Start afresh")
	r.upload(before)
	r.Await(first(".notices") + `.innerText.includes('is open')`)
	wantEqual(t, r.cell(0).text(), answer)
}
