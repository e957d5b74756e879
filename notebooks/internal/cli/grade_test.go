package cli

import "testing"

func TestCompiledCodeRunsUncontainedOnlyWhenAskedByName(t *testing.T) {
	for _, c := range []struct {
		contains, uncontained bool
		engine, want          string
	}{
		{true, false, "", ""}, {true, false, "gonb", "gonb"},
		{false, false, "", "yaegi"}, {false, false, "yaegi", "yaegi"}, {false, false, "gonb", "refused"},
		{false, true, "", ""}, {false, true, "gonb", "gonb"},
	} {
		command := gradeCommand{Uncontained: c.uncontained}
		if c.engine != "" {
			command.Engine = &c.engine
		}
		got := ""
		if err := command.chooseSafeEngine(c.contains); err != nil {
			got = "refused"
		} else if command.Engine != nil {
			got = *command.Engine
		}
		if got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
