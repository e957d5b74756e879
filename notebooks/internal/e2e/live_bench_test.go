package e2e

import (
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

// BenchmarkLiveCells runs the lessons and the solved worksheet, and reads the time that each cell reports.
func BenchmarkLiveCells(b *testing.B) {
	r, u := reader{NewBrowser(b), b}, NewUser(b)
	u.Write("solved.ipynb", solvedWorksheet(b))
	Must(b, u.Queenslab(append([]string{"render", "--live", "--no-run", "--trust", "--solutions", "solved.ipynb"}, Lessons(b)...)...))
	times := func(notebook string) []float64 {
		r.open(lessonPage(u, notebook))
		r.runAll()
		seconds := evaluate[[]float64](b, r.Browser, each(".code:has(.status)")+
			`.filter(c => !c.innerText.includes('%handin')).map(c => parseFloat(c.querySelector('.status').textContent.split(' ')[2]))`)
		b.Log(filepath.Base(notebook), seconds)
		return seconds
	}
	var cells, checks []float64
	for b.Loop() {
		for _, lesson := range Lessons(b) {
			cells = append(cells, times(lesson)...)
		}
		checks = append(checks, times("solved.ipynb")...)
		results := evaluate[string](b, r.Browser, each(".outputs:not([hidden])")+`.map(o => o.innerText).join('\n')`)
		Contains(b, results, "Mutate: 5/5", "Crossover: 5/5") // so it was not the stubs that were timed
	}
	slices.Sort(cells)
	b.ReportMetric(cells[len(cells)/2], "s/median-cell")
	b.ReportMetric(slices.Max(cells), "s/slowest-cell")
	b.ReportMetric(slices.Max(checks), "s/slowest-check")
}
