package ga

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"queenslab/queens/internal/parallel"
	"queenslab/queens/internal/stats"
)

const maxRuns = 1_000_000

// A Summary is the outcome of [Evolution.Experiment].
type Summary struct {
	Name     string
	Minimise bool
	Target   *float64
	Runs     []Outcome // in order of seed; run one again to get its genome

	Best    float64    // the best fitness of all the runs
	Fitness [3]float64 // the quartiles of each run's best fitness, so the median is Fitness[1]

	Solved    int     // how many runs reached the target
	Low, High float64 // Wilson's 95% confidence interval for the share that do
	// Evaluations has the quartiles of what the solved runs spent. They flatter settings that often fail.
	Evaluations [3]float64
}

// String gives the figures in a line.
func (s Summary) String() string {
	if len(s.Runs) == 0 { // as when Experiment returns an error
		return "no runs"
	}
	text := fmt.Sprintf("fitness in %d runs: best %.6g, median %.6g, quartiles %.6g and %.6g", len(s.Runs), s.Best, s.Fitness[1], s.Fitness[0], s.Fitness[2])
	if s.Name != "" {
		text = s.Name + ": " + text
	}
	if s.Target != nil {
		text += fmt.Sprintf("; with a target of %v, %s", *s.Target, stats.Successes(s.Solved, len(s.Runs), s.Evaluations))
	}
	return text
}

// Experiment makes so many runs, with the seeds 0, 1, 2 and so on, since one run says little.
func (e Evolution[G]) Experiment(runs int) (Summary, error) {
	return e.ExperimentContext(context.Background(), runs)
}

// ExperimentContext is Experiment, giving up with an error when ctx is cancelled.
func (e Evolution[G]) ExperimentContext(ctx context.Context, runs int) (Summary, error) {
	if runs < 1 || runs > maxRuns {
		return Summary{}, fmt.Errorf("the number of runs must be from 1 to %d, not %d", maxRuns, runs)
	}
	if e.Workers < 0 || e.Workers > parallel.MaxWorkers {
		return Summary{}, fmt.Errorf("the number of workers must be from 0 to %d, not %d", parallel.MaxWorkers, e.Workers)
	}
	s := Summary{Name: e.Name, Minimise: e.Minimise, Runs: make([]Outcome, runs)}
	if e.Target != nil {
		s.Target = new(*e.Target)
	}
	job := func(ctx context.Context, i int) error {
		result, err := e.RunContext(ctx, uint64(i))
		s.Runs[i] = result.Outcome
		return err
	}
	if err := parallel.Do(ctx, cmp.Or(e.Workers, 1), runs, func() parallel.Job { return job }, nil); err != nil {
		return Summary{}, err
	}
	s.summarise()
	return s, nil
}

func (s *Summary) summarise() {
	var fitness, costs []float64
	for _, run := range s.Runs {
		fitness = append(fitness, run.Fitness)
		if run.Stop == Solved {
			costs = append(costs, float64(run.Evaluations))
		}
	}
	s.Best = slices.Max(fitness)
	if s.Minimise {
		s.Best = slices.Min(fitness)
	}
	s.Solved, s.Fitness, s.Evaluations = len(costs), stats.Quartiles(fitness), stats.Quartiles(costs)
	s.Low, s.High = stats.Wilson(s.Solved, len(s.Runs))
}
