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
)

func TestAStudentWorksThroughALiveLesson(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--live", "--no-run"))
	lesson := Lessons(t)[2]
	cells := Parse(t, Read(t, lesson)).Cells
	cellCalled := func(id string) pageCell {
		return r.cell(slices.IndexFunc(cells, func(c *ipynb.Cell) bool { return c.ID == id }))
	}
	r.open(lessonPage(u, lesson))
	// Work from an earlier version of the lesson, which gave safe as an example. It neither takes the exercise's place nor counts before it.
	const earlier = "func safe(b queens.Board, col, row int) bool { return false }"
	r.want(`localStorage.setItem('queenslab-work:1:' + location.pathname.replace('.html', '') + ':safe', JSON.stringify({notebook: '2-backtracking.ipynb',
		type: 'code', source: '` + earlier + `', base: 'func safe() {}', after: 'four-answer', count: 3, removed: false, outputs: null, stale: false})) ?? true`)
	r.open(lessonPage(u, lesson))
	r.Await(each("textarea") + `.some(t => t.value == '` + earlier + `')`)

	question := cellCalled("four")
	if shown := question.shown(); strings.Contains(shown, "2 4 1 3") {
		t.Errorf("the answer shows before it is asked for:\n%s", shown)
	}
	r.Await(question.part("input") + `.scrollIntoView({block: 'center'}) ?? true`)
	r.Click(question.part("input"))
	r.Do(chromedp.KeyEvent("(2,4, 1 3)\r"))
	Contains(t, question.shown(), "✓ Right", "[2 4 1 3]")

	answer, check := cellCalled("write-safe"), cellCalled("safe-check")
	starter := answer.text()
	for _, attempt := range [][2]string{{"down == col-c", "The rising diagonal is missed"}, {"down*down == (col-c)*(col-c)", "✓ safe: 1/1"}} {
		answer.write(strings.Replace(starter, "down == 0", "down == 0 || "+attempt[0], 1))
		check.press("Run")
		r.Await(fmt.Sprintf(`%s.innerText.includes(%q)`, check.element, attempt[1]))
		r.Screenshot("check")
	}
	r.Await(first(".total[data-state=current]") + `?.textContent == 'Total: 1/3'`)
	u.Write("class/"+filepath.Base(lesson), Read(t, r.download()))

	r.open(u.Path("site/index.html"))
	r.Await(each(".exercises .done") + `.map(e => e.textContent).join() == '✓ safe'`)
	r.Screenshot("index")

	// A lesson from before there were exercises is marked too, and had their answers in it.
	u.Write("class/old.ipynb", Read(t, "../testdata/release/lesson-2.ipynb"))
	Must(t, u.Queenslab("grade", "class", "--assignment", filepath.Join(Root(), "notebooks/teachers", filepath.Base(lesson)), "--csv", "marks.csv"))
	rows := byColumn(t, u.Read("marks.csv"), "file")
	if rows["class/2-backtracking.ipynb"]["total"] != "1" || rows["class/old.ipynb"]["total"] != "2" {
		t.Errorf("got:\n%s", u.Read("marks.csv"))
	}
}
