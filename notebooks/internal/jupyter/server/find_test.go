package server

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"queenslab/internal/cachedir"
	. "queenslab/notebooks/internal/labtest"
)

// installer stands in for each of the tools. It makes an environment whose python
// has JupyterLab only after the commands that would really install it.
const installer = `#!/bin/sh
PATH=/usr/bin:/bin
environment() { mkdir "$1" "$1/bin" && cp "$0" "$1/bin/python"; }
case "${0##*/} $*" in
*"mamba create --yes "*" conda-forge jupyterlab"* | "conda create --yes "*" conda-forge jupyterlab"*)
	environment "$5" && touch "$5/bin/lab" ;;
"uv venv "*) environment "$2" ;;
"uv pip install --python "*" jupyterlab"*) touch "${4%/*}/lab" ;;
"python3 -m venv "*) environment "$3" ;;
"python -m pip install "*" jupyterlab"*) touch "${0%/*}/lab" ;;
"python -I -m jupyterlab --version") test -e "${0%/*}/lab" ;;
*) exit 2 ;;
esac`

// broken fails halfway, with an environment begun.
const broken = "#!/bin/sh\n/bin/mkdir -p jupyterlab/bin; echo \"${0##*/} is offline\" >&2; exit 1"

func machine(t *testing.T, programs map[string]string) (*User, cachedir.Cache, *strings.Builder) {
	u, notes := NewUser(t), new(strings.Builder)
	for name, script := range programs {
		u.Write("bin/"+name, strings.ReplaceAll(script, "jupyterlab/bin", "'"+u.Path("cache/jupyterlab/bin")+"'"))
	}
	t.Setenv("PATH", u.Path("bin"))
	return u, cachedir.Cache{Dir: u.Path("cache"), Notes: notes}, notes
}

func TestInstallGoesOnToTheNextTool(t *testing.T) {
	tools := []string{"micromamba", "mamba", "conda", "uv", "python3"}
	for i, working := range tools {
		t.Run(working, func(t *testing.T) {
			programs := map[string]string{working: installer}
			for _, tool := range tools[:i] {
				programs[tool] = broken
			}
			_, cache, notes := machine(t, programs)
			if app, found := Find(t.Context(), cache); found {
				t.Fatalf("found %s before installing", app)
			}
			installed, err := Install(t.Context(), cache)
			if err != nil {
				t.Fatalf("%v\n%s", err, notes)
			}
			for _, tool := range tools[:i] {
				Contains(t, notes.String(), tool+" is offline")
			}
			if app, found := Find(t.Context(), cache); !found || app.String() != installed.String() {
				t.Errorf("installed %s, and then found %s, %v", installed, app, found)
			}
		})
	}
}

func TestInstallReportsWhenAllFail(t *testing.T) {
	u, cache, _ := machine(t, map[string]string{"conda": broken, "uv": "#!/bin/sh\nexit 0"})
	_, err := Install(t.Context(), cache)
	if err == nil {
		t.Fatal("no error")
	}
	Contains(t, err.Error(), "conda or uv", "work without Jupyter")
	if _, err := os.Stat(u.Path("cache/jupyterlab")); err == nil {
		t.Error("half an environment is left")
	}
}

func TestInterruptedInstallIsDoneAgain(t *testing.T) {
	u, cache, _ := machine(t, map[string]string{"conda": installer + "\n[ \"$1\" != create ] || sleep 600"})
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() { _, err := Install(ctx, cache); result <- err }()
	Eventually(t, "the files to appear", func() bool { _, err := os.Stat(u.Path("cache/jupyterlab/bin/lab")); return err == nil })
	if _, found := Find(t.Context(), cache); found {
		t.Error("an unfinished environment was taken for a whole one")
	}
	cancel()
	if err := <-result; !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want a cancellation", err)
	}
	u.Write("bin/conda", installer)
	_, err := Install(t.Context(), cache)
	Check(t, err)
}

func TestFindPassesOverAShimThatDoesNotWork(t *testing.T) {
	_, cache, _ := machine(t, map[string]string{"jupyter-lab": "#!/bin/sh\nexit 127", "jupyter-notebook": "#!/bin/sh\necho 7.4"})
	if app, found := Find(t.Context(), cache); !found || !app.Notebook {
		t.Errorf("found %s, %v; want the Notebook", app, found)
	}
}

func TestServeRefusesAServerThatNeedsNoToken(t *testing.T) {
	lab := Need(t, "jupyter-lab")
	u := NewUser(t)
	t.Setenv("JUPYTER_DATA_DIR", u.Path("data"))
	t.Setenv("JUPYTER_CONFIG_DIR", u.Path("config"))
	shell, err := exec.LookPath("sh")
	Check(t, err)
	app := App{Argv: []string{shell, "-c", `exec "$0" "$@" --IdentityProvider.token=`, lab}}
	s, err := app.Serve(t.Context(), Options{Dir: u.Dir, DataDir: u.Dir})
	if err == nil {
		s.Close()
		t.Fatal("no error")
	}
	Contains(t, err.Error(), "without the token")
}

func TestServeTriesAgainWhenItLosesThePort(t *testing.T) {
	lab := Need(t, "jupyter-lab")
	u := NewUser(t)
	t.Setenv("JUPYTER_DATA_DIR", u.Path("data"))
	t.Setenv("JUPYTER_CONFIG_DIR", u.Path("config"))
	u.Write("jupyter", "#!/bin/sh\nmkdir tried 2>/dev/null || exec \"$@\"\necho no available port could be found >&2; exit 1")
	s, err := App{Argv: []string{u.Path("jupyter"), lab}}.Serve(t.Context(), Options{Dir: u.Dir, DataDir: u.Dir})
	Check(t, err)
	s.Close()
}
