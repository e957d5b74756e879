package queens

import "context"

// RandomSearch scores one random genotype after another and learns nothing from
// them. It is the baseline that every other [Method] has to beat.
type RandomSearch struct {
	Evaluations int        // the most to spend; 10,000 if 0
	Objective   *Objective // if set, pursued in place of the queens
}

// Run guesses at n queens. The same seed gives the same run.
func (s RandomSearch) Run(n int, seed uint64) (Result, error) {
	return s.RunContext(context.Background(), n, seed)
}

// RunContext is Run, giving up with an error when ctx is cancelled.
func (s RandomSearch) RunContext(ctx context.Context, n int, seed uint64) (Result, error) {
	return wander(ctx, n, seed, s.Evaluations, nil, func(w *walk) {
		for w.pursue(s.Objective); !w.Over; {
			if s.Objective == nil {
				w.startWithPermutation()
			} else {
				w.rand.fillGenotype(w.board)
				w.measure(w.board)
			}
		}
	})
}

func (s RandomSearch) needsOneWorker() bool { return s.Objective != nil }
