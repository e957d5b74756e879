package setup

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
)

func TestWindowsIsPointedToWSL(t *testing.T) {
	if err := supported("windows"); err == nil || !strings.Contains(err.Error(), "wsl --install") {
		t.Errorf("got %v", err)
	}
	if err := supported("darwin"); err != nil {
		t.Error(err)
	}
}

func TestCellModuleHoldsWhatCellsNeedAndNoMore(t *testing.T) {
	repo := fstest.MapFS{}
	for name, content := range map[string]string{
		"go.mod":                    "module queenslab\ngo 1.26.0\nrequire (\nexample.com/sys v1.0.0\nexample.com/s v1.0.0\nexample.com/flags v1.0.0\n)",
		"go.sum":                    "",
		"queens/a.go":               "package queens",
		"queens/a_test.go":          `package queens; import "example.com/flags"`,
		"queens/testdata/a.txt":     "",
		"queens/cli/a.go":           `package cli; import "example.com/flags"`,
		"queens/internal/fast/a.go": `package fast; import "example.com/sys/cpu"`,
		"queens/internal/fast/a.s":  "",
		"queens/draw/a.go":          "package draw",
		"queens/draw/web/a.js":      "",
		"repl/a.go":                 "package repl",
		"repl/scope/a.go":           "package scope",
	} {
		repo[name] = &fstest.MapFile{Data: []byte(content)}
	}
	m, err := cellModule(repo)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		{strings.Join(slices.Sorted(maps.Keys(m.files)), " "),
			"go.mod go.sum queens/a.go queens/draw/a.go queens/draw/web/a.js queens/internal/fast/a.go queens/internal/fast/a.s repl/scope/a.go"},
		{strings.Join(m.packages, " "), "queenslab/queens queenslab/queens/draw queenslab/repl/scope"},
		{m.files["go.mod"], "module queenslab\n\ngo 1.26.0\n\nrequire example.com/sys v1.0.0\n"},
	} {
		if c[0] != c[1] {
			t.Errorf("got  %s\nwant %s", c[0], c[1])
		}
	}
}

func TestOnlySlowStepsAreAnnounced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var notes strings.Builder
		c := Cache{Notes: &notes}
		_ = c.Step("Quick", func() error { return nil })
		_ = c.Step("Slow", func() error { time.Sleep(time.Minute); return nil })
		if got := notes.String(); got != "Slow...\n" {
			t.Errorf("got %q", got)
		}
	})
}
