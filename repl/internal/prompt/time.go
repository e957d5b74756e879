package prompt

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"queenslab/repl/internal/eval"
	"queenslab/repl/source"
)

// Quick code is run in rounds, until the last few agree or the time is up.
const (
	quickCode    = 100 * time.Millisecond
	shortRound   = 20 * time.Millisecond // a shorter one is only practice
	steadyRounds = 3
	steadySpread = 1.05
	repeatTime   = 1500 * time.Millisecond
)

// An activity counts the writes of programs, so that :time can tell code that prints.
type activity struct{ atomic.Int64 }

func (a *activity) Write(p []byte) (int, error) { a.Add(1); return len(p), nil }

// time runs code and says how long it took. It repeats only code whose first run left no trace but its own
// results, so that timing an input does not change what that does.
func (p *Prompt) time(ctx context.Context, code *source.Source) error {
	unchanged, writes := p.evaluator.Watch(), p.activity.Load()
	input, err := p.compile(code)
	if input == nil {
		return err
	}
	start := time.Now()
	if err := p.run(ctx, code, input); err != nil {
		return err
	}
	took, how := time.Since(start), ""
	switch {
	case took >= quickCode:
	case p.activity.Load() != writes:
		how = " (run once, since it prints)"
	case unchanged == nil || !unchanged():
		how = " (run once, since it may change a variable)"
	default:
		took, how, err = p.repeat(ctx, input)
	}
	if err != nil {
		return fmt.Errorf("the code ran once, but failed when :time repeated it:\n%w", err)
	}
	unit := time.Nanosecond
	for took >= 1000*unit {
		unit *= 10
	}
	p.front.Say(fmt.Sprint("took ", took.Round(unit), how))
	return nil
}

// repeat returns the time of one run, and says how that was found.
func (p *Prompt) repeat(ctx context.Context, input *eval.Input) (time.Duration, string, error) {
	var rounds []time.Duration // for one run
	for start, size, runs := time.Now(), 1, 0; ; {
		took, err := p.evaluator.Repeat(ctx, input, size)
		if err != nil {
			return 0, "", err
		}
		runs += size
		if took < shortRound && rounds == nil {
			size *= 2
			continue
		}
		rounds = append(rounds, took/time.Duration(size))
		if len(rounds) < steadyRounds {
			continue
		}
		last := slices.Sorted(slices.Values(rounds[len(rounds)-steadyRounds:]))
		if float64(last[steadyRounds-1]) <= steadySpread*float64(last[0]) {
			return last[steadyRounds/2], fmt.Sprintf(" a run (steady after %d runs)", runs), nil
		}
		if time.Since(start) > repeatTime {
			slices.Sort(rounds)
			return rounds[len(rounds)/2], fmt.Sprintf(" a run (not steady: from %v to %v in %d runs)", rounds[0], rounds[len(rounds)-1], runs), nil
		}
	}
}
