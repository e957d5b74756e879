package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"queenslab/notebooks/internal/ipynb"
	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/master"
	"queenslab/notebooks/show"
)

func numbersIn(text string) []string {
	return regexp.MustCompile(`\d+(?:\.\d+)?`).FindAllString(regexp.MustCompile(`(\d),(\d{3})`).ReplaceAllString(text, "$1$2"), -1)
}

// A lesson puts in bold each figure that it quotes from the code cell above.
func TestQuotedFiguresAgreeWithTheirCells(t *testing.T) {
	quoted := 0
	for _, path := range Lessons(t) {
		var shown []string
		for i, cell := range Parse(t, Read(t, path)).Cells {
			if cell.Type == "code" {
				text := Text(cell.Outputs...)
				if _, printed, stepped := strings.Cut(text, "\nOutput:\n"); stepped {
					text = printed
				}
				shown = numbersIn(text)
				continue
			}
			for _, bold := range regexp.MustCompile(`\*\*[^*]+\*\*`).FindAllString(cell.Source, -1) {
				for _, number := range numbersIn(bold) {
					quoted++
					if !slices.Contains(shown, number) {
						t.Errorf("%s, cell %d: the cell above does not show the %s of %s", filepath.Base(path), i+1, number, bold)
					}
				}
			}
		}
	}
	if quoted < 40 {
		t.Errorf("found only %d figures", quoted)
	}
}

func isCheck(c *ipynb.Cell) bool { return strings.HasPrefix(c.Source, "// CHECK ") }

func TestALessonsChecksAreFoldedAndGiveNothingAway(t *testing.T) {
	for _, path := range Lessons(t) {
		for i, c := range Parse(t, Read(t, path)).Cells {
			if isFolded, _ := c.Folded(); isCheck(c) && (!isFolded || len(c.Outputs) > 0) {
				t.Errorf("%s, cell %d: want it folded, with no output", path, i+1)
			}
		}
	}
}

func TestLessonsAreWholeAndSmall(t *testing.T) {
	for _, path := range Lessons(t) {
		text := Read(t, path)
		if len(text) >= 500_000 {
			t.Errorf("%s has %d bytes, want under 500,000", path, len(text))
		}
		for _, part := range []string{"**Goals.**", "<queenslab-question", "<summary>Hint", "<summary>Show a solution", "## Things to try"} {
			if !strings.Contains(text, part) {
				t.Errorf("%s lacks %s", path, part)
			}
		}
		for _, link := range regexp.MustCompile(`\]\(([\w-]+\.ipynb)\)`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(link[1]); err != nil {
				t.Errorf("%s has a dead link: %v", path, err)
			}
		}
	}
}

// Each example is made into a program here, without the stepper's help.
func TestScopeLessonAgreesWithTheCompiler(t *testing.T) {
	t.Parallel()
	stepped := 0
	for _, cell := range Parse(t, Read(t, "1-scope.ipynb")).Cells {
		command, program, _ := strings.Cut(cell.Source, "\n")
		line, isAsked := strings.CutPrefix(command, "%step predict")
		if !isAsked {
			continue
		}
		stepped++
		u := NewUser(t)
		u.Write("main.go", "package main\nimport (\"fmt\"; \"strconv\")\nvar _ = strconv.Atoi\n"+strings.Replace(program, "%%", "func main() {", 1)+"\n}")
		want := strings.TrimSpace(Must(t, exec.Command("go", "run", u.Path("main.go"))))
		if number, err := strconv.Atoi(strings.TrimSpace(line)); err == nil {
			_, want, _ = strings.Cut(strings.Split(want, "\n")[number-1], ": ")
		}
		answer, _ := cell.Outputs[0].Data.Text(show.AnswerForm)
		Contains(t, answer, "Answer: "+want+"\n")
	}
	if stepped < 6 {
		t.Errorf("found only %d stepped examples", stepped)
	}
}

func TestTheLessonsAreMadeFromTheirMasters(t *testing.T) {
	for i, path := range Lessons(t) {
		m, err := master.Open(Parse(t, Read(t, filepath.Join("teachers", filepath.Base(path)))), "teachers")
		Check(t, err)
		lesson := Parse(t, Read(t, path))
		for _, c := range lesson.Cells {
			if c.Type == "code" {
				c.SetOutputs(0, nil)
			}
		}
		if string(lesson.Marshal()) != string(m.Worksheet().Marshal()) {
			t.Errorf("%s is not its master's: run .ci/lessons", path)
		}
		if exercises := len(m.Assignment.Checks); exercises < 3 && i > 0 || exercises < 1 {
			t.Errorf("%s has only %d exercises", path, exercises)
		}
	}
}

func TestLessonsAnswerTheHomework(t *testing.T) {
	var all strings.Builder
	for _, path := range Lessons(t) {
		all.WriteString(NotebookText(Parse(t, Read(t, path))))
	}
	Contains(t, all.String(),
		"“After local assignment: test spam”", "“After nonlocal assignment: nonlocal spam”",
		"“After global assignment: nonlocal spam”", "“In global scope: global spam”",
		"1 0 0 0 0 0 0 0\n0 0 0 0 0 0 1 0\n0 0 0 0 1 0 0 0\n0 0 0 0 0 0 0 1\n"+
			"0 1 0 0 0 0 0 0\n0 0 0 1 0 0 0 0\n0 0 0 0 0 1 0 0\n0 0 1 0 0 0 0 0\n",
		"Answer: [1 10 9 7 3]",
		"10] has fitness 0", "4] has fitness 38", "6] has fitness 39", "6] has fitness 29", "7] has fitness 44")
}
