package cli

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"queenslab/queens"
)

type countCommand struct {
	N        int     `arg:"" help:"The number of queens, at most 27."`
	Distinct bool    `help:"Count turned and mirrored copies as one."`
	Workers  int     `placeholder:"K" help:"Threads to use (default: one for each core)."`
	Shard    *string `placeholder:"I/K" help:"Count only part I, from 1, out of K. The parts add up to the whole."`
}

func (c *countCommand) Run(ctx context.Context) error {
	counter := queens.Counter{Distinct: c.Distinct, Workers: c.Workers}
	if c.Shard != nil {
		part, parts, _ := strings.Cut(*c.Shard, "/")
		counter.Shard, _ = strconv.Atoi(part)
		counter.Shards, _ = strconv.Atoi(parts)
		if counter.Shard < 1 || counter.Shard > counter.Shards {
			return fmt.Errorf("--shard takes I/K with I from 1 to K, such as 1/4, not %q", *c.Shard)
		}
	}
	m := startMeter("counting")
	counter.Progress = m.report
	total, err := counter.CountContext(ctx, c.N)
	m.stop()
	if err != nil {
		return err
	}
	return writeLine(os.Stdout, total)
}
