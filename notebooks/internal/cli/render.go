package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"queenslab/internal/cachedir"
	"queenslab/internal/process"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/live"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/nbfile"
	"queenslab/notebooks/internal/setup"
	"queenslab/notebooks/internal/site"
)

type renderCommand struct {
	carried
	engineFlag
	Notebooks   []string      `arg:"" optional:"" name:"notebook" help:"The .ipynb or .md files, in reading order (default: the lessons, the worksheet and the drills)."`
	Output      string        `short:"o" placeholder:"DIR" default:"site" help:"The folder for the pages (default: site)."`
	Title       string        `placeholder:"T" help:"The site's name, on the index and above each page."`
	Live        bool          `help:"Let readers edit and run every cell in their browser. This adds about 7 MB."`
	Watch       bool          `help:"Write nothing, but serve the pages on 127.0.0.1 and refresh them at each save."`
	NoBrowser   bool          `help:"With --watch, only print the address."`
	NoRun       bool          `help:"Use the stored outputs, with no kernel. Their HTML is sanitised."`
	NoInput     bool          `help:"Leave all code out of the pages and their downloads, and show only text and outputs."`
	Trust       bool          `help:"With --no-run, keep the notebooks' scripts and styles, and publish any data file that they name."`
	Solutions   bool          `help:"Show a master notebook whole, with its solutions and hidden tests."`
	AllowErrors bool          `help:"Show a failing cell's error in the page, and go on."`
	Timeout     time.Duration `default:"2m" help:"The time allowed for each cell, such as 30s or 10m."`

	executor *executor
	said     map[string]bool // the remarks so far, which watching does not repeat
}

func (c *renderCommand) Run(ctx context.Context) error {
	switch {
	case c.Timeout <= 0:
		return fmt.Errorf("--timeout is %v, and must be more than 0", c.Timeout)
	case c.NoInput && c.Live:
		return errors.New("--live needs the code that --no-input leaves out")
	case c.Output == "":
		return errors.New("-o names no folder")
	case c.Watch && len(c.Notebooks) == 0:
		return errors.New("--watch needs the names of the notebooks to watch")
	}
	c.executor, c.said = &executor{carried: c.carried, engineFlag: c.engineFlag}, map[string]bool{}
	if c.Watch {
		return c.watch(ctx)
	}
	s, err := c.site(ctx)
	if err != nil {
		return err
	}
	s.NoInput = c.NoInput
	// What can fail at once goes before what takes minutes.
	if err := site.CheckFolder(c.Output, s.Names()); err != nil {
		return err
	}
	solved, err := c.solvedPages(s)
	if err != nil {
		return err
	}
	if c.Live {
		runtime, err := c.liveRuntime(ctx)
		if err != nil {
			return err
		}
		s.MakeLive(runtime)
	}
	if !c.NoRun {
		if err := c.execute(ctx, s.Sources()); err != nil {
			return err
		}
	}
	files, warnings, err := renderSite(ctx, s)
	if err != nil {
		return err
	}
	if err := site.Write(c.Output, files); err != nil {
		return err
	}
	for _, page := range solved {
		if err := os.Remove(page); err != nil {
			return fmt.Errorf("a page with solutions is still in the folder: %w", err)
		}
		note("Removed %s, an earlier page with solutions.", page)
	}
	for _, warning := range warnings {
		note("%s", warning)
	}
	for _, file := range files {
		fmt.Println(filepath.Join(c.Output, file.Name))
	}
	return nil
}

// renderSite returns as soon as ctx is done. Parsers do not watch it, and Ctrl-C must not wait for a vast cell.
func renderSite(ctx context.Context, s *site.Site) ([]site.File, []string, error) {
	var files []site.File
	var warnings []string
	done := make(chan error, 1)
	go func() {
		var err error
		files, warnings, err = s.Render(ctx)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	case err := <-done:
		return files, warnings, err
	}
}

// remark is note for what is said only once.
func (c *renderCommand) remark(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !c.said[text] {
		c.said[text] = true
		note("%s", text)
	}
}

// solvedPages returns the pages that an earlier render with --solutions left in the folder, which
// this one must remove, or they would be published with it.
func (c *renderCommand) solvedPages(s *site.Site) (paths []string, err error) {
	if c.Solutions {
		return nil, nil
	}
	for _, page := range site.Leftovers(c.Output, s.Names()) {
		switch {
		case !master.IsMaster(page.Notebook):
		case page.IsEdited:
			return nil, fmt.Errorf("%s shows solutions, and would be published with these pages; move it, or name another folder with -o", page.Path)
		default:
			paths = append(paths, page.Path)
		}
	}
	return paths, nil
}

func (c *renderCommand) liveRuntime(ctx context.Context) ([]byte, error) {
	cache, err := cachedir.User(os.Stderr)
	if err != nil {
		return nil, err
	}
	k, err := setup.GoNB(ctx, cache, c.files)
	if err != nil {
		return nil, fmt.Errorf("--live builds Go for the browser: %w", err)
	}
	program, support, err := k.WebAssembly(ctx, c.files, live.Program)
	if err != nil {
		return nil, err
	}
	return live.Runtime(program, support), nil
}

// site reads the notebooks that were named, or else the lessons.
func (c *renderCommand) site(ctx context.Context) (*site.Site, error) {
	if len(c.Notebooks) == 0 {
		return c.course(ctx)
	}
	var sources []site.Source
	total := 0
	for _, name := range c.Notebooks {
		data, err := ipynb.ReadFile(name)
		total += len(data)
		if total > site.MaxSite {
			return nil, fmt.Errorf("the notebooks pass the limit of %d MiB in all; render fewer at once", site.MaxSite>>20)
		}
		var nb *ipynb.Notebook
		if err == nil {
			nb, err = nbfile.Parse(name, data)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		isBlank := !c.Solutions && master.IsMaster(nb)
		if isBlank {
			c.remark("%s is a master, so its page is the students' copy. --solutions shows all of it.", name)
			worksheet, err := master.ForStudents(nb)
			if err != nil {
				return nil, inFile(name, nb, err)
			}
			nb = worksheet
		}
		if err := client.Runnable(nb); err != nil && !c.NoRun {
			return nil, fmt.Errorf("%s: %w; add --no-run to use its stored outputs", name, err)
		}
		// To run a notebook is to trust it with far more than a page.
		source := site.Source{Path: name, Notebook: nb, Trusted: c.Trust || !c.NoRun, Blank: isBlank}
		if c.Live {
			source.Files, err = c.dataFiles(source)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		sources = append(sources, source)
	}
	return site.New(cmp.Or(c.Title, "Notebooks"), sources)
}

// dataFiles returns the files that the code in a notebook's page names, and says that they will be published.
// A stranger's notebook could name the class's marks, so it gets only what was put out for it.
func (c *renderCommand) dataFiles(source site.Source) (map[string][]byte, error) {
	shown, _ := source.Notebook.Shared(false)
	files, err := shown.DataFiles(filepath.Dir(source.Path))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if !source.Trusted && !strings.HasPrefix(name, "data/") {
			c.remark("%s: its code names %q, which is left out of the page. To publish it, add --trust or keep it in the folder data.", source.Path, name)
			delete(files, name)
		}
	}
	if len(files) > 0 {
		c.remark("%s: its page holds the files that its code names: %q", source.Path, slices.Sorted(maps.Keys(files)))
	}
	return files, err
}

func (c *renderCommand) execute(ctx context.Context, sources []site.Source) error {
	for _, source := range sources {
		if _, err := c.executor.kernel(ctx, source.Notebook); err != nil {
			return fmt.Errorf("%w\nWith --no-run, the pages are made from the stored outputs, with no kernel", err)
		}
	}
	scratch, err := process.TempFolder("")
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Remove() }()
	for _, source := range sources {
		options := c.runOptions(source)
		if source.Carried {
			if isLesson, _ := path.Match("[0-9]*", source.Path); !isLesson {
				continue // the rest are for the reader to fill
			}
			options.Dir = scratch.Dir
		}
		note("Running %s", source.Path)
		err := c.executor.run(ctx, source.Path, source.Notebook, options)
		if failed := new(client.CellError); errors.As(err, &failed) && !c.AllowErrors {
			err = fmt.Errorf("%w\nNo page was written. To show a cell's error in its page, add --allow-errors", err)
		}
		if err != nil {
			return inFile(source.Path, source.Notebook, err)
		}
		for _, c := range source.Notebook.Cells {
			if source.Carried && isCheck(c.Source) {
				c.SetOutputs(0, nil) // its verdict on the starter would give the exercise away
			}
		}
	}
	return nil
}

func isCheck(code string) bool { return strings.HasPrefix(strings.TrimSpace(code), "// CHECK ") }

// runOptions says how a notebook is run for its page.
func (c *renderCommand) runOptions(source site.Source) client.Options {
	sheet, err := mark.ReadMetadata(string(source.Notebook.Metadata(mark.MetadataKey)))
	isWorksheet := err == nil && sheet.HasQuestions()
	return client.Options{
		Dir: filepath.Dir(source.Path), CellTimeout: c.Timeout,
		// There is no answer to mark yet, and the file is the master and not this copy.
		Skip: func(cell *ipynb.Cell) bool {
			return source.Blank && (isCheck(cell.Source) || mark.Cell{Type: cell.Type, Source: cell.Source}.HandsIn())
		},
		// In a worksheet, a check that fails is a verdict on the answer, and belongs in the page.
		Tolerate: func(failed *client.CellError) bool { return c.AllowErrors || isWorksheet && isCheck(failed.Source) },
	}
}
