package master_test

import (
	"encoding/json"
	"strings"
	"testing"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/master"
)

const (
	part  = "func F() int {\n\t// BEGIN SOLUTION\n\treturn 1\n\t// END SOLUTION\n}"
	check = "// CHECK f 1\n%%\nif F() != 1 { panic(0) }"
)

func TestAMistakeInAMasterIsNamed(t *testing.T) {
	for want, cells := range map[string][]string{
		"not a master notebook":                      {check},
		"it has no check":                            {part},
		"cell 1: line 2: BEGIN SOLUTION has no END":  {strings.Replace(part, "END", "ENDS", 1), check},
		"cell 1: line 4: END SOLUTION has no BEGIN":  {strings.Replace(part, "BEGIN SOLUTION", "", 1), check},
		"a marker must have a line to itself":        {"func F() int { // BEGIN SOLUTION\nreturn 1 }", check},
		`must have marks from 0 to 10000`:            {part, "// CHECK f five\n%%\nF()"},
		"must be the first line":                     {part + "\n" + check},
		`"Total" is a column`:                        {part, "// CHECK Total 1\n%%\nF()"},
		"must stand in a check cell":                 {"// FORBID max\n" + part, check},
		`has slices.Max(), which is no name`:         {part, "// CHECK f 1\n// FORBID slices.Max()\n%%\nF()"},
		"belongs in the answer's cell":               {part, "// CHECK f 1\n// BY HAND\n%%\nF()"},
		"students write nothing of that name":        {part, "// CHECK f 1\n// BY HAND G\n%%\nF()"},
		`"// Forbid max" looks like a rule`:          {part, "// CHECK f 1\n// Forbid max\n%%\nF()"},
		`"// by hand" must be just "// BY HAND"`:     {"// by hand\n" + part, check},
		"is // BY HAND, but has no solution":         {"// BY HAND\nvar x = 1", part, check},
		"the check f does not compile":               {part, "// CHECK f 1\n%%\nF("},
		"needs a line %%":                            {part, "// CHECK f 1\nvar _ = F()"},
		"cell 3: another question is called F":       {part, check, "// CHECK F 1\n%%\nF()"},
		"uses nothing that students write: fence th": {part, "// CHECK f 1\n%%\nprint()"},
	} {
		if _, err := master.Read(Parse(t, Notebook(cells...))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	newer := Parse(t, Notebook(part, check))
	newer.SetMetadata("queenslab", json.RawMessage(`{"format": 3}`))
	if _, err := master.Read(newer); err == nil || !strings.Contains(err.Error(), "newer queenslab") {
		t.Errorf("format 3: got %v", err)
	}
}

func TestStubs(t *testing.T) {
	const fenced = "\n\t// BEGIN SOLUTION\n\tpanic(1)\n\t// END SOLUTION\n}"
	for source, want := range map[string]string{
		"func F() (int, []int, error, T) {" + fenced:                        "\t// Your code here.\n\treturn 0, nil, nil, *new(T)\n}",
		"func F() {\n\tn := 1" + fenced:                                     "\tn := 1\n\t_ = n\n\t// Your code here.\n}",
		"func F() int {\n//begin solution\nreturn 1\n/* END_SOLUTION */\n}": "// Your code here.\n\treturn 0\n}",
		"var F = 0 +\n// BEGIN SOLUTION\n1\n// STUB 7\n// END SOLUTION":     "var F = 0 +\n7",
	} {
		m, err := master.Read(Parse(t, Notebook(source, check)))
		Check(t, err)
		if got := m.Worksheet().Cells[0].Source; !strings.HasSuffix(got, want) {
			t.Errorf("got:\n%s\nwant it to end:\n%s", got, want)
		}
	}
}
