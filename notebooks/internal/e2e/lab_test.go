package e2e

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"

	"github.com/chromedp/chromedp"
)

func TestLabInChromium(t *testing.T) {
	t.Parallel()
	Need(t, "jupyter-lab")
	b, u := NewBrowser(t), NewUser(t)
	ownCache(t, u)
	// The build of gopls never ends, and the browser only notes its address.
	u.Write("stubs/nice", "#!/bin/sh\nexec sleep 600")
	u.Write("stubs/browser", "#!/bin/sh\necho \"$1\" > opening && mv opening opened")
	u.Setenv("PATH="+u.Path("stubs")+":"+os.Getenv("PATH"), "BROWSER=browser", "GOWORK=off", "GOFLAGS=-mod=mod")
	u.Write("lessons/stubborn.ipynb", Notebook(stubbornCell))
	lab := u.StartLab()

	Eventually(t, "the browser to be opened", exists(u.Path("opened")))
	opened := strings.TrimSpace(u.Read("opened"))
	if strings.Contains(opened, "token") {
		t.Errorf("the browser's command line shows the token: %s", opened)
	}
	look, err := http.Head(opened) // as wslview does
	Check(t, err)
	Check(t, look.Body.Close())
	b.Open(opened)
	if got := status(t, opened); got != http.StatusGone {
		t.Errorf("the browser's address worked twice: status %d", got)
	}
	b.Screenshot("first")

	const lesson, board = "2-backtracking.ipynb", `[...document.querySelectorAll('.jp-OutputArea img')].some(i => i.naturalWidth > 0 && i.height > 100)`
	b.Open(lab.NotebookURL(lesson))
	b.Await(board) // stored, in a notebook that is not trusted
	b.Screenshot("untrusted")
	b.Menu("Edit", "editmenu:clear-all")
	b.Await("!" + board)
	saved := func() string {
		b.Menu("File", "docmanager:save")
		nb, err := ipynb.Parse([]byte(u.Read("lessons/" + lesson)))
		if err != nil {
			return "half written"
		}
		nb.Cells = slices.DeleteFunc(nb.Cells, isCheck) // the lesson stores no outputs of those
		return NotebookText(nb)
	}
	Eventually(t, "the lesson to be saved with no outputs", func() bool { return saved() == "" })
	b.Menu("Run", "runmenu:run-all")
	want := NotebookText(Parse(t, Read(t, filepath.Join(Root(), "notebooks", lesson))))
	Eventually(t, "the lesson to be saved with all its outputs", func() bool { b.AwaitIdle(); return strings.HasPrefix(saved(), want+"safe ") })
	// The question takes an answer before it shows the truth, and Jupyter leaves its keys alone.
	const question = `document.querySelector('queenslab-question')`
	b.Await(question + `.scrollIntoView({block: 'center'}) ?? !` + question + `.querySelector('details').open`)
	b.Screenshot("asked")
	b.Click(question + `.querySelector('input')`)
	b.Do(chromedp.KeyEvent("2, 4, 3, 1\r"))
	b.Await(question + `.innerText.includes('first differ at value 3') && ` + question + `.querySelector('.queenslab-player').offsetHeight > 200`)
	b.Screenshot("answered")
	const check = `[...document.querySelectorAll('.jp-CodeCell')].find(c => c.textContent.includes('safe: 0/1'))`
	b.Await(check + `.scrollIntoView({block: 'center'}) ?? !` + check + `.innerText.includes('lesson.Safe')`) // it ran, and is still folded
	b.Screenshot("check")
	b.Await(`document.querySelector('.jp-WindowedPanel-outer').scrollTo(0, 0), ` + board)
	b.Screenshot("run")

	b.Open(lab.NotebookURL("stubborn.ipynb"))
	b.Menu("Run", "runmenu:run-all")
	Eventually(t, "the cell to start", exists(u.Path("lessons/started")))
	if running := u.Processes(); runtime.GOOS == "linux" && len(running) < 5 {
		t.Errorf("want lab, Jupyter, kernels and a cell, but see only %q", running)
	}
	lab.Stop() // the user's clean-up checks that nothing is left
	wantNoTemporaryFiles(t, u)
	if exists(u.Path("jupyter-data/kernels"))() {
		t.Error("lab registered a kernel with the user's Jupyter")
	}
}

func status(t *testing.T, address string) int {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	Check(t, err)
	resp, err := new(http.Transport).RoundTrip(req)
	Check(t, err)
	Check(t, resp.Body.Close())
	return resp.StatusCode
}

func TestLabOverridesOpenSettingsAndKeepsWork(t *testing.T) {
	t.Parallel()
	Need(t, "jupyter-lab")
	u := NewUser(t)
	for _, name := range []string{"jupyter_server_config.py", "jupyter_lab_config.py"} {
		u.Write("jupyter-config/"+name, "c.ServerApp.ip = '127.0.0.2'\nc.ServerApp.token = ''\nc.IdentityProvider.token = ''\n"+
			"c.ServerApp.preferred_dir = '/usr'\nc.FileContentsManager.root_dir = '/usr'\nc.FileContentsManager.preferred_dir = 'lib'")
	}
	first := filepath.Base(Lessons(t)[0])
	u.Write("my wörk/"+first, "mine")
	lab := u.StartLab("--no-browser", "my wörk")
	address, err := url.Parse(lab.URL)
	Check(t, err)
	api := "http://" + address.Host + "/api/contents/homework.ipynb"
	if with, without := status(t, api+"?"+address.RawQuery), status(t, api); with != http.StatusOK || without != http.StatusForbidden {
		t.Errorf("status %d with the token and %d without", with, without)
	}
	if runtime.GOOS == "linux" { // where all of 127/8 reaches a server that listens everywhere
		if conn, err := net.Dial("tcp", "127.0.0.2:"+address.Port()); err == nil {
			t.Errorf("Jupyter listens beyond 127.0.0.1 (%v)", conn.Close())
		}
	}
	for _, path := range Lessons(t) {
		want := Read(t, path)
		if filepath.Base(path) == first {
			want = "mine"
		}
		if u.Read("my wörk/"+filepath.Base(path)) != want {
			t.Errorf("wrong content in the copy of %s", path)
		}
	}
}

func TestLabRefusesQuickly(t *testing.T) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	defer func() { Check(t, taken.Close()) }()
	u := NewUser(t)
	bare(t, u, "go")
	ownCache(t, u)
	u.Write("file", "")
	port := fmt.Sprint(taken.Addr().(*net.TCPAddr).Port)
	Contains(t, Fails(t, u.Queenslab("lab", "--port", port)), "cannot use port "+port)
	Contains(t, Fails(t, u.Queenslab("lab", "--port", "70000")), "no port 70000")
	Contains(t, Fails(t, u.Queenslab("lab", "file")), "as the working folder")
	Contains(t, Fails(t, u.Queenslab("lab")), "micromamba, mamba, conda, uv", `The Go prompt ("queenslab")`)

	u.Write("bin/jupyter-lab", "#!/bin/sh\n[ \"$1\" = --version ] || { echo ImportError: tornado >&2; exit 3; }")
	Contains(t, Fails(t, u.Queenslab("lab")), "exit status 3", "ImportError: tornado")
	u.Setenv("QUEENSLAB_CACHE=" + u.Path("a,b"))
	Contains(t, Fails(t, u.Queenslab("lab")), "comma")
	if _, err := os.Stat(u.Path("a,b")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the refused cache was made: %v", err)
	}
}
