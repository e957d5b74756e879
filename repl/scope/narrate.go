package scope

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"queenslab/repl/internal/probe"
)

// narrate returns a sentence for each step, and one more for the end. What changed
// is found by comparing steps, so it holds whichever statement did it.
func (t *Trace) narrate() (sentences []string) {
	values := map[int]string{} // by box
	var before probe.Step
	begun := 0 // the latest call
	for i, step := range t.steps {
		var told []string
		tell := func(format string, args ...any) { told = append(told, fmt.Sprintf(format, args...)) }
		here, last := t.sites[step.Site], t.sites[before.Site]
		switch {
		case i == 0:
			tell("The program starts.")
		case step.Active > begun:
			tell("A call of %s begins.", here.in.title)
		case step.Active != before.Active:
			tell("Back in %s.", here.in.title)
		case last.closing:
			tell("The block has ended.")
		case last.guards != nil && hasSteps(last.guards):
			tell("The condition on line %d is %v.", last.line, last.guards.Pos() < here.pos && here.pos < last.guards.End())
		case last.header && last.guards == nil:
			tell("A pass of the loop begins.")
		case here.header && last.pos < here.pos:
			tell("Line %d has begun.", last.line)
		default:
			tell("Line %d has run.", last.line)
		}
		if from, to := before.Printed, min(step.Printed, len(t.output)); from < to {
			tell("The program prints “%s”.", brief(t.output[from:to]))
		}
		if i > 0 && here.header && here.pos < last.pos && step.Active == before.Active && !step.Returning {
			tell("The loop comes round again.")
		}
		for _, box := range step.Boxes {
			n, now := t.p.names[box.Name], boxText(box)
			switch was, seen := values[box.ID]; {
			case !seen && n.hides != nil && n.isVariable():
				tell("%s on %s is a new variable that hides the one on %s, and holds %s.", n.text, t.p.where(n), t.p.where(n.hides), now)
			case !seen:
				tell("A new %s holds %s.", n.text, now)
			case was != now:
				tell("%s changes from %s to %s.", t.mention(n), was, now)
			}
			values[box.ID] = now
		}
		for _, box := range before.Boxes {
			n := t.p.names[box.Name]
			if !t.inScope(before, box) || t.inScope(step, box) || step.Omitted > before.Omitted {
				continue
			}
			if slices.ContainsFunc(step.Boxes, func(b probe.Box) bool { return b.ID == box.ID }) {
				tell("The %s that holds %s is out of scope, but lives on, since an arrow leads to it.", n.text, values[box.ID])
			} else if n.hides != nil {
				tell("%s is gone.", t.mention(n))
			}
		}
		if step.Returning {
			tell("Now %s returns.", here.in.title)
		}
		sentences, before, begun = append(sentences, strings.Join(told, " ")), step, max(begun, step.Active)
	}
	if err := t.Err(); err != nil {
		return append(sentences, err.Error())
	}
	return append(sentences, "The program has ended.")
}

// hasSteps reports whether the trace would show that a block was entered.
func hasSteps(block *ast.BlockStmt) bool {
	if len(block.List) == 0 {
		return false
	}
	switch block.List[0].(type) {
	case *ast.EmptyStmt, *ast.LabeledStmt:
		return false
	}
	return true
}

// mention names a variable, with its line if it has namesakes.
func (t *Trace) mention(n *name) string {
	if len(t.p.byText[n.text]) > 1 {
		return fmt.Sprintf("The %s of %s", n.text, t.p.where(n))
	}
	return n.text
}

// inScope reports whether the package or one of a step's calls owns a box.
func (t *Trace) inScope(step probe.Step, box probe.Box) bool {
	return slices.Contains(step.Globals, box.ID) || slices.ContainsFunc(step.Calls, func(c probe.Call) bool { return t.owns(c, box) })
}

func (t *Trace) owns(call probe.Call, box probe.Box) bool {
	return slices.Contains(call.Boxes, box.ID) && t.p.names[box.Name].owner == t.p.functions[call.Function]
}

func boxText(box probe.Box) string {
	if len(box.Cells) == 1 {
		return box.Cells[0].Text
	}
	var texts []string
	for _, cell := range box.Cells {
		texts = append(texts, cell.Text)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func brief(text string) string {
	return shorten(strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", " ⏎ "), 80)
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
