package kernel_test

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"queenslab/notebooks/internal/jupyter/client"
	. "queenslab/notebooks/internal/labtest"
)

func start(t testing.TB, launch client.Launcher) *client.Session {
	t.Helper()
	s, err := client.Start(t.Context(), launch, t.TempDir())
	Check(t, err)
	t.Cleanup(s.Close)
	return s
}

// told is all that a student sees under a cell.
func told(r client.Result) (text string) {
	for _, out := range r.Outputs {
		text += Text(out)
		if out.Traceback != nil {
			text += strings.Join(out.Traceback, "\n") + "\n"
		}
	}
	return text
}

// Each file of an archive is a step: "run ID" with the cell's text, "delete ID", or "want" with
// all that the last run must show. An archive whose name starts with an engine's is for that alone.
func TestCells(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		Check(t, err)
		for _, engine := range Engines {
			if name := filepath.Base(path); strings.HasPrefix(name, engine) || strings.HasPrefix(name, "both") {
				t.Run(engine+"/"+name, func(t *testing.T) {
					t.Parallel()
					play(t, start(t, Engine(t, engine).Command), archive.Files)
				})
			}
		}
	}
}

func play(t *testing.T, s *client.Session, steps []txtar.File) {
	var deleted []string
	for i, step := range steps {
		switch verb, id, _ := strings.Cut(step.Name, " "); verb {
		case "delete":
			deleted = append(deleted, id)
		case "run":
			result, err := s.ExecuteEdit(t.Context(), client.Edit{Cell: id, Deleted: deleted}, string(step.Data), 3*time.Minute)
			Check(t, err)
			deleted = nil
			got, want := told(result), ""
			if i+1 < len(steps) && strings.HasPrefix(steps[i+1].Name, "want") {
				want = string(steps[i+1].Data)
				if steps[i+1].Name == "want among it" && strings.Contains(got, strings.TrimSpace(want)) {
					continue
				}
			}
			if got != want {
				t.Errorf("step %d, %s:\n%s\nshows\n%s\nwant\n%s", i+1, step.Name, step.Data, got, want)
			}
		}
	}
}
