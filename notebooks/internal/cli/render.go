package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/live"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/setup"
	"queenslab/notebooks/internal/site"
	"queenslab/queens"
)

type renderCommand struct {
	carried
	engineFlag
	Notebooks   []string      `arg:"" optional:"" name:"notebook" help:"The .ipynb files, in reading order (default: the lessons and the worksheet)."`
	Output      string        `short:"o" placeholder:"DIR" default:"site" help:"The folder for the pages (default: site)."`
	Title       string        `placeholder:"T" help:"The site's name, on the index and above each page."`
	Live        bool          `help:"Let readers edit and run every cell in their browser. This adds about 7 MB."`
	NoRun       bool          `help:"Use the stored outputs, with no kernel. Their HTML is sanitised."`
	NoInput     bool          `help:"Leave all code out of the pages and their downloads, and show only text and outputs."`
	Trust       bool          `help:"With --no-run, keep the notebooks' scripts and styles."`
	Solutions   bool          `help:"Show a master notebook whole, with its solutions and hidden tests."`
	AllowErrors bool          `help:"Show a failing cell's error in the page, and go on."`
	Timeout     time.Duration `default:"2m" help:"The time allowed for each cell, such as 30s or 10m."`
}

func (c *renderCommand) Run(ctx context.Context) error {
	switch {
	case c.Timeout <= 0:
		return fmt.Errorf("--timeout is %v, and must be more than 0", c.Timeout)
	case c.NoInput && c.Live:
		return errors.New("--live needs the code that --no-input leaves out")
	case c.Output == "":
		return errors.New("-o names no folder")
	}
	s, err := c.site()
	if err != nil {
		return err
	}
	s.NoInput = c.NoInput
	// What can fail at once goes before what takes minutes.
	if err := site.CheckFolder(c.Output, s.Names()); err != nil {
		return err
	}
	if c.Live {
		if err := c.makeLive(ctx, s); err != nil {
			return err
		}
	}
	if !c.NoRun {
		if err := c.execute(ctx, s.Sources()); err != nil {
			return err
		}
	}
	// Parsers do not watch the context, and Ctrl-C must not wait for a vast cell.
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
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return err
		}
	}
	if err := site.Write(c.Output, files); err != nil {
		return err
	}
	for _, warning := range warnings {
		note("%s", warning)
	}
	for _, file := range files {
		fmt.Println(filepath.Join(c.Output, file.Name))
	}
	return nil
}

func (c *renderCommand) makeLive(ctx context.Context, s *site.Site) error {
	cache, err := setup.UserCache(os.Stderr)
	if err != nil {
		return err
	}
	k, err := cache.Kernel(ctx, c.files)
	if err != nil {
		return fmt.Errorf("--live builds Go for the browser: %w", err)
	}
	program, support, err := k.WebAssembly(ctx, c.files, live.Program)
	if err == nil {
		s.MakeLive(live.Runtime(program, support))
	}
	return err
}

// site reads the notebooks that were named, or else the lessons.
func (c *renderCommand) site() (*site.Site, error) {
	if len(c.Notebooks) == 0 {
		return c.lessons()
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
			nb, err = ipynb.Parse(data)
		}
		if err == nil && !c.Solutions && master.IsMaster(nb) {
			note("%s is a master, so its page is the students' copy. --solutions shows all of it.", name)
			nb, err = master.ForStudents(nb)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if err := client.Runnable(nb); err != nil && !c.NoRun {
			return nil, fmt.Errorf("%s: %w; add --no-run to use its stored outputs", name, err)
		}
		// To run a notebook is to trust it with far more than a page.
		source := site.Source{Path: name, Notebook: nb, Trusted: c.Trust || !c.NoRun}
		if c.Live {
			source.Files, err = dataFiles(name, nb)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		sources = append(sources, source)
	}
	return site.New(cmp.Or(c.Title, "Notebooks"), sources)
}

// dataFiles returns the files that the code in a notebook's page names, and says that they will be published.
func dataFiles(name string, nb *ipynb.Notebook) (map[string][]byte, error) {
	shown, _ := nb.Shared(false)
	files, err := shown.DataFiles(filepath.Dir(name))
	if len(files) > 0 {
		note("%s: its page holds the files that its code names: %q", name, slices.Sorted(maps.Keys(files)))
	}
	return files, err
}

func (c *renderCommand) lessons() (*site.Site, error) {
	names, _ := fs.Glob(c.files, "notebooks/[0-9]*.ipynb")
	var sources []site.Source
	for _, name := range append(names, worksheetFile) {
		data, err := fs.ReadFile(c.files, name)
		if err != nil {
			return nil, err
		}
		nb, err := ipynb.Parse(data)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		sources = append(sources, site.Source{Path: path.Base(name), Notebook: nb, Trusted: true, Carried: true})
	}
	if c.Live {
		nb, err := ipynb.Parse(live.Playground)
		if err != nil {
			return nil, err
		}
		// It is not trusted, since a link can bring anyone's code to it.
		sources = append(sources, site.Source{Path: "playground.ipynb", Notebook: nb, Carried: true, Prompt: true})
	}
	s, err := site.New(cmp.Or(c.Title, "Queens Lab"), sources)
	if err == nil {
		s.Tagline, s.Cover = "Search, evolutionary algorithms and Go’s scope rules, learnt from one puzzle: placing queens so that no two attack.", cover()
		s.Note = "This page shows a finished run. To change the code and run it yourself, open the lesson with <code>queenslab lab</code>."
		if c.Live {
			s.Note = "Every cell can be changed and run. Your work stays in this browser, and is sent nowhere."
		}
	}
	return s, err
}

// cover draws the first solution for eight queens, in the page's own colours.
func cover() template.HTML {
	var squares, pieces strings.Builder
	board, _ := queens.Solve(8)
	for column, row := range board {
		for r := 1 - column%2; r < len(board); r += 2 {
			fmt.Fprintf(&squares, "M%d %dh10v10h-10z", 10*column, 10*r)
		}
		fmt.Fprintf(&pieces, "M%d.4 %d.4h5.2v-1h-5.2zm.1-1.5h5l1.1-4.2-2.2 2.1-1.4-3.3-1.4 3.3-2.2-2.1z", 10*column+2, 10*row-2)
	}
	return template.HTML(fmt.Sprintf(`<svg viewBox="0 0 80 80" role="img" aria-label="Eight queens on a chessboard, no two attacking">`+
		`<path opacity=".07" d="M0 0h80v80H0z"/><path opacity=".16" d="%s"/><path d="%s"/></svg>`, &squares, &pieces))
}

func (c *renderCommand) execute(ctx context.Context, sources []site.Source) error {
	k, err := c.userKernel(ctx, c.files)
	if err == nil {
		err = prepare(ctx, k)
	}
	if err != nil {
		return fmt.Errorf("%w\nWith --no-run, the pages are made from the stored outputs, with no kernel", err)
	}
	scratch, err := process.TempFolder("")
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Remove() }()
	for _, source := range sources {
		options := client.Options{Dir: filepath.Dir(source.Path), CellTimeout: c.Timeout, AllowErrors: c.AllowErrors}
		if source.Prompt || source.Carried && source.Path == path.Base(worksheetFile) { // they are for the reader to fill
			continue
		} else if source.Carried {
			options.Dir = scratch.Dir
		}
		note("Running %s", source.Path)
		err := client.Run(ctx, kernelFor(k, source.Path), source.Notebook, options)
		if failed := new(client.CellError); errors.As(err, &failed) && !c.AllowErrors {
			err = fmt.Errorf("%w\nNo page was written. To show a cell's error in its page, add --allow-errors", err)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", source.Path, err)
		}
	}
	return nil
}
