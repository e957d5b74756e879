package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

func TestJupyterRunsALessonAfterInstall(t *testing.T) {
	t.Parallel()
	nbconvert := Need(t, "jupyter-nbconvert")
	u := NewUser(t)
	const theirs = `{"argv": ["gonb"], "display_name": "Go (gonb)", "language": "go"}`
	u.Write("jupyter-data/kernels/gonb/kernel.json", theirs)
	u.Setenv("GOWORK=off", "GOFLAGS=-mod=mod")
	Must(t, u.Queenslab("install"))
	if u.Read("jupyter-data/kernels/gonb/kernel.json") != theirs {
		t.Error("install changed the user's own GoNB kernel")
	}
	Contains(t, Must(t, u.Queenslab("doctor")), "ran a trial cell", "gopls is built", "ok       Registered", "ok       Jupyter")

	python := filepath.Join(filepath.Dir(nbconvert), "python3")
	const validate = `import json, sys, warnings, nbformat
warnings.simplefilter("error")
for path in sys.argv[1:]: nbformat.validate(json.load(open(path, encoding="utf-8")))`
	u.Write("errors.ipynb", Notebook("//tag raises-exception\n%%\npanic(1)", ""))
	Must(t, u.Queenslab("run", "--write", "errors.ipynb"))
	Must(t, u.Exec(python, append([]string{"-c", validate, "errors.ipynb"}, Lessons(t)...)...))

	// The tests of render and run put all the lessons through each engine.
	lesson := Lessons(t)[0]
	name := filepath.Base(lesson)
	for _, kernel := range []string{"queenslab", "queenslab-yaegi"} {
		u.Write(name, Read(t, lesson))
		Must(t, u.Exec(nbconvert, "--clear-output", name))
		Must(t, u.Exec(nbconvert, "--execute", "--to=notebook", "--inplace", "--ExecutePreprocessor.kernel_name="+kernel, name))
		wantStoredText(t, u, kernel, lesson)
	}

	// Only gopls knows a package that the evaluator lacks, and it takes a moment to start.
	const complete = `import time
from jupyter_client.manager import run_kernel
with run_kernel(kernel_name="queenslab") as k:
    k.execute_interactive('import "net/mail"')
    for _ in range(120):
        matches = k.complete("%%\nmail.ParseAddr", reply=True, timeout=120)["content"].get("matches")
        if matches: break
        time.sleep(0.5)
    print(matches)`
	Contains(t, Must(t, u.Exec(python, "-c", complete)), "['ParseAddress")
	// That kernel was killed outright, which orphans its gopls.
	Eventually(t, "gopls to end", func() bool { return u.Processes() == nil })
}

// wantStoredText compares the user's copies of the lessons with ours.
func wantStoredText(t *testing.T, u *User, engine string, lessons ...string) {
	t.Helper()
	for _, path := range lessons {
		stored, executed := Parse(t, Read(t, path)), Parse(t, u.Read(filepath.Base(path)))
		for i, cell := range stored.Cells {
			got, want := Text(executed.Cells[i].Outputs...), Text(cell.Outputs...)
			if isCheck(cell) {
				Contains(t, got, ": 0/1") // it has no stored output, and its exercise is not done
			} else if cellName.ReplaceAllString(got, "") != cellName.ReplaceAllString(want, "") && !cell.HasTag("skip-execution") {
				t.Errorf("%s, cell %d: %s shows\n%s\nand not\n%s", path, i+1, engine, got, want)
			}
		}
	}
}

// cellName matches how the stepper heads a cell, which is by its count in a kernel and by its place in a page.
var cellName = regexp.MustCompile(`(?m)^cell \[?\d+\]?$`)

// withoutGopls spares a test the build of gopls, by making it fail.
func withoutGopls(u *User) {
	u.Write("stubs/nice", "#!/bin/sh\necho no gopls today; exit 1")
	u.Setenv("PATH=" + u.Path("stubs") + ":" + os.Getenv("PATH"))
}

func TestInstallUnderAPrefixServesANewUserOffline(t *testing.T) {
	t.Parallel()
	nbconvert := Need(t, "jupyter-nbconvert")
	u := NewUser(t)
	ownCache(t, u)
	withoutGopls(u)
	Contains(t, Must(t, u.Queenslab("install", "--prefix", "hub $USER")), "Registered", "without Tab completion", "no gopls today")
	if names, _ := filepath.Glob(u.Path("cache*")); names != nil || exists(u.Path("jupyter-data"))() {
		t.Error("install --prefix wrote outside the prefix")
	}
	u.Write("a.ipynb", Notebook(boardCell))
	u.Setenv("JUPYTER_PATH=" + u.Path("hub $USER/share/jupyter"))
	u.Setenv("GOPROXY=off", "GOMODCACHE="+u.Path("own/modules"), "GOCACHE="+u.Path("own/go-build"), "QUEENSLAB_CACHE="+u.Path("own/queenslab"))
	Contains(t, Must(t, u.Exec(nbconvert, "--execute", "--to=notebook", "--stdout", "a.ipynb")), "a solution")
	var kept int64
	Check(t, filepath.Walk(u.Path("own"), func(_ string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			kept += info.Size()
		}
		return err
	}))
	if kept > 2<<20 || exists(u.Path("own/modules/github.com"))() {
		t.Errorf("the user keeps %d bytes, or a copy of the modules", kept)
	}
}

func TestInstalledBinaryNeedsNoCloneAndUpgrades(t *testing.T) {
	t.Parallel()
	git := Need(t, "git")
	if !exists(filepath.Join(Root(), ".git"))() {
		Absent(t, "this is not a git checkout")
	}
	u := NewUser(t)
	ownCache(t, u)
	withoutGopls(u)
	install := func(bin string) {
		// No cache knows the clone's path, and unoptimised code compiles much sooner.
		cmd := u.Exec("go", "install", "-C", "clone", "-gcflags=queenslab/...=-N -l -dwarf=false", "-ldflags=-s", ".")
		cmd.Env = append(cmd.Env, "GOBIN="+u.Path(bin))
		Must(t, cmd)
	}
	Must(t, u.Exec(git, "clone", "--quiet", "file://"+Root(), "clone"))
	install("old")
	// The next version has a new package, with assembly, an embedded file and a dependency.
	u.Write("clone/queens/novel/novel.go", "package novel\nimport (_ \"embed\"; _ \"golang.org/x/sys/cpu\")\n//go:embed web/word.txt\nvar Word string\nfunc inAssembly()\n")
	u.Write("clone/queens/novel/novel.s", "")
	u.Write("clone/queens/novel/web/word.txt", "upgraded")
	install("new")
	u.Write("lesson.ipynb", Read(t, u.Path("clone/notebooks/0-start.ipynb")))
	Check(t, os.RemoveAll(u.Path("clone")))

	offline := func(args ...string) *exec.Cmd {
		cmd := u.Queenslab(args...)
		cmd.Env = append(cmd.Env, "GOPROXY=off")
		return cmd
	}
	u.Binary = u.Path("old/queenslab")
	Must(t, u.Queenslab("install"))
	Must(t, offline("run", "lesson.ipynb"))
	oldSpec := u.Read("jupyter-data/kernels/queenslab/kernel.json")

	u.Binary = u.Path("new/queenslab")
	report, _ := u.Queenslab("doctor").Output()
	Contains(t, string(report), "starts another version")
	u.Write("novel.ipynb", Notebook("import \"queenslab/queens/novel\"\n%%\nprintln(novel.Word)"))
	Must(t, offline("run", "--write", "novel.ipynb"))
	Contains(t, NotebookText(Parse(t, u.Read("novel.ipynb"))), "upgraded")
	if u.Read("jupyter-data/kernels/queenslab/kernel.json") == oldSpec {
		t.Error("the registered kernel still uses the old source")
	}
}

func TestDoctorExplains(t *testing.T) {
	for name, c := range map[string]struct {
		breakIt func(*testing.T, *User)
		want    []string
	}{
		"no Go, no Jupyter": {func(t *testing.T, u *User) { bare(t, u) },
			[]string{"no go command", "ran a trial cell on yaegi", "https://go.dev/dl/", "micromamba, mamba, conda, uv", "work without Jupyter"}},
		"old Go": {func(t *testing.T, u *User) {
			bare(t, u)
			u.Write("bin/go", "#!/bin/sh\necho go1.19.8; echo /usr/lib/go")
		},
			[]string{"is go1.19.8, and cells need Go 1.26"}},
		"never set up": {func(t *testing.T, u *User) { bare(t, u, "go"); ownCache(t, u) },
			[]string{"lacks GoNB", `Run "queenslab lab"`}},
		"cache is a file": {func(t *testing.T, u *User) { bare(t, u, "go"); ownCache(t, u); u.Write("cache $HOME", "") },
			[]string{"cannot use the cache", "QUEENSLAB_CACHE"}},
		"modules deleted": {func(t *testing.T, u *User) {
			Kernel(t)
			bare(t, u, "go")
			u.Setenv("GOMODCACHE="+u.Path("empty"), "GOPROXY=off")
		}, []string{"a trial cell failed", "GOPROXY=off", "while online"}},
		"damaged registration": {func(t *testing.T, u *User) {
			bare(t, u, "go")
			u.Write("jupyter-data/kernels/queenslab/kernel.json", "{")
		},
			[]string{"kernel.json is damaged", `Run "queenslab install"`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := NewUser(t)
			c.breakIt(t, u)
			var report strings.Builder
			cmd := u.Queenslab("doctor")
			cmd.Stdout = &report
			Fails(t, cmd)
			Contains(t, report.String(), c.want...)
		})
	}
}
