package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "queenslab/notebooks/internal/labtest"
)

func wantEqual(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLiveEditingByKeyboard(t *testing.T) {
	t.Parallel()
	r, _ := openLive(t, "func twice(n int) int {\n\treturn 2 * n\n}", "", "%%\nfmt.Println(twice(21))")
	declaring, empty, using := r.cell(0), r.cell(1), r.cell(2)
	keys := func(keys string) { r.Do(chromedp.KeyEvent(keys)) }

	// Tab passes through a cell until the reader types in it.
	r.Await(declaring.part("textarea") + ".focus() ?? true")
	for range 10 {
		keys(kb.Tab)
		if evaluate[bool](t, r.Browser, "document.activeElement == "+empty.part("textarea")) {
			break
		}
	}
	keys("%%" + kb.Enter + "for i := range 2 {" + kb.Enter + "fmt.Printl" + kb.Tab)
	r.Await(empty.part("textarea") + ".value.endsWith('Println')")
	keys("(tw" + kb.Tab)
	r.Await(empty.part("textarea") + ".value.endsWith('twice')")
	keys("(i), strings.To" + kb.Tab)
	r.Await(empty.part("[aria-selected=true]") + ".textContent == 'ToLower'")
	r.Screenshot("completion")
	keys("U")
	r.Await(empty.part("[aria-selected=true]") + ".textContent == 'ToUpper'")
	keys(kb.Tab + `("é"))` + kb.Enter + "}")
	const typed = "%%\nfor i := range 2 {\n\tfmt.Println(twice(i), strings.ToUpper(\"é\"))\n}"
	wantEqual(t, empty.text(), typed)
	r.Await(empty.part(".k") + ".textContent == 'for' && " + empty.part("code") + ".textContent == " + empty.part("textarea") + ".value")
	r.want(empty.part(".gutter") + `.innerText == '1\n2\n3\n4'`)
	r.Press(kb.Enter, kb.ModifierShift)
	wantEqual(t, empty.output(), "0 É\n2 É\n")
	keys(kb.Escape + kb.Tab)
	r.want("document.activeElement == " + empty.part(".run"))

	// There is no hidden state: a change counts without being run, and a removed cell declares nothing.
	declaring.write("func twice(n int) int {\n\treturn n / (n - 21)\n}")
	using.press("Run")
	Contains(t, using.output(), "cell 1:2: panic", "divide by zero")
	r.want(declaring.part(".faulty") + ".textContent == '2'")
	r.Screenshot("error")
	using.press("Go to line 2 of cell 1")
	r.want("document.activeElement == " + declaring.part("textarea") + " && document.activeElement.selectionStart == 25")
	declaring.press("Remove")
	using.press("Run")
	Contains(t, using.output(), "cell 2:2", "undefined: twice")
	declaring.press("Restore")
	declaring.press("Reset")
	using.press("Run")
	wantEqual(t, using.output(), "42\n")
	declaring.press("Undo")
	Contains(t, declaring.text(), "n - 21")

	using.press("+ Code")
	added := using.next()
	added.write("%%\nvar n int\nfmt.Scan(&n)\nfmt.Println(\"\\x1b[31m\", n*n)")
	added.press("Run")
	r.Await(added.part(".input input") + " == document.activeElement")
	keys("12" + kb.Enter)
	wantEqual(t, added.output(), "12\n 144\n")
}

// On a phone a dot opens the list, and the reader may type faster than Go answers.
func TestLiveCompletionKeepsUpWithTyping(t *testing.T) {
	t.Parallel()
	r, _ := openLive(t, "")
	r.BecomePhone()
	c := r.cell(0)
	for typed, want := range map[string]string{
		"ToU": "strings.ToUpper",
		"Zzz": "strings.Zzz", // no name fits, so Enter takes none
	} {
		c.write("%%\nstrings")
		r.Do(chromedp.KeyEvent("."))
		r.Await(c.part("[aria-selected=true]") + ".checkVisibility()")
		// In one script, so that no answer can come between the letters and the key.
		r.want(fmt.Sprintf(`document.execCommand('insertText', false, %q) &&
			[document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}))]`, typed))
		wantEqual(t, c.text(), "%%\n"+want)
	}

	// Taking letters away widens the list again.
	c.write("%%\nstrings.ToU")
	r.Press(kb.Tab)
	r.Await(c.part("[aria-selected=true]") + ".textContent == 'ToUpper' && " + c.part(".choices") + ".checkVisibility()")
	r.Press(kb.Backspace)
	r.Await(c.part("[aria-selected=true]") + ".textContent == 'ToLower'")
	r.Screenshot("widened")
	r.Press(kb.Tab)
	wantEqual(t, c.text(), "%%\nstrings.ToLower")
}

func TestLiveWorkIsKept(t *testing.T) {
	t.Parallel()
	r, u := openLive(t, "const a = 1", "const b = 2", "%%\nfmt.Println(a, b)", "// to be dropped")
	r.cell(0).write("const a = 10")
	r.cell(3).write("// mine")
	r.cell(0).press("+ Text")
	r.cell(0).next().write("a <b>note</b>")
	r.cell(2).press("Run")
	wantEqual(t, r.cell(2).output(), "10 2\n")

	// A second tab has the work, and each keeps what is typed in the other.
	tab, closeTab := chromedp.NewContext(r.Context)
	defer closeTab()
	second := reader{r.WithContext(tab), t}
	second.open(u.Path("site/a.html"))
	wantEqual(t, second.cell(0).text(), "const a = 10")
	second.cell(1).write("const b = 20")
	r.Await(r.cell(1).part("textarea") + ".value == 'const b = 20'")
	r.choose("Start afresh")
	second.Await(second.cell(0).part("textarea") + ".value == 'const a = 1'")
	second.choose("Bring back")
	r.Await(r.cell(1).part("textarea") + ".value == 'const b = 20'")
	r.cell(0).write("const a = 11")
	closeTab()

	// The teacher corrects two cells, one of which the student has edited, and drops another.
	u.Write("a.ipynb", Notebook("const a = 5", "const b = 2", "%%\nfmt.Println(a + b)"))
	Must(t, u.Queenslab("render", "--live", "--no-run", "a.ipynb"))
	r.Do(chromedp.Reload())
	Contains(t, r.cell(0).shown(), "const a = 11", "has changed since you edited it")
	Contains(t, r.cell(2).next().shown(), "// mine", "no longer in the page")
	r.want(r.cell(2).element + ".matches('.stale')")
	r.cell(2).press("Run")
	wantEqual(t, r.cell(2).output(), "31\n")
	r.Screenshot("corrected")
	var sources []string
	for _, c := range Parse(t, Read(t, r.download())).Cells {
		sources = append(sources, c.Source)
	}
	wantEqual(t, strings.Join(sources, "|"), "const a = 11|a <b>note</b>|const b = 20|%%\nfmt.Println(a + b)|// mine")

	// A browser saves the corrected page under a new name.
	u.Write("site/a (1).html", u.Read("site/a.html"))
	r.open(u.Path("site/a (1).html"))
	r.Click(labelled(first(".notices"), "Copy it here"))
	wantEqual(t, r.cell(0).next().text(), "a <b>note</b>")

	u.Write("cut.ipynb", Notebook("")[:20])
	r.upload(u.Path("cut.ipynb"))
	r.Await(first(".notices") + ".innerText.includes('cut.ipynb was not opened: not a notebook: invalid JSON')")
	wantEqual(t, r.cell(0).text(), "const a = 11")

	r.Await(`(() => { for (let size = 1 << 22, n = 0; size;) try { localStorage['filler' + n++] = 'x'.repeat(size) } catch { size >>= 1 } })() ?? true`)
	r.cell(1).write("const b = 20 // " + strings.Repeat("longer ", 50))
	r.Await(first(".notices") + ".innerText.includes('storage is full')")
	r.Await(`localStorage.clear() ?? true`)
	r.cell(1).write("const b = 21")
	r.Await("!" + first(".notices") + ".innerText.includes('storage is full')")

	r.beforeEachPage(`Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})`)
	r.Do(chromedp.Reload())
	r.Await(first(".notices") + ".innerText.includes('does not let the page keep your work')")
	wantEqual(t, r.cell(2).run("%%\nfmt.Println(a)"), "5\n")
}

// The entry is as the first release with live pages wrote it.
func TestLiveWorkOfVersion1Opens(t *testing.T) {
	t.Parallel()
	r, _ := openLive(t, "const a = 1")
	r.Await(`localStorage['queenslab-work:1:' + location.pathname.slice(0, -5) + ':x1'] = '{"type":"code","source":"%%\\nprintln(a)","base":null,` +
		`"after":"cell-0","count":3,"removed":false,"outputs":[{"output_type":"stream","name":"stderr","text":"<b>1"}],"stale":false,"notebook":"a.ipynb"}'`)
	r.Do(chromedp.Reload())
	Contains(t, r.cell(0).next().shown(), "println(a)", "<b>1")
}

func TestLivePlaygroundOnAStaticHost(t *testing.T) {
	t.Parallel()
	b, u := NewBrowser(t), NewUser(t)
	r := reader{b, t}
	Must(t, u.Queenslab("render", "--live", "--no-run"))
	Must(t, u.Queenslab("render", "--live", "--no-run")) // it knows its own files
	server := httptest.NewServer(http.FileServer(http.Dir(u.Path("site"))))
	defer server.Close()

	const snippet = `show.Display(page("<img src=x onerror='document.title=1'><script>document.title=1</script>é&"))`
	r.Do(chromedp.Navigate(server.URL + "/playground.html#v=1&code=" + url.QueryEscape(snippet)))
	linked := r.cell(2).next()
	Contains(t, linked.shown(), "has not run")
	r.want("!" + linked.element + ".dataset.state && !location.hash")
	wantEqual(t, r.cell(1).run("x := 6"), "")
	Contains(t, r.cell(2).run("type page string\nfunc (p page) HTML() string { return string(p) }\nfunc (p page) String() string { return \"\" }\nx * 7"), "42")
	linked.press("Run")
	Contains(t, linked.output(), "é&")
	r.want("document.title != '1'")
	linked.press("Link")
	r.Await(linked.part(".remark input"))
	wantEqual(t, evaluate[string](t, b, "new URLSearchParams("+linked.part(".remark input")+".value.split('#')[1]).get('code')"), snippet)

	// A player and the stepper need a script, which is the one that the policy allows.
	r.cell(1).run(`show.Display(scope.Step("mine := 1\nmine++\nfmt.Println(mine)"))`)
	stepper := player{b, 0}
	stepper.at(1, "mine")
	stepper.click("next")
	stepper.at(2)
	Contains(t, r.cell(2).run(":doc queens.Solve"), "func Solve")

	// An output follows a function that is declared below it.
	r.cell(2).run("func f() int { return 1 }")
	wantEqual(t, r.cell(1).run("f()"), "1\n")
	r.cell(2).run("func f() int { return 2 }")
	r.want(r.cell(1).element + ".matches('.behind')")

	u.Write("mail/lesson.html", u.Read("site/0-start.html"))
	r.open(u.Path("mail/lesson.html"))
	before := evaluate[string](t, b, each(".outputs")+".map(o => o.innerText).join()")
	r.Click(first(".controls .run"))
	r.Await(first(".notices") + ".innerText.includes('it needs the file go-')")
	wantEqual(t, evaluate[string](t, b, each(".outputs")+".map(o => o.innerText).join()"), before)
}

func TestLiveRenderNamesWhatCannotRun(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	notes := Must(t, u.Queenslab("render", "--live", "--no-run", gonbTutorial(t), everything()))
	Contains(t, notes, "it keeps its stored output", "cannot run a shell line", "gonbui", "everything.ipynb: it is in python")
	r.open(u.Path("site/tutorial.html"))
	r.want(each(".cell.code:not(.editable)") + `.filter(c => c.innerText.includes('cannot run here') && c.querySelector('.outputs')).length > 10`)
	r.want("!" + first("script[src]") + " && !" + first(".outputs script"))
	r.Click(first(".controls .run"))
	r.Await(first("[data-state=done] .outputs:not([hidden])") + ".innerText.includes('Hello World')")

	u.Setenv("PATH=")
	Contains(t, Fails(t, u.Queenslab("render", "--live", "--no-run")), "--live builds Go for the browser", "no go command")
}
