package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "queenslab/notebooks/internal/labtest"
)

func numbersIn(text string) []string {
	return regexp.MustCompile(`\d+(?:\.\d+)?`).FindAllString(regexp.MustCompile(`(\d),(\d{3})`).ReplaceAllString(text, "$1$2"), -1)
}

// A lesson puts in bold each figure that it quotes from the code cell above.
func TestQuotedFiguresAgreeWithTheirCells(t *testing.T) {
	for _, path := range Lessons(t) {
		var shown []string
		quoted := 0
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
					if quoted++; !slices.Contains(shown, number) {
						t.Errorf("%s, cell %d: the cell above does not show the %s of %s", filepath.Base(path), i+1, number, bold)
					}
				}
			}
		}
		if quoted == 0 {
			t.Errorf("%s quotes no figure", path)
		}
	}
}

func TestLessonsAreWholeAndSmall(t *testing.T) {
	for _, path := range Lessons(t) {
		text := Read(t, path)
		if len(text) >= 500_000 {
			t.Errorf("%s has %d bytes, want under 500,000", path, len(text))
		}
		for _, part := range []string{"**Goals.**", "**Predict.**", "<summary>Reveal", "## Things to try"} {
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
	programs, stepped := map[string]string{}, 0
	for _, cell := range Parse(t, Read(t, "1-scope.ipynb")).Cells {
		if m := regexp.MustCompile("(?s)^const (\\w+) = `(.*?)`").FindStringSubmatch(cell.Source); m != nil {
			programs[m[1]] = m[2]
		}
		m := regexp.MustCompile(`show\.Display\(scope\.Step\((\w+)\)\)`).FindStringSubmatch(cell.Source)
		if m == nil {
			continue
		}
		stepped++
		top := regexp.MustCompile(`(?s)^(?:var [^\n]*\n+|func [^\n]*\}\n+|func .*?\n\}\n+)*`).FindString(programs[m[1]])
		u := NewUser(t)
		u.Write("main.go", "package main\nimport (\"fmt\"; \"strconv\")\nvar _ = strconv.Atoi\n"+top+"func main() {\n"+programs[m[1]][len(top):]+"\n}")
		want := Must(t, exec.Command("go", "run", u.Path("main.go")))
		if _, got, _ := strings.Cut(Text(cell.Outputs...), "\nOutput:\n"); got != want {
			t.Errorf("%s: the stepper printed\n%s\nand the compiled program\n%s", m[1], got, want)
		}
	}
	if stepped < 7 {
		t.Errorf("found only %d stepped examples", stepped)
	}
}
