package mutation

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"queenslab/internal/gocmd"
	"queenslab/internal/process"
	. "queenslab/notebooks/internal/labtest"
)

// A mutant is an answer cell with one edit, and the body of the check below it.
type mutant struct {
	name  string // the question, and the changed line
	cell  string
	check string
}

// A cell is the declarations of a code cell, as a Go file.
type cell struct {
	source string
	file   *ast.File
}

func parse(declarations string) (cell, error) {
	source := "package main\n" + declarations
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	return cell{source, file}, err
}

// declarations returns the text of the cell's functions and variables by name, and that of its types.
func (c cell) declarations() (values map[string]string, types string) {
	values = map[string]string{}
	for _, d := range c.file.Decls {
		text := c.source[d.Pos()-c.file.FileStart:d.End()-c.file.FileStart] + "\n"
		switch d := d.(type) {
		case *ast.FuncDecl:
			values[d.Name.Name] = text
		case *ast.GenDecl:
			if d.Tok == token.TYPE {
				types += text
			} else if spec, ok := d.Specs[0].(*ast.ValueSpec); ok {
				values[spec.Names[0].Name] = text
			}
		}
	}
	return values, types
}

var checkLine = regexp.MustCompile(`^// CHECK (\S+)`)

// read returns a master's model solutions, with the declarations that they use, and then
// its mutants. Each question's first mutant is the model solution itself.
func read(t *testing.T, path string) (model string, mutants []mutant) {
	given, solved := map[string]string{}, map[string]string{}
	var answer cell
	for _, c := range Parse(t, Read(t, path)).Cells {
		declarations, body, _ := strings.Cut(c.Source, "%%\n")
		parsed, err := parse(declarations)
		if c.Type != "code" || err != nil {
			continue
		}
		values, types := parsed.declarations()
		switch question := checkLine.FindStringSubmatch(c.Source); {
		case question != nil:
			body = strings.NewReplacer("show.Display(", "report(", "fmt.Println(", "report(").Replace(body)
			mutants = append(mutants, mutant{"", answer.source, body})
			seen := map[string]bool{answer.source: true}
			for _, e := range edits(answer.file, answer.source) {
				changed := answer.source[:e.from] + e.text + answer.source[e.to:]
				if e.isInSolution(answer.source) && !seen[changed] {
					mutants = append(mutants, mutant{question[1] + ":" + e.describe(answer.source), changed, body})
				}
				seen[changed] = true
			}
		case strings.Contains(c.Source, "// BEGIN SOLUTION"):
			answer = parsed
			maps.Copy(solved, values)
			model += types
		default:
			maps.Copy(given, values)
		}
	}
	model += strings.Join(slices.Sorted(maps.Values(solved)), "")
	for _, name := range []string{"dice", "attack"} {
		model += given[name]
	}
	return model, mutants
}

// source declares the mutant's functions under names of their own, and registers its check.
func (m mutant) source(number int) string {
	parsed, err := parse(strings.TrimPrefix(m.cell, "package main\n"))
	if err != nil {
		return ""
	}
	values, _ := parsed.declarations()
	text := strings.Join(slices.Sorted(maps.Values(values)), "") + fmt.Sprintf("func init() { checks[`%d`] = func() {\n%s\n} }\n", number, m.check)
	for name := range values {
		text = regexp.MustCompile(`([^.\w])`+name+`\b`).ReplaceAllString(text, fmt.Sprintf("${1}%s_%d", name, number))
	}
	return fmt.Sprintf("//line mutant%d.go:1\n%s", number, text)
}

// harness runs the check of one mutant. Each has a process to itself, since one that hangs cannot be stopped.
const harness = `package main

import (
	"fmt"
	random "math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/check/lesson"
)

var _ = []any{slices.Max[[]int], strconv.Atoi, strings.Join, queens.Solve, lesson.Road}
var rand = random.New(random.NewPCG(8, 92))
var checks = map[string]func(){}

func report(r check.Report) { fmt.Println(r.Marks == r.OutOf, r) }

func main() { checks[os.Args[1]]() }
`

var refusedMutant = regexp.MustCompile(`mutant(\d+)\.go:`)

// build compiles all the mutants into one program, and returns the numbers of those that are valid Go.
func build(t *testing.T, model string, mutants []mutant) (program string, valid []int) {
	module, err := gocmd.NewModule()
	Check(t, err)
	t.Cleanup(func() { Check(t, module.Remove()) })
	Check(t, module.Use(Root()))
	sources := map[int]string{}
	for i, m := range mutants {
		if source := m.source(i); source != "" {
			sources[i] = source
		}
	}
	for program = module.Path("program.exe"); ; {
		Check(t, module.Write("main.go", harness+model+strings.Join(slices.Sorted(maps.Values(sources)), "")))
		_, err := gocmd.Run(t.Context(), module.Dir, "build", "-gcflags=-e", "-o", program, ".")
		if err == nil {
			return program, slices.Sorted(maps.Keys(sources))
		}
		before := len(sources)
		for _, match := range refusedMutant.FindAllStringSubmatch(err.Error(), -1) {
			if i, _ := strconv.Atoi(match[1]); mutants[i].name != "" {
				delete(sources, i)
			}
		}
		if len(sources) == before {
			t.Fatal(err)
		}
	}
}

// listedAsRight reads the mutants of a master that are right answers too.
func listedAsRight(t *testing.T, master string) map[string]bool {
	listed := map[string]bool{}
	for line := range strings.Lines(Read(t, "testdata/equivalent.txt")) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), master+" "); ok {
			listed[name] = true
		}
	}
	return listed
}

func TestEveryMutantFailsItsCheck(t *testing.T) {
	Slow(t)
	masters, err := filepath.Glob(filepath.Join(Root(), "notebooks/teachers/[0-9h]*.ipynb"))
	Check(t, err)
	var made, caught atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d mutants made, %d caught, %d passed", made.Load(), caught.Load(), made.Load()-caught.Load())
	})
	for _, path := range masters {
		master := strings.TrimSuffix(filepath.Base(path), ".ipynb")
		t.Run(master, func(t *testing.T) {
			t.Parallel()
			model, mutants := read(t, path)
			program, valid := build(t, model, mutants)
			if len(valid) < 10 {
				t.Fatalf("only %d mutants compile", len(valid))
			}
			listed, passed := listedAsRight(t, master), map[string]bool{}
			for _, i := range valid {
				var output strings.Builder
				cmd := exec.Command(program, strconv.Itoa(i))
				cmd.Stdout = &output
				name := mutants[i].name
				if err := process.Run(t.Context(), cmd); err != nil {
					t.Errorf("%s\nends its check with no report: %v", name, err)
				}
				passes := strings.HasPrefix(output.String(), "true ")
				switch {
				case name == "" && !passes:
					t.Errorf("a model solution fails: %s", &output)
				case name == "":
					continue
				case !passes:
					caught.Add(1)
				case !listed[name]:
					t.Errorf("this mutant passes:\n%s %s", master, name)
				}
				made.Add(1)
				passed[name] = passed[name] || passes
			}
			for name := range listed {
				if !passed[name] {
					t.Errorf("%s\nis listed as right, but fails its check or is no longer made", name)
				}
			}
		})
	}
}
