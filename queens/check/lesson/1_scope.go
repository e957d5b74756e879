package lesson

import (
	"slices"
	"strconv"

	"queenslab/queens/check"
)

var (
	shadowedBest = mistake{"The loop changes a best of its own", "It always returns the first number. Which line makes a second variable called best?"}
	keepsLast    = mistake{"It returns the last number, and not the greatest", "Keep the max: only the colon was wrong."}
	forgets      = mistake{"A record forgets between calls", "Store each new record with =, in a variable of newRecord's. One that is declared inside the returned function is made afresh at each call."}
	sharedRecord = mistake{"All records share one variable", "A variable outside newRecord is made once. Each call of newRecord must make its own."}
	tieCounts    = mistake{"A tie counts as a new record", "Only a greater fitness beats the best so far."}
	lastNotBest  = mistake{"It remembers the last fitness, and not the best", "Change the variable only when the new fitness beats it."}
	missesRecord = mistake{"It misses a new record", "Return true when the fitness is greater than the best so far, which starts at 0."}
	errorLost    = mistake{"The error is lost", "With a new name on its left, := makes a new err too, unless the old one is of the same block."}
	errorReset   = mistake{"A later number wipes out the error", "Stop at the first word that is not a number."}
	wrongRows    = mistake{"Good words do not give their numbers", "For words that are all numbers, return them in order, and nil."}
)

// Fittest checks a function that returns the greatest of some numbers, of which none is above 45.
func Fittest(fittest func(fitness []int) int) check.Report {
	return check.Against("fittest", 6, func(in *check.Input) (want, got any) {
		fitness := in.Ints(30, 44)
		shadowedBest.gives(in, fitness[0])
		keepsLast.gives(in, fitness[len(fitness)-1])
		return slices.Max(fitness), fittest(fitness)
	})
}

// NewRecord checks a maker of closures, each of which reports whether a fitness beats all that it has been given.
func NewRecord(newRecord func() func(fitness int) bool) check.Report {
	return check.That("newRecord", func(t *check.Trial) {
		records, story := map[string]func(int) bool{}, ""
		ask := func(name string, fitness int, want bool, otherwise mistake) {
			if records[name] == nil {
				story += name + " := newRecord()\n"
				t.Call(story, func() { records[name] = newRecord() })
			}
			if records[name] == nil {
				unwritten.found(t, "newRecord() is nil")
			}
			var got bool
			story += name + "(" + strconv.Itoa(fitness) + ")"
			t.Call(story, func() { got = records[name](fitness) })
			if got != want {
				otherwise.found(t, "%s is %v, and should be %v", story, got, want)
			}
			story += " is " + strconv.FormatBool(got) + "\n"
		}
		ask("a", 40, true, missesRecord)
		ask("a", 30, false, forgets)
		ask("a", 35, false, lastNotBest)
		ask("a", 40, false, tieCounts)
		ask("a", 41, true, missesRecord)
		ask("b", 20, true, sharedRecord)
		ask("a", 25, false, sharedRecord)
	})
}

// ReadRows checks a function that turns words into numbers, or returns the error of one that is none.
func ReadRows(readRows func(words []string) ([]int, error)) check.Report {
	return check.That("readRows", func(t *check.Trial) {
		var rows []int
		var err error
		read := func(words ...string) string {
			call := "readRows([" + quoted(words) + "])"
			t.Call(call, func() { rows, err = readRows(words) })
			return call
		}
		if call := read("2", "4"); err != nil || !slices.Equal(rows, []int{2, 4}) {
			wrongRows.found(t, "%s\ngot  %v %v\nwant [2 4] <nil>", call, rows, err)
		}
		if call := read("two"); err == nil {
			errorLost.found(t, "%s\ngot  %v <nil>\nwant an error", call, rows)
		}
		if call := read("two", "4"); err == nil {
			errorReset.found(t, "%s\ngot  %v <nil>\nwant an error", call, rows)
		}
	})
}

func quoted(words []string) (text string) {
	for _, word := range words {
		text += " " + strconv.Quote(word)
	}
	return text[1:]
}
