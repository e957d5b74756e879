package check

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"queenslab/queens/internal/watch"
)

// underway holds the reports so far of each goroutine that is inside Tally.
var underway sync.Map

// Tally is how a worksheet's check cell is marked, on any engine. It runs body,
// and sums up the reports that were made on that goroutine, as a line of JSON
// with Marks, OutOf, Feedback, Notes for the teacher, and the Panic if there was one.
func Tally(body func()) string {
	var reports []Report
	goroutine := watch.Goroutine()
	if outer, nested := underway.Swap(goroutine, &reports); nested {
		defer underway.Store(goroutine, outer)
	} else {
		defer underway.Delete(goroutine)
	}
	var sum struct {
		Marks, OutOf    int
		Feedback, Notes []string
		Panic           string
	}
	sum.Panic, _ = caught(body)
	for _, r := range reports {
		sum.Marks, sum.OutOf = sum.Marks+r.Marks, sum.OutOf+r.OutOf
		sum.Feedback = append(sum.Feedback, r.feedback)
		sum.Notes = slices.AppendSeq(sum.Notes, strings.FieldsFuncSeq(r.notes, func(r rune) bool { return r == '\n' }))
	}
	line, _ := json.Marshal(sum) // strings and numbers always encode
	return string(line)
}

// tallied passes on a finished report, which counts if its goroutine is inside Tally.
func tallied(r Report) Report {
	if reports, ok := underway.Load(watch.Goroutine()); ok {
		*reports.(*[]Report) = append(*reports.(*[]Report), r)
	}
	return r
}
