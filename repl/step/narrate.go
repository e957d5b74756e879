package step

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"reflect"
	"slices"
	"strings"

	"queenslab/queens/draw/figure"
	"queenslab/repl/diagnostic"
	"queenslab/repl/step/probe"
)

// A narrator words each step. It finds what changed by comparing steps, so that holds whichever statement did it.
type narrator struct {
	*builder
	before    probe.Step
	values    map[int]int    // the last value of each variable, by its ID
	latest    map[int]string // the last value of any variable of each name
	reached   map[int]int    // the last step of each call that has taken one
	hasFailed bool
	told      []string
}

func newNarrator(b *builder) *narrator {
	return &narrator{builder: b, values: map[int]int{}, latest: map[int]string{}, reached: map[int]int{}}
}

func (n *narrator) tell(format string, args ...any) {
	n.told = append(n.told, fmt.Sprintf(format, args...))
}

// isUnwinding reports whether a run that ends in this failure has shown its panic already, before deferred calls ran.
func (n *narrator) isUnwinding(failure error) bool {
	crash, isCrash := errors.AsType[*diagnostic.Crash](failure)
	return n.hasFailed && isCrash && !crash.Fatal()
}

// narrate returns the sentence for step i, and the IDs of the variables that are new or have changed.
func (n *narrator) narrate(i int, s probe.Step, isLast bool, failure error) (sentence string, changed []int) {
	n.told = n.told[:0]
	follows := i > 0 && s.Number == n.before.Number+1
	switch {
	case i == 0:
		n.tell("The program starts.")
	case !follows:
		n.tell("%s steps later.", figure.Grouped(n.Skipped))
	case s.Kind != probe.Failing && !isLast:
		n.tellMove(s)
	}
	if s.Printed != "" {
		n.tell("The program prints “%s”.", shorten(strings.ReplaceAll(strings.TrimSuffix(s.Printed, "\n"), "\n", " ⏎ "), 80))
	}
	if follows && !isLast && s.Kind == probe.Running && s.Call == n.before.Call {
		if here := n.siteOf(s); here.header && here.pos < n.siteOf(n.before).pos {
			n.tell("The loop comes round again.")
		}
	}
	if i == 0 || s.State != n.before.State {
		changed = n.tellChanges(i, s, follows || i == 0)
		if follows {
			n.tellDepartures(s)
		}
	}
	switch {
	case isLast && failure != nil:
		n.tellFailure(s, failure)
	case isLast:
		n.tell("The program has ended.")
	case s.Kind == probe.Failing:
		n.tell("Line %d panics.", lineOf(n.positionOf(s)))
	case s.Kind == probe.Returning:
		n.tell("Now %s returns%s.", n.Calls[s.Call].Title, strings.TrimRight(" "+n.Calls[s.Call].Result, " "))
	}
	n.before, n.reached[s.Call], n.hasFailed = s, i, n.hasFailed || s.Kind == probe.Failing
	return strings.Join(n.told, " "), changed
}

func (n *narrator) tellFailure(s probe.Step, failure error) {
	message, _, _ := strings.Cut(failure.Error(), "\n")
	// After a return, the program went on to a line that has no step, as in os.Exit(f()).
	if line := lineOf(n.positionOf(s)); line > 0 && s.Kind != probe.Returning && !n.isUnwinding(failure) {
		n.tell("It ends on line %d: %s", line, message)
	} else {
		n.tell("It ends: %s", message)
	}
}

// tellMove says how the program came to a step from the last in the same call.
func (n *narrator) tellMove(s probe.Step) {
	here := n.siteOf(s)
	previous, hasBegun := n.reached[s.Call]
	if !hasBegun {
		if n.Skipped > 0 && n.Calls[s.Call].Depth < n.Calls[n.before.Call].Depth { // it began among the steps that were not kept
			n.tell("Back in %s.", here.in.title)
		} else {
			n.tell("A call of %s begins.", here.in.title)
		}
		return
	}
	isBack := s.Call != n.before.Call
	if isBack {
		n.tell("Back in %s.", here.in.title)
	}
	last, line := n.siteOf(n.recording.Steps[previous]), 0
	if row := n.Line[previous]; row >= 0 {
		line = n.Lines[row].Number
	}
	switch {
	case n.Skipped > 0 && previous < n.Gap: // what came between is not known
	case last.guards != nil && hasSteps(last.guards):
		isTrue := s.Kind == probe.Running && last.guards.Pos() < here.pos && here.pos < last.guards.End()
		n.tell("The condition on line %d is %v.", line, isTrue)
	case isBack:
	case last.closing:
		n.tell("The block has ended.")
	case last.header && last.guards == nil:
		n.tell("A pass of the loop begins.")
	case here.header && last.pos < here.pos:
		n.tell("Line %d has begun.", line)
	default:
		n.tell("Line %d has run.", line)
	}
}

// hasSteps reports whether the trace would show that a block was entered.
func hasSteps(block *ast.BlockStmt) bool { return len(block.List) > 0 && takesStep(block.List[0]) }

// tellChanges also lists the step among the changes of each name.
func (n *narrator) tellChanges(i int, s probe.Step, aloud bool) (changed []int) {
	before := n.recording.States[n.before.State].Groups
	spoken := map[string]bool{} // a slice that several calls were given changes in each
	for _, g := range slices.Backward(n.recording.States[s.State].Groups) {
		if i > 0 && slices.Contains(before, g) {
			continue
		}
		for _, box := range owned(n.Groups[g]) {
			old, isKnown := n.values[box.ID]
			n.values[box.ID] = box.Value
			now := valueText(n.Values[box.Value])
			if isKnown && (old == box.Value || now == valueText(n.Values[old]) && reflect.DeepEqual(n.Values[old].Grid, n.Values[box.Value].Grid)) {
				continue
			}
			changed = append(changed, box.ID)
			n.noteChange(i, box, isKnown)
			if sentence := n.change(box, now, old, isKnown); aloud && !spoken[sentence] {
				spoken[sentence], n.told = true, append(n.told, sentence)
			}
		}
	}
	return changed
}

// noteChange does not count a new variable that holds what its last namesake did, as when a board is handed to the next call.
func (n *narrator) noteChange(step int, box probe.Box, isKnown bool) {
	value := n.Values[box.Value]
	now := valueText(value)
	if value.Grid != nil && value.Grid.Rows != nil {
		now = fmt.Sprintf("%q", value.Grid.Rows)
	}
	name := &n.Names[box.Name]
	if last := len(name.Changes) - 1; (isKnown || now != n.latest[box.Name]) && (last < 0 || name.Changes[last] != step) {
		name.Changes = append(name.Changes, step)
	}
	n.latest[box.Name] = now
}

func (n *narrator) change(box probe.Box, now string, old int, isKnown bool) string {
	declared := n.plan.names[box.Name]
	switch {
	case !isKnown && declared.hides != nil:
		return fmt.Sprintf("%s on %s is a new variable that hides the one on %s, and holds %s.", declared.text, where(declared), where(declared.hides), now)
	case !isKnown:
		return "A new " + declared.text + " holds " + now + "."
	}
	if row, column, was, is := changedSquare(n.Values[old].Grid, n.Values[box.Value].Grid); row >= 0 {
		return fmt.Sprintf("%s%s[%d][%d] changes from %s to %s.", declared.text, n.Values[old].Grid.Path, row, column, cmp.Or(was, "empty"), cmp.Or(is, "empty"))
	}
	return n.mention(declared) + " changes from " + valueText(n.Values[old]) + " to " + now + "."
}

// changedSquare returns the one square in which two grids differ. The row is -1 unless there is just one.
func changedSquare(old, now *probe.Grid) (row, column int, was, is string) {
	row, count := -1, 0
	if old == nil || now == nil || !slices.EqualFunc(old.Rows, now.Rows, func(a, b []string) bool { return len(a) == len(b) }) {
		return -1, 0, "", ""
	}
	for i := range old.Rows {
		for j, square := range old.Rows[i] {
			if square != now.Rows[i][j] {
				row, column, was, is, count = i, j, square, now.Rows[i][j], count+1
			}
		}
	}
	if count != 1 {
		row = -1
	}
	return row, column, was, is
}

// tellDepartures speaks of the variables that have gone out of scope, where there is something to learn from that.
func (n *narrator) tellDepartures(s probe.Step) {
	before, now := n.recording.States[n.before.State].Groups, n.recording.States[s.State].Groups
	if max(n.Calls[s.Call].Depth, n.Calls[n.before.Call].Depth) >= probe.ShownCalls {
		return // they may only have gone out of view
	}
	has := func(groups []int, id int) bool {
		return slices.ContainsFunc(groups, func(g int) bool {
			return slices.ContainsFunc(owned(n.Groups[g]), func(box probe.Box) bool { return box.ID == id })
		})
	}
	inScope, alive := now[:len(now)-1], now[len(now)-1:]
	for _, g := range before[:len(before)-1] {
		if slices.Contains(now, g) {
			continue
		}
		for _, box := range owned(n.Groups[g]) {
			switch declared := n.plan.names[box.Name]; {
			case has(inScope, box.ID):
			case has(alive, box.ID):
				n.tell("The %s that holds %s is out of scope, but lives on, since an arrow leads to it.", declared.text, valueText(n.Values[n.values[box.ID]]))
			case declared.hides != nil:
				n.tell("%s is gone.", n.mention(declared))
			}
		}
	}
}

// mention names a variable, with its line if it hides another or is hidden.
func (n *narrator) mention(declared *name) string {
	if n.Names[declared.id].Line > 0 {
		return "The " + declared.text + " of " + where(declared)
	}
	return declared.text
}

func where(declared *name) string { return fmt.Sprint("line ", declared.line()) }
