package check

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check/internal/chance"
	"queenslab/queens/check/internal/gocall"
)

var (
	overwritten  = mistake{"A gene is overwritten, not swapped", 4, "After the first of two assignments, where is the value that the second one needs?"}
	neverMutates = mistake{"It never changes the genotype", 5, "Is there a change, and is the board that you return the one that you changed?"}
	ignoresP     = mistake{"p is ignored", 3, "p = 0 should never change the genotype and p = 1 always should. Where does your code read p?"}
	invertsP     = mistake{"p is inverted", 2, "A random number from 0 to 1 falls on one side of p with probability p. Which side?"}
	wrongRate    = mistake{"It does not mutate with probability p", 2, "Count the outcomes of your random draw that lead to a change. Are they a share p of all its outcomes?"}
	nearRate     = mistake{wrongRate.name, 1, "Is the chance drawn just once, and compared with p exactly? Does every call that passes it change the board, even if one position comes up twice?"}
	lastUnchosen = mistake{"The last position is never chosen", 1, "Read what your random function promises: is its upper limit included or left out?"}
	sameMove     = mistake{"Call after call makes the same move", 2, "A random source that is seeded afresh in each call, even from the clock, can start from the same place. Make it once, outside the function."}
	oneWay       = mistake{"Genes only ever move one way", 1, "A gene may be put back before its old place, or after it."}
)

// Mutate marks f out of 5. With probability p it must swap the genes at two
// different positions, which may be any two. It may change g, or a copy: only
// the board that it returns is judged.
func Mutate(f func(g queens.Board, p float64) queens.Board) Report { return sheetSize.Mutate(f) }

func (n Size) mutation(kind *move, f func(queens.Board, float64) queens.Board) Report {
	return n.operator(part{"Mutate", queens.Mutate, []string{"Mutate", "mutation"}}, f, func(t *trial) { mutateTrial{t, kind, f, queens.NewRand(1)}.run() })
}

type mutateTrial struct {
	*trial
	kind   *move
	f      func(queens.Board, float64) queens.Board
	inputs *queens.Rand
}

// A tally sums up many calls with one n and one p.
type tally struct {
	n, calls, changed int
	repeats           int // the changes that were the same move as the one before
	p                 float64
	kind              *move
	chosen            map[[2]int]bool // the ends of each move, as indexes
}

func (s tally) share() float64 { return float64(s.changed) / float64(s.calls) }

// rate is the share of calls that should change the board.
func (s tally) rate() float64 { return s.p * s.kind.changes(s.n) }

// offRate allows one stray at a rate of 0 or 1, where a draw may land exactly on p.
func (s tally) offRate() bool {
	if s.rate() == 0 || s.rate() == 1 {
		return math.Abs(float64(s.changed)-s.rate()*float64(s.calls)) > 1
	}
	return chance.Implausible(s.changed, s.calls, s.rate())
}

// losesRepeats reports whether changes are lost just as often as one position would be drawn twice.
func (s tally) losesRepeats() bool {
	return s.offRate() && !chance.Implausible(s.changed, s.calls, s.rate()*(1-1/float64(s.n)))
}

func (s tally) shows(m mistake) *finding {
	want := fmt.Sprintf("%.0f", s.rate()*float64(s.calls))
	if 0 < s.rate() && s.rate() < 1 {
		want = "about " + want
	}
	return m.gotWant(fmt.Sprintf("%s // and other boards of %d genes, %d calls in all", gocall.Format("Mutate", ascending(s.n), s.p), s.n, s.calls),
		fmt.Sprintf("%d changed", s.changed), want+" changed")
}

func (t mutateTrial) run() {
	var tallies []tally
	for _, plan := range []tally{{p: 0.8, calls: 3000}, {p: 0, calls: 2000}, {p: 1, calls: enoughMoves(t.size) - 1500}, {p: 0.3, calls: 2000}, {p: 0.05, calls: 1000}} {
		s, fault := t.sample(t.size, plan.p, plan.calls)
		if fault != nil {
			if plan.p != 0.8 { // it passed the sheet's case
				fault.cost = min(fault.cost, laterHang.cost)
			}
			t.addSmallest(fault, 2, func(n int) *finding { _, fault := t.sample(n, plan.p, 200); return fault })
			return
		}
		tallies = append(tallies, s)
		t.onHang(laterHang)
	}

	if t.kind == scrambling {
		if fault := t.notScrambled(); fault != nil {
			t.add(fault)
			return
		}
	}
	all := tally{n: t.size, kind: t.kind, chosen: map[[2]int]bool{}}
	for _, s := range tallies {
		all.changed += s.changed
		all.repeats += s.repeats
		maps.Copy(all.chosen, s.chosen)
	}
	// Calls that share a seed would skew each count below by luck, and by the speed of the machine.
	if len(all.chosen) > 1 && all.repeats*min(t.size, 10) > 3*all.changed {
		t.add(sameMove.gotWant(gocall.Format("Mutate", ascending(t.size), 1), "the same move many times in a row", "a fresh choice each time"))
		return
	}
	gap := all.neverChosen()
	least := 2
	if gap != nil {
		least = 3 // with one position to choose from, it may never find two
		t.addSmallest(gap, least, func(n int) *finding {
			s, _ := t.sample(n, 1, 2*enoughMoves(n))
			return s.neverChosen()
		})
	}
	for m, s := range judgeRates(tallies) {
		t.addSmallest(s.shows(m), least, func(n int) *finding {
			if small, fault := t.sample(n, s.p, s.calls); fault == nil && small.offRate() {
				return small.shows(m)
			}
			return nil
		})
	}
	t.otherSizes(least)
	if len(t.findings) == 0 {
		t.twoGenes()
	}
}

// twoGenes looks where one position most often comes up twice. To draw the chance
// again then loses too few changes to be seen on a large board, and none at p = 1.
func (t mutateTrial) twoGenes() {
	s, fault := t.sample(2, 0.8, 1500)
	if fault == nil && s.offRate() {
		t.add(s.shows(nearRate))
	}
}

func (t mutateTrial) otherSizes(least int) {
	flawless := len(t.findings) == 0
	for _, n := range t.sizes(least) {
		calls := 50
		if n == 20 {
			calls = enoughMoves(n)
		}
		s, fault := t.sample(n, 1, calls)
		if fault == nil && flawless {
			fault = s.neverChosen()
			if s.offRate() {
				fault = s.shows(wrongRate)
			}
		}
		if fault != nil {
			t.add(&finding{mistake: onlyOneSize(t.size), evidence: fault.evidence})
			return
		}
	}
}

// judgeRates yields what is wrong with the rates, each with the tally that shows it.
func judgeRates(tallies []tally) iter.Seq2[mistake, tally] {
	sheet, never, always := tallies[0], tallies[1], tallies[2]
	return func(yield func(mistake, tally) bool) {
		switch first := slices.IndexFunc(tallies, tally.offRate); {
		case first < 0:
		case sheet.changed+never.changed+always.changed == 0:
			yield(neverMutates, always)
		case never.share() > 0.5 && always.share() < 0.05:
			yield(invertsP, never)
		case never.offRate() && math.Abs(never.share()-always.share()) < 0.15:
			yield(ignoresP, never)
		case always.losesRepeats():
			if yield(always.kind.samePosition(always.n), always) && never.offRate() {
				yield(wrongRate.costing(1), never)
			}
		case !slices.ContainsFunc(tallies, func(s tally) bool { return math.Abs(s.share()-s.rate()) > slightError }):
			yield(nearRate, tallies[first])
		default:
			yield(wrongRate, tallies[first])
		}
	}
}

// slightError is the error in a rate that costs no more than drawing one position twice, which is 0.1 for 10 queens.
const slightError = 0.15

// pairsUpTo is the largest n at which every pair of positions is looked for.
const pairsUpTo = 12

// enoughMoves is how many it takes to be sure that an absent choice is not bad luck.
func enoughMoves(n int) int {
	if n <= pairsUpTo {
		return max(2500, 25*n*n)
	}
	return 2500
}

// neverChosen looks for a position, a pair of them or a direction that never came up.
func (s tally) neverChosen() *finding {
	if s.changed < enoughMoves(s.n) {
		return nil
	}
	call := fmt.Sprintf("%s // and other boards of %d genes, %d changes in all", gocall.Format("Mutate", ascending(s.n), 1), s.n, s.changed)
	unchosen := mistake{"Some positions are never " + s.kind.done, 1, "Any two different positions should be possible. List the values that each of yours can take."}
	chosen, forth, back := make([]bool, s.n), false, false
	for ends := range s.chosen {
		chosen[ends[0]], chosen[ends[1]] = true, true
		forth, back = forth || ends[1] > ends[0]+1, back || ends[0] > ends[1]+1
	}
	if i := slices.Index(chosen, false); i >= 0 {
		if i == s.n-1 {
			unchosen = lastUnchosen
		}
		return unchosen.gotWant(call, fmt.Sprintf("g[%d] never moved", i), "every gene to move sometimes")
	}
	if s.kind == inserting && forth != back {
		return oneWay.gotWant(call, "every long move in the same direction", "moves to the left and to the right")
	}
	for j := range s.n {
		for i := range j {
			if s.n <= pairsUpTo && s.kind != scrambling && !s.chosen[[2]int{i, j}] && !s.chosen[[2]int{j, i}] {
				return unchosen.gotWant(call, fmt.Sprintf("g[%d] never %s with g[%d]", i, s.kind.done, j), "every pair sometimes")
			}
		}
	}
	return nil
}

// sample tallies many calls, or returns the first whose result is neither g nor one move from it.
func (t mutateTrial) sample(n int, p float64, calls int) (tally, *finding) {
	s := tally{n: n, p: p, calls: calls, kind: t.kind, chosen: map[[2]int]bool{}}
	var previous [2]int
	for i := range calls {
		g := ascending(n) // the easiest to read, if it fails
		if i >= 20 {
			g = t.inputs.RandomGenotype(n)
		}
		call := func() string { return gocall.Format("Mutate", g, p) }
		var got queens.Board
		if fault := t.call(call, func() { got = t.f(slices.Clip(slices.Clone(g)), p) }); fault != nil {
			return tally{}, fault
		}
		switch m, bad := notGenotype(got, n); {
		case bad && m.cost == 5:
			return tally{}, m.gotWant(call(), []int(got), t.kind.want)
		case bad:
			return tally{}, overwritten.gotWant(call(), []int(got), t.kind.want)
		case slices.Equal(g, got):
			continue
		}
		ends, ok := t.kind.explains(g, got)
		if !ok {
			return tally{}, t.otherMove(g, got).gotWant(call(), got, t.kind.want)
		}
		s.changed++
		if ends == previous {
			s.repeats++
		}
		previous = ends
		s.chosen[ends] = true
	}
	return s, nil
}

// otherMove names the move that is made in place of the one that was asked for.
func (t mutateTrial) otherMove(g, got queens.Board) mistake {
	candidates := slices.DeleteFunc([]*move{swapping, inserting, inverting}, func(m *move) bool { _, ok := m.explains(g, got); return !ok })
	for range 200 { // on a small board, one result fits several moves
		if t.call(func() string { return gocall.Format("Mutate", g, 1) }, func() { got = t.f(slices.Clone(g), 1) }) == nil && !slices.Equal(g, got) {
			candidates = slices.DeleteFunc(candidates, func(m *move) bool { _, ok := m.explains(g, got); return !ok })
		}
	}
	if len(candidates) == 0 {
		return t.kind.misfit
	}
	return mistake{fmt.Sprintf("It is %s, not %s", candidates[0].name, t.kind.name), 2, t.kind.hint}
}
