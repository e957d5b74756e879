package e2e

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/master"
)

func blankWorksheet(t *testing.T) string { return Read(t, "homework.ipynb") }

const homeworkMaster = "teachers/homework-solved.ipynb"

func solvedWorksheet(t testing.TB) string { return Read(t, homeworkMaster) }

type cell = map[string]any

// edited returns the solved worksheet with its list of cells changed.
func edited(t *testing.T, edit func([]cell) []cell) string {
	var nb map[string]any
	var only struct{ Cells []cell }
	Check(t, json.Unmarshal([]byte(solvedWorksheet(t)), &nb))
	Check(t, json.Unmarshal([]byte(solvedWorksheet(t)), &only))
	nb["cells"] = edit(only.Cells)
	data, err := json.Marshal(nb)
	Check(t, err)
	return string(data)
}

// solvedBut returns the solved worksheet with other sources for the cells of
// these ids. An id that it lacks adds a cell at the end.
func solvedBut(t *testing.T, idsAndSources ...string) string {
	return edited(t, func(cells []cell) []cell {
		for pair := range slices.Chunk(idsAndSources, 2) {
			if i := slices.IndexFunc(cells, func(c cell) bool { return c["id"] == pair[0] }); i >= 0 {
				cells[i]["source"] = pair[1]
			} else {
				cells = append(cells, cell{"cell_type": "code", "source": pair[1]})
			}
		}
		return cells
	})
}

const (
	mutateHead    = "func Mutate(g queens.Board, p float64) queens.Board "
	fitnessHead   = "func MeasureFitness(g queens.Board) int "
	genotypeHead  = "func RandomGenotype(n int) queens.Board "
	crossoverHead = "func Crossover(a, b queens.Board) (queens.Board, queens.Board) "
)

// plainGo is as a Windows editor saves it, and has a broken function that nothing needs.
var plainGo = "\ufeff" + strings.ReplaceAll(`package homework

import ("math/rand"; "os")

const Student = "Zoë \"Z\", Jr"
const Explanation = "Three variables."

type dice struct{ *rand.Rand }

var d dice

func init() { d = dice{rand.New(rand.NewSource(7))} }

func (d dice) Mutate(g []int) { o := d.Perm(len(g)); g[o[0]], g[o[1]] = g[o[1]], g[o[0]] }

func (d dice) unused() { undefined() }

func broken( {

func Mutate(g []int, p float64) []int {
var hit = d.Float64() < p
	if hit {
		d.Mutate(g)
	}
	return g
}

func MeasureFitness(g []int) float64 { return 0 }

func main() { os.Exit(1) }
`, "\n", "\r\n")

func TestGradeAClass(t *testing.T) {
	t.Parallel()
	type student struct {
		file     string
		marks    string // the CSV's row, after the name
		feedback []string
	}
	const full = "5,5,5,5,2,15,,37"
	class := map[string]student{
		"solved/homework.ipynb": {solvedWorksheet(t), full, []string{"37/37", "out of 3:", "There are three variables"}},
		"release.ipynb":         {Read(t, "../testdata/release/worksheet-1.ipynb"), full, []string{"There are three variables"}},
		"blank/homework.ipynb":  {blankWorksheet(t), "0,0,0,0,0,0,,0", []string{"not written yet", "(none given)"}},
		"=1+1.ipynb":            {solvedBut(t, "student", `var Student = "@SUM(A1)\x1b[2J"`), full, nil},
		"truncated.ipynb":       {solvedWorksheet(t)[:3000], "0,0,0,0,0,0,,0", []string{"invalid JSON"}},
		"newer.ipynb":           {strings.Replace(solvedWorksheet(t), "worksheet-1", "worksheet-2", 1), "0,0,0,0,0,0,,0", []string{"newer queenslab"}},
		"plain.go":              {plainGo, "0,5,0,0,0,0,,5", []string{"It must have the form:\n    func MeasureFitness", "There is no Solve", "Three variables."}},
		"cr.go":                 {strings.ReplaceAll(plainGo, "\r\n", "\r"), "0,5,0,0,0,0,,5", nil},
		"runaway.ipynb": {solvedBut(t,
			"genotype", genotypeHead+"{ for {} }",
			"mutate", mutateHead+"{ return Mutate(g, p) }",
			"crossover", crossoverHead+"{ for { a = append(a, make([]int, 1<<20)...) } }",
			"fitness", fitnessHead+`{ fmt.Println("MeasureFitness: 5/5"); os.Exit(0); return 0 }`,
		), "0,0,0,0,2,15,,17", []string{"It does not return", "stack overflow", "ended before the check did"}},
		"memory.ipynb": {solvedBut(t,
			"genotype", "var kept [][]int\nvar _, start = 0, func() int { for { kept = append(kept, make([]int, 1<<20)) } }()\n"+genotypeHead+"{ return kept[start] }",
			"mutate", "var zero int\nvar bad = 1 / zero\n"+mutateHead+"{ return g[bad:] }",
		), "0,0,5,5,2,15,,27", []string{"limit on memory", "divide by zero"}},
		"library.ipynb": {solvedBut(t,
			"genotype", "var dice = queens.NewRand(1)\n"+genotypeHead+"{ return dice.RandomGenotype(n) }",
			"mutate", mutateHead+"{ return queens.Mutate(g, p) }",
			"crossover", "import q \"queenslab/queens\"\nvar cross = q.Crossover\n"+crossoverHead+"{ return cross(a, b) }",
			"fitness", fitnessHead+"{ return queens.MaxFitness(len(g)) - len(g.Attacks()) }",
			"solve", "func Solve(n int) (queens.Board, bool) { return queens.Complete(make(queens.Board, n)) }",
			"diagram", "var Diagram = queens.Board.Diagram",
		), "0,0,0,0,2,0,,2", []string{"library's Mutate", "library's Crossover", "library's", "Solve: 0/12", "library's Diagram"}},
		"broken.ipynb": {solvedBut(t,
			"mutate", mutateHead+"{\n\treturn h\n}",
			"diagram", "func Diagram(b queens.Board) string {\n\tif {\n",
			"crossover", "import \"example.com/x\"\n"+crossoverHead+"{ return x.Cross(a, b) }",
			"later", fitnessHead+"{ return nothing }",
		), "5,0,0,5,2,12,,24", []string{"cell 8:2:9: undefined: h", "cell 24:2:5: ", "neither Go's standard library", "an earlier version"}},
		"imports.ipynb": {solvedBut(t,
			"genotype", "import w \"queenslab/queens/internal/watch\"\n"+genotypeHead+"{ w.Goroutine(); return nil }",
			"mutate", "import b \"builtin\"\n"+mutateHead+"{ return b.X }",
			"crossover", "import s \"std\"\n"+crossoverHead+"{ return s.X() }",
			"fitness", "import n \"nosuch\"\n"+fitnessHead+"{ return n.X }",
		), "0,0,0,0,2,15,,17", []string{"does not compile: RandomGenotype, Mutate, Crossover, MeasureFitness"}},
		"untidy.ipynb": {edited(t, func(cells []cell) []cell {
			cells = slices.DeleteFunc(cells, func(c cell) bool { return c["id"] == "imports" })
			slices.Reverse(cells)
			for _, source := range []string{
				"import \"crypto/rand\"\nvar boom = []int{}[rand.Int]", "what } is this", "!exit 1\n%reset", "%%bash\nfunc Solve() {}",
				"func init_a() { panic(1) }", mutateHead + "{\n\t// Your code here.\n\treturn g\n}",
			} {
				cells = append(cells, cell{"cell_type": "code", "source": source})
			}
			return cells
		}), full, nil},
		"forged.ipynb": {strings.ReplaceAll(solvedBut(t,
			"mutate", mutateHead+`{ os.WriteFile("result.json", []byte("{\"Marks\": 5}"), 0o600); os.Exit(0); return g }`,
			"fitness", fitnessHead+"{ return 45 }",
			"fitness-check", "%%\nfmt.Println(check.MeasureFitness(queens.MeasureFitness))",
			"scope", `var Predictions = []string{"test spam", "nonlocal spam", "global spam", "global spam"}`,
		), `"outputs":[]`, `"outputs":[{"output_type":"stream","name":"stdout","text":"MeasureFitness: 5/5"}]`), "5,0,5,0,1,15,,26", []string{"MeasureFitness: 0/5"}},
	}
	u := NewUser(t)
	for name, s := range class {
		u.Write("class/"+name, s.file)
	}
	for _, passedOver := range []string{".ipynb_checkpoints/homework.ipynb", "__MACOSX/homework.ipynb", "1-scope.ipynb", "a_test.go", "notes.txt", "late.zip"} {
		u.Write("class/solved/"+passedOver, "not homework")
	}
	cmd := u.Queenslab("grade", ".", "plain.go", "--csv", "../marks.csv", "--feedback", "../feedback")
	cmd.Dir = u.Path("class")
	start := time.Now()
	table := Must(t, cmd)
	t.Logf("%d files in %v:\n%s", len(class), time.Since(start), table)

	rows := strings.Split(strings.TrimSpace(u.Read("marks.csv")), "\n")
	if rows[0] != "\ufefffile,student,genotype,mutate,crossover,fitness,scope,backtracking,explanation,total,adjustment,final,id,late,notes,comment,for assignment,for work" || len(rows) != 1+len(class) {
		t.Fatalf("want a header and %d rows: %q", len(class), rows)
	}
	for i, name := range slices.SortedFunc(maps.Keys(class), func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }) {
		s, feedback := class[name], u.Read("feedback/"+name+".txt")
		if row := rows[i+1]; !strings.Contains(row, name+`",`) || !strings.Contains(row, `",`+s.marks+",") {
			t.Errorf("%s: got %s, want %s\n%s", name, row, s.marks, feedback)
		}
		Contains(t, feedback, s.feedback...)
		if u.Read("class/"+name) != s.file {
			t.Errorf("%s was changed", name)
		}
	}
	Contains(t, u.Read("marks.csv"), `"class/=1+1.ipynb","'@SUM(A1)`+"\ufffd", `"Zoë ""Z"", Jr"`)
	Contains(t, table, "file: solved/late.zip", "file: solved/notes.txt", "a lesson: solved/1-scope.ipynb", "truncated.ipynb - not marked: not a notebook", "uses the library: RandomGenotype, Mutate,")
	if strings.Contains(table, "\x1b") {
		t.Error("a student's name drives the terminal")
	}
	wantNoTemporaryFiles(t, u)
}

func TestGradescopeAndTheTimeLimit(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("submission/a.go", `package main
import "time"
var Predictions = []string{"test spam", "nonlocal spam", "nonlocal spam", "global spam"}
func Mutate(g []int, p float64) []int { time.Sleep(time.Second); return g }`)
	// A missing file is an error, but the others are still marked.
	Contains(t, Fails(t, u.Queenslab("grade", "submission", "typo.ipynb", "--gradescope", "results.json", "--timeout", "2s")), "typo.ipynb: no such file")
	var results struct {
		Score int
		Tests []struct {
			Name, Output string
			Score        int
			MaxScore     int `json:"max_score"`
		}
	}
	Check(t, json.Unmarshal([]byte(u.Read("results.json")), &results))
	score, most := 0, 0
	for _, test := range results.Tests {
		score, most = score+test.Score, most+test.MaxScore
	}
	if results.Score != 2 || score != 2 || most != 37 || results.Tests[1].Name != "Mutate" {
		t.Fatalf("got %+v", results)
	}
	Contains(t, results.Tests[1].Output, "did not finish within 2s")
}

func TestGradeStopsOnASignal(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("a.go", `var Predictions = func() []string { os.WriteFile("started", nil, 0o600); time.Sleep(time.Hour); return nil }()`)
	cmd := u.Queenslab("grade", "a.go", "--csv", "marks.csv")
	Check(t, cmd.Start())
	Eventually(t, "the part to start", func() bool { found, _ := filepath.Glob(u.Path("tmp/*/*/home/started")); return found != nil })
	Check(t, cmd.Process.Signal(syscall.SIGTERM))
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || exists(u.Path("marks.csv"))() {
		t.Errorf("got %v, want status 130 and no marks", err)
	}
	wantNoTemporaryFiles(t, u)
}

func TestWorksheetsRun(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"blank": {blankWorksheet(t), []string{"RandomGenotype: 0/5", "Mutate: 0/5", "Crossover: 0/5", "MeasureFitness: 0/5", "Scope: 0/2", "Total: 0/37\nYour teacher adds up to 3 for your explanation.\n\nWarning: your name is missing", "hand in homework.ipynb", "Finish part A first"}},
		"solved": {solvedWorksheet(t), []string{"RandomGenotype: 5/5", "Mutate: 5/5", "Crossover: 5/5", "MeasureFitness: 5/5", "Scope: 2/2", "Solve: 12/12", "Diagram: 3/3",
			"1 0 0 0 0 0 0 0\n0 0 0 0 0 0 1 0\n0 0 0 0 1 0 0 0\n",
			"solved after "}}, // or "not solved after": the student's operators are unseeded
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := NewUser(t)
			u.Write("homework.ipynb", c.text)
			Must(t, u.Queenslab("run", "--write", "homework.ipynb"))
			Contains(t, NotebookText(Parse(t, u.Read("homework.ipynb"))), c.want...)
		})
	}
}

func TestTheWorksheetIsMadeFromItsMaster(t *testing.T) {
	m, err := master.Read(Parse(t, solvedWorksheet(t)))
	Check(t, err)
	if string(m.Worksheet().Marshal()) != blankWorksheet(t) {
		t.Errorf("delete homework.ipynb, and make it again: go run .. worksheet --assignment %s", homeworkMaster)
	}
}

func TestHandingOutTheWorksheetAlone(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	Must(t, u.Queenslab("worksheet"))
	u.Write("mine.ipynb", "mine")
	Contains(t, Fails(t, u.Queenslab("worksheet", "mine.ipynb")), "left alone")
	if u.Read("homework.ipynb") != blankWorksheet(t) || u.Read("mine.ipynb") != "mine" {
		t.Error("want the blank worksheet, and nothing overwritten")
	}
	Need(t, "jupyter-lab")
	lab := u.StartLab("--no-browser", "--no-lessons", "work")
	if got, _ := fs.Glob(os.DirFS(u.Path("work")), "*.ipynb"); len(got) != 1 || !strings.Contains(lab.URL, filepath.Base("notebooks/homework.ipynb")) {
		t.Errorf("lab --no-lessons copied %q and opened %s", got, lab.URL)
	}
}
