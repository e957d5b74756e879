package labtest

import (
	"bufio"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience is how long a test waits for any one thing.
const patience = 3 * time.Minute

// Eventually waits for a condition, and ends the test if it does not come.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// A Lab is a running "queenslab lab".
type Lab struct {
	URL  string // as printed: of the first lesson, with the token
	Cmd  *exec.Cmd
	log  string
	t    testing.TB
	stop sync.Once
}

// StartLab runs "queenslab lab" until it prints its address. It is stopped at
// the end of the test, if not before.
func (u *User) StartLab(args ...string) *Lab {
	u.t.Helper()
	log, err := os.CreateTemp(u.Dir, "lab-*.log")
	Check(u.t, err)
	lab := &Lab{Cmd: u.Queenslab(append([]string{"lab"}, args...)...), log: log.Name(), t: u.t}
	lab.Cmd.Stderr = log
	stdout, err := lab.Cmd.StdoutPipe()
	Check(u.t, err)
	Check(u.t, lab.Cmd.Start())
	Check(u.t, log.Close())
	u.t.Cleanup(lab.Stop)
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		u.t.Fatal("lab printed no address")
	}
	lab.URL = strings.TrimSpace(line)
	return lab
}

// Notes returns what the command has written to standard error so far.
func (l *Lab) Notes() string { return Read(l.t, l.log) }

// NotebookURL returns the address that opens another notebook of the folder.
func (l *Lab) NotebookURL(name string) string {
	page, query, _ := strings.Cut(l.URL, "?")
	return page[:strings.LastIndex(page, "/")+1] + name + "?reset&" + query
}

// Stop presses Ctrl-C, and expects a clean exit.
func (l *Lab) Stop() {
	l.stop.Do(func() {
		_ = l.Cmd.Process.Signal(os.Interrupt) // it may have ended by itself
		if err := l.Cmd.Wait(); err != nil {
			l.t.Errorf("lab: %v\n%s", err, l.Notes())
		}
	})
}

// A Browser is a tab of headless Chromium.
type Browser struct {
	Context context.Context // for chromedp
	t       testing.TB
}

// NewBrowser starts Chromium for the length of the test.
func NewBrowser(t testing.TB) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(Need(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.WindowSize(1200, 1000), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		// The first two are chromedp's defaults. The rest spare each start a second of drawing an address bar that nobody sees.
		chromedp.Flag("disable-features", "Translate,BlinkGenPropertyTrees,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup"),
		// A mouse. Without one, which depends on the machine, pages act as on a phone.
		chromedp.Flag("blink-settings", "primaryHoverType=2,availableHoverTypes=2"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute) // so that a stuck wait ends first, and names itself
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	b := &Browser{ctx, t}
	b.Do(chromedp.Navigate("about:blank"))
	t.ArtifactDir() // made now, so that it is removed only after the last screenshot
	t.Cleanup(func() {
		if t.Failed() {
			b.Screenshot("failure")
		}
	})
	return b
}

// WithContext returns another tab, which chromedp.NewContext has made.
func (b *Browser) WithContext(tab context.Context) *Browser { return &Browser{tab, b.t} }

// Do performs actions, and ends the test if one fails.
func (b *Browser) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Check(b.t, chromedp.Do(b.Context, actions...))
}

// BecomePhone gives the tab a small phone's screen, which is touched and has no mouse.
func (b *Browser) BecomePhone() {
	b.t.Helper()
	b.Do(chromedp.EmulateViewport(375, 667, chromedp.EmulateTouch))
}

// Await waits until a JavaScript expression is truthy. It may use await.
func (b *Browser) Await(expression string) {
	b.t.Helper()
	Eventually(b.t, expression, func() bool {
		holds, err := chromedp.Run(b.Context, chromedp.Evaluate[bool]("(async () => !!("+expression+"))()", chromedp.EvalAwaitPromise))
		Check(b.t, b.Context.Err())
		return err == nil && holds // an error is a page that is still loading
	})
}

// Open shows a notebook in JupyterLab, and waits for its kernel.
func (b *Browser) Open(url string) {
	b.t.Helper()
	// Leave the last page without being asked about unsaved work.
	b.Await(`Object.defineProperties(BeforeUnloadEvent.prototype, {returnValue: {set() {}}, preventDefault: {value() {}, configurable: true}})`)
	b.Do(chromedp.Navigate(url))
	b.Await(`document.querySelector('.jp-Notebook .jp-Cell') && !document.querySelector('#jupyterlab-splash')`)
	b.Click(`document.querySelector('.jp-Notebook .jp-InputPrompt')`) // the menus and the status bar follow the focus
	b.AwaitIdle()
}

// AwaitIdle waits until the open notebook's kernel has nothing to do.
func (b *Browser) AwaitIdle() {
	b.t.Helper()
	b.Await(`/Go \(Queens Lab.*\) \| Idle/.test(document.querySelector('#jp-main-statusbar').innerText)`)
}

// Menu chooses an item, named by its command, from one of JupyterLab's menus.
func (b *Browser) Menu(menu, command string) {
	b.t.Helper()
	label, _ := json.Marshal(menu)
	// The menu is opened as often as it takes, since JupyterLab closes it when something else takes the focus.
	Eventually(b.t, "the menu's command "+command, func() bool {
		b.Click(`[...document.querySelectorAll('.lm-MenuBar-itemLabel')].find(e => e.textContent == ` + string(label) + `)`)
		return b.tryClick(`document.querySelector('.lm-Menu-item[data-command="` + command + `"]')`)
	})
}

// Click waits until the element that a JavaScript expression gives is shown, moves
// the mouse onto it, which JupyterLab's menus need, and clicks.
func (b *Browser) Click(element string) {
	b.t.Helper()
	Eventually(b.t, element, func() bool { return b.tryClick(element) })
}

// aimAt is a JavaScript function that gives the middle of an element, if that is shown. It is found and
// measured in one step, but the page may still move it before the click is over, as when Go has started.
// The page is then kept from seeing the click, which would go to something else, and lastAim.missed is set.
const aimAt = `(e => {
	e.scrollIntoView({block: 'nearest'})
	if (!e.checkVisibility()) return []
	const r = e.getBoundingClientRect(), x = r.x + r.width / 2, y = r.y + r.height / 2
	const aim = window.lastAim = new AbortController()
	for (const type of ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click']) addEventListener(type, event => {
		if (!event.isTrusted) return
		const now = e.getBoundingClientRect()
		if (type == 'pointerdown') aim.missed = x < now.left || x > now.right || y < now.top || y > now.bottom
		if (type == 'click' && e.matches('button, a, summary')) aim.missed ||= !event.composedPath().includes(e)
		if (aim.missed) event.preventDefault(), event.stopImmediatePropagation()
	}, {capture: true, signal: aim.signal})
	return [x, y]
})`

// tryClick reports whether the element was shown, and stayed under the mouse.
func (b *Browser) tryClick(element string) bool {
	b.t.Helper()
	at, err := chromedp.Run(b.Context, chromedp.Evaluate[[]float64](aimAt+"("+element+")"))
	Check(b.t, b.Context.Err())
	if err != nil || len(at) != 2 { // an error is an element that is not there yet
		return false
	}
	b.Do(chromedp.MouseEvent("mouseMoved", at[0], at[1]), chromedp.MouseClickXY(at[0], at[1]))
	missed, err := chromedp.Run(b.Context, chromedp.Evaluate[bool](`lastAim.abort(), !!lastAim.missed`))
	return err != nil || !missed // an error is a click that has led to another page
}

// Press presses a key, as package kb names it, with any modifiers.
func (b *Browser) Press(key string, modifiers ...kb.Modifier) {
	b.t.Helper()
	b.Do(chromedp.KeyEvent(key, chromedp.KeyModifiers(modifiers...)))
}

// Type clicks in an editor, and replaces all its text as a paste would.
func (b *Browser) Type(editor, text string) {
	b.t.Helper()
	b.Click(editor)
	b.Press("a", kb.ModifierCtrl)
	_, err := chromedp.Call(b.Context, input.InsertText, input.InsertTextParams{Text: text})
	Check(b.t, err)
}

// Screenshot saves the window as NAME.png among the test's artifacts, which
// "go test -artifacts" keeps.
func (b *Browser) Screenshot(name string) {
	b.t.Helper()
	png, err := chromedp.Run(b.Context, chromedp.CaptureScreenshot())
	Check(b.t, err)
	Check(b.t, os.WriteFile(b.t.ArtifactDir()+"/"+name+".png", png, 0o644))
}
