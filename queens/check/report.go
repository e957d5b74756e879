// Package check marks the homework's functions by their behaviour, and names
// the mistake when one is wrong.
//
//	fmt.Println(check.Mutate(myMutate))
//
// A check runs the sheet's cases, then other sizes, then statistical tests. It
// fails a correct function by chance less than once in a million times. The
// rubric and that calculation are in docs/checking.md.
//
// The function is called many times, from one goroutine at a time. A panic, a
// hang or a call of the library's own answer is a finding. Go cannot stop a
// goroutine, so compiled code that hangs runs on until its program ends.
//
// The functions here mark the homework as it is set. [Size] has the same checks
// for other boards and other operators, and [Against] tests anything else.
package check

import (
	"fmt"
	"strings"

	"queenslab/queens/check/internal/gocall"
	"queenslab/queens/draw"
)

// A Report is the result of one check. A check cell may make its own, which counts when it is printed.
type Report struct {
	Marks, OutOf int
	account      *account // nil in a check cell's own
}

// An account says how a report's marks came about.
type account struct {
	part     string
	feedback string
	findings []finding
}

// String gives the marks and, for each mistake, its name, the smallest input
// found to show it, and a hint. It is plain text with no final newline.
func (r Report) String() string { return tallied(r).text() }

// PassOrFail returns the report out of 1, which only full marks earn. It counts in place of r.
func (r Report) PassOrFail() Report {
	marks := 0
	if r.Marks >= r.OutOf {
		marks = 1
	}
	if r.account != nil {
		*r.account = *newReport(r.account.part, marks, 1, r.account.findings).account
	}
	return tallied(Report{marks, 1, r.account})
}

// For returns the report with your own name for the function in its failing calls, so that they can be run as they stand.
func (r Report) For(function string) Report {
	if r.account != nil {
		for i, f := range r.account.findings {
			if arguments, isCall := strings.CutPrefix(f.evidence, r.account.part+"("); isCall {
				r.account.findings[i].evidence = function + "(" + arguments
			}
		}
		*r.account = *newReport(r.account.part, r.Marks, r.OutOf, r.account.findings).account
	}
	return r
}

func (r Report) text() string {
	if r.account == nil {
		return fmt.Sprintf("%d/%d", r.Marks, r.OutOf)
	}
	return r.account.feedback
}

func (r Report) findings() []finding {
	if r.account == nil {
		return nil
	}
	return r.account.findings
}

// A mistake is one line of the rubric.
type mistake struct {
	name string
	cost int // in marks; 0 makes it a note
	hint string
}

func (m mistake) costing(marks int) mistake {
	m.cost = marks
	return m
}

// A finding is a mistake with its evidence.
type finding struct {
	mistake
	evidence string
	picture  *draw.Picture // of the failing case, or nil
}

func (m mistake) shownBy(format string, args ...any) *finding {
	return &finding{mistake: m, evidence: fmt.Sprintf(format, args...)}
}

const stepAdvice = "To watch that call, run this in a cell, or with :step at the prompt:"

// stepLine returns the line that steps through the failing call, or "" if the finding shows none.
func (f finding) stepLine() string {
	if call := gocall.Leading(f.evidence); call != "" && f.cost > 0 {
		return "%step " + call
	}
	return ""
}

// drawing adds a picture that is as good in plain text.
func (f *finding) drawing(picture draw.Picture) *finding {
	f.picture = &picture
	f.evidence += "\n" + picture.String()
	return f
}

// gotWant is the usual form of evidence.
func (m mistake) gotWant(call string, got, want any) *finding {
	return m.shownBy("%s\ngot  %s\nwant %v", call, clip(fmt.Sprint(got)), want)
}

// clip keeps a runaway result from flooding the feedback.
func clip(text string) string {
	const most = 300
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}

// Mistakes that any part can show.
var (
	notWritten = mistake{"There is no function to check", 15, "Pass your function by name, with no brackets after it."}
	panics     = mistake{"It panics", 15, "Follow this call by hand. A slice of length n has the indexes 0 to n-1, and one that was only declared has none."}
	hangs      = mistake{"It does not return", 15, "Look for a loop, or a recursion, that this input never ends, or for work that need not be done. The check stopped here."}
	slowHere   = mistake{"It ran out of time on the interpreter", 15, "Go is interpreted here, which is many times slower than compiled. So your code may be right but slow, or may never end, and this mark is not certain. The check stopped here."}
	borrows    = mistake{"It has the library do its work", 15, "This part is for you to write. Reading the library's source is fine, and calling it is not."}
	unknown    = mistake{"The result is wrong", 5, "This is not a mistake that the checker knows by name. Work the example by hand, and find the first step at which your code differs."}
)

// unknownCosting prices an unnamed mistake by the share of answers that were right.
func unknownCosting(right, all int) mistake {
	switch {
	case 2*right >= all:
		return unknown.costing(2)
	case 4*right >= all:
		return unknown.costing(4)
	}
	return unknown
}

// deduct takes the cost of each finding from full marks. Only a mistake that
// costs everything takes the last mark, so small ones never add up to worse.
func deduct(part string, outOf int, findings []finding) Report {
	marks, least := outOf, 1
	for _, f := range findings {
		marks -= f.cost
		if f.cost >= outOf {
			least = 0
		}
	}
	return newReport(part, max(marks, least), outOf, findings)
}

// forTeacher has a word for each finding that a mark alone would hide.
var forTeacher = map[string]string{
	hangs.name:       "hangs",
	slowHere.name:    "out of time on the interpreter",
	borrows.name:     "uses the library",
	otherBoards.name: "finds other boards than the prescribed search",
}

func newReport(part string, marks, outOf int, findings []finding) Report {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %d/%d", part, marks, outOf)
	if marks == outOf {
		b.WriteString(". Every check passed.")
	}
	for _, f := range findings {
		label := "Mistake"
		if f.cost == 0 {
			label = "Note (no marks lost)"
		}
		fmt.Fprintf(&b, "\n\n%s: %s.\n", label, f.name)
		for line := range strings.Lines(f.evidence) {
			b.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
		}
		b.WriteString(wrap("Hint: " + f.hint))
		if line := f.stepLine(); line != "" {
			b.WriteString("\n" + stepAdvice + "\n    " + line)
		}
	}
	return Report{marks, outOf, &account{part, b.String(), findings}}
}

// wrap breaks prose into lines that fit a terminal.
func wrap(text string) string {
	lines := []string{""}
	for word := range strings.FieldsSeq(text) {
		switch last := &lines[len(lines)-1]; {
		case *last == "":
			*last = word
		case len(*last)+len(word) < 78:
			*last += " " + word
		default:
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}
