// Package practice is the command queenslab drill: drills at a terminal, as JSON and on paper.
package practice

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"queenslab/internal/atomicfile"
	"queenslab/repl/internal/eval"
	"queenslab/repl/scope/drill"
)

// Command holds the flags.
type Command struct {
	Seed     *uint64 `placeholder:"S" help:"Ask the same drills every time, whatever your progress."`
	Count    *int    `placeholder:"N" help:"How many drills (default: until you stop; 10 with --json; 4 a sheet with --paper)."`
	JSON     bool    `name:"json" xor:"form" help:"Ask nothing, and print the drills with their answers."`
	Paper    string  `placeholder:"DIR" xor:"form" help:"Ask nothing, and write sheets.html and key.html in this folder, to print."`
	Students int     `default:"30" placeholder:"N" help:"How many different sheets --paper makes (default: 30)."`
}

const mostDrills = 5000

// Run runs the command.
func (c *Command) Run(ctx context.Context) error { return c.run(ctx, os.Stdin, os.Stdout) }

func (c *Command) run(ctx context.Context, stdin io.Reader, stdout io.Writer) error {
	if c.Count != nil && (*c.Count < 1 || *c.Count > mostDrills) {
		return fmt.Errorf("--count is %d, and must be from 1 to %d", *c.Count, mostDrills)
	}
	seed := *cmp.Or(c.Seed, new(rand.Uint64N(1e9))) // short enough to type again from a key
	maker := drill.NewMaker(eval.Stepper{}, seed)
	count := func(usual int) int { return *cmp.Or(c.Count, &usual) }
	switch {
	case c.Paper != "":
		return c.writePaper(ctx, maker, seed, count(4))
	case c.JSON:
		drills, err := maker.Series(ctx, count(10))
		if err != nil {
			return err
		}
		encoder := json.NewEncoder(stdout)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		return encoder.Encode(drills)
	}
	return newSitting(maker, c.Seed != nil, stdin, stdout).ask(ctx, count(mostDrills))
}

func (c *Command) writePaper(ctx context.Context, maker *drill.Maker, seed uint64, perSheet int) error {
	if c.Students < 1 || c.Students > mostDrills/perSheet {
		return fmt.Errorf("--students is %d, and must be from 1 to %d, for at most %d drills in all", c.Students, mostDrills/perSheet, mostDrills)
	}
	sheetsPath, keyPath := filepath.Join(c.Paper, "sheets.html"), filepath.Join(c.Paper, "key.html")
	for _, path := range []string{sheetsPath, keyPath} {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			return cmp.Or(err, fmt.Errorf("%s is already there, and may be the only key to sheets that were handed out; name another folder", path))
		}
	}
	drills, err := maker.Series(ctx, c.Students*perSheet)
	if err != nil {
		return err
	}
	sheets, key := drill.Paper(slices.Collect(slices.Chunk(drills, perSheet)), seed)
	if err := errors.Join(os.MkdirAll(c.Paper, 0o755), atomicfile.Create(keyPath, key), atomicfile.Create(sheetsPath, sheets)); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Wrote %s and %s. Open them in a browser, and print.\n", sheetsPath, keyPath)
	return nil
}
