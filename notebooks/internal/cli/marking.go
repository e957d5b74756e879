package cli

import (
	"context"
	"fmt"
	"io/fs"
	"time"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/assignment"
	"queenslab/notebooks/internal/contain"
	"queenslab/notebooks/internal/ipynb"
)

const worksheetFile = "notebooks/homework.ipynb"

// marking is what the commands worksheet and grade share.
type marking struct {
	carried
	engineFlag
	Assignment string        `placeholder:"MASTER" help:"Your own assignment's master notebook (default: the homework)."`
	Timeout    time.Duration `default:"30s" help:"The time for which each check may run."`
}

func (m marking) checkTimeout() error {
	if m.Timeout <= 0 {
		return fmt.Errorf("--timeout is %v, and must be more than 0", m.Timeout)
	}
	return nil
}

// homework returns the worksheet that the binary carries.
func (m marking) homework() (*ipynb.Notebook, error) {
	data, err := fs.ReadFile(m.files, worksheetFile)
	if err != nil {
		return nil, err
	}
	return ipynb.Parse(data)
}

func (m marking) master() (master *assignment.Master, err error) {
	var nb *ipynb.Notebook
	data, err := ipynb.ReadFile(m.Assignment)
	if err == nil {
		nb, err = ipynb.Parse(data)
	}
	if err == nil {
		master, err = assignment.ReadMaster(nb)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.Assignment, err)
	}
	return master, nil
}

// withRunner sets up the chosen engine for the length of work.
func (m marking) withRunner(ctx context.Context, work func(*contain.Runner) error) error {
	k, err := m.userKernel(ctx, m.files)
	if err != nil {
		return err
	}
	if k.OnGoNB() {
		if err := k.PrepareSource(ctx); err != nil {
			return err
		}
		return k.Workspace(func(dir string) error { return work(&contain.Runner{Dir: dir, Go: k.Go, Timeout: m.Timeout}) })
	}
	folder, err := process.TempFolder("")
	if err != nil {
		return err
	}
	defer func() { _ = folder.Remove() }() // or else the next one sweeps it up
	return work(&contain.Runner{Dir: folder.Dir, Timeout: m.Timeout})
}

type containedCommand struct {
	Program string `arg:"" optional:""`
	Trial   bool
}

func (c *containedCommand) Run() error { return contain.Serve(c.Program, c.Trial) }
