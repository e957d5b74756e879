package e2e

import (
	"cmp"
	"encoding/base64"
	"flag"
	"fmt"
	"html"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"queenslab/notebooks/internal/ipynb"
	"queenslab/notebooks/internal/jupyter/client"
	. "queenslab/notebooks/internal/labtest"
)

var editSeeds = flag.Int("edit-seeds", 2, "how many messy students to compare with grade, on each engine")

func TestEachCaseGetsItsMarkAndItsNote(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	Check(t, os.CopyFS(u.Path("cases"), os.DirFS("internal/e2e/testdata/marking")))
	Must(t, u.Queenslab("grade", "cases", "--csv", "marks.csv"))
	rows := byColumn(t, u.Read("marks.csv"), "file")
	for _, line := range strings.Split(strings.TrimSpace(Read(t, "internal/e2e/testdata/marking/expected.tsv")), "\n")[1:] {
		c := strings.Split(line, "\t") // file, total, note, feedback, why
		row, feedback := rows["cases/"+c[0]], u.Read("feedback/"+c[0]+".txt")
		delete(rows, "cases/"+c[0])
		if row["total"] != c[1] || !strings.Contains(row["notes"], c[2]) || !strings.Contains(feedback, c[3]) {
			t.Errorf("want %q, and got %v\n%s", c, row, feedback)
		}
	}
	if len(rows) > 0 {
		t.Errorf("nothing is expected of %v", rows)
	}
}

// A student does at random what students do, in a notebook of two small questions.
func TestHandInAgreesWithGradeAfterMessyEdits(t *testing.T) {
	t.Parallel()
	const master = "func %s() int {\n// BEGIN SOLUTION\nreturn %d\n// END SOLUTION\n}"
	const check = "// CHECK %s %d\n%%%%\nif %s() != %[2]d { panic(0) }"
	teacher := NewUser(t)
	teacher.Write("master.ipynb", Notebook(fmt.Sprintf(master, "One", 1), fmt.Sprintf(check, "one", 1, "One"), fmt.Sprintf(master, "Two", 2), fmt.Sprintf(check, "two", 2, "Two")))
	Must(t, teacher.Queenslab("worksheet", "--assignment", "master.ipynb", "--engine", "yaegi"))
	texts := []string{
		"func One() int { return 1 }", "func One() int { return helper() }", "func One() int { return helper() - 1 }\nfunc helper() int { return 2 }", "func One() int { return nothing }",
		"func Two() int { return 2 }", "func Two() int { return One() + 1 }", "func Two() int { return 2 * helper() }\nfunc helper() int { return 1 }", "func Two() int { return 3 }",
		"func Two() int { return utf8.RuneLen('é') }", "func Two() int {", "func helper() int { return 1 }", "func helper() int { panic(1) }", "%rm helper", "%rm Two", "%reset", "%%\nfmt.Println(One())",
	}
	for _, engine := range Engines {
		t.Run(engine, func(t *testing.T) {
			t.Parallel()
			u, seen := NewUser(t), map[string]string{}
			for seed := range *editSeeds {
				random, nb, name := rand.New(rand.NewPCG(uint64(seed), 14)), Parse(t, teacher.Read("homework.ipynb")), fmt.Sprint(seed, ".ipynb")
				s, err := client.Start(t.Context(), func(file string) *exec.Cmd {
					cmd := Engine(t, engine).Command(file)
					cmd.Env = append(cmd.Environ(), "JPY_SESSION_NAME="+u.Path(name))
					return cmd
				}, u.Dir)
				Check(t, err)
				var deleted []string
				run := func(c *ipynb.Cell) string {
					result, err := s.ExecuteEdit(t.Context(), client.Edit{Cell: c.ID, Deleted: deleted}, c.Source, 3*time.Minute)
					Check(t, err)
					c.SetOutputs(result.Count, nil)
					deleted = nil
					return Text(result.Outputs...)
				}
				save := func() { u.Write(name, string(nb.Marshal())) }
				save()
				for step := range 24 {
					at, text := random.IntN(len(nb.Cells)-2), texts[random.IntN(len(texts))] // the last two hand in
					switch action := random.IntN(10); {
					case action < 3:
						nb.Cells = slices.Insert(nb.Cells, at, ipynb.NewCell("code", fmt.Sprint("new", step), text, nil))
						run(nb.Cells[at])
					case action < 6:
						nb.Cells[at] = ipynb.NewCell("code", nb.Cells[at].ID, text, nil)
						run(nb.Cells[at])
					case action == 6: // and forgets to run it
						count := nb.Cells[at].Count
						nb.Cells[at] = ipynb.NewCell("code", nb.Cells[at].ID, text, nil)
						nb.Cells[at].SetOutputs(count, nil)
					case action == 7 && len(nb.Cells) > 3:
						deleted = append(deleted, nb.Cells[at].ID)
						nb.Cells = slices.Delete(nb.Cells, at, at+1)
					case action == 8:
						nb.Cells[0], nb.Cells[at] = nb.Cells[at], nb.Cells[0]
					default:
						run(nb.Cells[at])
					}
					if step%8 == 7 {
						save()
						summary := run(nb.Cells[len(nb.Cells)-1])
						copyName := fmt.Sprintf("class/%d-%d.ipynb", seed, step)
						u.Write(copyName, string(nb.Marshal()))
						seen[copyName] = cmp.Or(regexp.MustCompile(`Total: \d/3`).FindString(summary), summary)
					}
				}
				s.Close()
			}
			Must(t, u.Queenslab("grade", "class", "--csv", "marks.csv", "--assignment", teacher.Path("master.ipynb")))
			totals := map[string]int{}
			for name, row := range byColumn(t, u.Read("marks.csv"), "file") {
				totals[row["total"]]++
				if seen[name] != "Total: "+row["total"]+"/3" {
					t.Errorf("grade gives %s, but the student saw %s of:\n%s", row["total"], seen[name], u.Read(name))
				}
			}
			t.Log("totals:", totals)
			if len(totals) < 2 {
				t.Error("the edits made no difference")
			}
		})
	}
}

func TestHomeworkAtThePrompt(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	Must(t, u.Queenslab("worksheet", "hw.go"))
	u.Write("hw.go", strings.Replace(u.Read("hw.go"), `""`+", // After local", `"test spam", //`, 1))
	prompt := u.Queenslab("repl")
	prompt.Stdin = strings.NewReader(`:load hw.go
func MeasureFitness(g queens.Board) int { return 0 }
func clash(g queens.Board, i, j int) bool { return g[i]-g[j] == i-j }
MeasureFitness(queens.Board{1, 2})
func MeasureFitness(g queens.Board) (n int) { for j := range g { for i := range j { if !clash(g, i, j) { n++ } } }; return }
func clash(g queens.Board, i, j int) bool { d := g[i]-g[j]; return d == 0 || d == i-j || d == j-i }
Predictions = []string{"test spam", "nonlocal spam", "nonlocal spam", "global spam"}
check.MeasureFitness(MeasureFitness)
:save transcript.go
:export exported.go
`)
	Contains(t, Must(t, prompt), "MeasureFitness: 0/5", "MeasureFitness: 5/5")
	Must(t, u.Queenslab("grade", "transcript.go", "exported.go", "hw.go", "--csv", "marks.csv"))
	rows := byColumn(t, u.Read("marks.csv"), "file")
	if rows["transcript.go"]["total"] != "7" || rows["exported.go"]["total"] != "7" || strings.Contains(rows["hw.go"]["notes"], "missing") {
		t.Errorf("got:\n%s\n%s", u.Read("marks.csv"), u.Read("exported.go"))
	}
}

func TestNothingSecretReachesStudents(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("master.ipynb", `{"nbformat": 4, "nbformat_minor": 5, "metadata": {"title": "secret", "widgets": {"state": "secret"}}, "cells": [
{"cell_type": "code", "id": "a", "metadata": {"backup": "secret"}, "outputs": [{"output_type": "stream", "name": "stdout", "text": "secret"}],
 "source": "func F() int {\n// BEGIN SOLUTION\nreturn secretAnswer\n// END SOLUTION\n}\n// BEGIN SOLUTION\nconst secretAnswer = 1\n// END SOLUTION"},
{"cell_type": "code", "id": "b", "source": "// BEGIN HIDDEN TESTS\nfunc secretWant() int { return 1 }\n// END HIDDEN TESTS"},
{"cell_type": "code", "id": "c", "source": "// CHECK f 1\n%%\nfmt.Println(\"public\", F())\n// BEGIN HIDDEN TESTS\nif F() != secretWant() { panic(\"secret\") }\n// END HIDDEN TESTS"},
{"cell_type": "markdown", "id": "d", "attachments": {"a.png": {"image/png": "secretAA"}},
 "source": "<!-- ESSAY why 1 -->\nWhy?\n<!-- BEGIN SOLUTION -->\nsecret ![](attachment:a.png)\n<!-- END SOLUTION -->"}]}`)
	Must(t, u.Queenslab("worksheet", "--engine", "yaegi", "--assignment", "master.ipynb", "a.ipynb"))
	Must(t, u.Queenslab("worksheet", "--engine", "yaegi", "--assignment", "master.ipynb", "a.go"))
	Must(t, u.Queenslab("render", "master.ipynb", "--engine", "yaegi", "-o", "run"))
	Must(t, u.Queenslab("render", "master.ipynb", "--no-run", "-o", "stored"))
	for _, name := range []string{"a.ipynb", "a.go", "run/master.html", "stored/master.html"} {
		text := u.Read(name)
		for _, download := range regexp.MustCompile(`base64,([^"]+)`).FindAllStringSubmatch(text, -1) {
			decoded, _ := base64.StdEncoding.DecodeString(html.UnescapeString(download[1]))
			text += string(decoded)
		}
		if strings.Contains(text, "secret") || !strings.Contains(text, "public") {
			t.Errorf("%s holds:\n%s", name, text)
		}
	}
	Must(t, u.Queenslab("render", "master.ipynb", "--no-run", "--solutions", "-o", "whole"))
	Contains(t, u.Read("whole/master.html"), "secretAnswer")

	// Only the master's checks are believed.
	u.Write("a.ipynb", strings.ReplaceAll(u.Read("a.ipynb"), `return 0\n`, `return 2\n`))
	Must(t, u.Queenslab("grade", "a.ipynb", "--engine", "yaegi", "--assignment", "master.ipynb", "--gradescope", "results.json"))
	Contains(t, u.Read("results.json"), `"score": 0`, "The check stopped", "after_published")
}

func TestHandInInJupyterLab(t *testing.T) {
	t.Parallel()
	Need(t, "jupyter-lab")
	b, u := NewBrowser(t), NewUser(t)
	// Few cells, so that they are all on the screen.
	nb := Parse(t, blankWorksheet(t))
	nb.Cells = slices.DeleteFunc(nb.Cells, func(c *ipynb.Cell) bool { return c.ID != "scope" && c.ID != "hand-in" })
	u.Write("lessons/week 3/mine.ipynb", string(nb.Marshal()))
	// The test needs the notebook to stay unsaved for a while.
	u.Write("jupyter-config/lab/user-settings/@jupyterlab/docmanager-extension/plugin.jupyterlab-settings", `{"autosave": false}`)
	b.Open(u.StartLab("--no-browser", "--engine", "yaegi").NotebookURL("week%203/mine.ipynb"))
	part := func(i int, selector string) string {
		return fmt.Sprintf(`document.querySelectorAll('.jp-Notebook .jp-Cell')[%d].querySelector(%q)`, i, selector)
	}
	handIn := func(condition string) {
		b.Click(part(1, ".jp-InputPrompt"))
		b.Press(kb.Enter, kb.ModifierCtrl)
		b.Await(fmt.Sprintf(`(text => %s)(%s.textContent)`, condition, part(1, ".jp-OutputArea")))
	}
	b.Type(part(0, ".cm-content"), `var Predictions = []string{"test spam", "nonlocal spam", "nonlocal spam", "global spam"}`)
	b.Press(kb.Enter, kb.ModifierCtrl)
	handIn(`text.includes('Save first') && !text.includes('Total')`)
	b.Screenshot("unsaved")
	b.Menu("File", "docmanager:save")
	Eventually(t, "the save", func() bool { return strings.Contains(u.Read("lessons/week 3/mine.ipynb"), `\"test spam\"`) })
	handIn(`text.includes('Total: 2/37') && text.includes('hand in mine.ipynb')`)
}

// Compiled, this Solve earns all 12 marks. How far it gets on the interpreter depends on the machine.
func TestTheInterpreterGivesSlowCodeNoFinalMarkThatIsTooLow(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("slow.go", Read(t, "internal/e2e/testdata/slow-but-right.go"))
	u.Write("endless.go", "func Mutate(g []int, p float64) []int { for {} }")
	u.Write("recursive.go", "func Mutate(g []int, p float64) []int { return Mutate(g, p) }")
	said := Must(t, u.Queenslab("grade", "slow.go", "endless.go", "recursive.go", "--csv", "marks.csv", "--engine", "yaegi"))
	rows := byColumn(t, u.Read("marks.csv"), "file")
	if slow := rows["slow.go"]["final"]; slow != "" && slow != "12" || rows["endless.go"]["final"] != "" || rows["recursive.go"]["final"] != "0" {
		t.Errorf("got:\n%s", u.Read("marks.csv"))
	}
	Contains(t, said, "ran out of time on the interpreter, and so have no final mark")
	Contains(t, u.Read("feedback/endless.go.txt"), "It ran out of time on the interpreter")
}

func TestRenderRemovesAnEarlierPageWithSolutions(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("master.ipynb", Notebook("func F() int {\n// BEGIN SOLUTION\nreturn 7\n// END SOLUTION\n}", "// CHECK f 1\n%%\nF()"))
	u.Write("notes.ipynb", Notebook("const a = 1"))
	u.Write("week.ipynb", Notebook("const b = 2"))
	Must(t, u.Queenslab("render", "--no-run", "--solutions", "master.ipynb", "notes.ipynb"))
	solved := u.Read("site/master.html")
	Contains(t, Must(t, u.Queenslab("render", "--no-run", "week.ipynb")), "an earlier page with solutions")
	if exists(u.Path("site/master.html"))() || !exists(u.Path("site/notes.html"))() {
		t.Error("want only the page with solutions removed")
	}
	u.Write("site/master.html", solved+"<p>Edited.</p>")
	Contains(t, Fails(t, u.Queenslab("render", "--no-run", "week.ipynb")), "master.html shows solutions")
}
