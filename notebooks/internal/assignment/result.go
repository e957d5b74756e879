package assignment

import (
	"cmp"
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
	Notes     []Note
	// Fingerprint is the same for two submissions with the same code. It is empty if there is little.
	Fingerprint string
	// Unread says that there was nothing that could be marked, so the 0 is not earned.
	Unread bool

	file                                     string
	unsaved, byOwnCells, nameless, hasHidden bool
}

// A Question is the outcome of the checks with one name.
type Question struct {
	Name, Title  string
	Marks, OutOf float64
	Unseen       float64 // the marks that only hidden tests, which were not at hand, can give
	Feedback     string
	Secret       bool // hidden tests had a say in it

	checks               int
	uncompiled, troubled bool
}

// An Answer is an essay, for the teacher to mark.
type Answer struct {
	Name, Text string
	OutOf      float64
}

// A Note is something that a mark alone would hide.
type Note struct{ Problem, Subject string }

func (n Note) String() string { return strings.TrimSuffix(n.Problem+": "+n.Subject, ": ") }

// Note lists a subject under its problem, as in "missing: Solve, Diagram".
func (r *Result) Note(problem, subject string) {
	const longest = 300
	i := slices.IndexFunc(r.Notes, func(n Note) bool { return n.Problem == problem })
	switch subject = fmt.Sprintf("%.*s", longest, subject); {
	case i < 0:
		r.Notes = append(r.Notes, Note{problem, subject})
	case slices.Contains(strings.Split(r.Notes[i].Subject, ", "), subject) || strings.HasSuffix(r.Notes[i].Subject, ", and more"):
	case len(r.Notes[i].Subject) > longest:
		r.Notes[i].Subject += ", and more"
	default:
		r.Notes[i].Subject += ", " + subject
	}
}

func (r *Result) question(name string) *Question {
	if i := slices.IndexFunc(r.Questions, func(q Question) bool { return q.Name == name }); i >= 0 {
		return &r.Questions[i]
	}
	return nil
}

// round keeps marks to the two places that gradebooks do.
func round(marks float64) float64 { return math.Round(100*marks) / 100 }

// Total is the automatic marks.
func (r Result) Total() (marks float64) {
	for _, q := range r.Questions {
		marks += q.Marks
	}
	return round(marks)
}

// OutOf is the most that Total can be.
func (r Result) OutOf() (marks float64) {
	for _, q := range r.Questions {
		marks += q.OutOf
	}
	return round(marks)
}

// Summary is what the hand-in step tells a student in Jupyter.
func (r Result) Summary() string {
	file := cmp.Or(r.file, "homework.ipynb")
	if strings.ContainsAny(file, " ()") {
		file = `"` + file + `"`
	}
	return fmt.Sprintf("%s\nSave, and hand in %s. For a paper copy, print the page that this makes:\n    queenslab render --no-run %[2]s\n", r.Marks(), file)
}

// Marks lists the marks, and warns of whatever may cost some.
func (r Result) Marks() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, q := range r.Questions {
		if fmt.Fprintf(table, "%s\t%v/%v", q.Title, q.Marks, q.OutOf); q.Unseen > 0 {
			fmt.Fprintf(table, ", with %v for hidden tests to give", q.Unseen)
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // a Builder takes everything
	fmt.Fprintf(&text, "\nTotal: %v/%v\n", r.Total(), r.OutOf())
	for _, e := range r.Essays {
		fmt.Fprintf(&text, "Your teacher adds up to %v for your %s.\n", e.OutOf, e.Name)
	}
	if r.hasHidden {
		text.WriteString("Your teacher also has tests that you cannot see, so your mark may differ.\n")
	}
	warn := func(when bool, warning string) {
		if when {
			text.WriteString("\nWarning: " + warning + "\n")
		}
	}
	warn(r.unsaved, "the saved file does not have your latest code. Save it before you hand it in.")
	warn(r.byOwnCells, "this total is by the check cells here, as the worksheet's own copy of them was not found. If you changed one, your mark may differ.")
	warn(r.nameless, "your name is missing. Put it between the quotes after Student.")
	for _, n := range r.Notes {
		if n.Problem == declaredTwice {
			n.Subject += ". Delete the copy that you do not want, or rename one"
		}
		warn(true, n.String()+".")
	}
	// A check cell would not show these, or not in full.
	for _, q := range r.Questions {
		if q.Marks < q.OutOf-q.Unseen && q.troubled {
			text.WriteString("\n" + q.Feedback + "\n")
		}
	}
	return text.String()
}
