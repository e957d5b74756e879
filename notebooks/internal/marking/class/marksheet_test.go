package class_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/marktest"
)

// inClassroom moves to a folder with a master of one essay, which takes no time to mark.
func inClassroom(t *testing.T) (folder string) {
	folder = t.TempDir()
	t.Chdir(folder)
	Check(t, os.WriteFile("master.ipynb", marktest.Notebook("--- text\n<!-- ESSAY why 9 -->\nWhy?").Marshal(), 0o600))
	return folder
}

type line = map[string]string

// grade returns the marks sheet's lines by their files' names.
func grade(t *testing.T, path string) map[string]line {
	t.Helper()
	Check(t, marktest.Grade([]string{path, "--csv", "marks.csv"}, io.Discard, io.Discard))
	lines := map[string]line{}
	for _, fields := range sheetLines(t) {
		if name := filepath.Base(fields["file"]); lines[name] == nil {
			lines[name] = fields
		} else {
			t.Fatalf("%s has two lines in:\n%s", name, Read(t, "marks.csv"))
		}
	}
	return lines
}

// resave writes the marks sheet as some spreadsheet would, after its rows were sorted and its columns moved.
func resave(t *testing.T, random *rand.Rand, lines map[string]line) {
	names := slices.Sorted(maps.Keys(lines))
	headings := slices.Sorted(maps.Keys(lines[names[0]]))
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	random.Shuffle(len(headings), func(i, j int) { headings[i], headings[j] = headings[j], headings[i] })
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = []rune(",;\t")[random.IntN(3)], random.IntN(2) == 0
	rows := [][]string{headings}
	for _, name := range names {
		var row []string
		for _, heading := range headings {
			field := lines[name][heading]
			if w.Comma == ';' && (heading == "why" || heading == "final") {
				field = strings.Replace(field, ".", ",", 1)
			}
			row = append(row, field)
		}
		rows = append(rows, row)
	}
	Check(t, w.WriteAll(append(rows, make([]string, len(headings)))))
	encodings := []encoding.Encoding{unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)}
	data, err := encodings[random.IntN(len(encodings))].NewEncoder().Bytes(text.Bytes())
	Check(t, err)
	Check(t, os.WriteFile("marks.csv", data, 0o600))
}

func TestWhatTheTeacherTypedSurvivesASpreadsheet(t *testing.T) {
	names := []string{"Müller.go", "Möller.go", "=a.go", "007.go", "7.go", `say "hi", bo.go`, "x;y.go"}
	texts := []string{"", "Good", "très bien; 2,5", `a "quote"`, "two\nlines", "007", "- too short"}
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 20))
		folder := inClassroom(t)
		Check(t, os.Mkdir("class", 0o700))
		for _, name := range names {
			Check(t, os.WriteFile(filepath.Join("class", name), []byte("const Why = `Because.`"), 0o600))
		}
		lines, typed := grade(t, "class"), map[string]line{}
		for range 3 {
			for _, name := range names {
				typed[name] = line{"why": fmt.Sprint(float64(random.IntN(19)) / 2), "comment": texts[random.IntN(len(texts))], "tutor": texts[random.IntN(len(texts))]}
				maps.Copy(lines[name], typed[name])
			}
			resave(t, random, lines)
			lines = grade(t, []string{"class", "./class/", filepath.Join(folder, "class"), "class/../class"}[random.IntN(4)])
			for name, want := range typed {
				for heading, field := range want {
					if got := strings.TrimPrefix(lines[name][heading], "'"); got != field || lines[name]["final"] != want["why"] {
						t.Fatalf("seed %d: the %s of %s was %q, and its line is now %q", seed, heading, name, field, lines[name])
					}
				}
			}
		}
	}
}

func TestNamesInAnOldCodePageStayApart(t *testing.T) {
	archive := Read(t, "testdata/old-names.zip")
	inClassroom(t)
	Check(t, os.WriteFile("class.zip", []byte(archive), 0o600))
	lines := grade(t, "class.zip")
	if len(lines) != 2 || lines["Müller.go"] == nil || lines["Möller.go"] == nil {
		t.Fatalf("got %q", lines)
	}
	lines["Möller.go"]["why"] = "3"
	resave(t, rand.New(rand.NewPCG(1, 1)), lines)
	lines = grade(t, "class.zip")
	if lines["Möller.go"]["final"] != "3" || lines["Müller.go"]["final"] != "0" {
		t.Errorf("got %q", lines)
	}
}
