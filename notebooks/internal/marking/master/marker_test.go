package master_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"queenslab/notebooks/internal/marking/marktest"
	"queenslab/notebooks/internal/marking/master"
)

var seeds = flag.Int("seeds", 1000, "how many mistyped markers to try")

func pick(random *rand.Rand, choices ...string) string { return choices[random.IntN(len(choices))] }

// mistyped drops, doubles, swaps or changes one letter of one word, half of the time.
func mistyped(random *rand.Rand, words string) string {
	i := random.IntN(len(words) - 1)
	if words[i] == ' ' || words[i+1] == ' ' {
		return words
	}
	return pick(random, words, words, words, words,
		words[:i]+words[i+1:], words[:i+1]+words[i:], words[:i]+words[i+1:i+2]+words[i:i+1]+words[i+2:], words[:i]+"X"+words[i+1:])
}

func anyCase(random *rand.Rand, words string) string {
	return pick(random, words, words, strings.ToLower(words), words[:1]+strings.ToLower(words[1:]))
}

func TestNoNearMissLeaksItsSecret(t *testing.T) {
	obeyed, refused := 0, 0
	for seed := range uint64(*seeds) {
		random := rand.New(rand.NewPCG(seed, 20))
		kind := pick(random, "code", "text")
		frame := pick(random, "// %s", "//%s", "\t// --- %s ---", "/* %s */", "### %s", "// %s:", "// %s for Double", "/// *** %s")
		if kind == "text" {
			frame = pick(random, "<!-- %s -->", "<!--- %s --->", "=== %s ===", "**%s**", "%s", "<!-- %s for question 2 -->", "// %s", "### %s")
		}
		what := pick(random, "SOLUTION", "SOLUTIONS", "HIDDEN TESTS", "HIDDEN TEST", "ANSWER", "MARK SCHEME", "MODEL ANSWER", "HIDDEN_TESTS")
		marker := func(word string) string {
			return fmt.Sprintf(frame, anyCase(random, mistyped(random, pick(random, word+" "+what, word+" "+what, word+"_"+what))))
		}
		begin, end := marker(pick(random, "BEGIN", "BEGIN", "START")), marker("END")
		// Half of these masters have no other marker, so that nothing else shows them to be one.
		rest := pick(random, "", "--- code\n"+part+"\n--- code\n"+check+"\n")
		nb := marktest.Notebook(fmt.Sprintf("%s--- %s\n%s\nvar x = `swordfish`\n%s\n", rest, kind, begin, end))
		if !master.IsMaster(nb) {
			t.Fatalf("seed %d: it would be shown whole:\n%s\n%s", seed, begin, end)
		}
		students, err := master.ForStudents(nb)
		switch {
		case err == nil && strings.Contains(string(students.Marshal()), "swordfish"):
			t.Fatalf("seed %d: it leaks:\n%s\n%s", seed, begin, end)
		case err == nil:
			obeyed++
		case rest != "" && !strings.Contains(err.Error(), "cell 3: "):
			t.Fatalf("seed %d: the cell is not named: %v", seed, err)
		default:
			refused++
		}
	}
	if obeyed < 20 || refused < 20 {
		t.Errorf("%d were obeyed and %d refused, so the markers hardly vary", obeyed, refused)
	}
}

func TestAPairInOtherWordsIsRefused(t *testing.T) {
	for comment, isMarker := range map[string]bool{
		"Solution begins": true, "solution ends here": true, "begin the solution": true, "End reference solution": true, "</solution>": true,
		"Begin your solution": false, "begin with a solution": false, "solution found": false, "the search ends here": false,
	} {
		_, err := master.Read(marktest.Notebook("--- code\n" + part + "\n--- code\n" + check + "\n--- code\n// " + comment))
		if isMarker != (err != nil) {
			t.Errorf("%s: got %v", comment, err)
		}
	}
}

func TestNoNearMissLosesACheck(t *testing.T) {
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 20))
		frame := pick(random, "// %s more 3", "//%s more 3", "// %s: more 3", "/* %s more 3 */", "// %s more (3 marks)", "// -- %s more 3", "// %s two words 3")
		line := fmt.Sprintf(frame, anyCase(random, mistyped(random, "CHECK")))
		m, err := master.Read(marktest.Notebook("--- code\n" + part + "\n--- code\n" + check + "\n--- code\n" + line + "\n%%\nF()"))
		if err == nil && m.Assignment.OutOf() != 4 || err != nil && !strings.Contains(err.Error(), line) {
			t.Fatalf("seed %d: %q is neither obeyed nor quoted: %v", seed, line, err)
		}
	}
}
