package figure

import (
	"strings"
	"testing"
)

func TestAnAnswerIsReadAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]bool{
		"10 [1 2] <nil>": true, " 10\n1,2 ; NIL.": true, "10 (1, 2) 'nil'": true,
		"101 2 nil": false, "10 1 2": false, "10 1.2 nil": false, "-10 1 2 nil": false,
	} {
		if SameAnswer(typed, "10\n[1 2] <nil>\n") != want {
			t.Errorf("%q: want %v", typed, want)
		}
	}
}

func TestAQuestionKeepsItsTextAsText(t *testing.T) {
	q := Question{Prompt: "<i>", Truth: `"><i>swordfish`}
	if strings.Contains(q.HTML(), "<i>") || strings.Contains(q.Unanswered(), "swordfish") || !strings.Contains(q.String(), "swordfish") {
		t.Error(q.HTML(), q)
	}
}
