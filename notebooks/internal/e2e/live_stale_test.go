package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
)

// weekMaster returns a master whose questions each ask for a function that returns a constant plus its place.
func weekMaster(t *testing.T, title string, constant int, questions ...string) string {
	var cells []map[string]any
	add := func(kind, id, source string) {
		cells = append(cells, map[string]any{"cell_type": kind, "id": id, "source": source, "metadata": map[string]any{}})
	}
	add("markdown", "title", "# "+title)
	add("code", "given", fmt.Sprintf("import \"queenslab/notebooks/show\"\n\nconst base = %d", constant))
	for i, name := range questions {
		add("code", name, fmt.Sprintf("func %s() int {\n\t// BEGIN SOLUTION\n\treturn base + %d\n\t// END SOLUTION\n}", name, i))
		add("code", name+"-check", fmt.Sprintf("// CHECK %s 1\n%%%%\nshow.Display(check.Against(%[1]q, 1, func(*check.Input) (any, any) { return base + %d, %[1]s() }))", name, i))
	}
	add("markdown", "why", "<!-- ESSAY why 1 -->\nWhy?\n\n<!-- BEGIN SOLUTION -->\nBecause.\n<!-- END SOLUTION -->")
	text, err := json.Marshal(map[string]any{"nbformat": 4, "nbformat_minor": 5, "cells": cells})
	Check(t, err)
	return string(text)
}

// brightTicks lists the questions whose checks show a tick that is not dimmed.
var brightTicks = each(".outputs:not([hidden]) > *") + `.filter(o => getComputedStyle(o).opacity == 1).flatMap(o => /✓ (\w+): 1\/1/.exec(o.innerText)?.[1] ?? []).join()`

func TestLivePageShowsNoTickThatMarkingWouldRefuse(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	u.Write("other.ipynb", Notebook("const other = 1")) // so that there is an index
	publish := func(constant int, questions ...string) {
		u.Write("week.ipynb", weekMaster(t, "Week 1", constant, questions...))
		Must(t, u.Queenslab("render", "--live", "--no-run", "week.ipynb", "other.ipynb"))
		r.open(u.Path("site/week.html"))
	}
	publish(4, "four", "five")
	tab, closeTab := chromedp.NewContext(r.Context)
	defer closeTab()
	index := reader{r.WithContext(tab), t}

	// step wants these ticks in the page and in the index, and has grade confirm each of them.
	step := func(name, inPage, inIndex string) (download string) {
		t.Helper()
		t.Log(name)
		// What one tab has stored reaches another a moment later.
		Eventually(t, "the index to tick "+inIndex, func() bool {
			index.Do(chromedp.Navigate("file://" + u.Path("site/index.html")))
			index.Await("document.readyState == 'complete'")
			return evaluate[string](t, index.Browser, each(".exercises .done")+".map(e => e.dataset.exercise).join()") == inIndex
		})
		index.Do(chromedp.Navigate("about:blank"))
		_, err := chromedp.Call(r.Context, page.BringToFront, struct{}{})
		Check(t, err)
		r.Await(fmt.Sprintf("%s == %q", brightTicks, inPage))
		r.Screenshot(name)
		download = r.download()
		Check(t, os.RemoveAll(u.Path("marks.csv")))
		u.Write("class/ann.ipynb", Read(t, download))
		Must(t, u.Queenslab("grade", "class", "--assignment", "week.ipynb", "--engine", "yaegi", "--csv", "marks.csv"))
		marks := byColumn(t, u.Read("marks.csv"), "file")["class/ann.ipynb"]
		for _, question := range strings.FieldsFunc(inPage+","+inIndex, func(r rune) bool { return r == ',' }) {
			if marks[question] != "1" {
				t.Errorf("%s: %s is ticked, and grade gives %v", name, question, marks)
			}
		}
		if total := evaluate[string](t, r.Browser, first(".total[data-state=current]")+"?.textContent ?? ''"); total != "" {
			Contains(t, total, "Total: "+marks["total"]+"/")
		}
		return download
	}
	total := func(want string) {
		r.Await(first(".total[data-state=current]") + "?.textContent == 'Total: " + want + "'")
	}
	open := func(path string) {
		r.Await(each(".notices button") + ".forEach(b => b.textContent == 'Dismiss' && b.click()) ?? (window.confirm = () => true)")
		r.upload(path)
		r.Await(first(".notices") + ".innerText.includes('is open')")
	}
	four, five := r.cell(2), r.cell(4)
	const right = "func four() int { return 4 }"

	four.write(right)
	five.write("func five() int { return base + 1 }")
	r.runAll()
	total("2/2")
	passed := step("passed", "four,five", "four,five")

	four.write("func four() int { return 3 }")
	step("edited", "five", "")
	four.press("Run")
	total("1/2")
	broken := step("run", "five", "five")
	Contains(t, r.printed("stale"), "Thisoutputmaybeoutofdate")
	r.Do(chromedp.Reload())
	step("reloaded", "five", "five")
	wantAbsent(t, Text(Parse(t, Read(t, broken)).Cells[3].Outputs...), "1/1")

	// A rival declaration counts once it has run, wherever it stands.
	four.run(right)
	total("2/2")
	five.press("+ Code")
	five.next().run("func four() int { return 1 }")
	total("1/2")
	step("rival", "five", "five")

	// The check passes, but only because the teacher's constant has been changed to suit.
	r.cell(1).run(strings.Replace(r.cell(1).text(), "base = 4", "base = 1", 1))
	r.cell(3).press("Run")
	Contains(t, r.cell(3).output(), "✓ four")
	r.Await(r.cell(3).element + ".matches('.refused')")
	r.Do(chromedp.Reload())
	r.want(brightTicks + " == ''")
	five.write("func five() int { return 0 }") // which leaves the marks out of date, and the check of four as it was
	r.Do(chromedp.Reload())
	r.want(brightTicks + " == ''")

	r.choose("Start afresh")
	step("afresh", "", "")
	open(passed)
	r.Await(each(".cell:not(.behind, .stale) .outputs") + `.filter(o => o.innerText.includes('Every check passed')).length == 2`)
	r.runAll()
	total("2/2")

	// The teacher changes the constant, and adds a question.
	publish(10, "four", "five", "six")
	step("republished", "", "")

	// The file is from before that, and has since had a picture pasted into its essay in Jupyter.
	var file map[string]any
	Check(t, json.Unmarshal([]byte(Read(t, passed)), &file))
	essay := file["cells"].([]any)[6].(map[string]any)
	essay["source"] = "Why?\n\nSee ![](attachment:a.png)"
	essay["attachments"] = map[string]any{"a.png": map[string]string{"image/png": "AAAA"}}
	text, err := json.Marshal(file)
	Check(t, err)
	u.Write("pasted.ipynb", string(text))
	four.write("func four() int { return 77 }")
	open(u.Path("pasted.ipynb"))
	wantEqual(t, four.text(), right)
	Contains(t, r.cell(1).text(), "base = 10")
	Contains(t, r.shown(), "func six()")
	r.want(each(".cell:not(.behind, .stale) .outputs") + `.every(o => !o.innerText.includes('Every check passed'))`)
	r.runAll()
	total("1/3")
	r.Do(chromedp.Reload())
	cells := Parse(t, Read(t, step("opened", "five", "five"))).Cells
	if cells[slices.IndexFunc(cells, func(c *ipynb.Cell) bool { return c.ID == "why" })].Attachment("a.png") == nil {
		t.Error("the essay has lost its picture")
	}
	r.choose("Bring back")
	Contains(t, four.text(), "77")

	// Next week's sheet has the same cells. Its file is asked about, and can be undone.
	u.Write("week2-master.ipynb", weekMaster(t, "Week 2", 10, "four", "five"))
	Must(t, u.Queenslab("worksheet", "--assignment", "week2-master.ipynb", "--engine", "yaegi", "week2.ipynb"))
	r.Await(`window.confirm = text => void (window.asked = text)`)
	r.upload(u.Path("week2.ipynb"))
	r.Await(`window.asked?.includes('is work on “Week 2”')`)
	Contains(t, four.text(), "77")
	open(u.Path("week2.ipynb"))
	wantAbsent(t, four.text(), "77")
	r.Click(labelled(first(".notices"), "Undo"))
	Contains(t, four.text(), "77")
}

func TestLiveOutputsAreDimmedByWhatTheyDependOn(t *testing.T) {
	t.Parallel()
	r, _ := openLive(t,
		"%%\nfmt.Println(table[0], T{}, twice(1))",
		"const (\n\tone, two = 1, 2\n)",
		"func not(b bool) string {\n\treturn fmt.Sprint(b,\n\t\t!b)\n}\n\nfunc twice(n int) int { return two * n }\n%%\nfmt.Println(twice(1))",
		"var table = []int{0}\n\ntype T struct{}",
		"func fill() bool { table[0] = 7; return true }",
		"var ready = fill()",
		"func (T) String() string { return \"t\" }",
		"func unrelated() string { return \"twice\" } // table\n%%\nfmt.Println(twice(2))",
	)
	r.cell(0).press("Run")
	r.cell(0).output()
	for i, isNeeded := range []bool{1: true, true, true, true, true, true, false} {
		if i == 0 {
			continue
		}
		source := r.cell(i).text()
		r.cell(i).write(source + "\nmistake(")
		r.want(fmt.Sprintf("%s.matches('.behind') == %v /* after a change to cell %d */", r.cell(0).element, isNeeded, i))
		r.cell(i).write(source)
		r.want("!" + r.cell(0).element + ".matches('.behind')")
	}

	// Statements make their values when they are run, wherever they stand.
	r.cell(7).press("+ Code")
	above := r.cell(7).next()
	above.press("+ Code")
	below := above.next()
	for _, pair := range [][2]pageCell{{above, below}, {below, above}} {
		maker, user := pair[0], pair[1]
		maker.write("x, _ := 1, 2")
		user.run("fmt.Println(x)")
		maker.press("Run")
		maker.output()
		r.want(user.element + ".matches('.behind')")
	}
}

func TestLiveQuestionsAndPicturesOutlastAReload(t *testing.T) {
	t.Parallel()
	r, _ := openLive(t, "%%\nshow.Predict(\"Six sevens?\", 42)", "%%\nshow.Display(draw.PlayBacktracking(4))", "%drill 1 2")
	r.runAll()
	question := r.cell(0)
	answer := func(text string) {
		r.Await(question.part("input") + `.scrollIntoView({block: 'center'}) ?? true`)
		r.Click(question.part("input"))
		r.Do(chromedp.KeyEvent(text + "\r"))
	}
	r.Do(chromedp.Reload())
	answer("41")
	r.Do(chromedp.Reload())
	r.Await(question.element + ".innerText.includes('✗ You said 41')")
	r.Await(r.cell(1).part(".queenslab-player") + ".shadowRoot.querySelector('#stage').offsetHeight > 50")
	r.Await(labelled(r.cell(2).element, "Check"))
	r.want("!" + first(".behind .outputs"))
}

func TestLiveLessonOnAPhone(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--live", "--no-run", Lessons(t)[0]))
	r.BecomePhone()
	r.open(lessonPage(u, Lessons(t)[0]))
	question, answer, check := r.cell(3), r.cell(5), r.cell(6)
	r.Await(question.part("input") + `.scrollIntoView({block: 'center'}) ?? true`)
	r.Click(question.part("input"))
	r.Do(chromedp.KeyEvent("9\r"))
	r.Do(chromedp.Reload())
	r.Await(question.element + ".innerText.includes('You said 9')")

	// A check is spoilt and folded away again. Its Reset and Undo change no other cell.
	const board = "var four = queens.Board{2, 4, 1, 3}"
	check.toggleFold()
	check.write("// spoilt")
	check.toggleFold()
	answer.write("// unfinished")
	check.press("Reset")
	wantEqual(t, answer.text(), "// unfinished")
	answer.write(board)
	check.press("Undo")
	wantEqual(t, check.text(), "// spoilt")
	check.press("Reset")
	wantEqual(t, answer.text(), board)

	wantAbsent(t, check.shown(), "FourQueens", "0/1")
	check.press("Run")
	Contains(t, check.output(), "✓ four")
	r.Await(first(".total[data-state=current]"))
	r.Screenshot("check")
	r.want(`(box => box.left == 0 && box.right == innerWidth && box.bottom == innerHeight && box.height < 56)(` + first(".toolbar") + `.getBoundingClientRect())`)
	r.choose("Start afresh")
	r.Await(labelled(question.element, "Check"))

	r.want("!" + first(".blocked") + ".checkVisibility()")
	_, err := chromedp.Call(r.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	Check(t, err)
	r.open(lessonPage(u, Lessons(t)[0]))
	r.want(first(".blocked") + ".checkVisibility()")
	r.Screenshot("blocked")
}
