package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/nbfile"
)

type runCommand struct {
	carried
	engineFlag
	Notebooks []string      `arg:"" name:"notebook" help:"The .ipynb or .md files."`
	Write     bool          `help:"Store the outputs in each notebook that runs to its end."`
	Timeout   time.Duration `default:"2m" help:"The time allowed for each cell, such as 30s or 10m."`
}

func (c *runCommand) Run(ctx context.Context) error {
	if c.Timeout <= 0 {
		return fmt.Errorf("--timeout is %v, and must be more than 0", c.Timeout)
	}
	executor := &executor{carried: c.carried, engineFlag: c.engineFlag}
	var failure error
	for _, path := range c.Notebooks {
		nb, original, err := c.load(path)
		if err == nil {
			if _, err := executor.kernel(ctx, nb); err != nil {
				return err
			}
		}
		start := time.Now()
		if err == nil {
			err = executor.run(ctx, path, nb, client.Options{Dir: filepath.Dir(path), CellTimeout: c.Timeout})
		}
		if err == nil && c.Write {
			err = store(path, original, nb.Marshal())
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			note("queenslab: %v", inFile(path, nb, err))
			failure = explained{}
		default:
			fmt.Printf("ok  %s (%.1f s)\n", path, time.Since(start).Seconds())
		}
	}
	return failure
}

// load returns a Go notebook, and the bytes it was read from.
func (c *runCommand) load(path string) (*ipynb.Notebook, []byte, error) {
	if c.Write && nbfile.IsMarkdown(path) {
		return nil, nil, errors.New("--write has nowhere to store outputs in Markdown; make a .ipynb file of it with queenslab convert")
	}
	data, err := ipynb.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	nb, err := nbfile.Parse(path, data)
	if err != nil {
		return nil, nil, err
	}
	return nb, data, client.Runnable(nb)
}

// store replaces a notebook, unless someone saved it while it ran.
func store(path string, original, updated []byte) error {
	switch now, err := os.ReadFile(path); {
	case err != nil:
		return err
	case !bytes.Equal(now, original):
		return errors.New("it was changed while it ran, so the outputs were not stored")
	case bytes.Equal(now, updated):
		return nil
	case len(updated) > ipynb.MaxSize:
		return fmt.Errorf("its outputs were not stored, since they take it past the limit of %d MiB", ipynb.MaxSize>>20)
	}
	return atomicfile.Write(path, updated)
}
