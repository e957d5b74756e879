package eval_test

import (
	"regexp"
	"strings"
	"testing"
)

// homework is a plain, correct answer to each part, as a student would type it.
var homework = map[string]string{
	"RandomGenotype": `func(n int) queens.Board {
		g := queens.Board(rand.Perm(n))
		for i := range g { g[i]++ }
		return g
	}`,
	"Mutate": `func(g queens.Board, p float64) queens.Board {
		if len(g) > 1 && rand.Float64() < p {
			at := rand.Perm(len(g))
			g[at[0]], g[at[1]] = g[at[1]], g[at[0]]
		}
		return g
	}`,
	"Crossover": `func(a, b queens.Board) (queens.Board, queens.Board) {
		child := func(own, other queens.Board) queens.Board {
			cut := len(own) / 2
			genes := slices.Clone(own[:cut])
			for _, gene := range slices.Concat(other[cut:], other[:cut]) {
				if !slices.Contains(genes, gene) { genes = append(genes, gene) }
			}
			return genes
		}
		return child(a, b), child(b, a)
	}`,
	"MeasureFitness": `func(g queens.Board) int {
		score := len(g) * (len(g) - 1) / 2
		for i := range g {
			for j := range i {
				switch g[i] - g[j] { case 0, i - j, j - i: score-- }
			}
		}
		return score
	}`,
	"Solve": `func(n int) (queens.Board, bool) {
		b := make(queens.Board, n)
		var place func(col int) bool
		place = func(col int) bool {
			if col == n { return true }
		rows:
			for row := 1; row <= n; row++ {
				for c := range col {
					if d := b[c] - row; d == 0 || d == col-c || d == c-col { continue rows }
				}
				if b[col] = row; place(col + 1) { return true }
			}
			return false
		}
		return b, place(0)
	}`,
}

func checkPart(s *session, part string) {
	if got := s.must("report := check." + part + "(" + homework[part] + "); report.Marks == report.OutOf"); got != "true\n" {
		s.tb.Errorf("%s lost marks:\n%s", part, s.must("report"))
	}
}

func TestCheckMarksFunctionsTypedAtThePrompt(t *testing.T) {
	for part := range homework {
		checkPart(newSession(t), part)
	}
}

func BenchmarkCheck(b *testing.B) {
	for part := range homework {
		b.Run(part, func(b *testing.B) {
			for b.Loop() {
				checkPart(newSession(b), part)
			}
		})
	}
}

func TestTheLibraryMayBeCheckedButNotCalled(t *testing.T) {
	s := newSession(t)
	if got := s.must(`check.Backtracking(queens.Solve, queens.Board.Diagram).Marks
		check.Backtracking(nil, func(b queens.Board) string { return b.Diagram() }).Marks`); got != "15\n0\n" {
		t.Errorf("got %q", got)
	}
}

func TestABusyFunctionCannotHideACallOfTheLibrary(t *testing.T) {
	s := newSession(t)
	s.must("own := " + homework["MeasureFitness"] + `
		calls := 0
		func inner(g queens.Board) int { if calls++; calls > 100 { return queens.MeasureFitness(g) }; return own(g) }`)
	if got := s.must("check.MeasureFitness(func(g queens.Board) int { return inner(g) })"); !strings.Contains(got, ": 0/5") {
		t.Error(got)
	}
}

func TestCheckStopsWhatItGivesUpOn(t *testing.T) {
	s := newSession(t)
	s.must("func deep(n int) int { return deep(n + 1) }")
	for body, finding := range map[string]string{"for {}": "out of time on the interpreter", "return deep(0)": "does not return", "return g[len(g)]": `index out of range.*\n +at +\S+:1\n`} {
		if got := s.must("check.MeasureFitness(func(g queens.Board) int { " + body + " })"); !strings.Contains(got, ": 0/5") || !regexp.MustCompile(finding).MatchString(got) {
			t.Errorf("%s gives:\n%s", body, got)
		}
		if left := s.StopAll(); left != 0 {
			t.Errorf("%s leaves %d goroutines running", body, left)
		}
	}
}
