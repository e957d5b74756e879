package check

import (
	"fmt"
	"slices"
	"strings"

	"queenslab/queens"
)

// Against marks any function out of 1, by comparing it with a reference.
// Compare draws an input, and returns what the reference and the function give:
//
//	check.Against("Largest", 12, func(in *check.Input) (want, got any) {
//		values := in.Ints(-9, 9)
//		return slices.Max(values), Largest(values)
//	})
//
// The reference goes first, since the function may change what it is given.
// Results are equal if they print alike. Inputs of each size from 1 to largest
// are tried, always the same ones, and the first that fails is made smaller for
// as long as it still fails.
func Against(name string, largest int, compare func(in *Input) (want, got any)) Report {
	if largest < 1 {
		panic(fmt.Sprintf("check.Against: the largest size must be at least 1, not %d", largest))
	}
	return tallied(deduct(name, 1, try(largest, nil, func(t *trial) {
		test := func(in *Input) *finding {
			var want, got any
			call := func() string { return name + "(" + strings.Join(in.drawn, ", ") + ")" }
			if fault := t.call(call, func() { want, got = compare(in) }); fault != nil {
				return fault
			}
			if fmt.Sprintf("%v %[1]q", want) == fmt.Sprintf("%v %[1]q", got) { // %q tells "a b" from "a" and "b"
				return nil
			}
			return differs.gotWant(call(), shown(got), clip(shown(want)))
		}
		source := queens.NewRand(1)
		for size := 1; size <= largest; size++ {
			for range max(1, casesInAll/largest) {
				in := &Input{size: size, source: source}
				if fault := test(in); fault != nil {
					t.add(fault)
					t.onHang(hangs.costing(0))
					t.findings[0] = *shrink(in, fault, test)
					return
				}
			}
		}
	})))
}

const casesInAll = 600

var differs = mistake{"The result is wrong", 1, "Work this example by hand, and find the first step at which your code differs."}

func shown(value any) string {
	switch value.(type) {
	case string, []string:
		return fmt.Sprintf("%q", value)
	}
	return fmt.Sprint(value)
}

// shrink replays a failing input with a smaller size or smaller choices, until none of those fails.
func shrink(in *Input, fault *finding, test func(*Input) *finding) *finding {
	tries := 2000
	fails := func(size int, choices []int) bool {
		smaller := &Input{size: size, replay: choices}
		tries--
		if tries < 0 {
			return false
		}
		f := test(smaller)
		if f != nil {
			in, fault = smaller, f
		}
		return f != nil
	}
	for better := true; better; {
		better = false
		for i := 0; i < len(in.choices); i++ {
			if in.size > 1 && fails(in.size-1, slices.Delete(slices.Clone(in.choices), i, i+1)) {
				better = true
				continue
			}
			for step := in.choices[i]; step > 0 && !better; step /= 2 {
				lower := slices.Clone(in.choices)
				lower[i] -= step
				better = fails(in.size, lower)
			}
		}
	}
	return fault
}

// An Input makes the arguments for one comparison by [Against], which shows them in the order in which they are drawn.
type Input struct {
	size    int
	source  *queens.Rand
	replay  []int // takes the place of the source, while an input is made smaller
	choices []int // so far; 0 is the simplest
	drawn   []string
}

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
	in.drawn = append(in.drawn, fmt.Sprint(value))
	return value
}

// Ints draws a list of numbers from low to high. With 1 and Size, it is a board whose rows may repeat.
func (in *Input) Ints(low, high int) []int {
	values := make([]int, in.size)
	for i := range values {
		values[i] = in.between(low, high)
	}
	in.drawn = append(in.drawn, fmt.Sprint(values))
	return values
}

// Genotype draws a board that holds each of 1..Size once.
func (in *Input) Genotype() queens.Board {
	g := ascending(in.size)
	for i := range g {
		j := i + in.choose(len(g)-i)
		g[i], g[j] = g[j], g[i]
	}
	in.drawn = append(in.drawn, fmt.Sprint(g))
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
	in.drawn = append(in.drawn, shown(string(text)))
	return string(text)
}
