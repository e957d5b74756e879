package e2e

import (
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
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

var before = flag.String("before", "831fdb9", "the commit with which BenchmarkLiveCells compares the working tree")

// userOfCommit returns a user whose queenslab is built from a commit.
func userOfCommit(b *testing.B, commit string) *User {
	u := NewUser(b)
	Must(b, u.Exec(Need(b, "git"), "clone", "--quiet", "--shared", Root(), "source"))
	Must(b, u.Exec("git", "-C", "source", "checkout", "--quiet", commit))
	u.Binary = u.Path("queenslab")
	Must(b, u.Exec("go", "build", "-C", "source", "-trimpath", "-ldflags=-s", "-o", u.Binary, "."))
	return u
}

// cellTimes runs a page, and returns the seconds that each cell reports.
func (r reader) cellTimes(page string) []float64 {
	r.open(page)
	r.runAll()
	return evaluate[[]float64](r.t, r.Browser, each(".code:has(.status)")+
		`.filter(c => !c.innerText.includes('%handin')).map(c => parseFloat(c.querySelector('.status').textContent.split(' ')[2]))`)
}

// BenchmarkLiveCells runs the lessons on an earlier commit's runtime and on the working tree's, in turns.
func BenchmarkLiveCells(b *testing.B) {
	users := map[string]*User{"before": userOfCommit(b, *before), "after": NewUser(b)}
	for _, u := range users {
		Must(b, u.Queenslab(append([]string{"render", "--live", "--no-run", "--trust"}, Lessons(b)...)...))
	}
	seconds := map[string][]float64{}
	for b.Loop() {
		for _, lesson := range Lessons(b) {
			for when, u := range users {
				r := reader{NewBrowser(b), b}
				times := r.cellTimes(lessonPage(u, lesson))
				Check(b, chromedp.Cancel(r.Context))
				b.Log(when, filepath.Base(lesson), times)
				seconds[when] = append(seconds[when], times...)
			}
		}
	}
	median := map[string]float64{}
	for when, times := range seconds {
		slices.Sort(times)
		median[when] = times[len(times)/2]
		b.ReportMetric(median[when], "s/median-"+when)
		b.ReportMetric(slices.Max(times), "s/slowest-"+when)
	}
	b.ReportMetric(median["after"]/median["before"], "after/before")
}

// BenchmarkLiveChecks runs the solved worksheet.
func BenchmarkLiveChecks(b *testing.B) {
	r, u := reader{NewBrowser(b), b}, NewUser(b)
	u.Write("solved.ipynb", solvedWorksheet(b))
	Must(b, u.Queenslab("render", "--live", "--no-run", "--trust", "--solutions", "solved.ipynb"))
	var seconds []float64
	for b.Loop() {
		seconds = append(seconds, r.cellTimes(lessonPage(u, "solved.ipynb"))...)
		Contains(b, r.shown(), "Mutate: 5/5", "Crossover: 5/5") // so it was not the stubs that were timed
	}
	b.ReportMetric(slices.Max(seconds), "s/slowest-check")
}
