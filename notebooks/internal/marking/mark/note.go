package mark

import (
	"fmt"
	"slices"
	"strings"
)

// A Problem is something about a submission that its mark alone would hide. Its text is stored in marks.csv, so it must not change.
type Problem string

// The problems. Package check reports the first three, and SlowOnInterpreter, in these same words.
const (
	Hangs             Problem = "hangs"
	UsesLibrary       Problem = "uses the library"
	OtherBoards       Problem = "finds other boards than the prescribed search"
	BreaksRule        Problem = "breaks a rule"
	Crashes           Problem = "crashes"
	DeclaredTwice     Problem = "declared twice"
	DoesNotCompile    Problem = "does not compile"
	EarlierVersion    Problem = "an earlier version is marked"
	EndsProgram       Problem = "ends the program"
	FaultyCheck       Problem = "the check is at fault"
	InTextCell        Problem = "in a text cell"
	Missing           Problem = "missing"
	NeedsCompiler     Problem = "needs the compiler"
	NeedsNewerGo      Problem = "needs a newer Go"
	SlowInitialiser   Problem = "a slow initialiser was left out"
	NoAnswer          Problem = "no answer"
	NotMarked         Problem = "not marked"
	OtherAssignment   Problem = "made for another assignment"
	OutOfMemory       Problem = "runs out of memory"
	OverflowsStack    Problem = "overflows the stack"
	SlowOnInterpreter Problem = "out of time on the interpreter"
	TakesTooLong      Problem = "takes too long"
	UnsafeAccess      Problem = "could reach the check"
)

// Problems lists them all.
var Problems = []Problem{
	Hangs, UsesLibrary, OtherBoards, BreaksRule, Crashes, DeclaredTwice, DoesNotCompile, EarlierVersion, EndsProgram, FaultyCheck,
	InTextCell, Missing, NeedsCompiler, NeedsNewerGo, SlowInitialiser, NoAnswer, NotMarked, OtherAssignment, OutOfMemory, OverflowsStack, SlowOnInterpreter, TakesTooLong, UnsafeAccess,
}

// A Note is a problem, and the names of what it concerns.
type Note struct {
	Problem Problem
	Subject string
}

func (n Note) String() string { return strings.TrimSuffix(string(n.Problem)+": "+n.Subject, ": ") }

// Notes has at most one note for each problem.
type Notes []Note

// Note lists a subject under its problem, as in "missing: Solve, Diagram".
func (notes *Notes) Note(problem Problem, subject string) {
	const longest, more = 300, ", and more"
	subject = fmt.Sprintf("%.*s", longest, subject)
	i := slices.IndexFunc(*notes, func(n Note) bool { return n.Problem == problem })
	if i < 0 {
		*notes = append(*notes, Note{problem, subject})
		return
	}
	switch n := &(*notes)[i]; {
	case slices.Contains(strings.Split(n.Subject, ", "), subject) || strings.HasSuffix(n.Subject, more):
	case len(n.Subject) > longest:
		n.Subject += more
	default:
		n.Subject += ", " + subject
	}
}

// Has reports whether any of the problems is noted.
func (notes Notes) Has(problems ...Problem) bool {
	return slices.ContainsFunc(notes, func(n Note) bool { return slices.Contains(problems, n.Problem) })
}
