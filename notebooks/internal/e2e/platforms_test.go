package e2e

import (
	"archive/zip"
	"encoding/csv"
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
)

func zipped(t testing.TB, files map[string]string) string {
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

// The scripts of package class have every platform. This takes a real master through the real commands.
func TestFromAMasterToAGradebook(t *testing.T) {
	t.Parallel()
	master, u := Read(t, "teachers/twelve-queens.ipynb"), NewUser(t)
	u.Write("master.ipynb", master)
	Contains(t, Must(t, u.Queenslab("worksheet", "--assignment", "master.ipynb", "sheet.ipynb")), "all 18 automatic marks")
	blank := u.Read("sheet.ipynb")
	u.Write("class.zip", zipped(t, map[string]string{
		"önes_1_90_sheet.ipynb":        blank,
		"önes_1_101_sheet-1.ipynb":     answered(t, blank, master, "genotype", "mutate", "crossover", "worst", "insertion"),
		"önes_1_102_3-operators.ipynb": "a lesson",
		"twos_LATE_2_103_sheet.ipynb":  blank,
		"twos_LATE_2_104_a.go":         "func RandomGenotype(n int) []int { g := rand.Perm(n); g[slices.Index(g, 0)] = n; return g }",
	}))
	western, err := charmap.Windows1252.NewEncoder().String("sep=;\r\nStudent;ID;Section;Quiz (7);Twelve queens by evolution (8)\r\n" +
		"    Points Possible;;;10,00;20,00\r\nÖne, S;1;A;7,50;\r\nTwo, S;2;A;;\r\n;;;;\r\n")
	Check(t, err)
	u.Write("book.csv", western)
	said := Must(t, u.Queenslab("grade", "class.zip", "--assignment", "master.ipynb", "--csv", "marks.csv", "--gradebook", "book.csv", "--return", "back.zip", "--report", "report.html"))
	Contains(t, said, "Marked code is contained", "same code as: the model answer", "until you mark them: 1.", "Wrote back.zip")
	Contains(t, u.Read("book-filled.csv"), "\"Öne, S\",1,A,18\n\"Two, S\",2,A,5\n")
	Contains(t, u.Read("report.html"), "All the code is the model answer")
}
