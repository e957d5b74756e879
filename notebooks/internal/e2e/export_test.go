package e2e

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
)

func atPrompt(u *User, inputs string) *exec.Cmd {
	u.Setenv("XDG_STATE_HOME=" + u.Path("state"))
	cmd := u.Queenslab()
	cmd.Stdin = strings.NewReader(inputs)
	return cmd
}

const exportedSession = `// # An experiment
//
// It has *text*.
:load helpers.go
:load shapes
n := 3
var early = triple(n)
n = 10
early + area(2)
undefinedName
var none []int
none[4]
kept := 5; none[kept] = 1
kept
b := queens.Board{2, 4, 1, 3}
b
fmt.Println("before"); show.Board(b); fmt.Fprintln(os.Stderr, "oops"); b[0] = 1
func triple(n int) int { return n + n + n }
:step triple(2)
// The end.
:export s.ipynb
:save s.md
:export s.html
`

func TestASessionBecomesAWalkthroughThatRunsAgain(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("helpers.go", "package main\n\nfunc triple(n int) int { return 3 * n }\n")
	u.Write("shapes/a.go", "package main\n\nimport \"fmt\"\n\nfunc main() { fmt.Println(area(3)) }\n")
	u.Write("shapes/b.go", "package main\n\nimport (\n\t\"fmt\"\n)\n\nfunc area(n int) int { fmt.Print(); return n * n }\n")
	Contains(t, Fails(t, atPrompt(u, exportedSession)), "leaves out what failed or did not finish in 1 input")
	Contains(t, u.Read("s.html"), "<title>An experiment</title>", "<em>text</em>", "data:image/svg+xml", "queenslab-stepper")

	exported := Parse(t, u.Read("s.ipynb"))
	Contains(t, NotebookText(exported), "9\n", "13\n", "before\n", "oops\n", "[2 4 1 3]")
	elsewhere := NewUser(t)
	elsewhere.Write("s.ipynb", u.Read("s.ipynb"))
	elsewhere.Write("s.md", u.Read("s.md"))
	Must(t, elsewhere.Queenslab("convert", "s.md", "md.ipynb"))
	Must(t, elsewhere.Queenslab("run", "--write", "s.ipynb", "md.ipynb"))
	for _, name := range []string{"s.ipynb", "md.ipynb"} {
		for i, c := range Parse(t, elsewhere.Read(name)).Cells {
			// An error and a player name their code's place, which was an input and is now a cell.
			namesPlaces := c.HasTag("raises-exception") || strings.HasPrefix(c.Source, "%step")
			if got, want := describe(c, !namesPlaces), describe(exported.Cells[i], !namesPlaces); got != want {
				t.Errorf("%s: %s\ngives %.300q\nand gave %.300q", name, c.Source, got, want)
			}
		}
	}
	Contains(t, Must(t, atPrompt(elsewhere, "import \"strings\"\nstrings.Repeat(\"a\", 2)\n:export t.md\n:reset\n:load t.md\n")), "aa\naa\n")

	jupyter, err := filepath.EvalSymlinks(Need(t, "jupyter-nbconvert"))
	Check(t, err)
	Must(t, u.Exec(filepath.Join(filepath.Dir(jupyter), "python3"), "-W", "error::UserWarning", "-c",
		"import json, nbformat; nbformat.validate(json.load(open('s.ipynb', encoding='utf-8')))"))
}

func TestAnExportSaysThatACellCannotCallMain(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	u.Write("p.go", "package main\n\nfunc main() {}\n")
	said := Must(t, atPrompt(u, ":load p.go\n:export first.md\nmain()\n:export second.md\n"))
	if strings.Count(said, "where it calls main") != 1 {
		t.Errorf("want one note, for the second export, in:\n%s", said)
	}
}

func describe(c *ipynb.Cell, withContent bool) (text string) {
	for _, o := range c.Outputs {
		text += o.Type + " " + o.Stream + "\n"
		if markup, _ := o.Data.Text("text/html"); withContent {
			text += Text(o) + markup
		}
	}
	return text
}

func TestLoadingANotebookAtThePrompt(t *testing.T) {
	t.Parallel()
	u := NewUser(t)
	solved := filepath.Join(Root(), "notebooks/teachers/homework-solved.ipynb")
	if got := Must(t, atPrompt(u, ":load "+solved+"\nMeasureFitness(queens.Board{2, 4, 1, 3}) > MeasureFitness(queens.Board{1, 2, 3, 4})\n")); got != "true\n" {
		t.Errorf("got %s", got)
	}
	u.Write("a.md", fenced("func first() int { return later() }\n%%\npanic(1)")+fenced("func broken() int { return \"\" }")+fenced("func later() int { return 42 }"))
	out, _ := atPrompt(u, ":load a.md\nfirst()\n").CombinedOutput()
	Contains(t, string(out), "a.md:9:28: cannot use", "42\n")

	// A second version means its own later cells, and keeps its unchanged type.
	for name, n := range map[string]string{"one.md": "1", "two.md": "2"} {
		u.Write(name, fenced("var table = build()\ntype T int")+fenced("func build() int { return "+n+" }")+fenced("func (T) get() int { return table }"))
	}
	out, _ = atPrompt(u, ":load one.md\nvar v T\n:load two.md\ntable\nv.get()\n").CombinedOutput()
	if string(out) != "2\n2\n" {
		t.Errorf("got %s", out)
	}
}
