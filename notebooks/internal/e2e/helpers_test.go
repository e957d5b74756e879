package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

const boardCell = "import \"queenslab/queens\"\nimport \"queenslab/notebooks/show\"\n%%\nshow.Board(queens.Board{2, 4, 1, 3})"

// stubbornCell makes the file "started", and then ignores every polite signal.
const stubbornCell = `import ("os"; "os/signal"; "time")
%%
signal.Ignore()
os.WriteFile("started", nil, 0o644)
time.Sleep(5 * time.Minute)`

func exists(path string) func() bool {
	return func() bool { _, err := os.Stat(path); return err == nil }
}

// bare gives the user a PATH of just their folder bin, with these programs in it.
func bare(t *testing.T, u *User, programs ...string) {
	Check(t, os.MkdirAll(u.Path("bin"), 0o755))
	for _, name := range programs {
		path, err := exec.LookPath(name)
		Check(t, err)
		Check(t, os.Symlink(path, u.Path("bin/"+name)))
	}
	u.Setenv("PATH=" + u.Path("bin"))
}

// ownCache gives the user an empty cache, once the shared one has filled Go's.
func ownCache(t *testing.T, u *User) {
	Kernel(t)
	u.Setenv("QUEENSLAB_CACHE=" + u.Path("cache $HOME"))
}

func wantNoTemporaryFiles(t *testing.T, u *User) {
	t.Helper()
	if left, _ := filepath.Glob(u.Path("tmp/queenslab*")); left != nil {
		t.Errorf("left behind: %q", left)
	}
}
