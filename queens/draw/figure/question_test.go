package figure

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestAnAnswerIsReadAsPeopleTypeIt(t *testing.T) {
	data, err := os.ReadFile("testdata/answers.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Truth                 string
		Right, Unclear, Wrong []string
	}
	err = json.Unmarshal(data, &cases)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		for _, typed := range slices.Concat(c.Right, c.Unclear, c.Wrong) {
			isRight, isUnclear := SameAnswer(typed, c.Truth), IsUnclear(typed, c.Truth)
			if isRight != slices.Contains(c.Right, typed) || isUnclear != slices.Contains(c.Unclear, typed) {
				t.Errorf("%q for %q: right is %v, and unclear is %v", typed, c.Truth, isRight, isUnclear)
			}
		}
	}
}

func TestAQuestionKeepsItsTextAsText(t *testing.T) {
	q := Question{Prompt: "<i>", Truth: `"><i>swordfish`}
	if strings.Contains(q.HTML(), "<i>") || strings.Contains(q.Unanswered(), "swordfish") || !strings.Contains(q.String(), "swordfish") {
		t.Error(q.HTML(), q)
	}
}
