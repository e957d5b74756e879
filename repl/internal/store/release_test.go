package store

import (
	"os"
	"slices"
	"testing"
)

func TestReleasedHistoryAndJournalOpen(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("../../../testdata/release/state")); err != nil {
		t.Fatal(err)
	}
	const name, double, greet = `name := "Zoë"`, "func double(n int) int {\n    return 2 * n\n}", "fmt.Println(name, double(21))"
	history, err := OpenHistory(dir)
	if want := []string{name, double, `panic("stop")`, greet, ":save transcript-1.go", "for {}"}; err != nil || !slices.Equal(history.inputs, want) {
		t.Errorf("the history is %q (%v), want %q", history.inputs, err, want)
	}
	if lost := FindLost(dir); lost == nil || lost.Running != "for {}" || !slices.Equal(lost.Inputs, []Input{{Text: name}, {Text: double}, {Text: `panic("stop")`}, {Text: greet}}) {
		t.Errorf("the journal holds %+v", lost)
	}
}
