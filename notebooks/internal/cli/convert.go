package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/nbfile"
)

type convertCommand struct {
	In  string `arg:"" help:"The .md or .ipynb file to read."`
	Out string `arg:"" help:"The .ipynb or .md file to make. Nothing is overwritten."`
}

func (c *convertCommand) Run() error {
	if !nbfile.IsMarkdown(c.Out) && !strings.EqualFold(filepath.Ext(c.Out), ".ipynb") {
		return fmt.Errorf("the name %s must end in .md or .ipynb; for a web page, use queenslab render", c.Out)
	}
	nb, err := nbfile.Open(c.In)
	if err != nil {
		return fmt.Errorf("%s: %w", c.In, err)
	}
	content, err := nbfile.Marshal(c.Out, nb)
	if err != nil {
		return inFile(c.In, nb, err)
	}
	if err := create(c.Out, content); err != nil {
		return err
	}
	if nbfile.IsMarkdown(c.Out) && slices.ContainsFunc(nb.Cells, func(c *ipynb.Cell) bool { return len(c.Outputs) > 0 }) {
		note("Markdown holds no outputs, so those are only in %s.", c.In)
	}
	return nil
}

// create writes a file that must be new, and says so.
func create(path string, content []byte) error {
	err := atomicfile.Create(path, content)
	if errors.Is(err, fs.ErrExist) {
		return alreadyThere(path)
	}
	if err == nil {
		note("Wrote %s.", path)
	}
	return err
}

func alreadyThere(path string) error {
	return fmt.Errorf("%s is already there, and was left alone; name another file", path)
}

// inFile names a notebook's file in an error. For Markdown, it also gives the file's lines in place of cells.
// The notebook is nil if it could not be read.
func inFile(path string, nb *ipynb.Notebook, err error) error {
	if nb != nil {
		if reworded := nbfile.WithFileLines(err.Error(), path, nb); reworded != err.Error() {
			err = errors.New(reworded)
		}
	}
	return fmt.Errorf("%s: %w", path, err)
}
