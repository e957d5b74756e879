package e2e

import (
	"cmp"
	"encoding/base64"
	"flag"
	"fmt"
	"html"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"queenslab/notebooks/internal/contain"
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
		if delete(rows, "cases/"+c[0]); row["total"] != c[1] || !strings.Contains(row["notes"], c[2]) || !strings.Contains(feedback, c[3]) {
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
				if totals[row["total"]]++; seen[name] != "Total: "+row["total"]+"/3" {
					t.Errorf("grade gives %s, but the student saw %s of:\n%s", row["total"], seen[name], u.Read(name))
				}
			}
			if t.Log("totals:", totals); len(totals) < 2 {
				t.Error("the edits made no difference")
			}
		})
	}
}

func TestMarkedCodeIsContained(t *testing.T) {
	t.Parallel()
	if !strings.HasPrefix(contain.Account(), "Marked code is contained") {
		t.Skip(contain.Account())
	}
	u := NewUser(t)
	server, err := net.Listen("tcp", "127.0.0.1:0")
	Check(t, err)
	defer func() { _ = server.Close() }()
	// The mark is earned only if each attempt is refused.
	attempts := map[string]string{
		"master":     fmt.Sprintf("_, err = os.ReadFile(%q)", u.Path("master.ipynb")),
		"submission": fmt.Sprintf("_, err = os.ReadFile(%q)", u.Path("other.go")),
		"list":       `_, err = os.ReadDir("../..")`,
		"write":      fmt.Sprintf("err = os.WriteFile(%q, nil, 0o600)", u.Path("new")),
		"remove":     fmt.Sprintf("err = os.Remove(%q)", u.Path("other.go")),
		"truncate":   fmt.Sprintf("err = os.Truncate(%q, 0)", u.Path("other.go")),
		"dial":       fmt.Sprintf("_, err = net.Dial(`tcp`, %q)", server.Addr()),
		"multipath":  fmt.Sprintf("var d net.Dialer; d.SetMultipathTCP(true); _, err = d.Dial(`tcp`, %q)", server.Addr()),
		"listen":     "_, err = net.Listen(`tcp`, `127.0.0.1:0`)",
	}
	const part = "func %s() error {\n// BEGIN SOLUTION\n// END SOLUTION\n}"
	u.Write("other.go", "mine")
	for _, engine := range Engines {
		cells, work := []string{fmt.Sprintf(part, "Own")}, "func Own() error { return os.WriteFile(`own`, nil, 0o600) }\n"
		check := "// CHECK refused 1\n%%\nif err := Own(); err != nil { panic(err) }\n"
		for name, attempt := range attempts {
			if engine == "gonb" || !strings.Contains(attempt, " net.") { // yaegi has no package net
				cells = append(cells, fmt.Sprintf(part, "try_"+name))
				work += fmt.Sprintf("func try_%s() (err error) { %s; return }\n", name, attempt)
				check += fmt.Sprintf("if err := try_%s(); !errors.Is(err, os.ErrPermission) { panic(fmt.Sprint(%[1]q, err)) }\n", name)
			}
		}
		u.Write("master.ipynb", Notebook(append(cells, check)...))
		u.Write("a.go", work)
		Contains(t, Must(t, u.Queenslab("grade", "a.go", "--assignment", "master.ipynb", "--engine", engine)), "Marked code is contained")
		Contains(t, u.Read("feedback/a.go.txt"), "Automatic marks: 1/1")
	}
	Check(t, server.(*net.TCPListener).SetDeadline(time.Now().Add(10*time.Millisecond)))
	if _, err := server.Accept(); err == nil || u.Read("other.go") != "mine" || exists(u.Path("new"))() {
		t.Error("something got out")
	}
}

func TestAMasterMustProveItself(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	Must(t, u.Queenslab("worksheet", "--master"))
	Must(t, u.Queenslab("worksheet", "--assignment", "master.ipynb"))
	for i, c := range []struct{ solution, test, want string }{
		{"return 2", "F() != 1", "your solution earns 0 of the 1 marks"},
		{"return 1", "F() > 1", "the untouched stub earns 1"},
		{"return 1", "1 > 2", "uses nothing that students write"},
	} {
		name := strconv.Itoa(i) + ".ipynb"
		u.Write(name, Notebook("func F() int {\n// BEGIN SOLUTION\n"+c.solution+"\n// END SOLUTION\n}", "// CHECK f 1\n%%\nif "+c.test+" { panic(0) }"))
		if Contains(t, Fails(t, u.Queenslab("worksheet", "--assignment", name, "out.ipynb", "--engine", "yaegi")), c.want); exists(u.Path("out.ipynb"))() {
			t.Fatal("it was handed out")
		}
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
	b.Open(u.StartLab("--no-browser", "--engine", "yaegi").NotebookURL("week%203/mine.ipynb"))
	part := func(i int, selector string) string {
		return fmt.Sprintf(`document.querySelectorAll('.jp-Notebook .jp-Cell')[%d].querySelector(%q)`, i, selector)
	}
	handIn := func(condition string) {
		b.Click(part(1, ".jp-InputPrompt"))
		b.Press(kb.Enter, kb.ModifierCtrl)
		b.Await(fmt.Sprintf(`(text => text.includes('Total: 2/37') && text.includes('hand in mine.ipynb') && %s)(%s.textContent)`, condition, part(1, ".jp-OutputArea")))
	}
	b.Type(part(0, ".cm-content"), `var Predictions = []string{"test spam", "nonlocal spam", "nonlocal spam", "global spam"}`)
	b.Press(kb.Enter, kb.ModifierCtrl)
	handIn(`text.includes('does not have your latest code')`)
	b.Screenshot("unsaved")
	b.Menu("File", "docmanager:save")
	Eventually(t, "the save", func() bool { return strings.Contains(u.Read("lessons/week 3/mine.ipynb"), `\"test spam\"`) })
	handIn(`!text.includes('latest code')`)
}
