package grade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"queenslab/notebooks/internal/assignment"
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

func (r Row) name() string { return oneLine(fmt.Sprintf("%.100s", cmp.Or(r.Name, r.Student))) }

func columns(r assignment.Result) []string {
	names := []string{"file", "student"}
	for _, q := range r.Questions {
		names = append(names, q.Name)
	}
	return names
}

func (r Row) marks() (marks []string) {
	for _, q := range r.Questions {
		marks = append(marks, number(q.Marks))
	}
	return marks
}

func (r Row) remarks() string {
	var notes []string
	for _, n := range r.Notes {
		notes = append(notes, n.String())
	}
	return oneLine(strings.Join(notes, "; "))
}

// Table lays the marks out for a terminal, with a line below for each row that needs a look.
func Table(rows []Row) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%s\ttotal\n(out of)\t", strings.Join(columns(rows[0].Result), "\t"))
	for _, q := range rows[0].Questions {
		fmt.Fprintf(w, "\t%v", q.OutOf)
	}
	fmt.Fprintf(w, "\t%v\n", rows[0].OutOf())
	problems := ""
	for _, r := range rows {
		fmt.Fprintf(w, "%s\t%s\t%s\t%v\n", oneLine(r.Path), r.name(), strings.Join(r.marks(), "\t"), r.Total())
		if remarks := strings.Trim(oneLine(r.Late)+"; "+r.remarks(), "; "); remarks != "" {
			problems += oneLine(r.Path) + " - " + remarks + "\n"
		}
	}
	_ = w.Flush() // a Builder takes everything
	if problems != "" {
		b.WriteString("\n" + problems)
	}
	return b.String()
}

// Feedback is the text for the student, ending with what the teacher has to mark.
func (r Row) Feedback() []byte {
	sections := []string{fmt.Sprintf("File: %s\nStudent: %s\nAutomatic marks: %v/%v%s", oneLine(r.Path), r.name(), r.Total(), r.OutOf(), r.noteLines())}
	for _, q := range r.Questions {
		sections = append(sections, q.Feedback)
	}
	return []byte(printable(strings.Join(append(sections, r.forTeacher()...), "\n\n"+strings.Repeat("-", 78)+"\n") + "\n"))
}

func (r Row) noteLines() (text string) {
	for _, n := range r.Notes {
		text += "\nNote: " + oneLine(n.String())
	}
	return text
}

func (r Row) forTeacher() (answers []string) {
	for _, e := range r.Essays {
		text := strings.ReplaceAll(fmt.Sprintf("%.20000s", cmp.Or(e.Text, "(none given)")), "\n", "\n    ")
		answers = append(answers, fmt.Sprintf("The answer to %q, for the teacher to mark out of %v:\n\n    %s", e.Name, e.OutOf, text))
	}
	return answers
}

// Gradescope is the row in the form of an autograder's results.json.
func (r Row) Gradescope() []byte {
	type test struct {
		Name     string  `json:"name"`
		Score    float64 `json:"score"`
		MaxScore float64 `json:"max_score"`
		Output   string  `json:"output"`
		Format   string  `json:"output_format"`
		Shown    string  `json:"visibility"`
	}
	tests := []test{}
	for _, q := range r.Questions {
		shown := "visible"
		if q.Secret {
			shown = "after_published"
		}
		tests = append(tests, test{q.Title, q.Marks, q.OutOf, printable(q.Feedback), "text", shown})
	}
	output := strings.TrimSpace(r.noteLines() + "\n\n" + strings.Join(r.forTeacher(), "\n\n"))
	if r.Unread {
		output = strings.TrimSpace(r.noteLines()) + "\n\nHand in your worksheet's .ipynb file, or your .go file."
	}
	results := map[string]any{"score": r.Total(), "tests": tests, "output": printable(output), "output_format": "text"}
	data, _ := json.MarshalIndent(results, "", "  ") // strings and numbers always encode
	return append(data, '\n')
}

// GradescopeFailure is the results.json of a marking that failed through no fault of the student's.
func GradescopeFailure(cause error) []byte {
	data, _ := json.Marshal(map[string]any{"score": 0, "output_format": "text", // strings and numbers always encode
		"output": "The autograder could not mark your work, so this 0 is not your mark. Please tell your teacher.\n\n" + printable(cause.Error())})
	return append(data, '\n')
}
