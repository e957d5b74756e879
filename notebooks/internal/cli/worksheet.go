package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/marking/sandbox"
)

type worksheetCommand struct {
	marking
	File   string `arg:"" optional:"" default:"." help:"The .ipynb or .go file to make, or a folder to put homework.ipynb in (default: this one). Nothing is overwritten."`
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
	taken := fmt.Errorf("%s is already there, and was left alone; name another file", file)
	if _, err := os.Lstat(file); err == nil { // before the wait for the proof
		return taken
	}
	data, err := c.content(ctx, file)
	if err != nil {
		return err
	}
	if err := atomicfile.Create(file, data); errors.Is(err, fs.ErrExist) {
		return taken
	} else if err != nil {
		return err
	}
	note("Wrote %s.", file)
	return nil
}

func (c *worksheetCommand) content(ctx context.Context, file string) ([]byte, error) {
	asGo := strings.EqualFold(filepath.Ext(file), ".go")
	switch {
	case c.Master && (asGo || c.Assignment != ""):
		return nil, errors.New("--master writes a new notebook, so it takes neither --assignment nor a .go file")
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
	return worksheet.Marshal(), nil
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
			return nil, fmt.Errorf("%s: %w", c.Assignment, err)
		}
		note("Your solutions earn all %v automatic marks, and the stubs none.", m.Assignment.Blank("").OutOf())
	}
	data, err := m.HandOutData(folder)
	if data != nil {
		note("Hand out these files with it, for the same folder: %s.", strings.Join(data, ", "))
	}
	return m.Worksheet(), err
}
