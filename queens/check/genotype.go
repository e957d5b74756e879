package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"queenslab/queens"
	"queenslab/queens/check/internal/chance"
	"queenslab/queens/check/internal/gocall"
)

var (
	wrongLength   = mistake{"The board has the wrong length", 5, "A board for n queens has one gene for each column."}
	fromZero      = mistake{"The genes are 0..n-1, not 1..n", 3, "Indexes start at 0, but the genes are rows, and the first row is 1."}
	repeatedGenes = mistake{"Genes repeat", 4, "If each gene is drawn on its own, what stops a row from being drawn twice?"}
	offBoard      = mistake{"A gene is off the board", 4, "Every gene is a row from 1 to n. Is every position filled?"}
	reusedBoard   = mistake{"Every call returns the same slice", 2, "A slice refers to an array. A population needs an array for each member."}
	sameBoard     = mistake{"It is always the same board", 4, "Is anything shuffled? A random source that is seeded afresh in each call, even from the clock, can start from the same place call after call."}
	oneParity     = mistake{"Half the permutations never appear", 2, "Each swap of two different genes turns an even permutation odd, or an odd one even. Where does a fixed number of swaps always end?"}
	neverStays    = mistake{"No gene ever stays in its place", 2, "In a fair shuffle a gene sometimes stays where it began. Look at the range from which you draw its partner."}
	biased        = mistake{"The shuffle is biased", 1, "Count the equally likely ways that your code can run. Swapping each position with any position gives 27 ways for n = 3: can 6 boards share them equally?"}
)

// RandomGenotype marks f out of 5. It must return each of 1..n once, with every
// order as likely as any other.
func RandomGenotype(f func(n int) queens.Board) Report { return sheetSize.RandomGenotype(f) }

// RandomGenotype is [RandomGenotype] for a sheet about n queens.
func (n Size) RandomGenotype(f func(n int) queens.Board) Report {
	return n.operator(part{"RandomGenotype", queens.RandomGenotype, []string{"RandomGenotype"}}, f, func(t *trial) { genotypeTrial{t, f}.run() })
}

type genotypeTrial struct {
	*trial
	f func(int) queens.Board
}

func (t genotypeTrial) run() {
	probe := func(judge func([]queens.Board) *finding) func(int) *finding {
		return func(n int) *finding {
			boards, fault := t.sample(n, 200)
			if fault != nil {
				return fault
			}
			return judge(boards)
		}
	}
	boards, fault := t.sample(t.size, max(4000, 100*t.size))
	if fault != nil {
		t.addSmallest(fault, 1, probe(func([]queens.Board) *finding { return nil }))
		if fault.name == fromZero.name { // the shuffle can still be judged
			countsFromZero := t.f
			t.f = func(n int) queens.Board { return shifted(countsFromZero(n), 1) }
			if boards, fault := t.sample(t.size, 4000); fault == nil {
				t.add(cmp.Or(missingBoards(boards), unevenGenes(boards)))
			}
		}
		return
	}
	t.onHang(laterHang)
	gap := missingBoards(boards)
	if gap != nil {
		t.addSmallest(gap, 2, probe(missingBoards))
	}
	var uneven *finding
	for n := 2; n <= 12; n++ {
		calls := 20
		if n <= 4 && gap == nil && uneven == nil {
			// The usual bias is slight, and shows soonest at n = 4.
			calls = [...]int{2: 200, 3: 2000, 4: 24000}[n]
		}
		small, fault := t.sample(n, calls)
		if fault != nil {
			t.add(&finding{mistake: onlyOneSize(t.size), evidence: fault.evidence})
			break
		}
		if calls > 20 {
			uneven = unevenBoards(small)
		}
	}
	if gap == nil {
		t.add(uneven)
		t.add(unevenGenes(boards))
	}
	// One queen is a corner that little depends on, so it goes last and costs least.
	t.onHang(hangs.costing(1))
	if _, fault := t.sample(1, 20); fault != nil {
		t.add(&finding{mistake: onlyOneSize(t.size).costing(1), evidence: fault.evidence})
	}
}

// sample returns the results of many calls, or the first that is not a genotype.
func (t genotypeTrial) sample(n, calls int) ([]queens.Board, *finding) {
	call := gocall.Format("RandomGenotype", n)
	boards := make([]queens.Board, calls)
	var got queens.Board
	for i := range boards {
		previous := got
		if fault := t.call(func() string { return call }, func() { got = t.f(n) }); fault != nil {
			return nil, fault
		}
		if m, bad := notGenotype(got, n); bad {
			return nil, m.gotWant(call, []int(got), fmt.Sprintf("each of 1..%d once", n))
		}
		if i > 0 && !slices.Equal(previous, boards[i-1]) {
			return nil, reusedBoard.shownBy("%s returned %v,\nand the next call changed that board to %v", call, boards[i-1], []int(previous))
		}
		boards[i] = slices.Clone(got)
	}
	return boards, nil
}

func notGenotype(g queens.Board, n int) (m mistake, bad bool) {
	switch {
	case len(g) != n:
		return wrongLength, true
	case g.IsPermutation():
		return mistake{}, false
	case shifted(g, 1).IsPermutation():
		return fromZero, true
	case slices.Max(g) == 0:
		return offBoard.costing(5), true // nothing was filled in
	case len(slices.Compact(slices.Sorted(slices.Values(g)))) < n:
		return repeatedGenes, true
	}
	return offBoard, true
}

// shifted returns g with a number added to every row.
func shifted(g queens.Board, by int) queens.Board {
	g = slices.Clone(g)
	for c := range g {
		g[c] += by
	}
	return g
}

// missingBoards looks for whole families of boards that never appear.
func missingBoards(boards []queens.Board) *finding {
	repeats, odd, stays := 0, 0, false
	for i, g := range boards {
		if i > 0 && slices.Equal(g, boards[i-1]) {
			repeats++
		}
		odd += parity(g)
		for c, row := range g {
			stays = stays || row == c+1
		}
	}
	call := describeSample(boards)
	switch {
	case 4*repeats > 3*len(boards) || len(boards[0]) >= 5 && 10*repeats > len(boards): // as with a seed from a coarse clock, on a machine of any speed
		return sameBoard.gotWant(call, fmt.Sprintf("%v, and %d calls repeated the board before", boards[0], repeats), "a fresh order each time")
	case !stays:
		return neverStays.gotWant(call, "never a board that starts with 1, or has any gene at its own position", "every order")
	case odd == 0 || odd == len(boards):
		absent := slices.Clone(boards[0])
		absent[0], absent[1] = absent[1], absent[0]
		return oneParity.gotWant(call, fmt.Sprintf("%v, but never %v or any other that is one swap from a result", boards[0], absent), "every order")
	}
	return nil
}

// parity is 1 if it takes an odd number of swaps to sort g, and otherwise 0.
func parity(g queens.Board) int {
	inversions := 0
	for i := range g {
		for _, later := range g[i+1:] {
			if later < g[i] {
				inversions++
			}
		}
	}
	return inversions % 2
}

// unevenBoards counts each permutation, so it is for small n.
func unevenBoards(boards []queens.Board) *finding {
	all := permutations(len(boards[0]))
	counts := make([]int, len(all))
	for _, g := range boards {
		i, _ := slices.BinarySearchFunc(all, g, slices.Compare)
		counts[i]++
	}
	p, most, least := 1/float64(len(all)), slices.Max(counts), slices.Min(counts)
	if !chance.Implausible(most, len(boards), p) && !chance.Implausible(least, len(boards), p) {
		return nil
	}
	return biased.gotWant(describeSample(boards),
		fmt.Sprintf("%v %d times, but %v %d times", all[slices.Index(counts, most)], most, all[slices.Index(counts, least)], least),
		fmt.Sprintf("each about %.0f times", math.Round(p*float64(len(boards)))))
}

// unevenGenes counts each gene at each position, and the odd permutations.
func unevenGenes(boards []queens.Board) *finding {
	n := len(boards[0])
	counts := make([][largestSize]int, n)
	odd := 0
	for _, g := range boards {
		odd += parity(g)
		for c, row := range g {
			counts[c][row-1]++
		}
	}
	for c := range counts {
		for r, count := range counts[c][:n] {
			if chance.Implausible(count, len(boards), 1/float64(n)) {
				return biased.gotWant(describeSample(boards), fmt.Sprintf("gene %d at index %d, %d times", r+1, c, count), fmt.Sprintf("about %d times", len(boards)/n))
			}
		}
	}
	if chance.Implausible(odd, len(boards), 0.5) {
		return biased.gotWant(describeSample(boards), fmt.Sprintf("%d boards that take an odd number of swaps to sort", odd), fmt.Sprintf("about %d", len(boards)/2))
	}
	return nil
}

func describeSample(boards []queens.Board) string {
	return fmt.Sprintf("%s // called %d times", gocall.Format("RandomGenotype", len(boards[0])), len(boards))
}

// permutations lists every order of 1..n, sorted.
func permutations(n int) []queens.Board {
	all := []queens.Board{{}}
	for range n {
		var longer []queens.Board
		for _, start := range all {
			for gene := 1; gene <= n; gene++ {
				if !slices.Contains(start, gene) {
					longer = append(longer, append(slices.Clip(start), gene))
				}
			}
		}
		all = longer
	}
	return all
}

// ascending returns the board 1, 2, ..., n.
func ascending(n int) queens.Board {
	g := make(queens.Board, n)
	for c := range g {
		g[c] = c + 1
	}
	return g
}

// descending returns the board n, ..., 2, 1.
func descending(n int) queens.Board {
	g := ascending(n)
	slices.Reverse(g)
	return g
}
