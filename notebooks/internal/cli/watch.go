package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/term"

	"queenslab/internal/browser"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/preview"
	"queenslab/notebooks/internal/site"
)

// A watchCommand is render --watch.
type watchCommand struct {
	*renderCommand
	runtime []byte                          // nil unless the pages are live
	outputs map[string]*preview.OutputCache // by notebook
}

func (c *renderCommand) watch(ctx context.Context) error {
	for _, name := range c.Notebooks { // a slip in a name is not worth waiting for
		if _, err := ipynb.ReadFile(name); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	w := &watchCommand{renderCommand: c, outputs: map[string]*preview.OutputCache{}}
	if c.Live {
		var err error
		if w.runtime, err = c.liveRuntime(ctx); err != nil {
			return err
		}
	}
	pages, err := preview.Serve()
	if err != nil {
		return err
	}
	defer pages.Close()
	note("The pages are at this address, and follow each save. Stop with Ctrl-C.")
	fmt.Println(pages.Address)
	if !c.NoBrowser && term.IsTerminal(int(os.Stdout.Fd())) {
		if err := browser.Open(ctx, pages.Address); err != nil {
			note("Open it yourself: %v.", err)
		}
	}
	preview.Watch(ctx, c.Notebooks, func(ctx context.Context) []string {
		start := time.Now()
		files, used, err := w.build(ctx)
		switch {
		case ctx.Err() != nil:
			return used
		case err != nil:
			note("queenslab: %v", err)
		default:
			note("Refreshed in %.2f s.", time.Since(start).Seconds())
		}
		pages.Publish(files, err)
		return used
	})
	return nil
}

// build returns the pages, and the pictures and data files that they depend on. If cells
// failed, it returns both their errors and the pages that show them.
func (w *watchCommand) build(ctx context.Context) (files []site.File, used []string, err error) {
	s, err := w.site(ctx)
	if err != nil {
		return nil, nil, err
	}
	s.NoInput, s.PreviewScript = w.NoInput, preview.Script()
	if w.Live {
		s.MakeLive(w.runtime)
	}
	var failures []error
	for _, source := range s.Sources() {
		if w.NoRun {
			break
		}
		data := source.Notebook.DataNames()
		for i, name := range data {
			data[i] = filepath.Join(filepath.Dir(source.Path), name)
		}
		used = append(used, data...)
		if w.outputs[source.Path] == nil {
			w.outputs[source.Path] = new(preview.OutputCache)
		}
		failed, err := w.outputs[source.Path].Fill(source.Notebook, data, func(nb *ipynb.Notebook) ([]*client.CellError, error) {
			return w.runPastFailures(ctx, source, nb)
		})
		if err != nil {
			return nil, used, inFile(source.Path, source.Notebook, err)
		}
		if len(failed) > 0 { // the later ones often follow from the first
			failures = append(failures, inFile(source.Path, source.Notebook, failed[0]))
		}
	}
	files, warnings, err := renderSite(ctx, s)
	if err != nil {
		return nil, used, err
	}
	for _, warning := range warnings {
		w.remark("%s", warning)
	}
	return files, append(used, s.Images...), errors.Join(failures...)
}

// runPastFailures runs a version of a source's notebook to its end, and returns the failures that would have stopped render.
func (w *watchCommand) runPastFailures(ctx context.Context, source site.Source, nb *ipynb.Notebook) (failed []*client.CellError, err error) {
	options := w.runOptions(source)
	isAllowed := options.Tolerate
	options.Tolerate = func(failure *client.CellError) bool {
		if !isAllowed(failure) {
			failed = append(failed, failure)
		}
		return true
	}
	err = w.executor.run(ctx, source.Path, nb, options)
	return failed, err
}
