package check_test

import (
	crand "crypto/rand"
	"fmt"
	"maps"
	"math/big"
	old "math/rand"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"

	"queenslab/queens"
	"queenslab/queens/check"
)

type board = queens.Board

// A checked is a check that is ready to run.
type checked func() check.Report

func genotype(f func(int) board) checked {
	return func() check.Report { return check.RandomGenotype(f) }
}

func mutate(f func(board, float64) board) checked {
	return func() check.Report { return check.Mutate(f) }
}

func crossover(f func(a, b board) (board, board)) checked {
	return func() check.Report { return check.Crossover(f) }
}

// children makes a crossover of a function that makes one child.
func children(child func(a, b board) board) checked {
	return crossover(func(a, b board) (board, board) { return child(a, b), child(b, a) })
}

func fitness(f func(board) int) checked {
	return func() check.Report { return check.MeasureFitness(f) }
}

func solve(f func(int) (board, bool)) checked {
	return func() check.Report { return check.Solve(f) }
}

func diagram(f func(board) string) checked {
	return func() check.Report { return check.Backtracking(nil, f) }
}

func scope(predictions ...string) checked {
	return func() check.Report { return check.Scope(predictions) }
}

func upTo(n int) (g board) {
	for i := range n {
		g = append(g, i+1)
	}
	return g
}

func swap(g board, i, j int) board { g[i], g[j] = g[j], g[i]; return g }

func swapTwo(g board, among int) board {
	i, j := rand.IntN(among), rand.IntN(among)
	for i == j {
		j = rand.IntN(among)
	}
	return swap(g, i, j)
}

func fill(child, genes board) board {
	for _, gene := range genes {
		if !slices.Contains(child, gene) {
			child = append(child, gene)
		}
	}
	return child
}

func crossfill(a, b board, cut int) board {
	return fill(slices.Clone(a[:cut]), slices.Concat(b[cut:], b))
}

func pairs(g board) int { return len(g) * (len(g) - 1) / 2 }

func diagonal(across, down int) bool { return across == down || across == -down }

func attacking(across, down int) bool { return down == 0 || diagonal(across, down) }

func count(g board, attack func(across, down int) bool) (attacks int) {
	for j := range g {
		for i := range j {
			if attack(j-i, g[j]-g[i]) {
				attacks++
			}
		}
	}
	return attacks
}

func backtrack(attack func(across, down int) bool) func(int) (board, bool) {
	return func(n int) (board, bool) {
		var extend func(board) (board, bool)
		extend = func(b board) (board, bool) {
			if count(b, attack) > 0 || len(b) == n {
				return b, count(b, attack) == 0
			}
			for row := 1; row <= n; row++ {
				if full, ok := extend(append(b, row)); ok {
					return full, true
				}
			}
			return nil, false
		}
		return extend(nil)
	}
}

func drawWith(b board, gap string, queen func(row, c int) bool) (text string) {
	for row := 1; row <= len(b); row++ {
		for c := range b {
			text += map[bool]string{true: "1", false: "0"}[queen(row, c)] + gap
		}
		text += "\n"
	}
	return text
}

// These are right answers that do not ask the library.

var ownSolve = backtrack(attacking)

func ownGenotype(r *queens.Rand, n int) (g board) {
	for _, gene := range r.Perm(n) {
		g = append(g, gene+1)
	}
	return g
}

func anyGenotype(n int) board { return ownGenotype(queens.NewRand(rand.Uint64()), n) }

func ownCrossover(a, b board) (board, board) {
	return crossfill(a, b, len(a)/2), crossfill(b, a, len(a)/2)
}

func ownFitness(g board) int { return pairs(g) - count(g, attacking) }

func ownDiagram(b board) string {
	return drawWith(b, " ", func(row, c int) bool { return b[c] == row })
}

var correct = map[string]checked{
	"genotype/library": genotype(queens.RandomGenotype),
	"genotype/sorted by random keys": genotype(func(n int) board {
		g, keys := upTo(n), make([]float64, n+1)
		for i := range keys {
			keys[i] = old.Float64()
		}
		sort.Slice(g, func(i, j int) bool { return keys[g[i]] < keys[g[j]] })
		return g
	}),
	"genotype/redrawn from crypto": genotype(func(n int) (g board) {
		for len(g) < n {
			gene, _ := crand.Int(crand.Reader, big.NewInt(int64(n)))
			g = fill(g, board{int(gene.Int64()) + 1})
		}
		return g
	}),
	"genotype/many lazy swaps": genotype(func(n int) board {
		g := upTo(n)
		for range 10 * n {
			swap(g, rand.IntN(n), rand.IntN(n))
		}
		return g
	}),

	"mutate/library": mutate(queens.Mutate),
	"mutate/in place": mutate(func(g board, p float64) board {
		if rand.Float32() > float32(p) {
			return g
		}
		return swapTwo(g, len(g))
	}),
	"mutate/percentages and uneven pairs": mutate(func(g board, p float64) board {
		if old.Intn(100) >= int(p*100) {
			return g
		}
		i := old.Intn(len(g) - 1)
		return swap(slices.Clone(g), i, i+1+old.Intn(len(g)-1-i))
	}),
	"mutate/a fresh source each call": mutate(func(g board, p float64) board {
		if r := queens.NewRand(rand.Uint64()); r.Float64() < p {
			order := r.Perm(len(g))
			swap(g, order[0], order[1])
		}
		return g
	}),

	"crossover/library":    crossover(queens.Crossover),
	"crossover/rounded up": children(func(a, b board) board { return crossfill(a, b, (len(a)+1)/2) }),
	"crossover/other order, one array": crossover(func(a, b board) (board, board) {
		n := len(a)
		both := slices.Concat(crossfill(b, a, n/2), crossfill(a, b, n/2))
		return both[:n], both[n:]
	}),
	"crossover/full slice expression": children(func(a, b board) board {
		cut := len(a) / 2
		return fill(a[:cut:cut], slices.Concat(b[cut:], b))
	}),

	"fitness/library":        fitness(queens.MeasureFitness),
	"fitness/diagonals only": fitness(func(g board) int { return pairs(g) - count(g, diagonal) }),
	"fitness/peaceful pairs": fitness(func(g board) int { return count(g, func(x, y int) bool { return !attacking(x, y) }) }),

	"solve/library":   solve(queens.Solve),
	"solve/recursive": solve(backtrack(attacking)),
	"solve/any solution": solve(func(n int) (board, bool) {
		b, found := ownSolve(n)
		slices.Reverse(b)
		return b, found
	}),
	"solve/iterative": solve(func(n int) (board, bool) {
		b := make(board, n)
		for c := 0; c >= 0; {
			b[c]++
			switch {
			case b[c] > n:
				b[c] = 0
				c--
			case count(b[:c+1], attacking) > 0:
			case c == n-1:
				return b, true
			default:
				c++
			}
		}
		return b, false
	}),

	"diagram/library": diagram(board.Diagram),
	"diagram/no gaps": diagram(func(b board) string { return drawWith(b, "", func(row, c int) bool { return b[c] == row }) }),
	"diagram/lists": diagram(func(b board) (text string) {
		for line := range strings.Lines(ownDiagram(b)) {
			text += fmt.Sprint(strings.Fields(line), "\r\n")
		}
		return text
	}),

	"scope/values": scope("test spam", "nonlocal spam", "nonlocal spam", "global spam"),
	"scope/lines":  scope("After local assignment: test spam", "After nonlocal assignment: nonlocal spam", "After global assignment: nonlocal spam", "In global scope: global spam"),
	"scope/untidy": scope(" Test  spam", `"nonlocal spam"`, "nonlocal spam.", "GLOBAL SPAM\n"),
}

func names() []string { return slices.Sorted(maps.Keys(correct)) }
