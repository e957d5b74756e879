package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"queenslab/internal/atomicfile"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	"queenslab/notebooks/internal/setup"
)

type runCommand struct {
	carried
	engineFlag
	Notebooks []string      `arg:"" name:"notebook" help:"The .ipynb files."`
	Write     bool          `help:"Store the outputs in each notebook that runs to its end."`
	Timeout   time.Duration `default:"2m" help:"The time allowed for each cell, such as 30s or 10m."`
}

func (c *runCommand) Run(ctx context.Context) error {
	if c.Timeout <= 0 {
		return fmt.Errorf("--timeout is %v, and must be more than 0", c.Timeout)
	}
	var k *setup.Kernel // set up only once there is something to run
	var failure error
	for _, path := range c.Notebooks {
		nb, original, err := load(path)
		if err == nil && k == nil {
			k, err = c.userKernel(ctx, c.files)
			if err == nil {
				err = prepare(ctx, k)
			}
			if err != nil {
				return err
			}
		}
		start := time.Now()
		if err == nil {
			err = client.Run(ctx, kernelFor(k, path), nb, client.Options{Dir: filepath.Dir(path), CellTimeout: c.Timeout})
		}
		if err == nil && c.Write {
			err = store(path, original, nb.Marshal())
		}
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			note("queenslab: %s: %v", path, err)
			failure = explained{}
		default:
			fmt.Printf("ok  %s (%.1f s)\n", path, time.Since(start).Seconds())
		}
	}
	return failure
}

// kernelFor names the notebook to its kernel as Jupyter does, for the hand-in step.
func kernelFor(k *setup.Kernel, path string) client.Launcher {
	return func(connectionFile string) *exec.Cmd {
		cmd := k.Command(connectionFile)
		absolute, _ := filepath.Abs(path) // it has just been read
		cmd.Env = append(cmd.Environ(), "JPY_SESSION_NAME="+absolute)
		return cmd
	}
}

// load returns a Go notebook, and the bytes it was read from.
func load(path string) (*ipynb.Notebook, []byte, error) {
	data, err := ipynb.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	nb, err := ipynb.Parse(data)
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
