package lesson

import (
	"fmt"
	"slices"
	"strconv"

	"queenslab/queens"
	"queenslab/queens/check"
	"queenslab/queens/check/internal/gocall"
)

var (
	shadowedBest = mistake{"The loop changes a best of its own", "It always returns the first number. Which line makes a second variable called best?"}
	keepsLast    = mistake{"It returns the last number, and not the greatest", "Keep the max: only the colon was wrong."}
	forgets      = mistake{"A record forgets between calls", "Store each new record with =, in a variable of newRecord's. One that is declared inside the returned function is made afresh at each call."}
	sharedRecord = mistake{"All records share one variable", "A variable outside newRecord is made once. Each call of newRecord must make its own."}
	tieCounts    = mistake{"A tie counts as a new record", "Only a greater fitness beats the best so far."}
	lastNotBest  = mistake{"It remembers the last fitness, and not the best", "Change the variable only when the new fitness beats it."}
	missesRecord = mistake{"It misses a new record", "Return true when the fitness is greater than the best so far, which starts at 0."}
	falseRecord  = mistake{"It reports a record that is none", "Return true only when the fitness is greater than the best so far."}
	errorLost    = mistake{"The error is lost", "With a new name on its left, := makes a new err too, unless the old one is of the same block."}
	errorReset   = mistake{"A later number wipes out the error", "Stop at the first word that is not a number."}
)

// Fittest checks a function that returns the greatest of some numbers, of which none is above 45.
func Fittest(fittest func(fitness []int) int) check.Report {
	return check.Against("fittest", 12, func(in *check.Input) (want, got any) {
		fitness := numbers(in, 0, 45)
		describe(in, "fittest", fitness)
		shadowedBest.gives(in, fitness[0])
		keepsLast.gives(in, fitness[len(fitness)-1])
		keepsLast.gives(in, fitness[slices.Index(append(slices.Clone(fitness[:len(fitness)-1]), 45), 45)]) // the exercise stops at a 45
		return slices.Max(fitness), fittest(fitness)
	})
}

// A recordCall gives a fitness to one of two records, a and b.
type recordCall struct{ record, fitness int }

// recordStories are lists of calls. Each story starts with new records.
func recordStories() [][]recordCall {
	stories := [][]recordCall{{{0, 40}, {0, 30}, {0, 35}, {0, 40}, {0, 41}, {1, 20}, {0, 25}}}
	dice := queens.NewRand(1)
	for i := range 90 {
		var story []recordCall
		for range 1 + i/10 {
			story = append(story, recordCall{dice.IntN(2), 1 + dice.IntN([]int{3, 45, 5000}[i%3])})
		}
		stories = append(stories, story)
	}
	return stories
}

// answers returns what a rule says to each call of the stories. It is given the record's own variable, which starts at 0.
func answers(stories [][]recordCall, rule func(best *int, fitness int) bool) (all []bool) {
	for _, story := range stories {
		var best [2]int
		for _, c := range story {
			all = append(all, rule(&best[c.record], c.fitness))
		}
	}
	return all
}

func beats(best *int, fitness int) bool {
	isRecord := fitness > *best
	*best = max(*best, fitness)
	return isRecord
}

// NewRecord checks a maker of closures, each of which reports whether a fitness beats all that it has been given.
func NewRecord(newRecord func() func(fitness int) bool) check.Report {
	return check.That("newRecord", func(t *check.Trial) {
		stories := recordStories()
		want := answers(stories, beats)
		var got []bool
		var evidence string
		cause := falseRecord
		for _, story := range stories {
			var records [2]func(int) bool
			told := ""
			for _, c := range story {
				name := []string{"a", "b"}[c.record]
				if records[c.record] == nil {
					told += name + " := " + gocall.Format("newRecord") + "\n"
					t.Call(told, func() { records[c.record] = newRecord() })
				}
				if records[c.record] == nil {
					unwritten.found(t, "newRecord() is nil")
				}
				told += gocall.Format(name, c.fitness)
				t.Call(told, func() { got = append(got, records[c.record](c.fitness)) })
				last := len(got) - 1
				told += fmt.Sprint(" // ", got[last])
				if evidence == "" && got[last] != want[last] {
					evidence = fmt.Sprint(told, ", and should be ", want[last])
					if want[last] {
						cause = missesRecord
					}
				}
				told += "\n"
			}
		}
		if evidence == "" {
			return
		}
		suspect := func(m mistake, rule func(best *int, fitness int) bool) {
			if slices.Equal(got, answers(stories, rule)) {
				m.found(t, "%s", evidence)
			}
		}
		var shared, sharedWithTies int
		suspect(forgets, func(*int, int) bool { return true })
		suspect(sharedRecord, func(_ *int, f int) bool { return beats(&shared, f) })
		suspect(sharedRecord, func(uses *int, f int) bool { // newRecord sets the shared variable to 0 again
			if *uses++; *uses == 1 {
				shared = 0
			}
			return beats(&shared, f)
		})
		suspect(tieCounts, func(best *int, f int) bool { return beats(best, f) || f == *best })
		suspect(sharedRecord.and(tieCounts), func(_ *int, f int) bool { return beats(&sharedWithTies, f) || f == sharedWithTies })
		suspect(lastNotBest, func(last *int, f int) bool {
			isRecord := f > *last
			*last = f
			return isRecord
		})
		cause.found(t, "%s", evidence)
	})
}

// A reading is what matters of the results of readRows.
type reading string

// ReadRows checks a function that turns words into numbers, or returns the error of one that is none.
func ReadRows(readRows func(words []string) ([]int, error)) check.Report {
	return check.Against("readRows", 6, func(in *check.Input) (want, got any) {
		rows := in.Ints(-20, 120)
		var words []string
		for _, row := range rows {
			words = append(words, strconv.Itoa(row))
		}
		for range in.Int(0, 2) {
			words[in.Int(0, len(words)-1)] = []string{"two", "", "4.5", "3x"}[in.Int(0, 3)]
		}
		describe(in, "readRows", words)
		isBad := func(word string) bool {
			_, err := strconv.Atoi(word)
			return err != nil
		}
		hasBadWord := slices.ContainsFunc(words, isBad)
		read := func(rows []int, failed bool) reading {
			switch {
			case failed:
				return "an error"
			case hasBadWord:
				return "no error"
			}
			return reading(fmt.Sprint(rows, " and no error"))
		}
		errorLost.gives(in, read(rows, false))
		errorReset.gives(in, read(rows, isBad(words[len(words)-1])))
		gotRows, err := readRows(words)
		return read(rows, hasBadWord), read(gotRows, err != nil)
	})
}
