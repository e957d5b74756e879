package check_test

import (
	"math/rand/v2"
	"slices"
	"time"

	"queenslab/queens"
)

// A wrong is one mistake, with the ways in which it is written here.
type wrong struct {
	name  string // as the feedback gives it
	marks []int  // for each way; one value stands for all
	ways  []checked
}

func mistake(name string, marks int, ways ...checked) wrong { return wrong{name, []int{marks}, ways} }

func shuffled(partner func(i, n int) int) checked {
	return genotype(func(n int) board {
		g := upTo(n)
		for i := range g {
			swap(g, i, partner(i, n))
		}
		return g
	})
}

func withChance(change func(board) board) checked {
	return mutate(func(g board, p float64) board {
		if rand.Float64() < p {
			return change(g)
		}
		return g
	})
}

func swapIf(chance func(p float64) bool) checked {
	return mutate(func(g board, p float64) board {
		if chance(p) {
			swapTwo(g, len(g))
		}
		return g
	})
}

func losing(attack func(across, down int) bool) checked {
	return fitness(func(g board) int { return pairs(g) - count(g, attack) })
}

var wrongs = []wrong{
	mistake("The genes are 0..n-1, not 1..n", 2,
		genotype(func(n int) board { return rand.Perm(n) }),
		genotype(func(n int) (g board) {
			for len(g) < n {
				g = fill(g, board{rand.IntN(n)})
			}
			return g
		})),
	mistake("Genes repeat", 1,
		genotype(func(n int) (g board) {
			for range n {
				g = append(g, 1+rand.IntN(n))
			}
			return g
		}),
		genotype(func(n int) board {
			g := upTo(n)
			for i := range g {
				g[i] = g[rand.IntN(n)]
			}
			return g
		})),
	mistake("It is always the same board", 1, genotype(upTo),
		genotype(func(n int) board { return ownGenotype(queens.NewRand(42), n) }),
		genotype(func(n int) board { return ownGenotype(queens.NewRand(uint64(time.Now().Unix())), n) })),
	mistake("The shuffle is biased", 4,
		shuffled(func(_, n int) int { return rand.IntN(n) }),
		genotype(func(n int) board {
			g := upTo(n)
			for i := n - 1; i > 0; i-- {
				swap(g, i, rand.IntN(n))
			}
			return g
		})),
	mistake("Half the permutations never appear", 3,
		genotype(func(n int) board {
			g := upTo(n)
			for i := 0; i < 100 && n > 1; i++ {
				swapTwo(g, n)
			}
			return g
		}),
		genotype(func(n int) board {
			g := upTo(n)
			for i := range 2 * n * min(n-1, 1) {
				swap(g, i%n, (i+1+rand.IntN(n-1))%n)
			}
			return g
		})),
	mistake("No gene ever stays in its place", 3, shuffled(func(i, _ int) int { return rand.IntN(max(i, 1)) })),
	mistake("Every call returns the same slice", 3, func() checked {
		var array [20]int
		return genotype(func(n int) board { return append(array[:0], anyGenotype(n)...) })
	}()),

	mistake("p is ignored", 2, swapIf(func(float64) bool { return true }), swapIf(func(float64) bool { return rand.IntN(10) < 8 })),
	mistake("p is inverted", 3, swapIf(func(p float64) bool { return rand.Float64() > p }), swapIf(func(p float64) bool { return rand.IntN(100) < int(100-100*p) })),
	{"It does not mutate with probability p", []int{3, 4}, []checked{
		swapIf(func(p float64) bool { return rand.Float64() < p*p }),
		swapIf(func(p float64) bool { return rand.IntN(10) <= int(10*p) }),
		swapIf(func(p float64) bool { return rand.IntN(100) <= int(100*p) }),
		mutate(func(g board, p float64) board {
			for rand.Float64() < p {
				i, j := rand.IntN(len(g)), rand.IntN(len(g))
				if i != j {
					return swap(g, i, j)
				}
			}
			return g
		}),
	}},
	mistake("It is an insertion, not a swap", 3, withChance(insert)),
	mistake("It is an inversion, not a swap", 3, withChance(invert)),
	mistake("A gene is sometimes swapped with itself", 4,
		withChance(func(g board) board { return swap(g, rand.IntN(len(g)), rand.IntN(len(g))) }),
		withChance(func(g board) board {
			i := rand.IntN(len(g))
			return swap(slices.Clone(g), i, (i+rand.IntN(len(g)))%len(g))
		})),
	mistake("The last position is never chosen", 4,
		withChance(func(g board) board { return swapTwo(g, len(g)-1) }),
		withChance(func(g board) board { order := rand.Perm(len(g) - 1); return swap(g, order[0], order[1]) })),
	mistake("Some positions are never swapped", 4, withChance(func(g board) board { i := rand.IntN(len(g) - 1); return swap(g, i, i+1) })),
	mistake("A gene is overwritten, not swapped", 1,
		withChance(func(g board) board { g[rand.IntN(len(g))] = 1 + rand.IntN(len(g)); return g }),
		withChance(func(g board) board { o := rand.Perm(len(g)); g[o[0]] = g[o[1]]; g[o[1]] = g[o[0]]; return g })),
	mistake("More than two genes move", 2, withChance(func(g board) board { return anyGenotype(len(g)) })),
	mistake("It never changes the genotype", 0, withChance(slices.Clone)),

	mistake("The halves are spliced, so genes repeat", 1,
		children(func(a, b board) board { return slices.Concat(a[:len(a)/2], b[len(a)/2:]) }),
		crossover(func(a, b board) (board, board) {
			a, b = slices.Clone(a), slices.Clone(b)
			for i := range (len(a) + 1) / 2 {
				a[i], b[i] = b[i], a[i]
			}
			return a, b
		})),
	mistake("The fill reads the other parent from its start", 3,
		children(func(a, b board) board { return fill(slices.Clone(a[:len(a)/2]), b) }),
		children(func(a, b board) board { return fill(slices.Clone(a[:(len(a)+1)/2]), b) })),
	mistake("The wrap skips the first gene", 3,
		children(func(a, b board) board {
			child := slices.Clone(a[:len(a)/2])
			for i := len(child); len(child) < len(a); i++ {
				if i == len(a) {
					i = 1
					stopWhenTestsEnd()
				}
				child = fill(child, b[i:i+1])
			}
			return child
		}),
		children(func(a, b board) board {
			child := make(board, len(a))
			copy(child, fill(slices.Clone(a[:len(a)/2]), slices.Concat(b[len(a)/2:], b[1:])))
			return child
		})),
	mistake("The fill does not wrap round", 2, children(func(a, b board) board { return fill(slices.Clone(a[:len(a)/2]), b[len(a)/2:]) })),
	mistake("The cut is not at the middle", 3,
		children(func(a, b board) board { return crossfill(a, b, len(a)/2+1) }),
		children(func(a, b board) board { return crossfill(a, b, 1+rand.IntN(len(a)-1)) })),
	mistake("A parent is changed", 3,
		crossover(func(a, b board) (board, board) { defer clear(b); return ownCrossover(a, b) }),
		children(func(a, b board) board { copy(a, crossfill(a, b, len(a)/2)); return slices.Clone(a) })),
	mistake("A child shares memory with a parent", 3,
		children(func(a, b board) board { return fill(a[:len(a)/2], slices.Concat(b[len(a)/2:], b)) }),
		crossover(func(a, b board) (board, board) {
			x, y := ownCrossover(a, b)
			return append(a[:0], x...), append(b[:0], y...)
		})),

	mistake("Each pair is counted twice", 3,
		fitness(func(g board) int {
			left := pairs(g)
			for i := range g {
				for j := range g {
					if i != j && attacking(i-j, g[i]-g[j]) {
						left--
					}
				}
			}
			return left
		}),
		fitness(func(g board) int { return 2*pairs(g) - 2*count(g, diagonal) })),
	mistake("One diagonal direction is missed", 3, losing(func(x, y int) bool { return x == y }), losing(func(x, y int) bool { return y == 0 || x+y == 0 })),
	mistake("k queens on a line are counted as k-1 attacks", 3,
		fitness(func(g board) int {
			rising, falling := map[int]bool{}, map[int]bool{}
			for c, row := range g {
				rising[c+row], falling[c-row] = true, true
			}
			return pairs(g) - (len(g) - len(rising)) - (len(g) - len(falling))
		}),
		fitness(func(g board) int {
			left := pairs(g)
			for i := range g {
				for _, slope := range []int{-1, 1} {
					for j := i + 1; j < len(g); j++ {
						if g[j] == g[i]+slope*(j-i) {
							left--
							break
						}
					}
				}
			}
			return left
		})),
	mistake("It returns the attacks, not the fitness", 3, fitness(func(g board) int { return count(g, attacking) }), fitness(func(g board) int { return count(g, diagonal) })),
	mistake("45 is the best score for every n", 4,
		fitness(func(g board) int { return 45 - count(g, attacking) }),
		fitness(func(g board) int { return max(0, 10*9/2-count(g, attacking)) })),
	mistake("The last row is left out", 3, fitness(func(g board) int {
		left := pairs(g)
		for start := range g {
			for _, step := range []int{-1, 1} {
				for col, row := start+1, g[start]+step; col < len(g) && row >= 0 && row < len(g); col, row = col+1, row+step {
					if g[col] == row {
						left--
					}
				}
			}
		}
		return left
	})),
	mistake("Only neighbouring columns are compared", 2, losing(func(x, y int) bool { return x == 1 && diagonal(x, y) })),
	mistake("The last column is left out", 3, fitness(func(g board) int { return pairs(g) - count(g[:len(g)-1], attacking) })),
	mistake("A queen attacks herself", 3, fitness(func(g board) int { return ownFitness(g) - len(g) }),
		fitness(func(g board) int { return pairs(g) - (2*count(g, attacking)+len(g))/2 })),
	mistake("The board is changed", 3, fitness(func(g board) int { defer slices.Sort(g); return ownFitness(g) })),

	{"Diagonals are not fully checked", []int{0, 0, 6}, []checked{
		solve(backtrack(func(_, y int) bool { return y == 0 })),
		solve(backtrack(func(x, y int) bool { return y == 0 || x == -y })),
		solve(backtrack(func(x, y int) bool { return y == 0 || x == 1 && diagonal(x, y) })),
	}},
	mistake("Rows are not checked", 0, solve(backtrack(diagonal))),
	mistake("A queen is not removed on the way back", 5,
		solve(func(n int) (board, bool) {
			b, taken := make(board, n), map[[2]int]bool{}
			var place func(int) bool
			place = func(c int) bool {
				for row := 1; row <= n && c < n; row++ {
					if x, y, z := [2]int{0, row}, [2]int{1, row + c}, [2]int{2, row - c}; !taken[x] && !taken[y] && !taken[z] {
						b[c], taken[x], taken[y], taken[z] = row, true, true, true
						if place(c + 1) {
							return true
						}
					}
				}
				return c == n
			}
			return b, place(0)
		}),
		solve(func(n int) (b board, ok bool) {
			var place func() bool
			place = func() bool {
				for row := 1; row <= n && len(b) < n; row++ {
					if count(append(slices.Clone(b), row), attacking) == 0 {
						b = append(b, row)
						if place() {
							return true
						}
					}
				}
				return len(b) == n
			}
			ok = place()
			return b, ok
		})),
	mistake("It claims a solution where there is none", 12, solve(func(n int) (board, bool) { b, _ := ownSolve(n); return b, true })),
	mistake("It finds no solution where there is one", 0, solve(func(int) (board, bool) { return nil, false })),

	{"Rows are counted from 0", []int{13, 2}, []checked{
		solve(func(n int) (board, bool) {
			b, found := ownSolve(n)
			for c := range b {
				b[c]--
			}
			return b, found
		}),
		diagram(func(b board) string { return drawWith(b, " ", func(row, c int) bool { return b[c] == row-1 }) }),
	}},
	mistake("Rows and columns are exchanged", 1, diagram(func(b board) string { return drawWith(b, " ", func(row, c int) bool { return b[row-1] == c+1 }) })),
	mistake("The diagram is upside down", 2, diagram(func(b board) string { return drawWith(b, " ", func(row, c int) bool { return b[c] == len(b)+1-row }) })),
	mistake("The diagram is wrong", 0, diagram(func(board) string { return "" })),
	mistake("It works for 8 queens, but not for every size", 2, diagram(func(b board) string { return ownDiagram(b[:8]) })),
	mistake("The print is taken to read another variable than outer's", 1, scope("test spam", "nonlocal spam", "global spam", "global spam")),
	mistake("Predictions are missing", 0, scope("", "", "", "")),

	mistake("It works for 10 queens, but not for every size", 3,
		genotype(func(int) board { return anyGenotype(10) }),
		withChance(func(g board) board { return swapTwo(g, 10) }),
		children(func(a, b board) board { return crossfill(a, b, 5) }),
		fitness(func(g board) int { return 45 - count(g[:10], attacking) })),
	mistake("It is not written yet, or always returns the same", 0,
		fitness(func(board) int { return 0 }),
		crossover(func(_, _ board) (board, board) { return nil, nil })),
	mistake("The result is wrong", 0,
		fitness(func(g board) int { return g[0] }),
		children(func(a, _ board) board { return slices.Clone(a) })),
	mistake("It panics", 0,
		genotype(func(int) board { panic("to do") }),
		withChance(func(g board) board { return swapTwo(g, len(g)+1) }),
		children(func(a, _ board) board { return a[:len(a)+1] }),
		fitness(func(g board) int { return g[len(g)] }),
		solve(func(int) (board, bool) { panic("to do") })),
	mistake("It has the library do its work", 0,
		genotype(func(n int) board { return queens.NewRand(rand.Uint64()).RandomGenotype(n) }),
		mutate(func(g board, p float64) board { return queens.Mutate(g, p) }),
		withChance(func(g board) board { return queens.SwapMutation(queens.NewRand(rand.Uint64()), g) }),
		crossover(func(a, b board) (board, board) { return queens.Crossfill(a, b, len(a)/2) }),
		fitness(func(g board) int { return queens.MaxFitness(len(g)) - len(g.Attacks()) }),
		solve(func(n int) (board, bool) { return queens.Complete(make(board, n)) }),
		diagram(func(b board) string { return b.Diagram() })),
	mistake("There is no function to check", 0, genotype(nil), mutate(nil), crossover(nil), fitness(nil), solve(nil), diagram(nil)),
}
