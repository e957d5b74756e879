package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// Explain words a cell's failure, the same on both engines. It leads with the student's own line, which it also returns.
func Explain(err error) (text string, at source.Position) {
	if problems := source.Errors(err); problems != nil {
		return err.Error(), problems[0].Position
	}
	crash, ok := errors.AsType[*diagnostic.Crash](err)
	if !ok || len(crash.Calls) == 0 {
		return err.Error(), at
	}
	lead := func(call diagnostic.Call, message string) string {
		return fmt.Sprintf("%s: %s\n    %s\n    ^", call.Line(), message, call.Code())
	}
	if crash.Fatal() && strings.Contains(crash.Message, "stack overflow") {
		// The innermost line is wherever the stack happened to run out.
		times := map[string]int{}
		for _, call := range crash.Calls {
			times[call.Line()] += 1 + call.Repeats
		}
		call := slices.MaxFunc(crash.Calls, func(a, b diagnostic.Call) int { return times[a.Line()] - times[b.Line()] })
		return lead(call, "stack overflow: this line is called again and again, and the recursion never stops."), call.Position
	}
	text = lead(crash.Calls[0], crash.Message)
	if first := crash.Calls[0]; first.Repeats > 0 {
		text += fmt.Sprintf("\n    … and %d more from the same line", first.Repeats)
	}
	if callers := crash.Calls[1:]; len(callers) > 0 {
		text += "\n" + (&diagnostic.Crash{Message: "called from", Calls: callers}).Error()
	}
	if !errors.As(err, new(stepped)) {
		text += "\nTo see the variables as they were, add the line " + notebook.StepCommand + " to the cell and run it again."
	}
	return text, crash.Calls[0].Position
}
