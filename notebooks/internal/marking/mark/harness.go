package mark

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/notebook"
	"queenslab/repl/session"
	"queenslab/repl/source"
)

// checkName names the check's own code in messages.
const checkName = "the check"

// harnessText is the cell that runs a check. Its three gaps take the master's declarations, the adapters
// and the check's body. Its own names start with [notebook.PrivatePrefix], which a student's code may not use.
//
// The first line reads the key that signs the tally, and is initialised before any of the student's code.
// The other variables stand in for the sources of randomness, so that the same work always gets the same mark.
const harnessText = `var ʺsitting = ʺcheck.NewSitting(ʺos.Stdin, ʺos.Stdout)
import (ʺio "io"; ʺos "os"; ʺcheck "queenslab/queens/check"; ʺrand "math/rand/v2"; ʺoldRand "math/rand")
var ʺdice = ʺsitting.Dice()
var ʺreader ʺio.Reader = ʺdice
var ʺrandom = ʺrand.New(ʺdice)
var ʺoldRandom = ʺoldRand.New(ʺdice)
func ʺrandomN[T ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](n T) T {
	if n <= 0 {
		panic("invalid argument to N")
	}
	return T(ʺrandom.Uint64N(uint64(n)))
}
%s
%%%%
%sʺsitting.Mark(func() {
%s
})`

// harness returns the cell that runs a check on the student's notebook.
func (s *submission) harness(c Check, n *notebook.Notebook) *notebook.Cell {
	adapters := ""
	for _, name := range c.Parts {
		adapters += s.Part(name).adapter()
	}
	harness := notebook.Read(&source.Source{Name: checkName, Text: fmt.Sprintf(harnessText, c.Given, adapters, c.Body)})
	breaksRule := session.SkipUnder(c.Rules)
	harness.Skip = func(initialiser notebook.Definition, alone *notebook.Program) bool {
		// A program's main mostly tries the answers out, and what that leaves in their variables is no part of them.
		triesAnswer := initialiser.IsFromMain() && slices.ContainsFunc(alone.Definitions(), func(def notebook.Definition) bool {
			return def.Keyword() == token.FUNC && slices.ContainsFunc(def.Names(), s.IsPart)
		})
		return triesAnswer || unsafeUse(alone) != "" || breaksRule(initialiser, alone)
	}
	seedsByClock := slices.ContainsFunc(n.Needs(harness), func(def notebook.Definition) bool {
		return def.Cell() != harness && slices.ContainsFunc(clockReadings, def.Selects)
	})
	harness.Isolate(notebook.Isolation{
		Sees:  append(slices.Clone(c.Parts), StudentName),
		First: "ʺsitting",
		Substitute: func(r notebook.Reference) string {
			if r.Path == "time" && (!seedsByClock || r.In.Cell() == harness) {
				return "" // code that only times itself keeps the real clock
			}
			return deterministic(r)
		},
	})
	return harness
}

// clockReadings turn a time into a number, as for a seed.
var clockReadings = []string{"Unix", "UnixMilli", "UnixMicro", "UnixNano", "Nanosecond"}

// deterministic returns the harness's substitute for a source of randomness or for the clock, and "" for any other reference.
func deterministic(r notebook.Reference) string {
	makesOwnSource := strings.HasPrefix(r.Name, "New") ||
		slices.Contains([]string{"Rand", "Source", "Source64", "PCG", "ChaCha8", "Zipf", "Seed"}, r.Name)
	switch {
	case r.Path == "math/rand/v2" && r.Name == "N":
		return "ʺrandomN"
	case r.Path == "math/rand/v2" && !makesOwnSource:
		return "ʺrandom." + r.Name
	case r.Path == "math/rand" && !makesOwnSource:
		return "ʺoldRandom." + r.Name
	case r.Path == "crypto/rand" && r.Name == "Reader":
		return "ʺreader"
	case r.Path == "crypto/rand" && r.Name == "Read",
		r.Path == "time" && slices.Contains([]string{"Now", "Since", "Until", "Sleep"}, r.Name):
		return "ʺdice." + r.Name
	}
	return ""
}

// unsafeNames could read or write the check's memory, or add to its tally. A path alone stands for its whole package.
var unsafeNames = []string{
	"unsafe", "syscall", "plugin", "runtime/pprof", "runtime/trace", "net/http/pprof", "queenslab/queens/check",
	"runtime/debug.WriteHeapDump", "reflect.NewAt", "reflect.SliceAt", "sync/atomic.LoadPointer", "sync/atomic.SwapPointer",
}

// lessonProblems are the names in package lesson that describe problems. Its other names are checks, which answers may not call.
var lessonProblems = []string{"Cities", "Road", "TourLength", "Item", "Knapsack", "NewKnapsack"}

// unsafeUse returns the first name in the student's part of a program that could reach the check's state, or "".
func unsafeUse(p *notebook.Program) (name string) {
	for _, r := range p.References() {
		isLessonCheck := r.Path == "queenslab/queens/check/lesson" && !slices.Contains(lessonProblems, r.Name)
		if isLessonCheck || slices.Contains(unsafeNames, r.Path) || slices.Contains(unsafeNames, r.Path+"."+r.Name) {
			return r.String()
		}
	}
	for _, def := range p.Definitions() {
		if def.Cell() == p.Cell {
			continue
		}
		for _, word := range lexer.Words(def.Text()) {
			if word == "UnsafePointer" || strings.ContainsAny(word, notebook.PrivatePrefix+source.Prime) {
				return word
			}
		}
	}
	return ""
}
