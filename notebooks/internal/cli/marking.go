package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/internal/marking/sandbox"
	"queenslab/notebooks/internal/nbfile"
)

const worksheetFile = "notebooks/homework.ipynb"

// marking is what the commands worksheet and grade share.
type marking struct {
	carried
	engineFlag
	Assignment string        `placeholder:"MASTER" help:"Your own assignment's master, as .ipynb or .md (default: the homework)."`
	Timeout    time.Duration `default:"30s" help:"The time for which each check may run."`

	data map[string][]byte // the master's files
}

func (m *marking) checkTimeout() error {
	if m.Timeout <= 0 {
		return fmt.Errorf("--timeout is %v, and must be more than 0", m.Timeout)
	}
	return nil
}

// homework returns the worksheet that the binary carries.
func (m *marking) homework() (*ipynb.Notebook, error) {
	data, err := fs.ReadFile(m.files, worksheetFile)
	if err != nil {
		return nil, err
	}
	return ipynb.Parse(data)
}

func (m *marking) master() (*master.Master, error) {
	nb, err := nbfile.Open(m.Assignment)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.Assignment, err)
	}
	opened, err := master.Open(nb, filepath.Dir(m.Assignment))
	if err != nil {
		return nil, inFile(m.Assignment, nb, err)
	}
	m.data = opened.Data
	return opened, nil
}

// withRunner sets up the chosen engine for the length of work.
func (m *marking) withRunner(ctx context.Context, work func(*sandbox.Runner) error) error {
	k, err := m.userKernel(ctx, m.files)
	if err != nil {
		return err
	}
	if k.OnGoNB() {
		if err := k.PrepareSource(ctx); err != nil {
			return err
		}
		return k.Workspace(func(dir string) error {
			return work(&sandbox.Runner{Dir: dir, Go: k.Go, Timeout: m.Timeout, Data: m.data})
		})
	}
	folder, err := process.TempFolder("")
	if err != nil {
		return err
	}
	defer func() { _ = folder.Remove() }() // or else the next one sweeps it up
	return work(&sandbox.Runner{Dir: folder.Dir, Timeout: m.Timeout, Data: m.data})
}

type containedCommand struct {
	Program string `arg:"" optional:""`
}

func (c *containedCommand) Run() error {
	os.Exit(sandbox.Serve(c.Program))
	return nil
}
