package figure

import (
	_ "embed" // the question's script
	"encoding/json"
	"fmt"
	"html"
	"strings"
)

// QuestionTag is the element of a [Question], and QuestionScript defines it. The script shows
// all that it reads from the element as text, so it is safe with a stranger's question.
const QuestionTag = "queenslab-question"

//go:embed question.js
var questionScript string

// QuestionScript is the same from a checkout on Windows, which a page's policy would tell apart.
var QuestionScript = Compact(questionScript)

// Compact leaves out a script's indentation, and the lines that hold only a comment, since a notebook has
// a copy of it in each output. The script must have no string of several lines.
func Compact(script string) string {
	var kept strings.Builder
	inComment := false
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		if inComment || strings.HasPrefix(line, "/*") {
			var isClosed bool
			_, line, isClosed = strings.Cut(line, "*/")
			inComment = !isClosed
		}
		if line != "" && !strings.HasPrefix(line, "//") {
			kept.WriteString(line + "\n")
		}
	}
	return kept.String()
}

// A Question takes a student's answer before it shows the truth. It needs no kernel and no
// network. Where scripts do not run, the truth is in a fold.
type Question struct {
	Prompt string `json:"-"`
	Truth  string `json:"truth"`
	// Choices are offered as buttons. With none, the answer is typed.
	Choices []string `json:"choices,omitempty"`
	// Estimate says that no answer is called wrong.
	Estimate bool      `json:"estimate,omitempty"`
	Mistakes []Mistake `json:"mistakes,omitempty"`
	// Above is HTML that is shown with the prompt, and Below with the truth. BelowText is Below as plain text.
	Above, Below, BelowText string `json:"-"`
}

// A Mistake is a wrong answer with a known cause.
type Mistake struct {
	Name     string `json:"name"`
	Answer   string `json:"answer"`
	Sentence string `json:"sentence"` // for the student who gives it
}

// Unanswered is the plain form for a notebook, which must not give the truth away.
func (q Question) Unanswered() string { return "Predict: " + q.Prompt }

// String is the plain form, with the truth below the question.
func (q Question) String() string {
	return strings.TrimSpace(q.Unanswered() + "\n\nAnswer: " + q.Truth + "\n" + q.BelowText)
}

// HTML returns the question.
func (q Question) HTML() string {
	data, _ := json.Marshal(q) // strings always encode
	truth := fmt.Sprintf(`<div style="white-space:pre-wrap;margin:4px 0 8px;font-weight:bold;font-family:%s">%s</div>`, Monospace, html.EscapeString(q.Truth))
	fold := `<details><summary style="cursor:pointer">Write down your answer, and then open this</summary>` + truth + q.Below + "</details>"
	box := fmt.Sprintf(`<div style="border-left:4px solid %s;background:%s;padding:8px 12px"><div style="max-width:60em;margin-bottom:6px"><b>Predict.</b> %s</div>%s%s</div>`,
		Blue, Tint(Blue, 0.06), html.EscapeString(q.Prompt), q.Above, fold)
	return Frame("", fmt.Sprintf(`<%s data-question="%s">%s</%[1]s><script>%[4]s</script>`, QuestionTag, html.EscapeString(string(data)), box, QuestionScript), "")
}
