package show

import (
	"fmt"
	"slices"
	"strings"

	"queenslab/queens/draw/figure"
)

// Predict asks the reader what a value is, and only then shows it, with any pictures.
// A bool is asked as yes or no.
//
//	show.Predict("What is in b now?", b, draw.Board(b))
func Predict(prompt string, truth any, then ...Picture) { Display(question(prompt, truth, then)) }

// Estimate is [Predict] for a value that nobody could know exactly, so no answer is called wrong.
func Estimate(prompt string, truth any, then ...Picture) {
	q := question(prompt, truth, then)
	q.Estimate = true
	Display(q)
}

// Choose is [Predict] with a button for each choice. If the truth is none of
// them, as after an edit to the cell, the answer is typed.
func Choose(prompt string, choices []string, truth string, then ...Picture) {
	Display(offering(question(prompt, truth, then), choices))
}

func offering(q figure.Question, choices []string) figure.Question {
	if slices.Contains(choices, q.Truth) {
		q.Choices = choices
	}
	return q
}

func question(prompt string, truth any, then []Picture) figure.Question {
	q := figure.Question{Prompt: prompt, Truth: strings.TrimSpace(fmt.Sprint(truth))}
	if isSo, ok := truth.(bool); ok {
		q.Choices = []string{"yes", "no"}
		q.Truth = map[bool]string{true: "yes", false: "no"}[isSo]
	}
	for _, p := range then {
		q.Below += p.HTML()
		q.BelowText += p.String() + "\n"
	}
	return q
}
