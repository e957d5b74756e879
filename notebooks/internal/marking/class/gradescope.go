package class

import (
	"encoding/json"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/marksheet"
	"queenslab/notebooks/internal/marking/mark"
)

// gradescope returns the row in the form of an autograder's results.json.
func gradescope(r *marksheet.Row) []byte {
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
		if q.HasHiddenTests {
			shown = "after_published"
		}
		tests = append(tests, test{q.Title, q.Marks, mark.Round(q.OutOf - q.Bonus), text.Printable(q.Feedback), "text", shown})
	}
	output := strings.TrimSpace(noteLines(r) + "\n\n" + strings.Join(essayTexts(r), "\n\n"))
	if r.Unread {
		output = strings.TrimSpace(noteLines(r)) + "\n\nHand in your worksheet's .ipynb file, or your .go file."
	} else if !r.Certain() {
		output = "Not all of your work could be marked here, so this may not be your mark. Please tell your teacher.\n\n" + output
	}
	results := map[string]any{"score": r.Total(), "tests": tests, "output": text.Printable(output), "output_format": "text"}
	data, _ := json.MarshalIndent(results, "", "  ") // strings and numbers always encode
	return append(data, '\n')
}

// gradescopeFailure is the results.json of a marking that failed through no fault of the student's.
func gradescopeFailure(cause error) []byte {
	data, _ := json.Marshal(map[string]any{"score": 0, "output_format": "text", // strings and numbers always encode
		"output": "The autograder could not mark your work, so this 0 is not your mark. Please tell your teacher.\n\n" + text.Printable(cause.Error())})
	return append(data, '\n')
}
