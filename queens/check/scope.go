package check

import (
	"fmt"
	"strings"
)

// Scope marks out of 2 the predictions for the four lines that the scope
// question's program prints. Each is the value of spam, or the whole line. The
// feedback says which are wrong, and not what is right.
func Scope(predictions []string) Report { return tallied(markScope(predictions)) }

func markScope(predictions []string) Report {
	lines := []struct {
		label, spam string
		mistake
	}{
		{"After local assignment", "test spam", mistake{"A plain assignment is taken to reach outside its function", 1, "With no nonlocal or global, whose variable does an assignment make?"}},
		{"After nonlocal assignment", "nonlocal spam", mistake{"nonlocal is taken to leave the enclosing variable alone", 1, "Which function's variable does nonlocal name, and which does the print read?"}},
		{"After global assignment", "nonlocal spam", mistake{"The print is taken to read another variable than outer's", 1, "This print is inside outer. Which spam does it read, and what last assigned to that one?"}},
		{"In global scope", "global spam", mistake{"The last print is taken to read another variable than the module's", 1, "This print is outside outer. What has assigned to the spam that it can see?"}},
	}
	if len(predictions) != len(lines) {
		m := mistake{"There must be four predictions", 2, "Give one for each line that the program prints, in order."}
		return newReport("Scope", 0, 2, []finding{*m.shownBy("got  %d", len(predictions))})
	}
	var findings []finding
	var blank []string
	right := 0
	for i, line := range lines {
		said := strings.ToLower(strings.Join(strings.Fields(predictions[i]), " "))
		said = strings.Trim(strings.TrimPrefix(said, strings.ToLower(line.label)+":"), ` "'.`)
		switch said {
		case line.spam:
			right++
		case "":
			blank = append(blank, line.label+": ?")
		case "test spam", "local spam", "nonlocal spam", "global spam":
			findings = append(findings, *line.shownBy("%s: not %q", line.label, said))
		default:
			m := mistake{fmt.Sprintf("Prediction %d is not a value that spam ever has", i+1), 1, "Copy one of the four strings in the program."}
			findings = append(findings, *m.shownBy("%s: not %q", line.label, clip(said)))
		}
	}
	if blank != nil {
		m := mistake{"Predictions are missing", 1, "Write the value of spam that each line prints."}
		findings = append(findings, *m.shownBy("%s", strings.Join(blank, "\n")))
	}
	return newReport("Scope", right/2, 2, findings)
}
