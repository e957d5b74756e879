package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"

	"queenslab/internal/atomicfile"
	"queenslab/internal/browser"
	"queenslab/notebooks/internal/jupyter/server"
	"queenslab/notebooks/internal/setup"
)

type labCommand struct {
	carried
	engineFlag
	Dir       string `arg:"" optional:"" default:"lessons" type:"path" help:"Your working folder (default: lessons). Lessons it lacks are copied in; nothing is overwritten."`
	NoLessons bool   `help:"Copy in and open only the homework worksheet."`
	NoBrowser bool   `help:"Only print the address."`
	Port      int    `placeholder:"P" help:"Listen on this port, not the first free one from 8888."`
}

func (c *labCommand) Run(ctx context.Context) error {
	k, err := c.userKernel(ctx, c.files)
	if err != nil {
		return err
	}
	// What can fail at once goes before what takes minutes.
	if err := server.CheckPort(c.Port); err != nil {
		return err
	}
	pattern := "notebooks/*.ipynb"
	if c.NoLessons {
		pattern = worksheetFile
	}
	first, err := copyLessons(c.files, pattern, c.Dir)
	if err != nil {
		return err
	}
	app, err := prepareWithJupyter(ctx, k)
	if err != nil {
		return err
	}
	dataDir, err := k.PrivateDataDir(ctx)
	if err != nil {
		return err
	}
	var running *server.Server
	err = k.Step("Starting Jupyter", func() (err error) {
		running, err = app.Serve(ctx, server.Options{Dir: c.Dir, DataDir: dataDir, Port: c.Port})
		return err
	})
	if err != nil {
		return err
	}
	defer running.Close()

	note("The lessons are at this address. Save your work before you stop Jupyter with Ctrl-C.")
	fmt.Println(running.URL(first))
	if !c.NoBrowser {
		if err := browser.Open(ctx, running.URL(first)); err != nil {
			note("Open it yourself: %v.", err)
		}
	}

	var background sync.WaitGroup
	defer background.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !k.HasCompletion() {
		note("Cells run now. For Tab completion in other modules, gopls is being built in the background.")
		background.Go(func() {
			if err := k.PrepareCompletion(ctx); err == nil {
				note("gopls is ready. A notebook that is already open gets it when you restart its kernel.")
			} else if ctx.Err() == nil {
				note(withoutCompletion, err)
			}
		})
	}
	select {
	case <-ctx.Done():
		note("Stopping Jupyter.")
		return nil
	case <-running.Done(): // File > Shut Down, or a crash
		return running.Failure()
	}
}

const withoutCompletion = "Cells will run, but without Tab completion in other modules, since gopls did not build: %v"

// prepareWithJupyter sets up the kernel and Jupyter side by side: one mostly
// compiles, and the other mostly downloads.
func prepareWithJupyter(ctx context.Context, k *setup.Kernel) (app server.App, err error) {
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return prepare(groupCtx, k) })
	group.Go(func() (err error) {
		var found bool
		app, found = server.Find(groupCtx, k.Cache)
		if !found {
			app, err = server.Install(groupCtx, k.Cache)
		}
		return err
	})
	err = group.Wait()
	return app, err
}

// copyLessons gives dir the notebooks it lacks, and returns the first one's name.
func copyLessons(files fs.FS, pattern, dir string) (first string, err error) {
	lessons, err := fs.Glob(files, pattern)
	if err != nil || len(lessons) == 0 {
		return "", errors.New("this binary carries no lessons")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", fmt.Errorf("cannot use %s as the working folder: %w", dir, errors.Unwrap(err))
	}
	copied := 0
	for _, lesson := range lessons {
		data, err := fs.ReadFile(files, lesson)
		if err == nil {
			err = atomicfile.Create(filepath.Join(dir, path.Base(lesson)), data)
		}
		if err == nil {
			copied++
		} else if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	note("Working in %s (notebooks copied: %d; already there and left alone: %d).", dir, copied, len(lessons)-copied)
	return path.Base(lessons[0]), nil
}
