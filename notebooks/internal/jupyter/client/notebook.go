package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"queenslab/notebooks/internal/ipynb"
)

// Options say how to run a notebook.
type Options struct {
	Dir         string        // where cells run: by Jupyter's custom, the notebook's folder
	CellTimeout time.Duration // includes compiling

	// Skip, unless it is nil, picks out more cells to treat as tagged skip-execution.
	Skip func(*ipynb.Cell) bool
	// Tolerate, unless it is nil, is told of each cell that fails without the tag raises-exception, and says whether to go on.
	Tolerate func(*CellError) bool
}

// A CellError is the failure of a cell.
type CellError struct {
	Position int // among all the cells, from 1
	Source   string
	Err      error
}

func (e *CellError) Error() string {
	first := ""
	for line := range strings.Lines(e.Source) {
		first = strings.TrimSpace(line)
		if first != "" && first != "%%" {
			break
		}
	}
	return fmt.Sprintf("cell %d (%.60s) failed:\n    %s", e.Position, first, strings.ReplaceAll(e.Err.Error(), "\n", "\n    "))
}

func (e *CellError) Unwrap() error { return e.Err }

// Runnable says why a notebook is not one for this kernel, if so.
func Runnable(nb *ipynb.Notebook) error {
	if nb.Language != "" && nb.Language != "go" {
		return fmt.Errorf("its language is %.30q, and only Go notebooks can be run", nb.Language)
	}
	return nil
}

// Run executes the code cells in order on a fresh kernel, and if all goes well
// replaces their outputs. Cells tagged skip-execution keep theirs. Cells tagged
// raises-exception may fail, but not by passing a limit or killing the kernel.
func Run(ctx context.Context, launch Launcher, nb *ipynb.Notebook, opts Options) error {
	if err := Runnable(nb); err != nil {
		return err
	}
	s, err := Start(ctx, launch, opts.Dir)
	if err != nil {
		return err
	}
	defer s.Close()
	results := map[*ipynb.Cell]*Result{}
	var renamings []string // of the kernel's numbers for a Markdown file's cells, which its author never sees
	for i, cell := range nb.Cells {
		if cell.Type != "code" || cell.HasTag("skip-execution") || opts.Skip != nil && opts.Skip(cell) {
			continue
		}
		var result Result
		if strings.TrimSpace(cell.Source) != "" {
			result, err = s.Execute(ctx, cell.Source, opts.CellTimeout)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return &CellError{i + 1, cell.Source, err}
		}
		if cell.FileLine(1) > 0 {
			renamings = append(renamings, fmt.Sprintf("cell [%d]:", result.Count), fmt.Sprintf("cell %d:", i+1))
		}
		if result.Failed && !cell.HasTag("raises-exception") {
			failure := &CellError{i + 1, cell.Source, errors.New(strings.NewReplacer(renamings...).Replace(result.Cause()))}
			if opts.Tolerate == nil || !opts.Tolerate(failure) {
				return failure
			}
		}
		for _, earlier := range results {
			earlier.applyUpdates(result.updates)
		}
		results[cell] = &result
	}
	for cell, result := range results {
		cell.SetOutputs(result.Count, result.Outputs)
	}
	return nil
}
