package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	. "queenslab/notebooks/internal/labtest"
)

// cellPart returns the JavaScript that finds a part of one of JupyterLab's cells.
func cellPart(i int, selector string) string {
	return fmt.Sprintf(`document.querySelectorAll('.jp-Notebook .jp-Cell')[%d].querySelector(%q)`, i, selector)
}

func TestEditingInJupyterLab(t *testing.T) {
	for _, engine := range Engines {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			Need(t, "jupyter-lab")
			b, u := NewBrowser(t), NewUser(t)
			u.Write("lessons/a.ipynb", Notebook("func double(n int) int { return 2 * n }", "%%\nfmt.Println(double(21))", "%%\nshow.PlayBacktracking(4)"))
			u.Write("jupyter-config/lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings", `{"windowingMode": "none"}`)
			b.Open(u.StartLab("--no-browser", "--engine", engine).NotebookURL("a.ipynb"))

			shows := func(i int, text string) {
				b.Await(fmt.Sprintf(`%s.textContent.includes(%q)`, cellPart(i, ".jp-OutputArea"), text))
			}
			count := 0
			start := func(i int, code string) {
				b.Click(cellPart(i, ".jp-InputPrompt"))
				if code != "" {
					b.Type(cellPart(i, ".cm-content"), code)
				}
				b.Press(kb.Enter, kb.ModifierCtrl)
				count++
			}
			run := func(i int, code, want string) {
				start(i, code)
				b.Await(fmt.Sprintf(`%s.textContent == '[%d]:'`, cellPart(i, ".jp-InputPrompt"), count))
				shows(i, want)
			}
			run(0, "", "")
			run(1, "", "42")
			run(0, "func double(n int) int { return 3 * n }", "")
			run(1, "", "63")

			b.Click(cellPart(0, ".jp-InputPrompt"))
			b.Menu("Edit", "notebook:cut-cell")
			b.Menu("Edit", "notebook:paste-cell-above")
			b.Menu("Run", "runmenu:run-all")
			count += 3
			b.Await(fmt.Sprintf(`%s.textContent == '[%d]:'`, cellPart(2, ".jp-InputPrompt"), count))
			shows(1, "63")

			run(0, "func triple(n int) int { return 3 * n }", "")
			run(1, "", "cell [9]:2:13: undefined: double")
			b.Screenshot("renamed")

			b.Click(cellPart(0, ".jp-InputPrompt"))
			b.Menu("Edit", "notebook:move-cell-down")
			run(0, "%%\nfmt.Println(triple(5))", "15")
			b.Click(cellPart(1, ".jp-InputPrompt"))
			b.Menu("Edit", "notebook:delete-cell")
			run(0, "", "undefined: triple")

			b.Type(cellPart(0, ".cm-content"), "%%\nqueens.MeasureF")
			b.Press(kb.Tab)
			b.Await(`[...document.querySelectorAll('.cm-content, .jp-Completer')].some(e => e.textContent.includes('MeasureFitness'))`)
			b.Press(kb.Escape)

			start(0, "%%\nfor i := 0; ; i++ { fmt.Println(i) }")
			shows(0, "The rest is not shown")
			b.Menu("Kernel", "kernelmenu:interrupt")
			shows(0, "interrupted")
			b.Screenshot("stopped")
			run(0, "%%\nfmt.Println(\"unsaved\")", "unsaved")

			run(1, "", "")
			p := player{b, 0}
			p.click("next")
			p.at(2)
			b.Press("s", kb.ModifierCtrl)
			Eventually(t, "Ctrl+S to save", func() bool { return strings.Contains(u.Read("lessons/a.ipynb"), "unsaved") })
			b.Press(kb.ArrowRight)
			p.at(3) // so it had the focus
			b.Press(kb.Enter, kb.ModifierShift)
			b.Await(fmt.Sprintf(`%s.textContent == '[%d]:'`, cellPart(1, ".jp-InputPrompt"), count+1))
		})
	}
}

// holdSaves keeps back the answers to a page's saves for as long as heldSaves is a list.
const holdSaves = `(send => window.fetch = async (request, ...rest) => {
	const response = await send(request, ...rest);
	if (request.method == 'PUT' && request.url.includes('/api/contents/') && window.heldSaves) await new Promise(release => heldSaves.push(release));
	return response;
})(fetch)`

// JupyterLab tells its kernel of neither a merge nor a rename.
func TestMergingCellsAndRenamingTheFileInJupyterLab(t *testing.T) {
	for _, engine := range Engines {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			Need(t, "jupyter-lab")
			b, u := NewBrowser(t), NewUser(t)
			const check = "// CHECK safe 2\n%%\nif !safe() { panic(0) }\nfmt.Println(\"ticked\")"
			u.Write("lessons/a.ipynb", Notebook("func safe() bool { return true }", "func solve() {}", check, "%handin"))
			u.Write("jupyter-config/lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings", `{"windowingMode": "none"}`)
			_, err := chromedp.Call(b.Context, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: holdSaves})
			Check(t, err)
			b.Open(u.StartLab("--no-browser", "--engine", engine).NotebookURL("a.ipynb"))
			run := func(i int, want string) {
				b.Click(cellPart(i, ".jp-InputPrompt"))
				b.Press(kb.Enter, kb.ModifierCtrl)
				b.Await(fmt.Sprintf(`%s.textContent.includes(%q)`, cellPart(i, ".jp-OutputArea"), want))
			}
			autosaved := func(name, text string) {
				Eventually(t, "the autosave of "+text, func() bool { return strings.Contains(u.Read("lessons/"+name), text) })
			}
			b.Menu("Run", "runmenu:run-all")
			autosaved("a.ipynb", "Total: 2/2")
			// JupyterLab would finish a save that is still to come under the old name.
			autosaved("a.ipynb", `"execution_count": 4`)
			const isSaved = `!document.querySelector('.jp-mod-dirty.lm-TabBar-tab')`
			b.Await(isSaved)

			// The old name is taken by other work, as when lab copies in a fresh worksheet.
			b.Menu("File", "docmanager:rename")
			b.Type(`document.querySelector('.jp-Dialog input')`, "mine.ipynb")
			b.Press(kb.Enter)
			b.Await(`[...document.querySelectorAll('.lm-TabBar-tabLabel')].some(e => e.textContent == 'mine.ipynb') && !document.querySelector('.jp-Dialog')`)
			b.Await(`(await (await fetch('/api/sessions')).json()).some(session => session.path == 'mine.ipynb')`) // the server is told after the tab
			u.Write("lessons/a.ipynb", Notebook("func safe() bool { return false }", check, "%handin"))
			run(3, "hand in mine.ipynb")
			b.Await(cellPart(3, ".jp-OutputArea") + `.textContent.includes('Total: 2/2')`)

			b.Click(cellPart(1, ".jp-InputPrompt"))
			b.Await(`window.heldSaves = []`)
			b.Menu("Edit", "notebook:merge-cell-above")
			b.Await(`document.querySelectorAll('.jp-Notebook .jp-Cell').length == 3 && heldSaves.length > 0`)
			// What is typed during a save must get into the next one.
			b.Type(cellPart(0, ".cm-content"), "func renamed() bool { return true }\nfunc solve() {}")
			b.Press("s", kb.ModifierCtrl) // which must not take the held save for a change on disk
			b.Await(`heldSaves.forEach(release => release()), window.heldSaves = null, true`)
			autosaved("mine.ipynb", "func renamed")
			b.Await(isSaved)
			b.Menu("Run", "runmenu:run-all")
			b.Await(cellPart(1, ".jp-OutputArea") + `.textContent.includes('undefined: safe')`)
			b.Screenshot("merged")
		})
	}
}

// A widget speaks to its program through our front, by a socket of its own.
func TestGoNBWidgetsInJupyterLab(t *testing.T) {
	t.Parallel()
	Need(t, "jupyter-lab")
	b, u := NewBrowser(t), NewUser(t)
	u.Write("lessons/a.ipynb", Notebook(`import "github.com/janpfeifer/gonb/gonbui/widgets"
%%
clicks := widgets.Button("Press me").Done().Listen()
fmt.Println("waiting")
<-clicks.C
fmt.Println("it was pressed")`))
	b.Open(u.StartLab("--no-browser").NotebookURL("a.ipynb"))
	// GoNB's script gives its socket half a second to be answered, which would make this a test of the machine's speed.
	b.Await(`(later => window.setTimeout = (f, ms, ...rest) => later(f, String(f).includes('comm_open_ack') ? 60000 : ms, ...rest))(setTimeout)`)
	b.Menu("Run", "runmenu:run-all")
	const output = `document.querySelector('.jp-OutputArea')`
	b.Await(output + `.textContent.includes('waiting')`)
	b.Await(output + `.querySelector('button')?.click(), ` + output + `.textContent.includes('it was pressed')`)
}
