package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "queenslab/notebooks/internal/labtest"
)

func fenced(code string) string { return "\n```go\n" + code + "\n```\n" }

func tourExample(t testing.TB) string {
	return Read(t, filepath.Join(Root(), "docs/examples/knights-tour.md"))
}

func TestAMarkdownFilesErrorsGiveItsLines(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("a.md", "# A\n"+fenced("func at(i int) int {\n\treturn []int{1}[i]\n}")+"\nText.\n"+fenced("%%\nat(2)"))
	for _, engine := range Engines {
		Contains(t, Fails(t, u.Queenslab("run", "--engine", engine, "a.md")), "the cell at line 12 (at(2)) failed", "a.md:5: panic", "a.md:13")
	}
	Contains(t, Fails(t, u.Queenslab("run", "--write", "a.md")), "queenslab convert")
	Must(t, u.Queenslab("convert", "a.md", "a.ipynb"))
	Contains(t, Fails(t, u.Queenslab("convert", "a.ipynb", "a.md")), "a.md is already there")

	u.Write("m.md", strings.Replace(tourExample(t), "// END SOLUTION", "", 1))
	line := 1 + strings.Count(strings.Split(tourExample(t), "// BEGIN SOLUTION")[0], "\n")
	Contains(t, Fails(t, u.Queenslab("worksheet", "--assignment", "m.md")), fmt.Sprintf("m.md: line %d: BEGIN SOLUTION has no END", line))
}

func TestAMasterInMarkdownIsRenderedHandedOutAndMarked(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	Must(t, u.Queenslab("worksheet", "--master", "master.md"))
	Must(t, u.Queenslab("render", "--engine", "yaegi", "master.md"))
	page := u.Read("site/master.html")
	Contains(t, page, "Hand in", "Your code here")
	if strings.Contains(page, "Save first") || strings.Contains(page, "Reverse") {
		t.Error("the page asks for a save, or shows a solution")
	}
	Check(t, os.Mkdir(u.Path("in"), 0o755))
	Must(t, u.Queenslab("worksheet", "--engine", "yaegi", "--assignment", "master.md", "in/ann.md"))
	Must(t, u.Queenslab("render", "--engine", "yaegi", "in/ann.md")) // though its checks fail
	u.Write("in/ann.md", strings.Replace(u.Read("in/ann.md"), "\t// Your code here.", "b = slices.Clone(b)\nslices.Reverse(b)\nreturn b", 1))
	Must(t, u.Queenslab("grade", "--engine", "yaegi", "--assignment", "master.md", "--csv", "marks.csv", "in"))
	Contains(t, u.Read("marks.csv"), `"in/ann.md","",2,0,`)
}

func TestANotebookRunsOnTheKernelThatItWasSavedWith(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	saved := Read(t, filepath.Join(Root(), "notebooks/internal/e2e/testdata/saved-on-yaegi.ipynb"))
	u.Write("a.ipynb", saved)
	Must(t, u.Queenslab("run", "--write", "a.ipynb"))
	Contains(t, NotebookText(Parse(t, u.Read("a.ipynb"))), "64")
	u.Write("b.ipynb", strings.Replace(saved, "queenslab-yaegi", "gophernotes", 1))
	Contains(t, Fails(t, u.Queenslab("run", "b.ipynb")), "run with --engine yaegi")

	Must(t, u.Queenslab("render", "--no-run", filepath.Join(Root(), "notebooks/internal/e2e/testdata/front-matter.ipynb")))
	page := u.Read("site/front-matter.html")
	Contains(t, page, "<title>Week four</title>", "<h1>Week four</h1>")
	if strings.Contains(page, "title: ") && strings.Contains(page, `class="raw"`) {
		t.Error("the page shows the front matter")
	}
}

// watch starts render --watch, and returns the address of its pages.
func watch(t testing.TB, u *User, args ...string) (address string) {
	cmd := u.Queenslab(append([]string{"render", "--watch"}, args...)...)
	printed, err := os.Create(u.Path("address"))
	Check(t, err)
	cmd.Stdout = printed
	Check(t, cmd.Start())
	t.Cleanup(func() {
		Check(t, cmd.Process.Signal(os.Interrupt))
		Check(t, cmd.Wait())
		Check(t, printed.Close())
	})
	Eventually(t, "an address", func() bool { return strings.HasSuffix(u.Read("address"), "\n") })
	return strings.TrimSpace(u.Read("address"))
}

func pageSays(text string) string {
	return fmt.Sprintf("document.readyState == 'complete' && document.querySelector('main').textContent.includes(%q)", text)
}

func TestWatchFollowsSavesAndMistakes(t *testing.T) {
	t.Parallel()
	b, u := NewBrowser(t), NewUser(t)
	filler := strings.Repeat("Filler.\n\n", 60)
	save := func(top, body string) {
		u.Write("a.md", "# A\n\n"+top+filler+"## Here\n"+fenced("func f() int {\n\t"+body+"\n}")+fenced("%%\nfmt.Println(f() * 1001)")+filler)
	}
	save("", "return (")
	b.Do(chromedp.Navigate(watch(t, u, "--engine", "yaegi", "a.md")))
	b.Await(first("#queenslab-problem") + ".textContent.includes('a.md:128')")
	b.Await(first("main .error"))

	save("", "return 2")
	b.Await(pageSays("2002") + " && !" + first("#queenslab-problem"))
	b.Await(first("#here") + ".scrollIntoView() ?? true")
	top := evaluate[float64](t, b, first("#here")+".getBoundingClientRect().top")
	save(strings.Repeat("New text.\n\n", 9), "return 2")
	b.Await(pageSays("New text") + fmt.Sprintf(" && Math.abs(%s.getBoundingClientRect().top - %v) < 2", first("#here"), top))

	u.Write("a.md", "```go\n")
	b.Await(first("#queenslab-problem") + ".textContent.includes('line 1: this block') && " + pageSays("2002"))
	save("", "os.WriteFile(\"started\", nil, 0o600)\n\tfor {\n\t}")
	Eventually(t, "the endless loop", exists(u.Path("started")))
	b.Press("p")
	b.Press(kb.End)
	b.Await("location.hash == '#slide-2'")
	save("", "return 3")
	b.Await(pageSays("3003") + " && document.documentElement.matches('.presenting') && " + first("#here") + ".checkVisibility()")
	if exists(u.Path("site"))() {
		t.Error("watching wrote pages")
	}
}

func (r reader) awaitSlide(number int) {
	r.t.Helper()
	r.Await(fmt.Sprintf("%s.textContent.startsWith('%d /')", first(".slide-bar span"), number))
}

func TestPresentingTheKnightsTour(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	u.Write("tour.md", tourExample(t))
	Must(t, u.Queenslab("worksheet", "--engine", "yaegi", "--assignment", "tour.md", "proved.ipynb"))
	Must(t, u.Queenslab("render", "--live", "tour.md"))
	r.Do(chromedp.EmulateViewport(1920, 1080))
	r.open(u.Path("site/tour.html"))
	r.want(`!/Hand in|teacher|count\+\+/.test(document.body.innerText)`)
	r.Click(first(".bar .present"))
	r.awaitSlide(1)
	r.Screenshot("title")
	r.Press(kb.ArrowRight)
	r.awaitSlide(2)
	r.want(`document.body.innerText.includes('Eight jumps') && !document.body.innerText.includes('Your turn')`)
	r.want(`parseFloat(getComputedStyle(` + first(".prose p") + `).fontSize) >= 30`)
	r.Screenshot("jumps")

	r.Press(kb.PageDown)
	r.awaitSlide(3)
	answer := r.cell(4)
	answer.run("func exits(row, column int) int { return 8 }")
	answer.next().press("Run")
	Contains(t, answer.next().output(), "jumps that leave the board")
	r.Screenshot("exercise")

	// An error leads to its line, though that is on another slide.
	answer.write("func exits(row, column int) int { return 8 / (row - row) }")
	r.Await(`location.hash = '#slide-2'`)
	r.awaitSlide(2)
	r.cell(2).press("+ Code")
	caller := r.cell(2).next()
	caller.run("%%\nexits(1, 1)")
	caller.press("Go to line 1")
	r.awaitSlide(3)
	r.want("document.activeElement == " + answer.part("textarea"))
	answer.press("+ Code")
	answer.next().write("// below my answer")

	r.Await(`location.hash = '#watch-it-search'`)
	r.awaitSlide(5)
	r.Screenshot("before-stepper")
	r.Press(kb.PageDown)
	stepper := player{r.Browser, 0}
	r.Await(`(box => box.top >= 0 && box.bottom <= innerHeight && box.height > 900 && box.width > 1700)(` + stepper.part("#player") + `.getBoundingClientRect())`)
	stepper.click("next")
	r.Press(kb.ArrowRight)
	stepper.at(3)
	r.Press(kb.End)
	r.Screenshot("stepper")
	r.Press(kb.PageDown) // a clicker is never trapped in a player
	r.awaitSlide(6)
	r.want(first("queenslab-question") + `.checkVisibility() && !` + first("queenslab-question details[open]"))
	r.Screenshot("question")
	r.Press(kb.Escape)
	r.Await(first(".side") + ".checkVisibility()")

	// The author adds a cell above the exercise, and then corrects the exercise itself.
	file := r.download()
	wantWork := func() {
		t.Helper()
		exercise := r.cell(6)
		r.Await(exercise.part("textarea") + ".value.includes('return 8')")
		r.want(each("textarea") + ".filter(area => area.value.includes('func exits')).length == 1")
		wantEqual(t, exercise.next().text(), "// below my answer")
	}
	moved := strings.Replace(tourExample(t), "## Eight jumps", fenced("func exit() {}")+"## Eight jumps", 1)
	for _, edition := range []string{moved, strings.Replace(moved, "func exits(", "// Count them.\nfunc exits(", 1)} {
		u.Write("tour.md", edition)
		Must(t, u.Queenslab("render", "--live", "--no-run", "tour.md"))
		r.open(u.Path("site/tour.html"))
		wantWork()
	}
	r.Do(chromedp.Reload())
	wantWork()

	// Work from before the correction follows it too, out of a file and from where it was put aside.
	r.upload(file)
	r.Await(first(".notices") + ".innerText.includes('is open')")
	wantWork()
	u.Write("tour.md", moved)
	Must(t, u.Queenslab("render", "--live", "--no-run", "tour.md"))
	r.open(u.Path("site/tour.html"))
	r.choose("Bring back")
	wantWork()
}

func TestSlidesFollowJupytersMetadata(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	var text string
	for _, cell := range []string{"slide # One", "- ## Still one", "fragment Later", "notes Secret", "subslide Two", "skip Skipped"} {
		kind, source, _ := strings.Cut(cell, " ")
		text += fmt.Sprintf("<!-- #region slideshow={\"slide_type\": %q} -->\n%s\n<!-- #endregion -->\n", kind, source)
	}
	u.Write("a.md", text+"```go slideshow={\"slide_type\": \"slide\"} tags=[\"remove-input\"]\n%%\nshow.PlayBacktracking(8)\n```\n")
	Must(t, u.Queenslab("render", "--engine", "yaegi", "a.md"))
	r.Do(chromedp.EmulateViewport(1920, 1080))
	r.open(u.Path("site/a.html"))
	for _, step := range [][2]string{{"p", "One Still one"}, {" ", "One Still one Later"}, {kb.PageDown, "Two"}, {kb.ArrowLeft, "One Still one Later"}} {
		r.Press(step[0])
		r.Await(fmt.Sprintf(`%s.innerText.trim().split(/\s+/).join(' ') == %q`, first("main"), step[1]))
	}
	r.Press(kb.End)
	r.awaitSlide(3)
	r.Screenshot("player")
	r.want(player{r.Browser, 0}.part(".shapes") + ".getBoundingClientRect().width > 580")
	r.want(player{r.Browser, 0}.part("#player") + ".getBoundingClientRect().bottom <= innerHeight")
}

func TestATallPictureIsPrintedOnOnePage(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	u.Write("tall.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="3000"><text y="60" font-size="60">Top</text><text y="2990" font-size="60">Bottom</text></svg>`)
	u.Write("a.md", "# A\n\n![Tall](tall.svg)\n")
	Must(t, u.Queenslab("render", "--no-run", "a.md"))
	r.open(u.Path("site/a.html"))
	r.printed("tall")
	text := Must(t, exec.Command(Need(t, "pdftotext"), filepath.Join(t.ArtifactDir(), "tall.pdf"), "-"))
	if _, rest, _ := strings.Cut(text, "Top"); !strings.Contains(strings.Split(rest, "\f")[0], "Bottom") {
		t.Errorf("the picture's ends are not on one page: %q", text)
	}
}

func TestALiveSiteCanBeMailedAndServedStrictly(t *testing.T) {
	t.Parallel()
	b, u := NewBrowser(t), NewUser(t)
	u.Write("a.md", fenced("6 * 7"))
	u.Write("b.md", "Text.")
	if written := Must(t, u.Queenslab("render", "--live", "--no-run", "a.md", "b.md")); strings.Contains(written, ".js") {
		t.Errorf("Gmail would refuse a zip of %s", written)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		http.FileServer(http.Dir(u.Path("site"))).ServeHTTP(w, r)
	}))
	defer server.Close()
	for _, folder := range []string{"file://" + u.Path("site"), server.URL} {
		b.Do(chromedp.Navigate(folder + "/a.html"))
		cell := reader{b, t}.cell(0)
		cell.press("Run")
		Contains(t, cell.output(), "42")
	}
}
