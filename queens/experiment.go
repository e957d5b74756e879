package queens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"queenslab/queens/internal/parallel"
	"queenslab/queens/internal/stats"
)

// An Experiment repeats a [Method] over many seeds, since one run says little.
// The outcome is the same for any number of workers.
type Experiment struct {
	Runs     int                   // 100 if 0
	Seed     uint64                // of the first run; each later run adds 1
	Workers  int                   // one for each core if 0
	Progress func(done, total int) // if set, called now and then on the calling goroutine
}

// A Summary is the outcome of an [Experiment].
type Summary struct {
	Results   []Result // in order of seed
	Solved    int
	Rate      float64 // the share of runs that were solved
	Low, High float64 // Wilson's 95% confidence interval for Rate
	// Quartiles are those of the evaluations that the solved runs took, so the
	// median is Quartiles[1]. They flatter a method that often fails.
	Quartiles [3]float64
	// Values has the quartiles of each run's best value, if they pursued an [Objective].
	Values [3]float64 `json:",omitzero"`
}

// Objective returns what the runs pursued, or nil for the queens.
func (s Summary) Objective() *Objective {
	if len(s.Results) == 0 {
		return nil
	}
	return s.Results[0].Objective
}

// String gives the figures in a line.
func (s Summary) String() string {
	o := s.Objective()
	if o == nil {
		return s.successes()
	}
	best := slices.MaxFunc(s.Results, func(a, b Result) int { return cmp.Compare(o.oriented(a.Fitness), o.oriented(b.Fitness)) })
	text := fmt.Sprintf("%v in %s: best %d, median %.0f, quartiles %.0f and %.0f", o, counted(len(s.Results), "run"), best.Fitness, s.Values[1], s.Values[0], s.Values[2])
	if o.Target != nil {
		text += fmt.Sprintf("; with a target of %d, %s", *o.Target, s.successes())
	}
	return text
}

func (s Summary) successes() string { return stats.Successes(s.Solved, len(s.Results), s.Quartiles) }

// Run tries the method on n queens, once for each seed.
func (x Experiment) Run(n int, method Method) (Summary, error) {
	return x.RunContext(context.Background(), n, method)
}

// RunContext is Run, giving up with an error when ctx is cancelled.
func (x Experiment) RunContext(ctx context.Context, n int, method Method) (Summary, error) {
	runs := cmp.Or(x.Runs, 100)
	err := cmp.Or(
		inRange("the number of queens", n, 0, maxSearch),
		inRange("the number of runs", runs, 1, maxRuns),
		inRange("the number of workers", x.Workers, 0, parallel.MaxWorkers),
	)
	switch {
	case err != nil:
		return Summary{}, err
	case method == nil:
		return Summary{}, errors.New("an experiment needs a method, such as queens.Evolution{}")
	case n > maxGenes/runs:
		return Summary{}, fmt.Errorf("%d runs of %d queens are more than the limit of %d genes", runs, n, maxGenes)
	}
	if m, ok := method.(interface{ needsOneWorker() bool }); ok && m.needsOneWorker() {
		x.Workers = 1
	}
	results := make([]Result, runs)
	job := func(ctx context.Context, i int) (err error) {
		results[i], err = method.RunContext(ctx, n, x.Seed+uint64(i))
		return err
	}
	if err := parallel.Do(ctx, x.Workers, runs, func() parallel.Job { return job }, x.Progress); err != nil {
		return Summary{}, err
	}
	return summarize(results), nil
}

func summarize(results []Result) Summary {
	var costs, values []float64
	for _, r := range results {
		if r.Objective != nil {
			values = append(values, float64(r.Fitness))
		}
		if r.Solved {
			costs = append(costs, float64(r.Evaluations))
		}
	}
	s := Summary{Results: results, Solved: len(costs), Rate: float64(len(costs)) / float64(len(results))}
	s.Low, s.High = stats.Wilson(s.Solved, len(results))
	s.Quartiles, s.Values = stats.Quartiles(costs), stats.Quartiles(values)
	return s
}
