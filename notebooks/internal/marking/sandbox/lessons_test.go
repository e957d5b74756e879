package sandbox_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	. "queenslab/notebooks/internal/labtest"
	"queenslab/notebooks/internal/marking/mark"
	"queenslab/notebooks/internal/marking/master"
)

func lessonMasters(t *testing.T) []string {
	paths, err := filepath.Glob(filepath.Join(Root(), "notebooks/teachers/[0-9]*.ipynb"))
	Check(t, err)
	return paths
}

// attemptsAt returns what students might write in a lesson. The file for lesson 0 explains the form.
func attemptsAt(t *testing.T, masterPath string) []txtar.File {
	archive, err := txtar.ParseFile(filepath.Join("testdata", strings.TrimSuffix(filepath.Base(masterPath), ".ipynb")+".txtar"))
	Check(t, err)
	return archive.Files
}

// attempted returns a master's own cells, as a student who made the attempt would have them.
func attempted(t *testing.T, masterPath, attempt string) mark.Work {
	w := mark.WorkOf(Parse(t, Read(t, masterPath)))
	old, edited, isEdit := strings.Cut(strings.TrimSuffix(attempt, "\n"), " => ")
	if !isEdit {
		w.Cells = append(w.Cells, mark.Cell{Type: "code", Source: attempt})
		return w
	}
	for i, c := range w.Cells {
		answer := regexp.MustCompile(`(?m)^\s*// STUB.*\n`).ReplaceAllString(c.Source, "")
		if strings.Contains(answer, "BEGIN SOLUTION") && strings.Contains(answer, old) {
			w.Cells[i].Source = strings.Replace(answer, old, edited, 1)
			return w
		}
	}
	t.Fatalf("no answer has %q", old)
	return w
}

func TestStartersFailSolutionsPassAndMistakesAreNamed(t *testing.T) {
	Slow(t)
	for engine, runner := range runners(t) {
		for _, path := range lessonMasters(t) {
			t.Run(engine+"/"+filepath.Base(path), func(t *testing.T) {
				t.Parallel()
				m, err := master.Open(Parse(t, Read(t, path)), filepath.Dir(path))
				Check(t, err)
				grader := runner.Grader()
				Check(t, m.Prove(t.Context(), grader))
				for _, attempt := range attemptsAt(t, path) {
					a := *m.Assignment
					question, mistake, isMistake := strings.Cut(attempt.Name, ": ")
					if isMistake {
						a.Checks = slices.DeleteFunc(slices.Clone(a.Checks), func(c mark.Check) bool { return c.Name != question })
					}
					r, err := grader.Mark(t.Context(), &a, attempted(t, path, string(attempt.Data)))
					Check(t, err)
					for _, q := range r.Questions {
						if isMistake == (q.Marks > 0) || !strings.Contains(strings.ToLower(q.Feedback), strings.ToLower(mistake)) {
							t.Errorf("%s\ngets:\n%s", attempt.Name, q.Feedback)
						}
					}
				}
			})
		}
	}
}

func TestEveryNamedMistakeHasAnAttempt(t *testing.T) {
	tried := ""
	for _, path := range lessonMasters(t) {
		for _, attempt := range attemptsAt(t, path) {
			tried += attempt.Name + "\n"
		}
	}
	sources, _ := filepath.Glob(filepath.Join(Root(), "queens/check/lesson/*.go"))
	names := 0
	for _, path := range sources {
		for _, m := range regexp.MustCompile(`mistake\{"([^"]+)"`).FindAllStringSubmatch(Read(t, path), -1) {
			Contains(t, tried, ": "+m[1]+"\n")
			names++
		}
	}
	if names < 50 {
		t.Errorf("found only %d", names)
	}
}
