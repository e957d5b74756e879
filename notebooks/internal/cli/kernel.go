package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"

	"queenslab/internal/cachedir"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/jupyter/kernel"
	"queenslab/notebooks/internal/setup"
	"queenslab/notebooks/internal/setup/buildcache"
)

type kernelCommand struct {
	ConnectionFile string   `arg:""`
	Extra          []string `arg:"" optional:"" help:"Ignored: jupyter run passes on the names of its files."`
	GoNB           []string `name:"gonb" sep:"none" help:"A word of GoNB's command line. With none, the engine is yaegi."`
}

func (c *kernelCommand) Run() error {
	// Jupyter interrupts by message, but sends the signal as well before it shuts a kernel down.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	var launch client.Launcher
	if c.GoNB != nil {
		launch = func(file string) *exec.Cmd {
			return exec.Command(c.GoNB[0], slices.Concat(c.GoNB[1:], []string{"--kernel", file})...)
		}
	}
	return kernel.Serve(ctx, c.ConnectionFile, launch)
}

type buildCacheCommand struct {
	Shared string `arg:""`
}

func (c *buildCacheCommand) Run() error {
	own, err := cachedir.User(os.Stderr)
	if err != nil {
		return err
	}
	return buildcache.Serve(os.Stdin, os.Stdout, c.Shared, filepath.Join(own.Dir, "compiled"))
}

// An engineFlag chooses what runs the cells.
type engineFlag struct {
	Engine *string `enum:"gonb,yaegi" placeholder:"gonb|yaegi" help:"What runs the cells (default: gonb, or yaegi on Windows and where there is no Go). run and render keep to yaegi for a notebook that was saved with it."`
}

// userKernel returns the chosen kernel in the user's cache, not yet prepared.
func (f engineFlag) userKernel(ctx context.Context, files fs.FS) (*setup.Kernel, error) {
	cache, err := cachedir.User(os.Stderr)
	if err != nil {
		return nil, err
	}
	return f.choose(ctx, cache, files)
}

func (f engineFlag) choose(ctx context.Context, cache cachedir.Cache, files fs.FS) (*setup.Kernel, error) {
	_, noGo := exec.LookPath("go")
	switch windows := runtime.GOOS == "windows"; {
	case f.Engine != nil && *f.Engine == "yaegi", f.Engine == nil && windows:
		return setup.Yaegi(cache), nil
	case windows:
		return nil, errors.New("GoNB does not run on Windows: leave out --engine, or run this command in WSL")
	case f.Engine == nil && noGo != nil:
		fmt.Fprintln(cache.Notes, "There is no go command on the PATH, so cells run on yaegi.")
		return setup.Yaegi(cache), nil
	}
	k, err := setup.GoNB(ctx, cache, files)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w\nWith --engine yaegi, lab, run and render need no Go", err)
	}
	return k, err
}
