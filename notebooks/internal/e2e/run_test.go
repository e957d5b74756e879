package e2e

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

func TestRunNamesTheFailure(t *testing.T) {
	for name, c := range map[string]struct {
		cell string
		want []string
	}{
		"compile error": {"%%\nx := 1\nprintln(x, y)", []string{"(x := 1)", "cell [1]:3:12: undefined: y"}},
		"syntax error":  {"%%\nfor {", []string{"expected"}},
		"panic":         {"%%\nvar b []int\nb[3] = 1", []string{"panic: runtime error: index out of range [3]", "cell [1]:3: panic"}},
		"exit":          {"import \"log\"\n%%\nlog.Fatal(\"no luck\")", []string{"no luck", "exit status 1"}},
		"time-out":      {"//tag raises-exception\n" + stubbornCell, []string{"timed out after 6s"}},
		"dead kernel":   {"import (\"os\"; \"time\")\n%%\np, _ := os.FindProcess(os.Getppid())\np.Kill()\ntime.Sleep(time.Minute)", []string{"the kernel died"}},
		"flood":         {"import (\"fmt\"; \"strings\")\n%%\nfor { fmt.Println(strings.Repeat(\"x\", 9999)) }", []string{"limit of 16 MiB"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u, text, timeout := NewUser(t), Notebook("", c.cell, "%%\nprintln(1)"), "2m"
			if name == "time-out" {
				timeout = "6s"
			}
			u.Write("my work.ipynb", text)
			stderr := Fails(t, u.Queenslab("run", "--write", "--timeout", timeout, "my work.ipynb"))
			Contains(t, stderr, append(c.want, "my work.ipynb: cell 2 ")...)
			if u.Read("my work.ipynb") != text {
				t.Error("a failed run changed the notebook")
			}
			wantNoTemporaryFiles(t, u)
		})
	}
}

func TestRunHonoursTagsAndStoresFailuresRepeatably(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("a.ipynb", Notebook("//tag raises-exception\n%%\nprintln(y)", "//tag raises-exception\n%%\npanic(\"oh\")",
		"//tag skip-execution\nnot Go", "%reset", boardCell))
	Must(t, u.Queenslab("run", "--write", "a.ipynb"))
	first := u.Read("a.ipynb")
	if strings.Contains(first, "[[ Cell") || strings.Contains(first, "gonb_") {
		t.Errorf("stored something that changes from run to run:\n%s", first)
	}
	Contains(t, first, "undefined: y", "panic: oh", "[2 4 1 3] is a solution")
	Must(t, u.Queenslab("run", "--write", "a.ipynb"))
	if second := u.Read("a.ipynb"); second != first {
		t.Errorf("two runs differ:\n%s\n%s", first, second)
	}
}

func TestRunGoesOnAfterBadFiles(t *testing.T) {
	t.Parallel()
	u, good := NewUser(t), Notebook("import \"os\"\n%%\nos.WriteFile(\"ran\", nil, 0o644)")
	u.Write("notes.txt", "hello")
	u.Write("python.ipynb", strings.Replace(good, `"language":"go"`, `"language":"python"`, 1))
	u.Write("sub/good.ipynb", good)
	Contains(t, Fails(t, u.Queenslab("run", "notes.txt", "gone.ipynb", "sub", "python.ipynb", "sub/good.ipynb")),
		"notes.txt: not a notebook", "gone.ipynb: no such file", "sub: not a notebook: it is a folder", `python.ipynb: its language is "python"`)
	if !exists(u.Path("sub/ran"))() || u.Read("sub/good.ipynb") != good {
		t.Error("want the good notebook run in its own folder, and unchanged without --write")
	}
}

func TestRunKeepsAnEditMadeMeanwhile(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("a.ipynb", Notebook("!echo edited > a.ipynb"))
	Contains(t, Fails(t, u.Queenslab("run", "--write", "a.ipynb")), "changed while it ran")
	if got := u.Read("a.ipynb"); got != "edited\n" {
		t.Errorf("the edit became %q", got)
	}
}

func TestRunStopsAtCtrlC(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("a.ipynb", Notebook(stubbornCell))
	cmd := u.Queenslab("run", "a.ipynb")
	Check(t, cmd.Start())
	Eventually(t, "the cell to start", exists(u.Path("started")))
	Check(t, cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("got %v, want exit status 130", err)
	}
	wantNoTemporaryFiles(t, u)
}

func TestRunNeedsOnlyGoAndIgnoresItsSettings(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	Kernel(t)
	bare(t, u, "go")
	long := strings.Repeat("long", 30)
	u.Write(long+"/a.ipynb", Notebook(boardCell))
	u.Setenv("GOWORK=off", "GOFLAGS=-mod=mod", "GO111MODULE=off", "GOOS=plan9", "GOPROXY=off", "TMPDIR="+u.Path(long))
	Must(t, u.Queenslab("run", "--write", long+"/a.ipynb"))
	Contains(t, u.Read(long+"/a.ipynb"), "a solution")
}

func TestSetUpSurvivesInterruptionRivalsAndDamage(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	ownCache(t, u)
	u.Write("a.ipynb", Notebook(boardCell))
	glob := func(pattern string) []string { names, _ := filepath.Glob(u.Path("cache*/" + pattern)); return names }

	killed := u.Queenslab("run", "a.ipynb")
	Check(t, killed.Start())
	Eventually(t, "the build to start", func() bool { return glob("tools-*.partial") != nil })
	Check(t, killed.Process.Kill())
	_ = killed.Wait()

	rival := u.Queenslab("run", "a.ipynb")
	var log bytes.Buffer
	rival.Stderr = &log
	Check(t, rival.Start())
	Must(t, u.Queenslab("run", "a.ipynb"))
	if err := rival.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &log)
	}

	Check(t, os.Remove(glob("tools-*/goimports")[0]))
	Check(t, os.WriteFile(glob("source-*/notebooks/show/show.go")[0], nil, 0o644))
	Must(t, u.Queenslab("run", "a.ipynb"))
	if left := glob("*.partial"); left != nil {
		t.Errorf("left behind: %q", left)
	}
}

func TestYaegiRunsTheLessonsWithoutGo(t *testing.T) {
	t.Parallel()
	u, args := NewUser(t), []string{"run", "--write", "--engine", "yaegi"}
	Binary(t)
	bare(t, u)
	for _, path := range Lessons(t) {
		nb := Parse(t, Read(t, path))
		for _, cell := range nb.Cells {
			if cell.Type == "code" {
				cell.SetOutputs(0, nil)
			}
		}
		u.Write(filepath.Base(path), string(nb.Marshal()))
		args = append(args, filepath.Base(path))
	}
	Must(t, u.Queenslab(args...))
	wantStoredText(t, u, "yaegi", Lessons(t)...)
	Contains(t, Must(t, u.Queenslab("run", args[4])), "no go command on the PATH, so cells run on yaegi")
	Contains(t, Fails(t, u.Queenslab("run", "--engine", "gonb", args[4])), "no go command", "--engine yaegi")
}

func TestKillLeavesNoProgramAndTheNextRunSweeps(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("a.ipynb", Notebook(stubbornCell))
	u.Write("b.ipynb", Notebook(""))
	cmd := u.Queenslab("run", "a.ipynb")
	Check(t, cmd.Start())
	Eventually(t, "the cell to start", exists(u.Path("started")))
	Check(t, cmd.Process.Kill())
	_ = cmd.Wait()
	Eventually(t, "the cell to end", func() bool { return u.Processes() == nil })
	Must(t, u.Queenslab("run", "--engine", "yaegi", "b.ipynb"))
	wantNoTemporaryFiles(t, u)
}

func TestSetUpNamesTheTrueCause(t *testing.T) {
	for said, want := range map[string]string{
		"write /a/b: no space left on device":              "The disk is full",
		"mkdir /a/b: read-only file system":                "cannot be written",
		`Get "https://a.example/b": dial tcp: i/o timeout`: "check the network",
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			u := NewUser(t)
			Binary(t)
			bare(t, u)
			u.Setenv("QUEENSLAB_CACHE="+u.Path("cache"), "GOROOT=/an/older/go")
			u.Write("bin/go", "#!/bin/sh\n[ -z \"$GOROOT\" ] || exit 9\n[ \"$1\" = env ] && echo go1.26.0 && echo /usr/none && exit\necho '"+said+"' >&2; exit 1")
			u.Write("a.ipynb", Notebook(boardCell))
			stderr := Fails(t, u.Queenslab("run", "a.ipynb"))
			Contains(t, stderr, want)
			if strings.Contains(stderr, "network") != strings.Contains(want, "network") {
				t.Errorf("the network is blamed: %s", stderr)
			}
		})
	}
}
