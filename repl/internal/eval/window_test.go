package eval_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"queenslab/repl/internal/eval"
	"queenslab/repl/source"
)

// Other tests hold the fast way to the compiler's answers for the same programs.
func TestThePlainWayAgreesWithTheFast(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs every program twice")
	}
	fast, plain := newSession(t), sessionWith(t, eval.Options{Plain: true})
	inputs := []string{generatedPrelude}
	for seed := range uint64(20) {
		name := fmt.Sprint("program", seed+1)
		inputs = append(inputs, generate(seed+1, name), name+"()")
	}
	for _, input := range inputs {
		if got, want := plain.must(input), fast.must(input); got != want {
			t.Errorf("%s\n%s", input, firstDifference(got, want))
		}
	}
	for _, name := range []string{"testdata/frames.go", "testdata/recursion.go", "testdata/order.go", "testdata/generic.go"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		want, _ := runProgram(t, name, string(text))
		plain := sessionWith(t, eval.Options{Plain: true})
		err = plain.RunProgram(t.Context(), source.OneFile(&source.Source{Name: name, Text: string(text)}))
		if got := plain.output(); err != nil || got != want {
			t.Errorf("%s: error %v\n%s", name, err, firstDifference(got, want))
		}
	}
}

func TestTheListingShowsWhatTheSpeedUpsDo(t *testing.T) {
	for _, plain := range []bool{false, true} {
		var listing strings.Builder
		s := sessionWith(t, eval.Options{Listing: &listing, Plain: plain})
		program := "package main\nfunc twice(n int) int { return 2 * n }\nfunc main() { println(twice(4)) }"
		if err := s.RunProgram(t.Context(), source.OneFile(&source.Source{Name: "main.go", Text: program})); err != nil {
			t.Fatal(err)
		}
		text := listing.String()
		if !strings.Contains(text, "func F0(f Link) {") || strings.Contains(text, "a call of main.twice") != plain {
			t.Errorf("with Plain %v, the listing is:\n%s", plain, text)
		}
	}
}
