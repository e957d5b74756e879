package setup

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"queenslab/internal/cachedir"
)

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
		c := cachedir.Cache{Notes: &notes}
		_ = c.Step("Quick", func() error { return nil })
		_ = c.Step("Slow", func() error { time.Sleep(time.Minute); return nil })
		if got := notes.String(); got != "Slow...\n" {
			t.Errorf("got %q", got)
		}
	})
}

func TestUserDataDirFollowsJupyter(t *testing.T) {
	for name, value := range map[string]string{"JUPYTER_DATA_DIR": "", "XDG_DATA_HOME": "", "HOME": "/h", "APPDATA": "/roaming", "LOCALAPPDATA": "/local"} {
		t.Setenv(name, value)
	}
	for _, c := range [][3]string{
		{"linux", "0", "/h/.local/share/jupyter"}, {"linux", "1", "/h/.local/share/jupyter"},
		{"darwin", "off", "/h/Library/Jupyter"}, {"darwin", "1", "/h/Library/Application Support/Jupyter"},
		{"windows", "False", "/roaming/jupyter"}, {"windows", "yes", "/local/Jupyter"},
	} {
		t.Setenv("JUPYTER_PLATFORM_DIRS", c[1])
		if got, err := userDataDir(c[0]); got != c[2] {
			t.Errorf("%v: got %s, %v", c, got, err)
		}
	}
}
