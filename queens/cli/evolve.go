package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"

	"queenslab/queens"
)

type evolveCommand struct {
	N       int          `arg:"" optional:"" default:"10" help:"The number of queens (default: 10)."`
	Seed    uint64       `default:"1" placeholder:"S" help:"The seed of the first run; each later run adds 1 (default: 1)."`
	Runs    int          `default:"1" placeholder:"K" help:"How many runs; more than one gives a summary."`
	Evals   int          `default:"10000" placeholder:"E" help:"The most evaluations that a run may spend (default: 10000)."`
	Model   queens.Model `default:"steady" enum:"steady,generational" help:"How children enter the population: steady or generational."`
	Workers int          `placeholder:"K" help:"Threads to use (default: one for each core). The output is the same."`
	JSON    bool         `name:"json" help:"Print a line of JSON for each run."`
}

func (c *evolveCommand) Run(ctx context.Context) error {
	// Package queens would take 0 to mean its default.
	if c.Runs < 1 {
		return fmt.Errorf("--runs must be at least 1, not %d", c.Runs)
	}
	if c.Evals < 1 {
		return fmt.Errorf("--evals must be at least 1, not %d", c.Evals)
	}
	m := startMeter("evolving")
	evolution := queens.Evolution{Model: c.Model, Evaluations: c.Evals}
	if c.Runs == 1 { // there are no finished runs to judge by
		evolution.Progress = m.report
	}
	experiment := queens.Experiment{Runs: c.Runs, Seed: c.Seed, Workers: c.Workers, Progress: m.report}
	summary, err := experiment.RunContext(ctx, c.N, evolution)
	m.stop()
	if err != nil {
		return err
	}
	if c.N == 2 || c.N == 3 {
		note("%d queens have no solution, so no run can find one.", c.N)
	}
	out := bufio.NewWriter(os.Stdout) // keeps any error for Flush
	switch {
	case c.JSON:
		for _, result := range summary.Results {
			if err := json.NewEncoder(out).Encode(result); err != nil {
				return err
			}
		}
	case c.Runs == 1:
		fmt.Fprintf(out, "%v of %d\n", summary.Results[0], queens.MaxFitness(c.N))
	default:
		fmt.Fprintln(out, summary)
	}
	return out.Flush()
}
