package runner

import (
	"strings"
	"testing"

	"queenslab/repl/source"
)

// A compiled program cannot see what it printed before main, and both engines must show the same steps.
func TestWhatAnInitialiserPrintsIsInNoStep(t *testing.T) {
	r := New(func() bool { return false })
	var printed, steps string
	r.Output.Begin(ForFile, func(e Event) {
		printed += e.Text
		if text, ok := e.Data["text/plain"].(string); ok {
			steps = text
		}
	})
	err := r.Run(t.Context(), "a", &source.Source{Name: "cell", Text: "%step\nvar n, _ = fmt.Print(6 * 7)\n%%\nfmt.Print(n)"})
	r.Output.End()
	if err != nil || printed != "422" || strings.Contains(steps, "42") || !strings.Contains(steps, "prints “2”") {
		t.Errorf("got %v, %q and\n%s", err, printed, steps)
	}
}
