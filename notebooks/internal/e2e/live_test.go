package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
)

// A pageCell is a JavaScript expression for a cell of the live page that a reader has open.
type pageCell struct {
	reader
	element string
}

// cell returns one of the page's own cells, by its index in the notebook.
func (r reader) cell(index int) pageCell {
	return pageCell{r, first(fmt.Sprintf(`[data-cell="%d"]`, index))}
}

func (c pageCell) next() pageCell { return pageCell{c.reader, c.element + ".nextElementSibling"} }

func (c pageCell) part(selector string) string {
	return fmt.Sprintf("%s.querySelector(%q)", c.element, selector)
}

func labelled(within, label string) string {
	return fmt.Sprintf(`[...%s.querySelectorAll('button')].find(b => b.textContent.startsWith(%q) && b.checkVisibility())`, within, label)
}

// press clicks a button, away from the bar above and the toolbar below.
func (c pageCell) press(label string) {
	c.t.Helper()
	c.Await(labelled(c.element, label) + `.scrollIntoView({block: 'center'}) ?? true`)
	c.Click(labelled(c.element, label))
}

func (c pageCell) toggleFold() {
	c.t.Helper()
	c.Await(c.part(".fold > summary") + `.scrollIntoView({block: 'center'}) ?? true`)
	c.Click(c.part(".fold > summary"))
}

func (c pageCell) write(text string) { c.Type(c.part(".scroller"), text) }

func (c pageCell) text() string { return evaluate[string](c.t, c.Browser, c.part("textarea")+".value") }

func (c pageCell) shown() string { return evaluate[string](c.t, c.Browser, c.element+".innerText") }

// output waits for the cell to end, and returns the text below it.
func (c pageCell) output() string {
	c.t.Helper()
	c.Await(`/done|failed/.test(` + c.element + `.dataset.state)`)
	return evaluate[string](c.t, c.Browser, c.part(".outputs:not([hidden])")+`.innerText`)
}

// run types some code in the place of the cell's, and runs it from the keyboard.
func (c pageCell) run(code string) string {
	c.t.Helper()
	c.write(code)
	c.Press(kb.Enter, kb.ModifierCtrl)
	return c.output()
}

func (r reader) runAll() {
	r.t.Helper()
	r.Click(labelled(first(".toolbar"), "Run all"))
	r.Await(labelled(first(".toolbar"), "Run all"))
}

// download clicks the page's link, and returns the path of the notebook that the browser saves.
func (r reader) download() string {
	r.t.Helper()
	return r.save(first(".download"))
}

// save clicks an element, and returns the path of the file that the browser then saves.
func (r reader) save(element string) string {
	r.t.Helper()
	dir := r.t.TempDir()
	_, err := chromedp.Call(r.Context, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: dir})
	Check(r.t, err)
	r.Await(element + `.scrollIntoView({block: 'center'}) ?? true`)
	r.Click(element)
	var saved []string
	Eventually(r.t, "the download", func() bool {
		saved, _ = filepath.Glob(filepath.Join(dir, "[^.]*"))
		return len(saved) == 1 && filepath.Ext(saved[0]) != ".crdownload" && Read(r.t, saved[0]) != ""
	})
	return saved[0]
}

func lessonPage(u *User, lesson string) string {
	return u.Path("site/" + strings.TrimSuffix(filepath.Base(lesson), ".ipynb") + ".html")
}

var everyLesson = flag.Bool("every-lesson", false, "run all the lessons in Chromium, which takes minutes")

func TestLiveLessonsGiveTheirStoredText(t *testing.T) {
	t.Parallel()
	u, lessons := NewUser(t), Lessons(t)
	if notes := Must(t, u.Queenslab("render", "--live", "--no-run")); strings.Contains(notes, ": cell ") {
		t.Errorf("some cells are not live:\n%s", notes)
	}
	if !*everyLesson {
		lessons = []string{lessons[3], lessons[7]} // other journeys take the first three
	}
	for _, lesson := range lessons {
		r := newReader(t)
		r.open(lessonPage(u, lesson))
		r.want("!" + first("script[src]")) // Go waits for its first use
		r.runAll()
		r.want(each(".cell.code") + `.every(c => c.dataset.state)`)
		u.Write(filepath.Base(lesson), Read(t, r.download()))
		r.want(each(".outputs:not([hidden]) queenslab-question") + `.every(q => q.querySelector('button') && !q.querySelector('details').open)`)
		r.reveal()
		r.want(each(".outputs:not([hidden]) .queenslab-player") + `.every(p => p.closest('queenslab-deck') || p.shadowRoot.querySelector('#stage').offsetHeight > 50)`)
	}
	wantStoredText(t, u, "a live page", lessons...)
}

func TestLiveHomeworkGetsTheMarksThatItShows(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--live", "--no-run"))
	total := func(marks string) {
		r.Await(first(`.total[data-state=current]`))
		r.want(first(".total") + `.textContent == 'Total: ` + marks + `/37'`)
	}
	r.open(lessonPage(u, Lessons(t)[5]) + "?site")
	r.Click(first(`.prose a[href^="homework.html"]`))
	r.Await(`location.pathname.endsWith('/homework.html') && document.readyState == 'complete'`) // the lesson has a total too
	r.Click(first(".total"))
	total("0")

	const essay = "Each := in a block makes a new <variable>."
	solved, answers, clockSeeded := Parse(t, solvedWorksheet(t)).Cells, 0, false
	for i, blank := range Parse(t, blankWorksheet(t)).Cells {
		at := slices.IndexFunc(solved, func(c *ipynb.Cell) bool { return c.ID == blank.ID })
		if strings.Contains(blank.Source, "Double-click") {
			r.cell(i).write(essay)
		} else if blank.Type == "code" && at >= 0 && solved[at].Source != blank.Source && !strings.Contains(blank.Source, "%") {
			if strings.Contains(blank.Source, "func RandomGenotype") {
				// The grade command gives this the same full marks below.
				_, seededFromClock, _ := strings.Cut(liveCase(t, "clock-seeded.go.txt"), "package main\n")
				solved[at].Source = seededFromClock
				clockSeeded = true
			}
			r.cell(i).run(solved[at].Source)
			answers++
			if answers == 3 {
				r.Do(chromedp.Reload())
			}
		}
	}
	if !clockSeeded {
		t.Error("the worksheet no longer asks for RandomGenotype")
	}
	total("37")
	r.runAll()
	r.want(`document.querySelector('main').innerText.includes('Total: 37/37') && ` + first(".outputs img")) // marking leaves the pictures to the page
	r.Screenshot("homework")
	file := r.download()
	Must(t, u.Queenslab("grade", file))
	feedback, _ := filepath.Glob(u.Path("feedback/*"))
	Contains(t, Read(t, feedback[0]), "37/37", essay)

	// On paper it is whole, and shows no total from before a change.
	total("37")
	Contains(t, r.printed("finished"), "Total:37/37.Printed", strings.ReplaceAll(essay, " ", ""))
	changed := pageCell{r, each(".code.editable") + `.find(c => c.innerText.includes('func RandomGenotype'))`}
	changed.write("func RandomGenotype(n int) queens.Board { return nil } // " + strings.Repeat("long ", 40) + strings.Repeat("x", 150) + "END")
	paper := r.printed("changed")
	Contains(t, paper, strings.Repeat("long", 40)+strings.Repeat("x", 150)+"END", "Thetotalisnotknown", "Thisoutputmaybeoutofdate")
	wantAbsent(t, paper, "37/37")

	// On another computer, the file brings it all back.
	r.Await(`localStorage.clear() ?? true`)
	r.Do(chromedp.Reload())
	r.upload(file)
	r.Await(first(".notices") + `.innerText.includes('is open')`)
	r.Click(first(".total"))
	total("37")
	r.want(first(".text textarea") + ".value == '" + essay + "'")
}

func (r reader) upload(path string) {
	r.t.Helper()
	data, _ := json.Marshal([]byte(Read(r.t, path)))
	r.Await(fmt.Sprintf(`(picker => {
		const chosen = new DataTransfer()
		chosen.items.add(new File([Uint8Array.fromBase64(%s)], %q))
		picker.files = chosen.files
		return picker.dispatchEvent(new Event('change'))
	})(%s)`, data, filepath.Base(path), first("input[type=file]")))
}

// openLive renders a notebook of these cells alone, and opens its page.
func openLive(t *testing.T, cells ...string) (reader, *User) {
	t.Helper()
	r, u := newReader(t), NewUser(t)
	u.Write("a.ipynb", Notebook(cells...))
	Must(t, u.Queenslab("render", "--live", "--no-run", "a.ipynb"))
	r.open(u.Path("site/a.html"))
	return r, u
}

func TestEachLessonAloneIsOneFileUnder8MB(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	for _, lesson := range Lessons(t) {
		Must(t, u.Queenslab("render", "--live", "--no-run", lesson))
		if page := Read(t, lessonPage(u, lesson)); len(page) >= 8e6 || !strings.Contains(page, "self.queenslabRuntime={") {
			t.Errorf("%s: its page has %d bytes, or lacks the runtime", lesson, len(page))
		}
	}
}

func TestLivePageSurvivesAccidents(t *testing.T) {
	t.Parallel()
	r, _ := openLive(t, "func twice(n int) int { return 2 * n }", "%%\n", "%%\nfmt.Println(twice(21))")
	accident, sound := r.cell(1), r.cell(2)
	const working = `Running… \d+ s`
	for _, c := range []struct {
		code, want string
		stopAt     string // a pattern that the cell shows while it runs, if it needs Stop
	}{
		{"for {}", "interrupted", working},
		{"for { fmt.Println(1) }", "interrupted", "The rest is not shown"},
		{"for { show.Board(queens.Board{1}) }", "interrupted", working},
		{"queens.Solve(60)", "interrupted", working},
		{"time.Sleep(time.Hour)", "interrupted", working},
		{"var n int; fmt.Scan(&n)", "interrupted", `Waiting for input… \d+ s`},
		{"new(big.Int).Exp(big.NewInt(7), big.NewInt(1e9), nil)", "interrupted", working},
		{"var f func(int) int\nf = func(n int) int { return f(n+1) + 1 }\nf(0)", "cell 2:3: stack overflow", ""},
		{"var all [][]int\nfor { all = append(all, make([]int, 1<<22)) }", "memory", ""},
		{"fmt.Println(len(make([]int, 1<<32)))", "memory", ""},
		{"var a [1]any\na[0] = a[:]\nfmt.Println(a)", "stack overflow", ""},
		{"os.Exit(3)", "exit status 3", ""},
		{"<-make(chan int)", "deadlock", ""},
	} {
		accident.write("%%\n" + c.code)
		accident.press("Run")
		if c.stopAt != "" {
			r.Await(`/` + c.stopAt + `/.test(` + accident.element + `.textContent)`)
			accident.press("Stop")
		}
		Contains(t, accident.output(), c.want)
		sound.press("Run")
		if sound.output() != "42\n" || accident.text() != "%%\n"+c.code {
			t.Fatalf("after %s, got %q", c.code, sound.output())
		}
	}
}
