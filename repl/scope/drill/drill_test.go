package drill_test

import (
	"fmt"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"queenslab/internal/lexer"
	"queenslab/queens/draw/figure"
	"queenslab/repl/internal/eval"
	"queenslab/repl/scope/drill"
)

func series(t testing.TB, seed uint64, count int) []drill.Drill {
	drills, err := drill.NewMaker(eval.Stepper{}, seed).Series(t.Context(), count)
	if err != nil {
		t.Fatal(err)
	}
	return drills
}

// Each drill becomes a package of one module, so that the compiler and vet are started only once.
func TestTheCompilerAgreesWith200Drills(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles 200 programs")
	}
	t.Parallel()
	dir, imports, calls, want := t.TempDir(), "", "", ""
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	drills := series(t, 1, 200)
	for i, d := range drills {
		write(fmt.Sprintf("d%d/d.go", i), strings.Replace(d.Program, "package main", fmt.Sprint("package d", i), 1)+"var Main = main\n")
		imports += fmt.Sprintf("import \"drills/d%d\"\n", i)
		calls += fmt.Sprintf("d%d.Main()\nfmt.Println(\"--\")\n", i)
		want += d.Output + "--\n"
	}
	write("go.mod", "module drills\ngo 1.26\n")
	write("main.go", "package main\nimport \"fmt\"\n"+imports+"func main() {\n"+calls+"}\n")
	goCommand := func(args ...string) string {
		cmd := exec.Command("go", args...)
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return string(out)
	}
	goCommand("vet", "./...")
	got := strings.Split(goCommand("run", "."), "--\n")
	for i, d := range drills {
		if got[i] != d.Output {
			t.Errorf("%s\nprints\n%s\nand not\n%s", d.Program, got[i], d.Output)
		}
	}
}

// structureOf is the same for programs that differ only in names and numbers.
func structureOf(program string) string {
	var shape []token.Token
	tokens, _ := lexer.Tokens(program)
	for _, t := range tokens {
		shape = append(shape, t.Token)
	}
	return fmt.Sprint(shape)
}

func TestDrillsVaryAndConfuseNothing(t *testing.T) {
	t.Parallel()
	structures, names := map[string]bool{}, map[string]bool{}
	drills := series(t, 2, 120)
	for _, d := range drills {
		structures[structureOf(d.Program)] = true
		answers := []string{d.Output}
		for _, m := range d.Mistakes {
			names[m.Name] = true
			if slices.ContainsFunc(answers, func(other string) bool { return figure.SameAnswer(other, m.Output) }) {
				t.Errorf("two beliefs give %q for\n%s", m.Output, d.Program)
			}
			answers = append(answers, m.Output)
		}
		if len(answers) < 2 || strings.Count(d.Program, "\n") > 32 {
			t.Errorf("it is too long, or tests nothing:\n%s", d.Program)
		}
	}
	t.Log(len(structures), "structures,", len(names), "misconceptions")
	if len(structures) < 80 || len(names) < 13 {
		t.Error("that is too few")
	}
	if again := series(t, 2, 3); fmt.Sprint(again) != fmt.Sprint(drills[:3]) {
		t.Error("the seed does not repeat")
	}
}

func TestAMisconceptionIsNamedWithinTenDrillsAndThenPractised(t *testing.T) {
	for seed, held := range drill.Names() {
		t.Run(held, func(t *testing.T) {
			t.Parallel()
			maker, progress := drill.NewMaker(eval.Stepper{}, uint64(seed)), drill.Progress{}
			var namedAt []int
			for i := 0; i < 10 || len(namedAt) == 1 && i <= namedAt[0]+1; i++ {
				d, err := maker.Next(t.Context(), progress)
				if err != nil {
					t.Fatal(err)
				}
				answer := d.Output
				if at := slices.IndexFunc(d.Mistakes, func(m drill.Mistake) bool { return m.Name == held }); at >= 0 {
					answer = regexp.MustCompile(`[\n\[\]]+`).ReplaceAllString(d.Mistakes[at].Output, ", ") // as it might be typed
				}
				if _, matched := d.Judge(answer); matched != nil && matched.Name == held {
					namedAt = append(namedAt, i)
				}
				if len(namedAt) == 2 {
					break
				}
				progress.Record(d, answer)
			}
			if len(namedAt) < 2 || namedAt[1] != namedAt[0]+1 {
				t.Errorf("it was named at the drills %v", namedAt)
			}
		})
	}
}

func BenchmarkDrill(b *testing.B) {
	maker := drill.NewMaker(eval.Stepper{}, 1)
	for b.Loop() {
		if _, err := maker.Next(b.Context(), drill.Progress{}); err != nil {
			b.Fatal(err)
		}
	}
}
