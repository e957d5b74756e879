package grade

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"
)

// printable removes what could drive a terminal, or reorder the text around it.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func oneLine(text string) string {
	return strings.NewReplacer("\n", " ", "\t", " ").Replace(printable(text))
}

func (r Result) name() string { return oneLine(fmt.Sprintf("%.100s", r.student)) }

func columns() []string {
	names := []string{"file", "student"}
	for _, q := range questions {
		names = append(names, q.column)
	}
	return names
}

func (r Result) marks() (marks []string) {
	for _, a := range r.answers {
		marks = append(marks, strconv.Itoa(a.marks))
	}
	return marks
}

// Table lays the marks out for a terminal, with a line below for each file that needs a look.
func Table(results []Result) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s\ttotal\n(out of)\t", strings.Join(columns(), "\t"))
	for _, q := range questions {
		fmt.Fprintf(w, "\t%d", q.outOf())
	}
	fmt.Fprintf(w, "\t%d\n", automaticMarks)
	problems := ""
	for _, r := range results {
		fmt.Fprintf(w, "%s\t%s\t%s\t%d\n", oneLine(r.Path), r.name(), strings.Join(r.marks(), "\t"), r.total())
		if r.problems != nil {
			problems += oneLine(r.Path+" - "+strings.Join(r.problems, "; ")) + "\n"
		}
	}
	_ = w.Flush() // a Builder takes everything
	if problems != "" {
		b.WriteString("\n" + problems)
	}
	return b.String()
}

// CSV has a row for each result, and an empty column for the teacher's marks.
func CSV(results []Result) []byte {
	text := strings.Join(columns(), ",") + ",explanation,total\n"
	for _, r := range results {
		text += fmt.Sprintf("%s,%s,%s,,%d\n", csvText(oneLine(r.Path)), csvText(r.name()), strings.Join(r.marks(), ","), r.total())
	}
	return []byte(text)
}

// formulaStarts includes the full-width forms, which some spreadsheets accept.
const formulaStarts = "=+-@＝＋－＠"

// csvText keeps a spreadsheet from running text as a formula. It always quotes,
// unlike encoding/csv, for the spreadsheets that also split at semicolons.
func csvText(text string) string {
	if start := strings.TrimSpace(text); start != strings.TrimLeft(start, formulaStarts) {
		text = "'" + text
	}
	return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
}

// Feedback is the text for the student, ending with what the teacher has to mark.
func (r Result) Feedback() []byte {
	rule := "\n\n" + strings.Repeat("-", 78) + "\n"
	text := fmt.Sprintf("File: %s\nStudent: %s\nAutomatic marks: %d/%d", oneLine(r.Path), r.name(), r.total(), automaticMarks)
	for _, a := range r.answers {
		text += rule + a.feedback
	}
	return []byte(printable(text + rule + r.forTeacher() + "\n"))
}

func (r Result) forTeacher() string {
	text := "(none given)"
	if r.explanation != "" {
		text = fmt.Sprintf("%.20000s", r.explanation)
	}
	return fmt.Sprintf("Scope explanation, for the teacher to mark out of %d:\n\n%s", explanationMarks, indent(text))
}

// Gradescope is the result in the form of an autograder's results.json.
func (r Result) Gradescope() []byte {
	type test struct {
		Name     string `json:"name"`
		Score    int    `json:"score"`
		MaxScore int    `json:"max_score"`
		Output   string `json:"output"`
		Format   string `json:"output_format"`
	}
	var tests []test
	for i, q := range questions {
		tests = append(tests, test{q.title, r.answers[i].marks, q.outOf(), printable(r.answers[i].feedback), "text"})
	}
	results := map[string]any{"score": r.total(), "tests": tests, "output": printable(r.forTeacher()), "output_format": "text"}
	data, _ := json.MarshalIndent(results, "", "  ") // strings and numbers always encode
	return append(data, '\n')
}
