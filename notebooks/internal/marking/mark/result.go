package mark

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"
)

// A Result is one marked submission.
type Result struct {
	Student   string // as they gave it
	Questions []Question
	Essays    []Answer
	// OtherText is what the student wrote in text cells outside the essays, and Code is their code as typed.
	OtherText []Answer
	Code      string
	Notes
	// Fingerprint is the same for two submissions with the same code. It is empty if there is little.
	Fingerprint string
	// FingerprintsWithout has, for each part, the fingerprint of all the other answers.
	FingerprintsWithout map[string]string
	Samples             []Sample
	// Unread says that there was nothing that could be marked, so the 0 is not earned.
	Unread bool
	// FilesDisagree says that two of its files give different answers to one part.
	FilesDisagree bool

	nameless, hasHidden bool
}

// A Question is the outcome of the checks with one name.
type Question struct {
	Name, Title    string
	Marks, OutOf   float64
	Bonus          float64   // how much of OutOf is above the assignment's maximum
	HiddenMarks    float64   // the marks that only hidden tests, which were not at hand, can give
	Shares         []float64 // of each check that was run, from 0 to 1
	Feedback       string
	Mistakes       []string // by name
	Problems       []Problem
	HasHiddenTests bool // hidden tests had a say in it
}

// Passed reports whether all its checks passed, whatever they are worth.
func (q Question) Passed() bool {
	return !slices.ContainsFunc(q.Shares, func(share float64) bool { return share < 1 })
}

func (r *Result) question(name string) *Question {
	if i := slices.IndexFunc(r.Questions, func(q Question) bool { return q.Name == name }); i >= 0 {
		return &r.Questions[i]
	}
	return nil
}

// Round keeps marks to the two places that gradebooks do.
func Round(marks float64) float64 { return math.Round(100*marks) / 100 }

// Total is the automatic marks.
func (r Result) Total() (marks float64) {
	for _, q := range r.Questions {
		marks += q.Marks
	}
	return Round(marks)
}

// OutOf is full automatic marks. With a bonus, Total can be more.
func (r Result) OutOf() (marks float64) {
	for _, q := range r.Questions {
		marks += q.OutOf - q.Bonus
	}
	return Round(marks)
}

// Certain is false if Total may not be what the work has earned.
func (r Result) Certain() bool {
	return !r.Unread && !r.Has(NeedsCompiler, NeedsNewerGo, SlowInitialiser, SlowOnInterpreter, FaultyCheck)
}

// Summary lists the marks for the student, and warns of whatever may cost some.
func (r Result) Summary() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, q := range r.Questions {
		fmt.Fprintf(table, "%s\t%s\n", q.Title, q.score())
	}
	_ = table.Flush() // a Builder takes everything
	if r.Questions != nil {
		fmt.Fprintf(&text, "\nTotal: %v/%v\n", r.Total(), r.OutOf())
	}
	if !r.Certain() {
		text.WriteString("This total is not certain, for the reason below, so your teacher will have to look.\n")
	}
	for _, e := range r.Essays {
		fmt.Fprintf(&text, "Your teacher adds up to %v for your %s.\n", e.OutOf, e.Name)
	}
	if r.hasHidden {
		text.WriteString("Your teacher also has tests that you cannot see, so your mark may differ.\n")
	}
	if r.nameless {
		text.WriteString("\nWarning: your name is missing. Put it between the quotes after Student.\n")
	}
	for _, n := range r.Notes {
		if n.Problem == DeclaredTwice {
			n.Subject += ". Delete the copy that you do not want, or rename one"
		}
		fmt.Fprintf(&text, "\nWarning: %v.\n", n)
	}
	// A check cell would not show these, or not in full.
	for _, q := range r.Questions {
		if !q.Passed() && q.Problems != nil {
			text.WriteString("\n" + q.Feedback + "\n")
		}
	}
	return text.String()
}

func (q Question) score() string {
	score := fmt.Sprintf("%v/%v", q.Marks, q.OutOf)
	switch {
	case q.OutOf == 0 && q.Passed():
		score = "right, for no marks"
	case q.OutOf == 0:
		score = "not right yet, for no marks"
	case q.Bonus > 0:
		score += fmt.Sprintf(", of which %v are a bonus", q.Bonus)
	}
	if q.HiddenMarks > 0 {
		score += fmt.Sprintf(", with %v for hidden tests to give", q.HiddenMarks)
	}
	return score
}
