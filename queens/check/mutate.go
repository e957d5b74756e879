package check

import (
	"fmt"
	"math"
	"slices"

	"queenslab/queens"
)

var (
	overwritten  = mistake{"A gene is overwritten, not swapped", 4, "After the first of two assignments, where is the value that the second one needs?"}
	manySwaps    = mistake{"More than two genes move", 3, "p is the chance that the whole genotype gets one swap. It is not a chance for each gene."}
	neverMutates = mistake{"It never changes the genotype", 5, "Is there a swap, and is the board that you return the one that you changed?"}
	ignoresP     = mistake{"p is ignored", 3, "p = 0 should never change the genotype and p = 1 always should. Where does your code read p?"}
	invertsP     = mistake{"p is inverted", 2, "A random number from 0 to 1 falls on one side of p with probability p. Which side?"}
	selfSwap     = mistake{"A gene is sometimes swapped with itself", 1, "What happens when both positions come out the same? With 10 genes, that turns a rate of 0.8 into 0.72."}
	wrongRate    = mistake{"It does not mutate with probability p", 2, "Count the outcomes of your random draw that lead to a swap. Are they a share p of all its outcomes?"}
	lastUnchosen = mistake{"The last position is never chosen", 1, "Read what your random function promises: is its upper limit included or left out?"}
	unchosen     = mistake{"Some positions are never swapped", 1, "Any two different positions should be possible. List the values that each of yours can take."}
)

// Mutate marks f out of 5. With probability p it must swap the genes at two
// different positions, which may be any two. It may change g, or a copy: only
// the board that it returns is judged.
func Mutate(f func(g queens.Board, p float64) queens.Board) Report {
	return operator("Mutate", f == nil, func(t *trial) { mutateTrial{t, f, queens.NewRand(1)}.run() })
}

type mutateTrial struct {
	*trial
	f      func(queens.Board, float64) queens.Board
	inputs *queens.Rand
}

// A tally sums up many calls with one n and one p.
type tally struct {
	n, calls, changed int
	p                 float64
	swapped           map[[2]int]bool // pairs of indexes, the lower first
}

func (s tally) share() float64 { return float64(s.changed) / float64(s.calls) }

// offRate allows one stray at p = 0 or 1, where a draw may land exactly on p.
func (s tally) offRate() bool {
	if s.p == 0 || s.p == 1 {
		return math.Abs(float64(s.changed)-s.p*float64(s.calls)) > 1
	}
	return implausible(s.changed, s.calls, s.p)
}

func (s tally) shows(m mistake) *finding {
	want := fmt.Sprintf("%.0f", s.p*float64(s.calls))
	if 0 < s.p && s.p < 1 {
		want = "about " + want
	}
	return m.gotWant(fmt.Sprintf("Mutate(g, %v) with %d genes, such as %v, called %d times", s.p, s.n, ascending(s.n), s.calls),
		fmt.Sprintf("%d changed", s.changed), want+" changed")
}

func (t mutateTrial) run() {
	var tallies []tally
	for _, plan := range []tally{{p: 0.8, calls: 3000}, {p: 0, calls: 2000}, {p: 1, calls: 1000}, {p: 0.3, calls: 2000}, {p: 0.05, calls: 1000}} {
		s, fault := t.sample(sheetSize, plan.p, plan.calls)
		if fault != nil {
			if plan.p != 0.8 { // it passed the sheet's case
				fault.cost = min(fault.cost, 3)
			}
			t.addSmallest(fault, 2, func(n int) *finding { _, fault := t.sample(n, plan.p, 200); return fault })
			return
		}
		tallies = append(tallies, s)
		t.onHang(hangs.costing(3))
	}

	all := tally{n: sheetSize, swapped: map[[2]int]bool{}}
	for _, s := range tallies {
		all.changed += s.changed
		for pair := range s.swapped {
			all.swapped[pair] = true
		}
	}
	gap := all.neverSwapped(true)
	least := 2
	if gap != nil {
		least = 3 // with one position to choose from, it may never find two
		t.addSmallest(gap, least, func(n int) *finding {
			s, _ := t.sample(n, 1, 2*enoughSwaps)
			return s.neverSwapped(true)
		})
	}
	if m, s, off := judgeRates(tallies); off {
		t.addSmallest(s.shows(m), least, func(n int) *finding {
			if small, fault := t.sample(n, s.p, s.calls); fault == nil && small.offRate() {
				return small.shows(m)
			}
			return nil
		})
	}
	t.otherSizes(least)
}

func (t mutateTrial) otherSizes(least int) {
	flawless := len(t.findings) == 0
	for _, n := range []int{2, 3, 4, 5, 6, 7, 8, 9, 11, 12, 20} {
		if n < least {
			continue
		}
		calls := 50
		if n == 20 {
			calls = enoughSwaps
		}
		s, fault := t.sample(n, 1, calls)
		if fault == nil && flawless {
			if fault = s.neverSwapped(false); s.offRate() {
				fault = s.shows(wrongRate)
			}
		}
		if fault != nil {
			t.add(atAnotherSize(fault))
			return
		}
	}
}

// judgeRates names what is wrong with the rates, and the tally that shows it.
func judgeRates(tallies []tally) (m mistake, evidence tally, off bool) {
	sheet, never, always := tallies[0], tallies[1], tallies[2]
	first := slices.IndexFunc(tallies, tally.offRate)
	switch {
	case first < 0:
		return mistake{}, tally{}, false
	case sheet.changed+never.changed+always.changed == 0:
		return neverMutates, always, true
	case never.share() > 0.5 && always.changed <= 1:
		return invertsP, never, true
	case never.offRate() && math.Abs(never.share()-always.share()) < 0.15:
		return ignoresP, never, true
	case !never.offRate() && always.offRate() && always.share() > 0.8:
		return selfSwap, always, true
	}
	return wrongRate, tallies[first], true
}

// enoughSwaps is how many it takes to be sure that an absent choice is not bad luck.
const enoughSwaps = 2500

// neverSwapped looks for a position, or also a pair of them, that was never chosen.
func (s tally) neverSwapped(pairs bool) *finding {
	if s.changed < enoughSwaps {
		return nil
	}
	call := fmt.Sprintf("Mutate with %d genes, such as %v, over %d swaps", s.n, ascending(s.n), s.changed)
	chosen := make([]bool, s.n)
	for pair := range s.swapped {
		chosen[pair[0]], chosen[pair[1]] = true, true
	}
	if i := slices.Index(chosen, false); i >= 0 {
		m := unchosen
		if i == s.n-1 {
			m = lastUnchosen
		}
		return m.gotWant(call, fmt.Sprintf("g[%d] never moved", i), "every gene to move sometimes")
	}
	for j := range s.n {
		for i := range j {
			if pairs && !s.swapped[[2]int{i, j}] {
				return unchosen.gotWant(call, fmt.Sprintf("g[%d] never swapped with g[%d]", i, j), "every pair sometimes")
			}
		}
	}
	return nil
}

// sample tallies many calls, or returns the first whose result is not g with at most one swap.
func (t mutateTrial) sample(n int, p float64, calls int) (tally, *finding) {
	s := tally{n: n, p: p, calls: calls, swapped: map[[2]int]bool{}}
	for i := range calls {
		g := ascending(n) // the easiest to read, if it fails
		if i >= 20 {
			g = t.inputs.RandomGenotype(n)
		}
		call := func() string { return fmt.Sprintf("Mutate(%v, %v)", g, p) }
		var got queens.Board
		if fault := t.call(call, func() { got = t.f(slices.Clip(slices.Clone(g)), p) }); fault != nil {
			return tally{}, fault
		}
		const want = "the same genes, with two swapped or none"
		switch m, bad := notGenotype(got, n); {
		case bad && m.cost == 5:
			return tally{}, m.gotWant(call(), []int(got), want)
		case bad:
			return tally{}, overwritten.gotWant(call(), []int(got), want)
		}
		switch moved := g.Differences(got); {
		case len(moved) > 2:
			return tally{}, manySwaps.gotWant(call(), got, want)
		case len(moved) == 2:
			s.changed++
			s.swapped[[2]int{moved[0] - 1, moved[1] - 1}] = true
		}
	}
	return s, nil
}
