package grade

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"queenslab/notebooks/internal/assignment"
	. "queenslab/notebooks/internal/labtest"
)

var sample = &assignment.Assignment{Title: "HW", Checks: []assignment.Check{{Name: "f", Marks: 7}}, Essays: []assignment.Essay{{Name: "why", Marks: 3}}}

func classOf(paths ...string) []*Submission {
	var files []file
	for _, path := range paths {
		files = append(files, onDisk(path, false))
	}
	class, _ := byStudent(files)
	return class
}

// marked gives everyone 5.
func marked(class []*Submission) (rows []Row) {
	for _, s := range class {
		r := Row{Submission: s, Result: sample.Blank("")}
		r.Unread, r.Notes, r.Questions[0].Marks = false, nil, 5
		rows = append(rows, r)
	}
	return rows
}

func written(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "a.csv")
	Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func TestWhoseFileItIs(t *testing.T) {
	for paths, want := range map[string]string{
		"de_la_a_7_10_b_1_2_c.go|a_LATE_8_11_hw.ipynb|b_9_text.html": "[7 de_la_a  1 8 a late 1 9 b  1]",
		"LATE_anon_aB3xY_10_hw.ipynb":                                "[anon_aB3xY  late 1]",
		"a_7_10_part-1.go|a_7_11_part-2.go":                          "[7 a  2]",
		"a_LATE_7_10_hw.ipynb|a_7_9_hw-1.ipynb":                      "[7 a late 1]",
		"hw_2024_3_ann.go|hw_2024_3_bob.go":                          "[]",
		"hw_2024_03_ann.go|hw_2024_04_bob.go":                        "[]",
		"queens_8_1_try.go|ann.go|bob.go":                            "[]",
		"A B_7_assignsubmission_file/x/a.go":                         "[7 A B  1]",
		"HW_1_s7_poging_2026-03-01-09-00-00_a_b.go":                  "[s7   1]",
	} {
		var got []any
		for _, s := range classOf(strings.Split(paths, "|")...) {
			got = append(got, fmt.Sprint(s.ID, " ", s.Name, " ", s.Late, " ", len(s.files)))
		}
		if fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, want %s", paths, got, want)
		}
	}
}

func TestFeedbackStaysInItsFolder(t *testing.T) {
	names := FeedbackNames([]*Submission{{Platform: blackboard, Name: "../..", ID: `..\a:b`}, {Path: "x/A.go"}, {Path: "x/a.go"}})
	if want := "[.._.._.._a_b.txt A.go.txt a.go-2.txt]"; fmt.Sprint(names) != want {
		t.Errorf("got %v, want %s", names, want)
	}
}

func TestWhatTheTeacherTypedLasts(t *testing.T) {
	text := "comment;id;file;why;adjustment\r=1+1;7.0;a_7_9_hw.go;2,5;-1\r;;gone.go;1;\r;;untouched.go;;\r"
	const want = `file,student,f,why,total,adjustment,final,id,late,notes,"comment"
"a_7_10_hw.go","a",5,2.5,5,-1,6.5,"7","","your marks are from an earlier attempt","'=1+1"
"gone.go",,,1,,,,,,"not in the last marking",
`
	for range 2 {
		l, err := ReadLedger(written(t, text), sample)
		Check(t, err)
		table, _ := l.Merge(marked(classOf("a_7_10_hw.go")))
		if text = string(table); text != want {
			t.Errorf("got:\n%s", text)
		}
	}
	for row, want := range map[string]string{"a.go,4,": "a mark from 0 to 3", "a.go,,x": "must be a number", "a.go,1,5,": "more fields"} {
		if _, err := ReadLedger(written(t, "file,why,adjustment\n"+row), sample); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", row, err, want)
		}
	}
}

func TestGradebooks(t *testing.T) {
	const fromCanvas, fromMoodle = "a_7_10_hw.go", "Red_7_assignsubmission_file_hw.go"
	for _, c := range []struct{ file, book, column, want string }{
		{fromCanvas, "Student,ID,Section,X (1),Y (2)\nA,7,s,,", "", "name one of these with --column:\n    X (1)\n    Y (2)"},
		{fromCanvas, "LastName,FirstName,ID,Section,X (1),Y (2)\nA,B,7,s,1,2", "y", "A,B,7,s,1,5\nThe column has no maximum, so the marks are out of 10.An earlier mark is replaced for:\n    A B (7)"},
		{fromCanvas, "Student,ID,Section,X (1)\nA,7,s,EX", "", "A,7,s,EX\n"},
		{fromCanvas, "Student,ID,Section,X (1)\nA,8,s,", "", "no line for:\n    " + fromCanvas},
		{fromCanvas, "Student,ID,Section,X (1)\nPoints Possible,,,NaN\nA,7,s,", "", "not a number"},
		{fromCanvas, "Identifier,Full name,Grade,Maximum Grade\nParticipant 7,A,,10", "", "is from Moodle, but no submission"},
		{fromMoodle, "Identifier,Full name,Grade,Maximum Grade\n", "", "lists no students"},
		{fromMoodle, "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 7,A,Blue,,10\nParticipant 8,B,Red,,10\nParticipant 9,C,Red,,10", "", "Blue,,10\nParticipant 8,B,Red,5,10\nParticipant 9,C,Red,5,10"},
		{fromMoodle, "ID;Name;Bewertung;Bestwertung\nTeilnehmer/in7;A;;15,00", "Bewertung", "A,7.5,15.00"},
		{fromMoodle, "PK\x03\x04\x00", "", "save it as CSV"},
	} {
		class := classOf(c.file)
		g, err := ReadGradebook(written(t, c.book), c.column, sample, class)
		got := ""
		if err == nil {
			rows := marked(class)
			l, _ := ReadLedger("", sample)
			l.Merge(rows)
			filled, remarks := g.Fill(rows)
			got = string(filled) + strings.Join(remarks, "")
		}
		Contains(t, cmp.Or(got, fmt.Sprint(err)), c.want)
	}
}
