package kernel

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"queenslab/internal/process"
	"queenslab/notebooks/internal/assignment"
	"queenslab/notebooks/internal/contain"
)

// remember keeps the latest run of each cell, which the saved file may not have yet.
func (k *kernel) remember(r request) {
	k.ran = slices.DeleteFunc(k.ran, func(c assignment.Cell) bool {
		return c.ID != "" && (c.ID == r.Cell || slices.Contains(r.Deleted, c.ID))
	})
	k.ran = append(k.ran, assignment.Cell{ID: r.Cell, Source: r.Code, Count: k.count, Ran: time.Now()})
}

// handIn marks the notebook as grade does, so in processes that the kernel's state cannot reach.
func (k *kernel) handIn(ctx context.Context) error {
	r := contain.Runner{Timeout: contain.DefaultTimeout}
	if k.gonb != nil {
		s, err := k.gonb.ready()
		if err != nil {
			return err
		}
		modules, _ := filepath.Glob(filepath.Join(s.Scratch.Dir, "gonb_*", "go.mod"))
		if modules == nil {
			return errors.New("GoNB's temporary folder has been deleted: restart the kernel")
		}
		r.Dir, r.Go = filepath.Dir(modules[0]), func(dir string, args ...string) *exec.Cmd {
			cmd := exec.Command("go", args...)
			cmd.Dir = dir
			return cmd
		}
	}
	folder, err := process.TempFolder(r.Dir)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Remove() }() // or else the next one sweeps it up
	r.Dir = folder.Dir
	result, err := r.Marker().HandIn(ctx, assignment.InKernel(savedFile(), k.ran))
	if err == nil {
		k.runner.Output.Print("stdout", result.Summary())
	}
	return err
}

// savedFile is the notebook that Jupyter named when it started the kernel. If that has been
// renamed, or the client names none, it is the worksheet in this folder that was saved last.
func savedFile() (path string) {
	path = os.Getenv("JPY_SESSION_NAME")
	if _, err := os.Stat(path); err == nil {
		return path
	}
	var latest time.Time
	names, _ := filepath.Glob("*.ipynb")
	for _, name := range names {
		if info, err := os.Stat(name); err == nil && info.ModTime().After(latest) && assignment.InKernel(name, nil).Sheet != "" {
			path, latest = name, info.ModTime()
		}
	}
	return path
}
