package e2e

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/queens/draw"
	"queenslab/queens/draw/figure"
)

// A player is the nth step player of the page that a browser shows.
type player struct {
	*Browser
	nth int
}

func (p player) part(selector string) string {
	return fmt.Sprintf(`document.querySelectorAll('.queenslab-player, .queenslab-stepper')[%d].shadowRoot.querySelector(%q)`, p.nth, selector)
}

func (p player) click(id string)   { p.Click(p.part("#" + id)) }
func (p player) press(keys string) { p.Do(chromedp.KeyEvent(keys)) }

// at waits for a step, and for texts anywhere in the player.
func (p player) at(step int, texts ...string) {
	p.Await(fmt.Sprintf(`%s.textContent.startsWith('%d /')`, p.part("#count"), step))
	for _, text := range texts {
		p.Await(fmt.Sprintf(`%s.textContent.includes(%q)`, p.part("#player"), text))
	}
}

// drive uses every control of a player that has so many steps.
func (p player) drive(t *testing.T, steps int) {
	p.at(1)
	for _, move := range []struct {
		id   string
		step int
	}{{"next", 2}, {"next", 3}, {"back", 2}, {"last", steps}, {"next", steps}, {"first", 1}, {"slider", (steps + 1) / 2}} {
		p.click(move.id)
		p.at(move.step)
	}
	p.click("sentence") // which gives it the focus
	for _, move := range []struct {
		key  string
		step int
	}{{kb.End, steps}, {kb.ArrowLeft, steps - 1}, {kb.Home, 1}, {kb.ArrowLeft, 1}, {kb.ArrowRight, 2}, {kb.PageDown, 12}, {kb.Home, 1}} {
		p.press(move.key)
		p.at(move.step)
	}
	slider := p.part("#slider") + ".value"
	for _, toggle := range []func(){func() { p.press(" ") }, func() { p.click("play") }} {
		toggle()
		p.Await(slider + " > 0")
		toggle()
		if !evaluate[bool](t, p.Browser, `(async before => { await new Promise(done => setTimeout(done, 1300)); return before == `+slider+` })(`+slider+`)`) {
			t.Error("the player went on after a pause")
		}
		p.press(kb.Home)
		p.at(1)
	}
}

func evaluate[T any](t testing.TB, b *Browser, expression string) T {
	t.Helper()
	value, err := chromedp.Run(b.Context, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	Check(t, err)
	return value
}

const playerCell = `import "queenslab/notebooks/show"
import "queenslab/repl/scope"
%%
show.PlayAllBacktracking(4)
show.Display(scope.Step("x := 1\nadd := func() {\n\tx++\n\tx := 7\n\tfmt.Println(` + "`$<b>$`" + `, x)\n}\nadd()\nadd()\nfmt.Println(x)"))`

// liveCell holds its run at generation 2 until the file "seen" appears.
const liveCell = `import ("os"; "time"; "queenslab/queens")
%%
show.Progress(func(yield func(queens.Generation) bool) {
	for g := range (queens.Evolution{}).Generations(10, 2) {
		if g.Number == 2 { time.Sleep(300 * time.Millisecond) }
		yield(g)
		for _, err := os.Stat("seen"); g.Number == 2 && err != nil; _, err = os.Stat("seen") { time.Sleep(20 * time.Millisecond) }
	}
})`

func TestPlayersInJupyterLab(t *testing.T) {
	t.Parallel()
	Need(t, "jupyter-lab")
	b, u := NewBrowser(t), NewUser(t)
	u.Write("lessons/players.ipynb", Notebook(playerCell, liveCell))
	// Draw every cell, not only those in view.
	u.Write("jupyter-config/lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings", `{"windowingMode": "none"}`)
	lab := u.StartLab("--no-browser")

	b.Open(lab.NotebookURL("players.ipynb"))
	b.Menu("Run", "runmenu:run-all")
	const chart = `[...document.querySelectorAll('.jp-OutputArea')].at(-1).textContent`
	b.Await(chart + `.includes('Generation 2,')`)
	u.Write("lessons/seen", "")
	b.Await(chart + `.includes('Solved.') && !` + chart + `.includes('Generation 2,')`)

	search, stepper := player{b, 0}, player{b, 1}
	stepper.at(1, "The program starts.")
	search.drive(t, 95)
	search.press(strings.Repeat(kb.ArrowRight, 3))
	search.at(4, "Try column 2, row 1: attacked by the queen at column 1, row 1.")
	b.Await(search.part("#stage") + `.querySelectorAll('use').length == 3`) // the queen, in black and then red, and the try
	b.Screenshot("search")

	stepper.at(1) // one player's keys did not reach the other
	stepper.drive(t, 15)
	stepper.press(strings.Repeat(kb.ArrowRight, 6))
	stepper.at(7, "$<b>$ 7", "hidden", "captured")
	b.Await(stepper.part(".line.next") + `.textContent.includes('6')`)
	b.Screenshot("stepper")
	search.at(4)

	// Between them, these have the stepper, players, questions and charts.
	for _, path := range []string{Lessons(t)[1], Lessons(t)[4]} {
		pictures := 0
		for _, cell := range Parse(t, Read(t, path)).Cells {
			for _, out := range cell.Outputs {
				if _, ok := out.Data.Text("text/html"); ok {
					pictures++
				}
			}
		}
		stored := strings.Count(Read(t, path), "data:image/svg+xml")
		b.Open(lab.NotebookURL(filepath.Base(path)))
		const shown = `[...document.querySelectorAll('.jp-OutputArea-output.jp-RenderedHTML')].filter(e => e.offsetParent)`
		b.Await(fmt.Sprintf(`%s.length == %d && [...document.images].every(i => i.complete)`, shown, pictures))
		b.Await(`[...document.querySelectorAll('.jp-OutputArea details')].map(d => d.open = true)`)
		got := evaluate[struct{ Blank, Images, Scripts int }](t, b, `(all => ({
			Blank: all.filter(e => e.offsetHeight < 50).length,
			Images: all.flatMap(e => [...e.querySelectorAll('img')]).filter(i => i.naturalWidth > 0 && (i.offsetHeight > 50 || i.closest('[style*="display:none"]'))).length,
			Scripts: all.filter(e => e.querySelector('script')).length,
		}))(`+shown+`)`)
		if got.Blank > 0 || got.Images != stored || got.Scripts > 0 {
			t.Errorf("%s, untrusted: %+v, want all %d images and no script", filepath.Base(path), got, stored)
		}
	}
}

func openPage(t *testing.T, b *Browser, body string) {
	u := NewUser(t)
	u.Write("page.html", `<!doctype html><meta charset="utf-8">`+body)
	b.Do(chromedp.Navigate("file://" + u.Path("page.html")))
}

// The script must rebuild exactly the steps that Go packed.
func TestPlayerUnpacksEveryStep(t *testing.T) {
	t.Parallel()
	texts := []string{"007", "0", "1.50", "12345678901234567890123", "a1b22", "a3b4", "'\"&amp;</script>", "é 10", "é 9", "", "x", "x"}
	p := figure.Player{Panels: []figure.Panel{{Label: "lines"}}}
	var want []string
	for i := range 200 {
		var pieces []string
		all := ""
		for j := range i % 17 {
			text := texts[(i/3+j*(1+i%2))%len(texts)]
			pieces, all = append(pieces, strings.NewReplacer("&", "&amp;", "<", "&lt;").Replace(text)), all+text
		}
		p.Add(texts[i%len(texts)], pieces)
		want = append(want, texts[i%len(texts)]+"|"+all)
	}
	b := NewBrowser(t)
	openPage(t, b, p.HTML())
	part := player{b, 0}.part
	got := evaluate[[]string](t, b, `Array.from({length: 200}, () => {
		const text = `+part("#sentence")+`.textContent + '|' + `+part("#stage")+`.textContent
		`+part("#next")+`.click()
		return text
	})`)
	gotJSON, _ := json.Marshal(got)
	if wantJSON, _ := json.Marshal(want); string(gotJSON) != string(wantJSON) {
		t.Errorf("got  %s\nwant %s", gotJSON, wantJSON)
	}
}

func TestPicturesFitAPhoneAndPrintAsStills(t *testing.T) {
	t.Parallel()
	b, page := NewBrowser(t), draw.PlayBacktracking(8).HTML()
	for _, path := range Lessons(t) {
		for _, cell := range Parse(t, Read(t, path)).Cells {
			for _, out := range cell.Outputs {
				html, _ := out.Data.Text("text/html")
				page += html
			}
		}
	}
	b.BecomePhone()
	openPage(t, b, page)
	b.Await(`[...document.querySelectorAll('details')].map(d => d.open = true)`)
	p := player{b, 0}
	p.click("last")
	p.at(1096, "876 squares tried")
	if over := evaluate[int](t, b, `document.documentElement.scrollWidth - document.documentElement.clientWidth`); over > 0 {
		t.Errorf("the page is %d pixels too wide", over)
	}
	const still = `document.querySelector('.queenslab-player img').offsetHeight`
	b.Await(still + " == 0")
	_, err := chromedp.Call(b.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	Check(t, err)
	b.Await(still + " > 200 && " + p.part("#player") + ".offsetHeight == 0")
}
