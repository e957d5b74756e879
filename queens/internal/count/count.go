// Package count counts the solutions of the N-queens puzzle quickly. It is the
// tuned twin of queens.Solutions, and rests on three ideas.
//
// Symmetry. Every solution has a queen on each of the board's four edges. Only
// one of each family of turned and mirrored borders is searched, which saves
// close to seven eighths of the work. Each border is also one job for a worker.
//
// Pruning. The other rows are filled tightest and most central first, and a
// board is dropped as soon as any empty row or column has no safe square.
//
// Batches. Ordinary backtracking stalls on branches that no processor can
// predict. Here each depth keeps a stack of boards, and an expander advances
// hundreds of them at once without branching: eight to an instruction with AVX2.
package count

import (
	"context"
	"sync/atomic"

	"queenslab/queens/internal/parallel"
)

// MaxSize is the largest board whose count has been published.
const MaxSize = 27

// Options says what to count and how. The caller has checked the values.
type Options struct {
	Distinct      bool
	Workers       int
	Shard, Shards int // part Shard, from 0, out of Shards, at least 1
	Progress      func(done, total int)
}

// Solutions counts with the fastest expander that this processor has.
func Solutions(ctx context.Context, n int, o Options) (int64, error) {
	return solutions(ctx, n, o, fastestExpander(), wordBits)
}

func solutions(ctx context.Context, n int, o Options, expand expander, window int) (int64, error) {
	if n <= 1 { // the one solution has no four edges to tell apart
		if o.Shard > 0 {
			return 0, ctx.Err()
		}
		return 1, ctx.Err()
	}
	jobs := shard(borders(n), o.Shard, o.Shards)
	var total atomic.Int64
	err := parallel.Do(ctx, o.Workers, len(jobs), func() parallel.Job {
		s := &searcher{n: n, expand: expand, window: window}
		return func(ctx context.Context, number int) error {
			b := jobs[number]
			found := s.completions(ctx, b.position(n))
			if o.Distinct {
				total.Add(b.families(ctx, n, found))
			} else {
				total.Add(found * int64(8/b.symmetries(n)))
			}
			return ctx.Err()
		}
	}, o.Progress)
	if err != nil {
		return 0, err
	}
	return total.Load(), nil
}

// shard deals out the borders like cards. It scrambles them first, as neighbours
// cost about the same, so that shards are even and progress is steady.
func shard(all []border, part, parts int) []border {
	const prime = 1_000_003 // above len(all), so multiplying by it permutes
	var mine []border
	for i := range all {
		if i%parts == part {
			mine = append(mine, all[int64(i)*prime%int64(len(all))])
		}
	}
	return mine
}
