package count

import (
	"flag"
	"fmt"
	"testing"
)

var largest = flag.Int("largest", 14, "check the published counts up to this `n`, at most 20")

// OEIS A000170 and A002562, from n = 0.
var (
	all = []int64{1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712, 365596, 2279184,
		14772512, 95815104, 666090624, 4968057848, 39029188884}
	distinct = []int64{1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233, 45752, 285053,
		1846955, 11977939, 83263591, 621012754, 4878666808}
)

func expanders() map[string]expander {
	return map[string]expander{"portable": expandPortable, "fastest": fastestExpander()}
}

func TestPublishedCounts(t *testing.T) {
	for name, k := range expanders() {
		for n := range *largest + 1 {
			for i, want := range []int64{all[n], distinct[n]} {
				got, err := solutions(t.Context(), n, Options{Distinct: i == 1, Shards: 1}, k, wordBits)
				if got != want || err != nil {
					t.Errorf("%s, n = %d, distinct %v: got %d, %v; want %d", name, n, i == 1, got, err, want)
				}
			}
		}
	}
}

// A narrow window sends small boards down the path that n > 18 takes.
func TestOuterRows(t *testing.T) {
	for name, k := range expanders() {
		for n := 5; n <= 11; n++ {
			for window := n - 2; window < 2*n; window++ {
				if got, _ := solutions(t.Context(), n, Options{Shards: 1}, k, window); got != all[n] {
					t.Errorf("%s, n = %d, window %d: got %d, want %d", name, n, window, got, all[n])
				}
			}
		}
	}
}

// Whole counts of large boards take too long, so compare with plain
// backtracking on boards whose middle rows are already filled. What is left
// then reaches the corners, and so the last bits of every word.
func TestLargeBoardsAgainstBacktracking(t *testing.T) {
	for n := 17; n <= MaxSize; n++ {
		some := int64(0)
		for _, b := range shard(borders(n), 0, 1)[:12] {
			p := b.position(n)
			for row := 7; row < n-7; row++ {
				for i := range n {
					if column := (5*row + b[1] + i) % n; p.open(n, row)>>column&1 != 0 {
						p = p.with(n, row, column)
					}
				}
			}
			want := symmetric(t.Context(), n, p, 0) // no turn: every completion
			some += want
			for name, k := range expanders() {
				s := searcher{n: n, expand: k, window: wordBits}
				if got := s.completions(t.Context(), p); got != want {
					t.Errorf("%s, n = %d, border %v: got %d, want %d", name, n, b, got, want)
				}
			}
		}
		if some == 0 {
			t.Errorf("n = %d: no board had a completion, so nothing was compared", n)
		}
	}
}

// bitmask is the baseline: textbook backtracking on bit masks.
func bitmask(full, columns, rising, falling uint32) (found int64) {
	if columns == full {
		return 1
	}
	for open := full &^ (columns | rising | falling); open != 0; open &= open - 1 {
		queen := open & -open
		found += bitmask(full, columns|queen, (rising|queen)<<1, (falling|queen)>>1)
	}
	return found
}

func BenchmarkCount(b *testing.B) {
	n := *largest
	run := func(name string, count func() int64) {
		b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
			for b.Loop() {
				if got := count(); got != all[n] {
					b.Fatalf("got %d, want %d", got, all[n])
				}
			}
		})
	}
	run("bitmask", func() (half int64) { // mirror symmetry halves its work
		for first := uint32(1); first < 1<<n; first <<= 1 {
			for second := first << 2; second < 1<<n; second <<= 1 {
				half += bitmask(1<<n-1, first|second, first<<2|second<<1, first>>2|second>>1)
			}
		}
		return 2 * half
	})
	for _, name := range []string{"portable", "fastest"} {
		run(name, func() int64 {
			found, _ := solutions(b.Context(), n, Options{Workers: 1, Shards: 1}, expanders()[name], wordBits)
			return found
		})
	}
}
