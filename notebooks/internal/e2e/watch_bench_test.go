package e2e

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/nbfile"
)

// BenchmarkWatch times a save of each lesson, as Markdown, until Chromium has loaded the page that shows it.
// The change to the code is in the first cell that declares a function, on which the most may depend.
func BenchmarkWatch(b *testing.B) {
	browser := NewBrowser(b)
	for _, lesson := range Lessons(b) {
		for _, change := range []string{"text", "code"} {
			b.Run(filepath.Base(lesson)+"/"+change, func(b *testing.B) {
				u, nb := NewUser(b), Parse(b, Read(b, lesson))
				cell := nb.Cells[slices.IndexFunc(nb.Cells, func(c *ipynb.Cell) bool {
					return change == "text" || c.Type == "code" && strings.Contains("\n"+c.Source, "\nfunc ")
				})]
				original, saves := cell.Source, 0
				save := func() (shown string) {
					saves++
					shown = fmt.Sprint("Edition", saves, "x")
					cell.SetSource(original + "\n\n" + shown)
					if change == "code" {
						body := strings.Index("\n"+original, "\nfunc ")
						body += strings.Index(original[body:], " {") + len(" {")
						cell.SetSource(fmt.Sprintf("%s _ = %q; %s", original[:body], shown, original[body:]))
					}
					text, err := nbfile.Marshal("a.md", nb)
					Check(b, err)
					u.Write("a.md", string(text))
					return shown
				}
				shown := save()
				browser.Do(chromedp.Navigate(watch(b, u, "--engine", "yaegi", "a.md")))
				browser.Await(pageSays(shown))
				for b.Loop() {
					browser.Await(pageSays(save()))
				}
				if page := evaluate[string](b, browser, "document.body.innerText"); strings.Contains(page, "Save first") || strings.Contains(page, "a.md: the cell at") {
					b.Errorf("the page shows a failure: %s", page)
				}
			})
		}
	}
}
