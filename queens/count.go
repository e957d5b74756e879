package queens

import (
	"cmp"
	"context"
	"fmt"

	"queenslab/queens/internal/count"
	"queenslab/queens/internal/parallel"
)

// Count returns the number of solutions, using every core. It is far quicker
// than ranging over [Solutions], but each extra queen still takes some seven
// times as long. It panics unless n is from 0 to 27.
func Count(n int) int64 {
	total, _ := CountContext(context.Background(), n)
	return total
}

// CountContext is [Count], giving up with an error when ctx is cancelled.
func CountContext(ctx context.Context, n int) (int64, error) {
	checkSize("Count", n, count.MaxSize)
	return Counter{}.CountContext(ctx, n)
}

// A Counter is [Count] with settings.
type Counter struct {
	Distinct bool // count turned and mirrored copies of a solution as one
	Workers  int  // one for each core if 0
	// Shard and Shards ask for one part of the count: part Shard, from 1, out of
	// Shards. The parts, counted by the same release, add up to the whole.
	Shard, Shards int
	Progress      func(done, total int) // if set, called now and then on the calling goroutine
}

// Count returns the number of solutions, or an error if n or a setting makes no sense.
func (c Counter) Count(n int) (int64, error) { return c.CountContext(context.Background(), n) }

// CountContext is Count, giving up with an error when ctx is cancelled.
func (c Counter) CountContext(ctx context.Context, n int) (int64, error) {
	if c.Shard == 0 && c.Shards == 0 {
		c.Shard, c.Shards = 1, 1
	}
	if c.Shard < 1 || c.Shard > c.Shards {
		return 0, fmt.Errorf("there is no shard %d of %d: shards count from 1 up to their number", c.Shard, c.Shards)
	}
	if err := cmp.Or(
		inRange("the number of queens to count", n, 0, count.MaxSize),
		inRange("the number of workers", c.Workers, 0, parallel.MaxWorkers),
		ctx.Err(),
	); err != nil {
		return 0, err
	}
	return count.Solutions(ctx, n, count.Options{
		Distinct: c.Distinct, Workers: c.Workers, Shard: c.Shard - 1, Shards: c.Shards, Progress: c.Progress,
	})
}
