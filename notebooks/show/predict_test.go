package show

import "testing"

func TestButtonsAreOfferedOnlyIfOneIsRight(t *testing.T) {
	for truth, want := range map[string]int{"order\n": 2, "cycle": 0} {
		q := offering(question("Which?", truth, nil), []string{"PMX", "order"})
		if len(q.Choices) != want {
			t.Errorf("for %q, the buttons are %q", truth, q.Choices)
		}
	}
}
