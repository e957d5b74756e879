package eval_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"queenslab/repl/source"
	"queenslab/repl/step"
	"queenslab/repl/step/probe"
)

func TestSteppingChangesNoResultAndBothEnginesTakeTheSameSteps(t *testing.T) {
	var functions, calls string
	for seed := *firstSeed; seed < *firstSeed+*programs/2; seed++ {
		functions += generate(uint64(seed), fmt.Sprint("program", seed))
		calls += fmt.Sprintf("fmt.Println(program%d())\n", seed)
	}
	program := &source.Source{Name: step.FileName, Text: "package main\nimport \"fmt\"\n" + generatedPrelude + functions + "func main() {\n" + calls + "}"}
	path := filepath.Join(t.TempDir(), "steps.json")
	plan, err := step.ForProgram(program, step.Options{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	instrumented := source.Apply(program.Text, plan.Edits)
	told := func(recording *probe.Recording) string {
		trace, err := plan.Trace(recording, nil)
		if trace == nil {
			t.Fatal("there are no steps:", err)
		}
		return trace.Text() + "\n" + trace.HTML()
	}

	run := func(code string) (output string, recording *probe.Recording) {
		s := newSession(t)
		recording, err := s.Record(func() error {
			return s.RunProgram(t.Context(), source.OneFile(&source.Source{Name: step.FileName, Text: code}))
		})
		if err != nil {
			t.Fatal(err)
		}
		return s.output(), recording
	}
	plain, _ := run(program.Text)
	stepped, recording := run(instrumented)
	if plain == "" || stepped != plain {
		t.Fatalf("stepped on the evaluator: %s", firstDifference(stepped, plain))
	}
	if testing.Short() {
		return
	}
	if got := compiled(t, instrumented); got != plain {
		t.Fatalf("stepped on the compiler: %s", firstDifference(got, plain))
	}
	if got, want := told(recording), told(probe.ReadRecording(path)); got != want {
		t.Errorf("the evaluator takes other steps than the compiler: %.1000s", firstDifference(got, want))
	}
}
