package queens

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"queenslab/queens/internal/parallel"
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

func (s Summary) successes() string {
	percent := 100 * s.Rate
	if s.Rate > 0 && s.Rate < 1 { // rounding must not turn nearly all into all, or a few into none
		percent = min(max(percent, 0.1), 99.9)
	}
	text := fmt.Sprintf("solved %d of %d (%.1f%%, 95%% interval %.1f%% to %.1f%%)",
		s.Solved, len(s.Results), percent, math.Floor(1000*s.Low)/10, math.Ceil(1000*s.High)/10)
	if q := s.Quartiles; s.Solved > 0 {
		text += fmt.Sprintf("; evaluations when solved: median %.0f, quartiles %.0f and %.0f", q[1], q[0], q[2])
	}
	return text
}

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
	var costs, values []int
	for _, r := range results {
		if r.Objective != nil {
			values = append(values, r.Fitness)
		}
		if r.Solved {
			costs = append(costs, r.Evaluations)
		}
	}
	s := Summary{Results: results, Solved: len(costs), Rate: float64(len(costs)) / float64(len(results))}
	s.Low, s.High = wilsonLow(s.Solved, len(results)), 1-wilsonLow(len(results)-s.Solved, len(results))
	s.Quartiles, s.Values = quartiles(costs), quartiles(values)
	return s
}

// quartiles sorts the numbers, and interpolates between neighbours as R, NumPy and spreadsheets do.
func quartiles(numbers []int) (three [3]float64) {
	slices.Sort(numbers)
	for q := 0; q < 3 && len(numbers) > 0; q++ {
		quarters := (q + 1) * (len(numbers) - 1)
		below, above := numbers[quarters/4], numbers[(quarters+3)/4]
		three[q] = float64(below) + float64((above-below)*(quarters%4))/4
	}
	return three
}

// wilsonLow is the lower end of Wilson's interval, which unlike the simpler
// p ± 1.96σ stays honest when nearly every run succeeds.
func wilsonLow(successes, trials int) float64 {
	const z = 1.959963984540054
	if successes == 0 {
		return 0
	}
	k, n := float64(successes), float64(trials)
	// The conversion stops a compiler fusing two operations on some machines only.
	return (k + z*z/2 - float64(z*math.Sqrt(k*(n-k)/n+z*z/4))) / (n + z*z)
}
