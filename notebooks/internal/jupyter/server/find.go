// Package server finds or installs JupyterLab, and serves a folder with it.
package server

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"queenslab/internal/cachedir"
	"queenslab/internal/process"
	"queenslab/notebooks/internal/setup"
)

// An App is a JupyterLab or a Jupyter Notebook.
type App struct {
	Argv     []string
	Notebook bool // the Notebook interface, not JupyterLab
}

func (a App) String() string { return strings.Join(a.Argv, " ") }

func (a App) command(args ...string) *exec.Cmd {
	return exec.Command(a.Argv[0], slices.Concat(a.Argv[1:], args)...)
}

// works tries the app, since being on the PATH proves little: pyenv keeps shims
// for programs that are not active, and upgrading Python strands scripts.
func (a App) works(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := a.command("--version")
	cmd.Dir = string(filepath.Separator) // "python -m" would import from the current folder
	return process.Run(ctx, cmd)
}

// Find returns the user's own Jupyter, or else a private one installed earlier.
func Find(ctx context.Context, cache cachedir.Cache) (App, bool) {
	for _, app := range []App{
		{Argv: []string{"jupyter-lab"}},
		{Argv: []string{"jupyter", "lab"}},
		{Argv: []string{"jupyter-notebook"}, Notebook: true},
		{Argv: []string{"jupyter", "notebook"}, Notebook: true},
		{Argv: []string{"python3", "-m", "jupyterlab"}}, // pip's --user scripts are often off the PATH
		{Argv: []string{"py", "-m", "jupyterlab"}},      // as Windows calls Python
	} {
		if app.works(ctx) == nil {
			return app, true
		}
	}
	private := privateIn(cache)
	return private.app(), private.whole(ctx)
}

// A private is the folder of our own Python environment. Those cannot be moved,
// so it is made in place, and a marker file says that it was finished.
type private string

func privateIn(cache cachedir.Cache) private { return private(filepath.Join(cache.Dir, "jupyterlab")) }

func (p private) python() string {
	if runtime.GOOS != "windows" {
		return filepath.Join(string(p), "bin", "python")
	}
	if _, err := os.Stat(filepath.Join(string(p), "conda-meta")); err == nil {
		return filepath.Join(string(p), "python.exe")
	}
	return filepath.Join(string(p), "Scripts", "python.exe")
}

func (p private) marker() string { return filepath.Join(string(p), "queenslab-installed") }

// app avoids the scripts, whose #! line breaks on a path with a space. With -I,
// Python ignores PYTHONPATH, the user's packages and the current folder.
func (p private) app() App { return App{Argv: []string{p.python(), "-I", "-m", "jupyterlab"}} }

func (p private) whole(ctx context.Context) bool {
	_, err := os.Stat(p.marker())
	return err == nil && p.app().works(ctx) == nil
}

// A route is one way to install JupyterLab: commands, of which the first names the tool.
type route [][]string

// routes lists the ways whose tool is on the PATH, best first.
func (p private) routes() []route {
	const pkg = "jupyterlab>=4,<5"
	dir := string(p)
	conda := func(tool string) route {
		return route{{tool, "create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge", pkg}}
	}
	venv := func(python string) route {
		return route{{python, "-m", "venv", dir}, {p.python(), "-m", "pip", "install", "--quiet", pkg}}
	}
	return slices.DeleteFunc([]route{
		conda("micromamba"), conda("mamba"), conda("conda"),
		{{"uv", "venv", dir}, {"uv", "pip", "install", "--python", p.python(), pkg}},
		venv("python3"), venv("python"), venv("py"),
	}, func(r route) bool {
		_, err := exec.LookPath(r[0][0])
		return err != nil
	})
}

const withoutJupyter = `The Go prompt ("queenslab") and "queenslab run" work without Jupyter`

// Installer names the tool that Install would try first, or says what to get.
func Installer(cache cachedir.Cache) (string, error) {
	routes := privateIn(cache).routes()
	if len(routes) == 0 {
		return "", errors.New(`found no JupyterLab, and nothing to install it with.
Install JupyterLab (https://jupyter.org/install), or any one of micromamba, mamba, conda, uv
and Python 3 with venv, then run "queenslab lab" again.
` + withoutJupyter)
	}
	return routes[0][0][0], nil
}

// Install puts a private JupyterLab in the cache, by the first route that works.
func Install(ctx context.Context, cache cachedir.Cache) (App, error) {
	if _, err := Installer(cache); err != nil {
		return App{}, err
	}
	unlock, err := cache.Lock(ctx, "jupyterlab")
	if err != nil {
		return App{}, err
	}
	defer unlock()
	p := privateIn(cache)
	if p.whole(ctx) { // another set-up held the lock
		return p.app(), nil
	}
	var tried []string
	for _, r := range p.routes() {
		if ctx.Err() != nil {
			break
		}
		tool := r[0][0]
		err := cache.Step("Installing a private JupyterLab with "+tool+" (once; a minute or two)", func() error {
			return p.install(ctx, r)
		})
		if err == nil {
			return p.app(), nil
		}
		if ctx.Err() == nil {
			fmt.Fprintf(cache.Notes, "Could not install JupyterLab with %s: %v%s\n", tool, err, setup.Advice(err))
		}
		tried = append(tried, tool)
	}
	if ctx.Err() != nil {
		return App{}, ctx.Err()
	}
	return App{}, fmt.Errorf(`could not install JupyterLab with %s; the reasons are above.
Mend that, or install JupyterLab yourself (https://jupyter.org/install), then run "queenslab lab" again.
%s`, strings.Join(tried, " or "), withoutJupyter)
}

func (p private) install(ctx context.Context, r route) (err error) {
	// The marker goes first, in case the removal is itself interrupted.
	remove := func() error { return errors.Join(os.RemoveAll(p.marker()), os.RemoveAll(string(p))) }
	if err := remove(); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			_ = remove()
		}
	}()
	for _, argv := range r {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir = filepath.Dir(string(p))                            // away from any project's Python settings
		cmd.Env = append(cmd.Environ(), "PIP_USER=0", "PYTHONPATH=") // everything goes into the environment
		if err := process.Run(ctx, cmd); err != nil {
			return err
		}
	}
	if err := p.app().works(ctx); err != nil {
		return err
	}
	return os.WriteFile(p.marker(), nil, 0o644)
}
