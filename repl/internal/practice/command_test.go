package practice

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"queenslab/repl/scope/drill"
)

func run(t *testing.T, c Command, typed string) string {
	t.Helper()
	var out strings.Builder
	if err := c.run(t.Context(), strings.NewReader(typed), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestASitting(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	c := Command{Seed: new(uint64(5)), Count: new(3), JSON: true}
	var drills []drill.Drill
	if err := json.Unmarshal([]byte(run(t, c, "")), &drills); err != nil || len(drills) != 3 {
		t.Fatal(drills, err)
	}
	c.JSON = false
	mistake := drills[1].Mistakes[0]
	said := run(t, c, "\n"+drills[0].Output+strings.ReplaceAll(mistake.Output, "\n", " ")+"\nS\n\nn\n77\n\n\n")
	for _, want := range []string{"Right.", mistake.Sentence, "Enter takes a step", "you have “77”", "0 of 3  " + mistake.Name} {
		if !strings.Contains(strings.ReplaceAll(said, "\n", " "), want) {
			t.Errorf("want %q in:\n%s", want, said)
		}
	}
	var kept drill.Progress
	if err := load(&kept); err != nil || !kept[mistake.Name].Shown {
		t.Errorf("kept %v: %v", kept, err)
	}
}

func TestValuesThatAreRunTogether(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	// These print 0 2 5, [3 1] and 3 33 33 82 2.
	said := run(t, Command{Seed: new(uint64(1)), Count: new(3)}, "025\n\n[31]\n\n33333822\n\n3 33 33 82 2\n")
	if strings.Count(said, "Right.") != 3 || strings.Count(said, "Type just the values") != 1 {
		t.Error(said)
	}
}

func TestProseFitsANarrowTerminal(t *testing.T) {
	if got := wrapped("It is a copy, so “b” stays.", 13); got != "It is a copy,\nso “b” stays.\n" {
		t.Errorf("got %q", got)
	}
}

func TestProgressOfFormat1OpensAndOthersAreLeftAlone(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	path, _ := filePath()
	for content, want := range map[string]string{
		`{"format": 1, "ideas": {"a slice is copied": {"streak": 3, "shown": true}}}`: "firm on 1 of",
		`{"format": 2, "ideas": []}`: "firm on 0 of",
		`{"form`:                     "firm on 0 of",
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		said := run(t, Command{}, "q\n")
		after, _ := os.ReadFile(path)
		if !strings.Contains(said, want) || strings.Contains(want, "0") && string(after) != content {
			t.Errorf("%s became %s, and gave:\n%s", content, after, said)
		}
	}
}

func TestPaperKeepsItsKeyApart(t *testing.T) {
	c := Command{Paper: filepath.Join(t.TempDir(), "week 3"), Students: 3, Count: new(2)}
	run(t, c, "")
	sheets, _ := os.ReadFile(filepath.Join(c.Paper, "sheets.html"))
	key, _ := os.ReadFile(filepath.Join(c.Paper, "key.html"))
	if strings.Count(string(sheets), "package main") != 6 || strings.Contains(string(sheets), "<b>") || !strings.Contains(string(key), "<th>3.2<td><b>") {
		t.Errorf("got:\n%s\n%s", sheets, key)
	}
	if err := c.run(t.Context(), nil, nil); err == nil || !strings.Contains(err.Error(), "already there") {
		t.Errorf("a second time gives %v", err)
	}
}
