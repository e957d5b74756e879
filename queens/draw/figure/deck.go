package figure

import (
	"encoding/json"
	"fmt"
	"html"
	"strings"
)

// DeckTag is the element of a [Deck]. [QuestionScript] defines it too.
const DeckTag = "queenslab-deck"

// A Deck asks its questions one at a time, leaning towards the mistakes that the student makes, and
// keeps their progress in the browser. Where scripts do not run, it shows the first question.
type Deck struct {
	Ideas     []string // the names of all the mistakes that its questions know
	Questions []Question
}

// String says what it is. The questions need a browser.
func (d Deck) String() string {
	return fmt.Sprintf("%d scope drills. In a terminal, run: queenslab drill", len(d.Questions))
}

// Unanswered is its plain form for a notebook.
func (d Deck) Unanswered() string { return d.String() }

// HTML returns the deck.
func (d Deck) HTML() string {
	var cards strings.Builder
	for i, q := range d.Questions {
		style := "display:none"
		if i == 0 {
			style = ""
		}
		fmt.Fprintf(&cards, `<div style="%s">%s</div>`, style, q.HTML())
	}
	ideas, _ := json.Marshal(d.Ideas) // strings always encode
	return withEachScriptOnce(fmt.Sprintf(`<%s data-ideas="%s">%s</%[1]s>`, DeckTag, html.EscapeString(string(ideas)), &cards))
}

// withEachScriptOnce leaves out the later copies, since one script serves all the elements of its kind.
func withEachScriptOnce(markup string) string {
	var kept strings.Builder
	seen := map[string]bool{}
	for {
		before, rest, found := strings.Cut(markup, "<script>")
		kept.WriteString(before)
		if !found {
			return kept.String()
		}
		script, after, _ := strings.Cut(rest, "</script>")
		if !seen[script] {
			kept.WriteString("<script>" + script + "</script>")
		}
		seen[script] = true
		markup = after
	}
}
