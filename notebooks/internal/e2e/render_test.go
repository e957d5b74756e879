package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "queenslab/notebooks/internal/labtest"
)

func everything() string {
	return filepath.Join(Root(), "notebooks/internal/site/testdata/everything.ipynb")
}

func gonbTutorial(t testing.TB) string {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/janpfeifer/gonb").Output()
	Check(t, err)
	return filepath.Join(strings.TrimSpace(string(dir)), "examples", "tutorial.ipynb")
}

// A page holds its whole notebook, so this also shows that the stored outputs are current.
func TestRenderRunsTheLessonsWithoutPython(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	Kernel(t)
	u.Queenslab() // builds the binary while there is a PATH
	bare(t, u, "go")
	Must(t, u.Queenslab("render", "-o", "site"))
	u.Setenv("PATH=", "QUEENSLAB_CACHE="+u.Path("unused"))
	Must(t, u.Queenslab("render", "--no-run", "-o", "stored/deeper"))
	for _, path := range append(Lessons(t), "index.ipynb") {
		name := strings.TrimSuffix(filepath.Base(path), ".ipynb") + ".html"
		if u.Read("site/"+name) != u.Read("stored/deeper/"+name) {
			t.Errorf("%s: running gave other bytes than the stored outputs; if they are stale, run: go run . run --write %s", name, path)
		}
	}
	if exists(u.Path("unused"))() {
		t.Error("--no-run set up a kernel")
	}
	wantNoTemporaryFiles(t, u)
}

func TestRenderAFailingCell(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	const updates = `import ("fmt"; "github.com/janpfeifer/gonb/gonbui")
%%
for i := range 3 { gonbui.UpdateHTML("a", fmt.Sprint("<i>state ", i, "</i>")) }
gonbui.Sync()`
	u.Write("a.ipynb", Notebook("// old"))
	u.Write("b.ipynb", Notebook(updates, "%%\nnoSuchName()", "%%\nprintln(6 * 7 * 101)"))
	u.Write("site/notes.txt", "mine")
	Must(t, u.Queenslab("render", "--no-run", "a.ipynb"))
	before := u.Read("site/a.html") + u.Read("site/index.html")
	u.Write("a.ipynb", Notebook("// new"))

	Contains(t, Fails(t, u.Queenslab("render", "a.ipynb", "b.ipynb")), "b.ipynb: cell 2 (noSuchName())", "undefined: noSuchName", "--allow-errors")
	if files, _ := os.ReadDir(u.Path("site")); len(files) != 3 || u.Read("site/a.html")+u.Read("site/index.html") != before {
		t.Errorf("a failed render changed the folder: %v", files)
	}
	Must(t, u.Queenslab("render", "--allow-errors", "a.ipynb", "b.ipynb"))
	page := u.Read("site/b.html")
	Contains(t, page, "<i>state 2</i>", "undefined: noSuchName", "4242")
	if strings.Contains(page, "<i>state 1") || u.Read("site/notes.txt") != "mine" || strings.Contains(u.Read("b.ipynb"), "4242") {
		t.Error("want only the display's last state, and no other file changed")
	}
}

func TestRenderPrintsOnlyItsOwnMessages(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("a.ipynb", strings.Replace(Notebook(`$[0, 1)$ and $\hat$`), `"code"`, `"markdown"`, 1))
	const want = "a.ipynb: cell 1: the formula $\\hat$ is shown as TeX: its brackets do not match, or a command lacks its argument\nsite/a.html\nsite/index.html\n"
	if got := Must(t, u.Queenslab("render", "--no-run", "a.ipynb")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRenderRefusesQuickly(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Setenv("QUEENSLAB_CACHE=" + u.Path("unused"))
	u.Write("a.ipynb", Notebook(""))
	u.Write("cut.ipynb", Notebook("")[:20])
	u.Write("python.ipynb", Read(t, everything()))
	u.Write("mine/index.html", "mine")
	for args, want := range map[string]string{
		"a.ipynb none.ipynb":   "none.ipynb: no such file",
		"a.ipynb cut.ipynb":    "cut.ipynb: not a notebook",
		"python.ipynb":         "add --no-run",
		"mine":                 "it is a folder",
		"a.ipynb -o mine":      "will not write over mine/index.html",
		"a.ipynb -o a.ipynb/x": "a.ipynb is not a folder",
		"--live --no-input":    "needs the code",
		"--timeout 0s":         "more than 0",
	} {
		Contains(t, Fails(t, u.Queenslab(strings.Fields("render "+args)...)), want)
	}
	if exists(u.Path("site"))() || exists(u.Path("unused"))() || u.Read("mine/index.html") != "mine" {
		t.Error("a refusal wrote something")
	}
}

// A reader is a browser that fails the test on any request and any error.
type reader struct {
	*Browser
	t testing.TB
}

func newReader(t *testing.T) reader {
	r := reader{NewBrowser(t), t}
	var mutex sync.Mutex
	var faults []string
	Check(t, chromedp.Listen(r.Context, func(event any) {
		fault := ""
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			scheme, _, _ := strings.Cut(e.Request.URL, ":")
			ours := e.Type == network.ResourceTypeDocument || strings.HasPrefix(path.Base(e.Request.URL), "go-")
			if scheme != "data" && scheme != "blob" && (scheme != "file" || !ours) {
				fault = "a request for " + e.Request.URL
			}
		case *runtime.EventExceptionThrown:
			fault = e.ExceptionDetails.Exception.Description
		case *runtime.EventConsoleAPICalled:
			fault = "console." + string(e.Type)
		case *log.EventEntryAdded:
			fault = e.Entry.Text
		}
		mutex.Lock()
		if fault != "" {
			faults = append(faults, fault)
		}
		mutex.Unlock()
	}))
	t.Cleanup(func() {
		mutex.Lock()
		defer mutex.Unlock()
		if faults != nil {
			t.Errorf("the browser reports %.300q", faults)
		}
	})
	return r
}

// beforeEachPage has a script run ahead of those of every page that is opened from now on.
func (r reader) beforeEachPage(script string) {
	_, err := chromedp.Call(r.Context, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	Check(r.t, err)
}

func (r reader) open(path string) { r.Do(chromedp.Navigate("file://" + path)) }

func (r reader) want(expression string) {
	r.t.Helper()
	if !evaluate[bool](r.t, r.Browser, "!!("+expression+")") {
		r.t.Errorf("%s: want %s", evaluate[string](r.t, r.Browser, "location.pathname"), expression)
	}
}

func first(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

func each(selector string) string { return fmt.Sprintf("[...document.querySelectorAll(%q)]", selector) }

// reveal opens what the page's questions hide, without answering them.
func (r reader) reveal() {
	r.t.Helper()
	r.want(each("queenslab-question details") + `.map(d => d.open = true)`)
}

func TestPagesInChromium(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--no-run"))
	Must(t, u.Queenslab("render", "--no-run", "-o", "others", everything(), gonbTutorial(t), Lessons(t)[1], "--title", "Sanitised"))
	Must(t, u.Queenslab("render", "--no-run", "--trust", "-o", "trusted", everything()))
	pages, _ := filepath.Glob(u.Path("*/*.html"))
	if len(pages) != len(Lessons(t))+9 {
		t.Fatalf("got %q", pages)
	}
	for _, page := range pages {
		r.BecomePhone()
		r.open(page)
		r.want(each("details") + `.map(d => d.open = true) && document.documentElement.scrollWidth <= document.documentElement.clientWidth`)
		r.want(`[...document.images].every(i => i.naturalWidth > 0)`)
		r.want(each("nav a[href^='#']") + `.every(a => !a.hash || document.getElementById(decodeURIComponent(a.hash.slice(1))))`)
		r.want(each(".queenslab-player") + `.every(p => p.closest('queenslab-deck') || p.shadowRoot.querySelector('#stage').offsetHeight > 50)`)
	}
	r.open(u.Path("trusted/everything.html"))
	r.want(first("#chart") + `.textContent == 'drawn by a script'`)

	// From the index through every lesson, driving the first player of each.
	r.Do(chromedp.EmulateViewport(1280, 900))
	r.open(u.Path("site/index.html"))
	link, driven := first(".catalogue a"), ""
	for _, path := range Lessons(t) {
		r.Click(link)
		name := strings.TrimSuffix(filepath.Base(path), ".ipynb")
		r.Await(fmt.Sprintf(`location.pathname.endsWith('/%s.html') && document.readyState == 'complete'`, name))
		r.Screenshot(name)
		r.reveal()
		link = first("[rel=next]")
		if text := Read(t, path); strings.Contains(text, "queenslab-player") || strings.Contains(text, "queenslab-stepper") {
			p := player{r.Browser, 0}
			p.at(1)
			r.Await(p.part("#player") + `.scrollIntoView() ?? true`)
			before := evaluate[string](t, r.Browser, p.part("#stage")+".innerHTML")
			p.click("next")
			p.at(2)
			p.press(kb.End)
			p.at(1 + evaluate[int](t, r.Browser, "+"+p.part("#slider")+".max"))
			if evaluate[string](t, r.Browser, p.part("#stage")+".innerHTML") != before {
				driven += name
			}
		}
	}
	Contains(t, driven, "scope", "backtracking") // the stepper, and a player
}

func TestPageControls(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--no-run"))
	u.Write("mail/lesson.html", u.Read("site/2-backtracking.html"))
	r.open(u.Path("mail/lesson.html"))
	const toOtherFiles = `[...document.links].filter(a => a.offsetParent && a.protocol == 'file:' && a.pathname != location.pathname).length`
	r.want(toOtherFiles + " == 0")
	r.Do(chromedp.KeyEvent(kb.Tab + kb.Enter))
	r.Await(`location.hash == '#main-content'`)
	r.Click(first(".side .one-of button"))
	r.want(toOtherFiles + " > 5")

	const ground = `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0]`
	r.want(ground + " > 240")
	r.Click(first(".theme"))
	r.open(u.Path("site/2-backtracking.html"))
	r.want(ground + " < 40")

	r.Await(`navigator.clipboard.writeText = async text => window.copied = text`)
	r.Click(first(".code .copy"))
	code, _ := json.Marshal(strings.Trim(Parse(t, Read(t, "2-backtracking.ipynb")).Cells[1].Source, "\n"))
	r.want("window.copied == " + string(code))

	reveal := first(".prose details")
	r.want("!" + reveal + ".querySelector('p').checkVisibility()")
	_, err := chromedp.Call(r.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	Check(t, err)
	r.want(reveal + ".querySelector('p').checkVisibility() && " + ground + " == 255")
	r.want(each(".bar, .side, .pager, .copy") + ".every(e => !e.checkVisibility()) && " + first(".queenslab-player img") + ".checkVisibility()")
	_, err = chromedp.Call(r.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "screen"})
	Check(t, err)

	_, err = chromedp.Call(r.Context, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	Check(t, err)
	r.BecomePhone()
	r.open(u.Path("site/2-backtracking.html"))
	r.Click(first("queenslab-question summary")) // with no script, a question is a fold
	r.want("!" + first(".theme") + ".checkVisibility() && " + first(".queenslab-player img") + ".offsetHeight > 100")
	r.Click(first(".menu summary"))
	r.want(toOtherFiles + " > 5")
	r.Click(first(".menu summary"))
	r.Click(reveal + ".firstElementChild")
	r.want(reveal + ".open")
}

func TestGoNBsTutorialLosesNothing(t *testing.T) {
	t.Parallel()
	r, u := newReader(t), NewUser(t)
	Must(t, u.Queenslab("render", "--no-run", gonbTutorial(t)))
	r.open(u.Path("site/tutorial.html"))
	got := evaluate[[]struct {
		Code   string
		Images int
	}](t, r.Browser, each(".cell")+`.map(c => ({
		Code: c.querySelector('.code > .listing code')?.textContent ?? '',
		Images: [...c.querySelectorAll('img')].filter(i => i.naturalWidth > 0 && i.offsetHeight > 50).length,
	}))`)
	total := 0
	for i, cell := range Parse(t, Read(t, gonbTutorial(t))).Cells {
		if strings.TrimSpace(cell.Source) == "" {
			continue
		}
		images := 0
		for _, out := range cell.Outputs {
			html, _ := out.Data.Text("text/html")
			if out.Data["image/png"] != nil || strings.Contains(html, "<svg") {
				images++
			}
		}
		if len(got) == 0 || got[0].Images != images || cell.Type == "code" && got[0].Code != strings.Trim(cell.Source, "\n") {
			t.Fatalf("cell %d is missing, or one of its %d images", i+1, images)
		}
		got, total = got[1:], total+images
	}
	if len(got) != 0 || total != 7 {
		t.Errorf("%d cells too many, and %d images; want 7", len(got), total)
	}
}
