package runner

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"

	"queenslab/notebooks/show"
	"queenslab/repl/notebook"
	"queenslab/repl/session"
	"queenslab/repl/source"
)

// DrillCommand is the line that asks scope drills. It may go on to give a seed, and then how many.
const DrillCommand = "%drill"

const usualDrills, mostDrills = 13, 130

// drill makes them on the evaluator whatever the engine, since each needs several programs run.
func (r *Runner) drill(ctx context.Context, src *source.Source, command notebook.Command) error {
	numbers := []uint64{rand.Uint64(), usualDrills}
	for i, word := range strings.Fields(command.Argument) {
		n, err := strconv.ParseUint(word, 10, 64)
		if err != nil || i > 1 || i == 1 && (n < 1 || n > mostDrills) {
			message := fmt.Sprintf("%s takes a seed and a count from 1 to %d, as in %[1]s 7 %[3]d, or nothing for fresh drills", DrillCommand, mostDrills, usualDrills)
			return &source.Error{Position: source.Position{Source: src, Offset: command.Start}, Message: message}
		}
		numbers[i] = n
	}
	deck, err := session.Drills(ctx, numbers[0], int(numbers[1]))
	if err == nil {
		r.Output.Display(Event{Data: show.Forms(deck)})
	}
	return err
}
