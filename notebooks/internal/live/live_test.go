package live

import (
	"os"
	"strings"
	"testing"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
)

func TestSurveyLocksWhatRanElsewhereAndRunsNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	const write = `os.WriteFile("ran", nil, 0o600)`
	nb := Parse(t, Notebook(
		"var x = "+write, "func init() { "+write+" }", "%%\n_ = x\n"+write, write,
		"!ls",
		"import \"example.com/far\"\nfunc near() { far.Away() }",
		"%%\nnear()",
		"%%\nmend me",
		"%%\nshows an error",
		"%handin"))
	for _, c := range nb.Cells[:7] {
		c.SetOutputs(1, nil)
	}
	nb.Cells[8].SetOutputs(2, []ipynb.Output{{Type: "error"}})
	plan, doubtful := Survey(t.Context(), nb)
	for i, want := range map[int]string{4: "shell line", 5: "example.com/far", 6: "near"} {
		Contains(t, plan.Locked[i], want)
	}
	if len(plan.Locked) != 3 || len(doubtful) != 1 || !strings.Contains(doubtful[7], "syntax error") || plan.HandIns == nil {
		t.Errorf("got %+v, and the doubtful %v", plan, doubtful)
	}
	if _, err := os.Stat("ran"); err == nil {
		t.Error("a cell was run")
	}
}
