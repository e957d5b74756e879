package check

import (
	"fmt"
	"slices"

	"queenslab/queens"
	"queenslab/queens/draw"
)

// An Input makes the arguments for one comparison by [Against], which shows them in the order in which they are drawn.
type Input struct {
	size    int
	source  *queens.Rand
	replay  []int // takes the place of the source, while an input is made smaller
	choices []int // so far; 0 is the simplest
	drawn   []any // the arguments, as they were before the call

	call     string
	picture  *draw.Picture
	mistaken []mistakenResult
	watched  []watchedList
}

// A suspect is one form of a mistake. The forms are numbered in the order in which an input gives them.
type suspect struct {
	mistake
	form int
}

type mistakenResult struct {
	suspect
	result any
}

// A watchedList is an argument, with a copy from before the call.
type watchedList struct{ list, before []int }

// Mistake gives what a function with some mistake would return for this input.
// If the function agrees with that on every input, the report names the mistake.
// A mistake that can be made in several ways is given once for each, always in the same order.
func (in *Input) Mistake(name, hint string, result any) {
	s := suspect{mistake: mistake{name, 1, hint}}
	for _, earlier := range in.mistaken {
		if earlier.name == name {
			s.form++
		}
	}
	in.mistaken = append(in.mistaken, mistakenResult{s, result})
}

// Unchanged says, before the call, that the function must leave this list as it is.
func (in *Input) Unchanged(list []int) {
	in.watched = append(in.watched, watchedList{list, slices.Clone(list)})
}

// Describe words the call, as by [fmt.Sprintf], where its arguments are not just what was drawn.
func (in *Input) Describe(format string, args ...any) { in.call = fmt.Sprintf(format, args...) }

// Show gives a picture of this input, for if it fails.
func (in *Input) Show(picture draw.Picture) { in.picture = &picture }

// choose returns one of 0..n-1.
func (in *Input) choose(n int) (choice int) {
	if in.source != nil {
		choice = in.source.IntN(n)
	} else if i := len(in.choices); i < len(in.replay) {
		choice = min(in.replay[i], n-1)
	}
	in.choices = append(in.choices, choice)
	return choice
}

// between counts outwards from the value that is nearest to 0.
func (in *Input) between(low, high int) int {
	if high-low+1 <= 0 {
		panic(fmt.Sprintf("check.Input: cannot draw a number from %d to %d", low, high))
	}
	simplest := min(max(0, low), high)
	choice := in.choose(high - low + 1)
	if choice <= high-simplest {
		return simplest + choice
	}
	return high - choice
}

// Size returns the size of this input, without showing it. Lists and boards have that length.
func (in *Input) Size() int { return in.size }

// Int draws a number from low to high, both included.
func (in *Input) Int(low, high int) int {
	value := in.between(low, high)
	in.drawn = append(in.drawn, value)
	return value
}

// Ints draws a list of numbers from low to high. With 1 and Size, it is a board whose rows may repeat.
func (in *Input) Ints(low, high int) []int {
	values := make([]int, in.size)
	for i := range values {
		values[i] = in.between(low, high)
	}
	in.drawn = append(in.drawn, slices.Clone(values))
	return values
}

// Genotype draws a board that holds each of 1..Size once.
func (in *Input) Genotype() queens.Board {
	g := ascending(in.size)
	for i := range g {
		j := i + in.choose(len(g)-i)
		g[i], g[j] = g[j], g[i]
	}
	in.drawn = append(in.drawn, slices.Clone(g))
	return g
}

// Text draws a string of the given letters.
func (in *Input) Text(letters string) string {
	if letters == "" {
		panic("check.Input: cannot draw text from no letters")
	}
	from, text := []rune(letters), make([]rune, in.size)
	for i := range text {
		text[i] = from[in.choose(len(from))]
	}
	in.drawn = append(in.drawn, string(text))
	return string(text)
}
