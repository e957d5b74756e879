package e2e

import (
	"archive/zip"
	"encoding/csv"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
)

func zipped(t *testing.T, files map[string]string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.Create(name)
		Check(t, err)
		_, err = w.Write([]byte(files[name]))
		Check(t, err)
	}
	Check(t, archive.Close())
	return data.String()
}

// answered returns a worksheet with the master's text in the cells of these ids.
func answered(t *testing.T, worksheet, master string, ids ...string) string {
	nb := Parse(t, worksheet)
	for _, c := range Parse(t, master).Cells {
		if at := slices.IndexFunc(nb.Cells, func(own *ipynb.Cell) bool { return own.ID == c.ID }); slices.Contains(ids, c.ID) {
			nb.Cells[at] = c
		}
	}
	return string(nb.Marshal())
}

// byColumn reads a table, and returns each row's fields by the value in one column.
func byColumn(t *testing.T, text, key string) map[string]map[string]string {
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	Check(t, err)
	table := map[string]map[string]string{}
	for _, row := range rows[1:] {
		fields := map[string]string{}
		for i, heading := range rows[0] {
			fields[heading] = row[i]
		}
		table[fields[key]] = fields
	}
	return table
}

// The student with the id 1 has everything right. 2 is late, has only the genotype, and hands in two
// files. 3 hands in a PDF, and 4 nothing. Each gradebook is as some spreadsheet saves it.
func TestFromAMasterToEachGradebook(t *testing.T) {
	t.Parallel()
	master := Read(t, "teachers/twelve-queens.ipynb")
	teacher := NewUser(t)
	teacher.Write("master.ipynb", master)
	Contains(t, Must(t, teacher.Queenslab("worksheet", "--assignment", "master.ipynb", "sheet.ipynb")), "all 18 automatic marks")
	blank := teacher.Read("sheet.ipynb")
	whole := answered(t, blank, master, "genotype", "mutate", "crossover", "worst", "insertion")
	const genotype = "func RandomGenotype(n int) []int { g := rand.Perm(n); g[slices.Index(g, 0)] = n; return g }"
	western, err := charmap.Windows1252.NewEncoder().String("sep=;\r\nStudent;ID;SIS Login ID;Section;Quiz (7);Twelve queens by evolution (8);Final Score\r\n" +
		";;;;;Manual Posting;\r\n    Points Possible;;;;10,00;20,00;(read only)\r\n" +
		"Öne, S;1;s1;A;7,50;;75\r\nTwo, S;2;s2;A;;;\r\nThree, S;3;s3;A;;;\r\nFour, S;4;s4;A;;;\r\n;;;;;;\r\n")
	Check(t, err)
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(
		"Last Name\tFirst Name\tUsername\tTotal [Total Pts: up to 20 Score] |5\tQueens [Total Pts: 20 Score] |8\r\n" +
			"Öne\tS\t1\t\t\r\nTwo\tS\ts_2\t\tNeeds Grading\r\nThree\tS\t3\t\t\r\nFour\tS\t4\t\t\r\n")
	Check(t, err)
	for name, c := range map[string]struct {
		archive           map[string]string
		gradebook         string
		flags             []string
		key, column, late string
		ids               [4]string // in the gradebook
		marks             [3]string // of 1 before and after the essay's mark, and of 2
	}{
		"Canvas": {map[string]string{
			"önes_1_90_sheet.ipynb": blank, "önes_1_101_sheet-1.ipynb": whole, "önes_1_102_3-operators.ipynb": "a lesson",
			"twos_LATE_2_103_sheet.ipynb": blank, "twos_LATE_2_104_a.go": genotype, "threes_3_105_sheet.pdf": "%PDF",
		}, western, nil, "ID", "Twelve queens by evolution (8)", "late", [4]string{"1", "2", "3", "4"}, [3]string{"18", "19.5", "5"}},
		"Moodle": {map[string]string{
			"S Öne_1_assignsubmission_file/sheet.ipynb.txt": whole, "__MACOSX/S Öne_1_assignsubmission_file/._sheet.ipynb": "",
			"S Two_2_assignsubmission_file_/work.zip":   zipped(t, map[string]string{"../../a.go": genotype, "sheet.ipynb": blank}),
			"S Three_3_assignsubmission_file_sheet.pdf": "%PDF",
		}, "\ufeffIdentifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n" +
			"Participant 1,S Öne,Submitted for grading,,100.00,-\nParticipant 2,S Two,Submitted for grading - 1 hour 1 min late,,100.00,-\n" +
			"Participant 3,S Three,Submitted for grading,,100.00,-\nParticipant 4,S Four,No submission,,100.00,-\n",
			nil, "Identifier", "Grade", "1 hour 1 min late", [4]string{"Participant 1", "Participant 2", "Participant 3", "Participant 4"}, [3]string{"90", "97.5", "25"}},
		"Blackboard": {map[string]string{
			"Queens_001_attempt_2026-03-01-09-00-00_a.go": genotype, "Queens_001_attempt_2026-03-01-17-00-00_sheet.ipynb": whole,
			"Queens_s_2_attempt_2026-03-01-18-00-01.txt":  "Name: S Two (s_2)\r\nAssignment: Queens\r\n",
			"Queens_s_2_attempt_2026-03-01-18-00-01_a.go": genotype, "Queens_s_2_attempt_2026-03-01-18-00-01_sheet.ipynb": blank,
			"Queens_3_attempt_2026-03-01-09-00-00_sheet.pdf": "%PDF",
		}, wide, []string{"--column", "queens", "--due", "2026-03-01 17:00"}, "Username", "Queens [Total Pts: 20 Score] |8", "1 h 1 min late", [4]string{"001", "s_2", "3", "4"}, [3]string{"18", "19.5", "5"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := NewUser(t)
			u.Write("master.ipynb", master)
			u.Write("class.zip", zipped(t, c.archive))
			u.Write("book.csv", c.gradebook)
			mark := func(class, first string) string {
				said := Must(t, u.Queenslab(append([]string{"grade", class, "--assignment", "master.ipynb", "--csv", "marks.csv", "--gradebook", "book.csv"}, c.flags...)...))
				book := byColumn(t, u.Read("book-filled.csv"), c.key)
				for i, want := range []string{first, c.marks[2], "", ""} {
					if row := book[c.ids[i]]; row == nil || row[c.column] != want {
						t.Fatalf("%s: want %q in:\n%s\n%s", c.ids[i], want, u.Read("book-filled.csv"), said)
					}
				}
				Contains(t, said, "handed in by:\n    ", "Four", "nothing could be marked, for:\n    ", c.late, "marked together", "passed over: sheet.pdf")
				Contains(t, u.Read("book-filled.csv"), "Öne")
				return said
			}
			Contains(t, mark("class.zip", c.marks[0]), "until you mark them: 1.")
			if rows := byColumn(t, u.Read("marks.csv"), "total"); len(rows) != 3 || rows["5"]["late"] != c.late || rows["18"]["late"] != "" || rows["0"]["final"] != "" {
				t.Errorf("got:\n%s", u.Read("marks.csv"))
			}
			// The teacher marks the essay, and marks again from the unpacked folder.
			u.Write("marks.csv", strings.Replace(u.Read("marks.csv"), ",3,,18,", `,3,"1,5",18,`, 1))
			for name, text := range c.archive {
				u.Write("class/"+name, text)
			}
			if said := mark("class", c.marks[1]); strings.Contains(said, "until you mark") || strings.Contains(said, "your marks are from") {
				t.Errorf("the essay has its mark:\n%s", said)
			}
			Contains(t, u.Read("marks.csv"), ",3,1.5,18,,19.5,", "same code as: the model answer")
			if u.Read("book.csv") != c.gradebook {
				t.Error("the export was changed")
			}
		})
	}
}

func TestGradescopeAlwaysHasAResult(t *testing.T) {
	t.Parallel()
	const scope = `var Predictions = []string{"test spam", "nonlocal spam", "nonlocal spam", "global spam"}`
	for name, c := range map[string]struct {
		files map[string]string
		score float64
		says  string
	}{
		"two files": {map[string]string{"a.go": scope, "homework.ipynb": blankWorksheet(t)}, 2, "marked together: a.go, homework.ipynb"},
		"a zip":     {map[string]string{"work.zip": zipped(t, map[string]string{"work/a.go": scope, "Queens.java": ""})}, 2, "passed over: Queens.java"},
		"a cut zip": {map[string]string{"work.zip": "PK"}, 0, "work.zip (it is not a whole zip archive)"},
		"a PDF":     {map[string]string{"work.pdf": "%PDF"}, 0, "passed over: work.pdf\n\nHand in your worksheet"},
		"nothing":   {map[string]string{".DS_Store": ""}, 0, "there is no .ipynb or .go file"},
		"no master": {nil, 0, "this 0 is not your mark"},
	} {
		u := NewUser(t)
		for name, text := range c.files {
			u.Write("submission/"+name, text)
		}
		if cmd := u.Queenslab("grade", "submission", "--gradescope", "results.json"); c.files != nil {
			Must(t, cmd)
		} else {
			cmd.Args = append(cmd.Args, "--assignment", "lost.ipynb")
			Fails(t, cmd)
		}
		var results struct {
			Score  *float64
			Output string
		}
		if Check(t, json.Unmarshal([]byte(u.Read("results.json")), &results)); results.Score == nil || *results.Score != c.score || !strings.Contains(results.Output, c.says) {
			t.Errorf("%s: got %s", name, u.Read("results.json"))
		}
	}
}
