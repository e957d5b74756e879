package class_test

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/marktest"
	"queenslab/notebooks/internal/marking/master"
)

// sheetLines returns every line of the marks sheet, by heading.
func sheetLines(t *testing.T) (lines []line) {
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(Read(t, "marks.csv"), "\ufeff"))).ReadAll()
	Check(t, err)
	for _, row := range rows[1:] {
		fields := line{}
		for i, heading := range rows[0] {
			fields[heading] = row[i]
		}
		lines = append(lines, fields)
	}
	return lines
}

// Students hand in again, files take each other's names, and some are missing from a download.
// Each essay says who wrote it, which shows whose feedback a file is.
func TestATypedMarkReachesItsOwnStudentOrNobody(t *testing.T) {
	const students = 6
	delivered := 0
	for seed := range uint64(25) {
		random := rand.New(rand.NewPCG(seed, 28))
		inClassroom(t)
		names, attempts := make([]string, students), make([]int, students)
		for i := range names {
			names[i] = []string{"", "Wang Wei", fmt.Sprint("Student ", i), fmt.Sprint("Student ", i)}[random.IntN(4)]
		}
		isOnCanvas := seed%5 == 0
		download := func(round int) (folder string) {
			folder = []string{"in", "in", "late"}[random.IntN(3)]
			Check(t, errors.Join(os.RemoveAll(folder), os.RemoveAll("feedback"), os.Mkdir(folder, 0o700)))
			for place, who := range random.Perm(students) {
				if round > 0 && place > 0 && random.IntN(4) == 0 {
					continue
				}
				attempts[who] += random.IntN(4) / 3
				file := fmt.Sprintf("work (%d).go", place)
				if isOnCanvas {
					file = fmt.Sprintf("%c_%d_%d_work.go", 'a'+who, who+1, 100*(who+1)+attempts[who])
				}
				work := fmt.Sprintf("const Student = %q\nconst Why = `By author%d, attempt %d.`", names[who], who, attempts[who])
				Check(t, os.WriteFile(filepath.Join(folder, file), []byte(work), 0o600))
			}
			return folder
		}
		author := regexp.MustCompile(`author(\d)`)
		folder := download(0)
		lines := grade(t, folder)
		for name, l := range lines {
			who := author.FindStringSubmatch(Read(t, filepath.Join(folder, name)))[1]
			l["why"], l["comment"] = who, "For reader"+who
		}
		resave(t, random, lines)
		for round := 1; round <= 4; round++ {
			var said strings.Builder
			Check(t, marktest.Grade([]string{download(round), "--csv", "marks.csv"}, io.Discard, &said))
			above, _ := filepath.Glob("feedback/*.txt")
			below, _ := filepath.Glob("feedback/*/*.txt")
			reached := map[string]bool{}
			for _, path := range append(above, below...) {
				text := Read(t, path)
				who := author.FindStringSubmatch(text)[1]
				reached[who] = strings.Contains(text, "For reader")
				if isOwn := strings.Contains(text, "For reader"+who) && strings.Contains(text, "for why: "+who+"/9"); reached[who] && !isOwn {
					t.Fatalf("seed %d, round %d: a student got another's mark:\n%s\n%s", seed, round, text, Read(t, "marks.csv"))
				}
			}
			for who := range students {
				typed := slices.DeleteFunc(sheetLines(t), func(l line) bool { return l["comment"] != fmt.Sprint("For reader", who) })
				switch {
				case len(typed) != 1:
					t.Fatalf("seed %d, round %d: student %d has %d typed lines in:\n%s", seed, round, who, len(typed), Read(t, "marks.csv"))
				case reached[fmt.Sprint(who)]:
					delivered++
				case !strings.Contains(typed[0]["notes"], "not in the last marking") || !strings.Contains(said.String(), "go to nobody"):
					t.Fatalf("seed %d, round %d: nothing says that the line %q went to nobody:\n%s", seed, round, typed[0], &said)
				}
			}
		}
	}
	t.Logf("%d of %d typed lines reached their student", delivered, 25*4*students)
	if delivered < 25*students { // or withholding everything would pass
		t.Errorf("only %d typed lines reached their student", delivered)
	}
}

const essayMaster = "--- text title\n# Week 4\n--- code name\nconst Student = \"\"\n" +
	"--- text think\nThink.\n\n<!-- BEGIN SOLUTION -->\nNo marks.\n<!-- END SOLUTION -->\n" +
	"--- text why\n<!-- ESSAY why 2 -->\n## Why?\n\n```go\nfor {\n}\n```\n\n| a | b |\n|---|---|\n" +
	"--- text how\n<!-- ESSAY how 2 -->\nHow?\n--- text end\n## The end"

func TestEveryWordThatAStudentAddsReachesTheReport(t *testing.T) {
	forms := []string{
		"@", "# @", "## @", "```go\nfor {\n\t@()\n}\n```", "```@", "<!-- @ -->", "List<@>", "<script>@</script>", "<p hidden>@</p>", "[@]: x",
		"[a](@)", "![@](x.png)", "| 1 | 2 | @ |", "$@^2$", "// @", "var @ = 1", "%%\n@", "## The end\n@", "1. @", "<textarea>@", "<!-- ESSAY @ 2 -->",
	}
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 28))
		t.Chdir(t.TempDir())
		nb := marktest.Notebook(essayMaster)
		m, err := master.Read(nb)
		Check(t, err)
		sheet := m.Worksheet()
		var words []string
		for i := range 8 {
			words = append(words, fmt.Sprintf("word%c", 'A'+i))
			added := strings.ReplaceAll(forms[random.IntN(len(forms))], "@", words[i])
			at := random.IntN(len(sheet.Cells))
			if c := sheet.Cells[at]; random.IntN(2) == 0 {
				lines := strings.Split(c.Source, "\n")
				lines = slices.Insert(lines, random.IntN(len(lines)+1), added)
				sheet.Cells[at] = ipynb.NewCell(c.Type, c.ID, strings.Join(lines, "\n"), nil)
			} else {
				kind := []string{"markdown", "code", "raw"}[random.IntN(3)]
				sheet.Cells = slices.Insert(sheet.Cells, at+random.IntN(2), ipynb.NewCell(kind, words[i], added, nil))
			}
		}
		Check(t, errors.Join(os.WriteFile("master.ipynb", nb.Marshal(), 0o600), os.WriteFile("ann.ipynb", sheet.Marshal(), 0o600)))
		Check(t, marktest.Grade([]string{"ann.ipynb", "--report", "report.html"}, io.Discard, io.Discard))
		page, err := html.Parse(strings.NewReader(Read(t, "report.html")))
		Check(t, err)
		shown := ""
		for n := range page.Descendants() {
			if n.Type == html.TextNode {
				shown += n.Data
			} else if n.Type == html.ElementNode && n.Data == "script" {
				t.Errorf("seed %d: the report has a script", seed)
			}
		}
		for _, word := range words {
			if !strings.Contains(shown, word) {
				t.Fatalf("seed %d: %s is missing from the report of:\n%s", seed, word, sheet.Marshal())
			}
		}
	}
}
