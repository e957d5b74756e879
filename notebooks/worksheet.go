package notebooks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"queenslab/notebooks/internal/atomicfile"
)

const worksheetFile = "notebooks/homework.ipynb"

type worksheetCommand struct {
	carried
	File string `arg:"" optional:"" default:"." help:"The file to make, or a folder to put homework.ipynb in (default: this one). Nothing is overwritten."`
}

func (c *worksheetCommand) Run() error {
	data, err := fs.ReadFile(c.files, worksheetFile)
	if err != nil {
		return err
	}
	file := c.File
	if info, err := os.Stat(file); err == nil && info.IsDir() {
		file = filepath.Join(file, path.Base(worksheetFile))
	}
	if err := atomicfile.Create(file, data); errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s is already there, and was left alone; name another file", file)
	} else if err != nil {
		return err
	}
	note("Wrote %s.", file)
	return nil
}
