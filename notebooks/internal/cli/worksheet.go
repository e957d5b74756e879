package cli

import (
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"strings"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/marking/sandbox"
	"queenslab/notebooks/internal/nbfile"
)

type worksheetCommand struct {
	marking
	File   string `arg:"" optional:"" default:"." help:"The .ipynb, .md or .go file to make, or a folder to put homework.ipynb in (default: this one). Nothing is overwritten."`
	Master bool   `help:"Write a small master notebook instead, from which to start your own assignment."`
}

func (c *worksheetCommand) Run(ctx context.Context) error {
	if err := c.checkTimeout(); err != nil {
		return err
	}
	file, name := c.File, path.Base(worksheetFile)
	if c.Master {
		name = "master.ipynb"
	}
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, name)
	}
	if _, err := os.Lstat(file); err == nil { // before the wait for the proof
		return alreadyThere(file)
	}
	data, err := c.content(ctx, file)
	if err != nil {
		return err
	}
	return create(file, data)
}

func (c *worksheetCommand) content(ctx context.Context, file string) ([]byte, error) {
	asGo := strings.EqualFold(filepath.Ext(file), ".go")
	switch {
	case c.Master && (asGo || c.Assignment != ""):
		return nil, errors.New("--master writes a new notebook, so it takes neither --assignment nor a .go file")
	case c.Master && nbfile.IsMarkdown(file):
		starter, err := ipynb.Parse(master.Starter)
		if err != nil {
			return nil, err
		}
		return nbfile.Marshal(file, starter)
	case c.Master:
		return master.Starter, nil
	}
	worksheet, err := c.worksheet(ctx, filepath.Dir(file))
	switch {
	case err != nil:
		return nil, err
	case asGo:
		return master.Template(worksheet)
	}
	return nbfile.Marshal(file, worksheet)
}

// worksheet returns the students' copy, once its master is proved and its data files are in the folder.
func (c *worksheetCommand) worksheet(ctx context.Context, folder string) (*ipynb.Notebook, error) {
	if c.Assignment == "" {
		return c.homework()
	}
	m, err := c.master()
	if err != nil {
		return nil, err
	}
	if m.Assignment.Checks != nil {
		if err := c.withRunner(ctx, func(r *sandbox.Runner) error { return m.Prove(ctx, r.Grader()) }); err != nil {
			return nil, inFile(c.Assignment, m.Cut(), err)
		}
		note("Your solutions earn all %v automatic marks, and the stubs none.", m.Assignment.Blank("").OutOf())
	}
	data, err := m.HandOutData(folder)
	if data != nil {
		note("Hand out these files with it, for the same folder: %s.", strings.Join(data, ", "))
	}
	return m.Worksheet(), err
}
