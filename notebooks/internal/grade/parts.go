// Package grade marks the homework.
//
// It never runs a notebook. It reads the declarations out of a submission, and
// for each part builds a program from just those that the part needs, with our
// own check as its main function. So outputs, check cells and unrelated broken
// code have no say in a mark.
package grade

// A part is one declaration that the student writes, marked in a process of its own.
type part struct {
	name  string // of the declaration, and of its function in package marker
	title string // as package check calls it
	form  string
	outOf int
}

// A question is a column in the table of marks.
type question struct {
	title, column string
	parts         []part
}

func operator(name, column, signature string) question {
	return question{name, column, []part{{name, name, "func " + name + signature, 5}}}
}

var questions = [...]question{
	operator("RandomGenotype", "genotype", "(n int) queens.Board"),
	operator("Mutate", "mutate", "(g queens.Board, p float64) queens.Board"),
	operator("Crossover", "crossover", "(a, b queens.Board) (queens.Board, queens.Board)"),
	operator("MeasureFitness", "fitness", "(g queens.Board) int"),
	{"Scope", "scope", []part{{"Predictions", "Scope", "var Predictions = []string{...}", 2}}},
	{"Backtracking", "backtracking", []part{
		{"Solve", "Solve", "func Solve(n int) (queens.Board, bool)", 12},
		{"Diagram", "Diagram", "func Diagram(b queens.Board) string", 3},
	}},
}

func (q question) outOf() (marks int) {
	for _, p := range q.parts {
		marks += p.outOf
	}
	return marks
}

// The marks that the grader gives, and those that it leaves to the teacher.
const (
	automaticMarks   = 37
	explanationMarks = 3
)

// A Result is one marked submission.
type Result struct {
	Path        string
	student     string
	explanation string
	answers     [len(questions)]answer
	problems    []string // a few words on each thing that kept code from being checked
}

// An answer is the outcome of a question, or of one of its parts.
type answer struct {
	marks    int
	feedback string
	problem  string
}

func (r Result) total() (marks int) {
	for _, a := range r.answers {
		marks += a.marks
	}
	return marks
}
