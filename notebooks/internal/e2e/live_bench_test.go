package e2e

import (
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	. "queenslab/notebooks/internal/labtest"
)

// BenchmarkLiveFirstResult opens a page in a new Chromium, and waits for the value of 1+1.
// Both pages come from the same server. Its peer is Python in the browser.
func BenchmarkLiveFirstResult(b *testing.B) {
	pyodide := filepath.Join(Root(), ".ci/js/node_modules/pyodide")
	if _, err := os.Stat(pyodide); err != nil {
		b.Skip("it needs Pyodide: run npm ci in .ci/js")
	}
	u := NewUser(b)
	u.Write("go.ipynb", Notebook("1+1"))
	Must(b, u.Queenslab("render", "--live", "--no-run", "go.ipynb"))
	u.Write("site/python.html", `<script src="pyodide/pyodide.js"></script>`)
	Check(b, os.Symlink(pyodide, u.Path("site/pyodide")))
	server := httptest.NewServer(http.FileServer(http.Dir(u.Path("site"))))
	defer server.Close()
	seconds := func(page, sum string) float64 {
		browser := NewBrowser(b)
		defer func() { Check(b, chromedp.Cancel(browser.Context)) }()
		start := time.Now()
		browser.Do(chromedp.Navigate(server.URL + page))
		if !evaluate[bool](b, browser, sum) {
			b.Fatal(page, "got it wrong")
		}
		return time.Since(start).Seconds()
	}
	var ours, theirs float64
	for b.Loop() {
		ours += seconds("/go.html", `new Promise(done => {
			const cell = document.querySelector('.code')
			new MutationObserver(() => /done|failed/.test(cell.dataset.state) && done(/^2\b/.test(cell.querySelector('.outputs').innerText))).observe(cell, {attributes: true})
			cell.querySelector('.run').click()
		})`)
		theirs += seconds("/python.html", `loadPyodide().then(python => python.runPython('1+1') == 2)`)
	}
	b.ReportMetric(ours/float64(b.N), "s/live")
	b.ReportMetric(theirs/float64(b.N), "s/pyodide")
	b.ReportMetric(ours/theirs, "live/pyodide")
}

var before = flag.String("before", "8636674", "the commit with which the benchmarks compare the working tree")

// userOfCommit returns a user whose queenslab is built from a commit.
func userOfCommit(b *testing.B, commit string) *User {
	u := NewUser(b)
	Must(b, u.Exec(Need(b, "git"), "clone", "--quiet", "--shared", Root(), "source"))
	Must(b, u.Exec("git", "-C", "source", "checkout", "--quiet", commit))
	u.Binary = u.Path("queenslab")
	Must(b, u.Exec("go", "build", "-C", "source", "-trimpath", "-ldflags=-s", "-o", u.Binary, "."))
	return u
}

// seconds runs the nth cell that can be run, and returns the time that it reports.
func (r reader) seconds(nth int) float64 {
	return evaluate[float64](r.t, r.Browser, fmt.Sprintf(`new Promise(done => {
		const cell = %s[%d], time = () => parseFloat(cell.querySelector('.status').textContent.split(' ')[2])
		new MutationObserver(() => /done|failed/.test(cell.dataset.state) && done(time())).observe(cell, {attributes: true})
		cell.querySelector('.run').click()
	})`, timedCells, nth))
}

var timedCells = each(".code:has(.run)") + `.filter(c => !c.textContent.includes('%handin'))`

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// BenchmarkLiveCells runs an earlier commit's lessons, which both can run, on its runtime and on the working tree's.
// They take turns at each cell, so that a change in the machine's load falls on both.
func BenchmarkLiveCells(b *testing.B) {
	earlier, present := userOfCommit(b, *before), NewUser(b)
	lessons, err := filepath.Glob(earlier.Path("source/notebooks/[0-9]*.ipynb"))
	Check(b, err)
	for _, u := range []*User{earlier, present} {
		Must(b, u.Queenslab(append([]string{"render", "--live", "--no-run", "--trust"}, lessons...)...))
	}
	var was, is, ratios []float64
	for b.Loop() {
		for _, lesson := range lessons {
			old, now := reader{NewBrowser(b), b}, reader{NewBrowser(b), b}
			old.open(lessonPage(earlier, lesson))
			now.open(lessonPage(present, lesson))
			from := len(is)
			for nth := range evaluate[int](b, now.Browser, timedCells+".length") {
				oldTime, newTime := old.seconds(nth), now.seconds(nth)
				was = append(was, oldTime)
				is = append(is, newTime)
				ratios = append(ratios, newTime/oldTime)
			}
			b.Log(filepath.Base(lesson), was[from:], is[from:])
			Check(b, errors.Join(chromedp.Cancel(old.Context), chromedp.Cancel(now.Context)))
		}
	}
	b.ReportMetric(median(was), "s/median-before")
	b.ReportMetric(median(is), "s/median-after")
	b.ReportMetric(median(ratios), "median-after/before")
}

// BenchmarkLiveLessons runs each cell of today's lessons once, in a new browser for each lesson.
// A browser goes on compiling Go in the background, so the pace of the reader matters.
func BenchmarkLiveLessons(b *testing.B) {
	u := NewUser(b)
	Must(b, u.Queenslab(append([]string{"render", "--live", "--no-run", "--trust"}, Lessons(b)...)...))
	for _, pause := range []time.Duration{0, time.Second} {
		b.Run(fmt.Sprint("pause=", pause), func(b *testing.B) {
			var seconds []float64
			for b.Loop() {
				for _, lesson := range Lessons(b) {
					seconds = append(seconds, timeCells(b, lessonPage(u, lesson), pause)...)
				}
			}
			b.ReportMetric(median(seconds), "s/median")
			b.ReportMetric(slices.Max(seconds), "s/slowest")
		})
	}
}

// timeCells clicks in a page's first cell, which starts Go, and waits five pauses. Then it runs the cells, a pause apart.
func timeCells(b *testing.B, page string, pause time.Duration) (seconds []float64) {
	r := reader{NewBrowser(b), b}
	r.open(page)
	r.Click(first(".code textarea"))
	time.Sleep(5 * pause)
	for nth := range evaluate[int](b, r.Browser, timedCells+".length") {
		seconds = append(seconds, r.seconds(nth))
		time.Sleep(pause)
	}
	Check(b, chromedp.Cancel(r.Context))
	return seconds
}

// BenchmarkLiveChecks runs the solved worksheet.
func BenchmarkLiveChecks(b *testing.B) {
	r, u := reader{NewBrowser(b), b}, NewUser(b)
	u.Write("solved.ipynb", solvedWorksheet(b))
	Must(b, u.Queenslab("render", "--live", "--no-run", "--trust", "--solutions", "solved.ipynb"))
	var seconds []float64
	for b.Loop() {
		r.open(lessonPage(u, "solved.ipynb"))
		for nth := range evaluate[int](b, r.Browser, timedCells+".length") {
			seconds = append(seconds, r.seconds(nth))
		}
		Contains(b, r.shown(), "Mutate: 5/5", "Crossover: 5/5") // so it was not the stubs that were timed
	}
	b.ReportMetric(slices.Max(seconds), "s/slowest-check")
}

// BenchmarkLiveStepper is the time from Run to the player of eight queens, in a page that has run one cell.
func BenchmarkLiveStepper(b *testing.B) {
	u, r := NewUser(b), reader{NewBrowser(b), b}
	var solution []string
	for _, c := range Parse(b, Read(b, filepath.Join(Root(), "notebooks/teachers/2-backtracking.ipynb"))).Cells {
		if c.ID == "write-safe" || c.ID == "write-solve" {
			solution = append(solution, regexp.MustCompile(`(?m)^\s*//.*\n`).ReplaceAllString(c.Source, ""))
		}
	}
	u.Write("a.ipynb", Notebook(strings.Join(solution, "\n"), "%step solve(make(queens.Board, 8), 0)"))
	Must(b, u.Queenslab("render", "--live", "--no-run", "a.ipynb"))
	var seconds []float64
	for b.Loop() {
		r.open(u.Path("site/a.html"))
		r.cell(0).press("Run")
		r.cell(0).output()
		began := time.Now()
		r.cell(1).press("Run")
		r.cell(1).output()
		player{r.Browser, 0}.at(1)
		seconds = append(seconds, time.Since(began).Seconds())
		r.Await("localStorage.clear(), true")
	}
	b.ReportMetric(median(seconds), "s")
}

// BenchmarkLiveTypical times the five programs of docs/speed.md in a warm page, in turns with the page of an earlier commit.
func BenchmarkLiveTypical(b *testing.B) {
	users := []*User{userOfCommit(b, *before), NewUser(b)}
	paths, err := filepath.Glob(filepath.Join(Root(), "repl/internal/eval/testdata/typical/*.txt"))
	Check(b, err)
	for _, path := range paths {
		b.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(b *testing.B) {
			var pages []reader
			for _, u := range users {
				u.Write("a.ipynb", Notebook(Read(b, path)+"%%\nfmt.Println(work())"))
				Must(b, u.Queenslab("render", "--live", "--no-run", "a.ipynb"))
				r := reader{NewBrowser(b), b}
				r.open(u.Path("site/a.html"))
				r.seconds(0)
				pages = append(pages, r)
			}
			var times, ratios []float64
			for b.Loop() {
				was, is := pages[0].seconds(0), pages[1].seconds(0)
				times, ratios = append(times, is), append(ratios, is/was)
			}
			b.ReportMetric(median(times), "s")
			b.ReportMetric(median(ratios), "after/before")
		})
	}
}
