package check

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check/internal/gocall"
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
		c := comparison{trial: t, name: name, compare: compare, ruledOut: map[suspect]bool{}, onlyZeros: true}
		c.run(largest)
	})))
}

// A comparison is one run of Against.
type comparison struct {
	*trial
	name    string
	compare func(in *Input) (want, got any)

	suspects  []suspect        // in the order in which they were first given
	ruledOut  map[suspect]bool // those with which the function has disagreed
	onlyZeros bool             // it has returned nothing but the zero value, as a stub does
}

func (c *comparison) run(largest int) {
	var failing *Input
	var fault *finding
	source := queens.NewRand(1)
	for i := 0; i < largest*max(1, casesInAll/largest); i++ {
		in := &Input{size: 1 + i/max(1, casesInAll/largest), source: source}
		if f := c.test(in); f != nil && fault == nil {
			failing, fault = in, f
			c.add(fault)
			c.onHang(hangs.costing(0)) // from here on, it only looks for a name and a smaller case
		}
		if _, isSuspected := c.likeliest(); fault != nil && !isSuspected {
			break
		}
	}
	if fault == nil {
		return
	}
	fault = shrink(failing, fault, c.test)
	if m, isSuspected := c.likeliest(); isSuspected && fault.name == differs.name {
		fault.mistake = m
	}
	c.findings[0] = *fault
}

// likeliest returns the first mistake that explains every result so far.
func (c *comparison) likeliest() (mistake, bool) {
	if c.onlyZeros {
		return unwritten, true
	}
	i := slices.IndexFunc(c.suspects, func(s suspect) bool { return !c.ruledOut[s] })
	if i < 0 {
		return mistake{}, false
	}
	return c.suspects[i].mistake, true
}

// test returns nil if the function is right on one input.
func (c *comparison) test(in *Input) *finding {
	var want, got any
	call := func() string { return cmp.Or(in.call, gocall.Format(c.name, in.drawn...)) }
	fault := c.call(call, func() { want, got = c.compare(in) })
	if fault == nil {
		c.onlyZeros = c.onlyZeros && (got == nil || reflect.ValueOf(got).IsZero())
		c.weigh(in.mistaken, got)
	}
	for _, w := range in.watched {
		if fault == nil && !slices.Equal(w.list, w.before) {
			fault = argumentChanged.shownBy("%s\nleaves its argument as %v", call(), w.list)
		}
	}
	if fault == nil && !alike(want, got) {
		fault = differs.gotWant(call(), shown(got), clip(shown(want)))
	}
	if fault != nil {
		fault.picture = in.picture
	}
	return fault
}

func (c *comparison) weigh(results []mistakenResult, got any) {
	for _, r := range results {
		if !slices.Contains(c.suspects, r.suspect) {
			c.suspects = append(c.suspects, r.suspect)
		}
		c.ruledOut[r.suspect] = c.ruledOut[r.suspect] || !alike(r.result, got)
	}
}

// alike goes by how results print. The second verb tells "a b" from "a" and "b".
func alike(a, b any) bool { return fmt.Sprintf("%v %[1]q", a) == fmt.Sprintf("%v %[1]q", b) }

const casesInAll = 600

var (
	differs         = mistake{"The result is wrong", 1, "Work this example by hand, and find the first step at which your code differs."}
	argumentChanged = mistake{"It changes the list that it is given", 1, "The caller still needs that. Work on a copy, made with slices.Clone."}
	unwritten       = mistake{"It is not written yet, or always returns the same", 1, "Write your code, run its cell, and then run this check again. If you have, look for a condition that is never true."}
)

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
