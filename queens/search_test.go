package queens

import (
	"slices"
	"testing"
)

func TestCompletionsAgreeWithFilteringAllSolutions(t *testing.T) {
	r := NewRand(10)
	for n := range 9 {
		all := slices.Collect(Solutions(n))
		for range 100 {
			partial := make(Board, n)
			for range min(n, r.IntN(4)) {
				partial[r.IntN(n)] = 1 + r.IntN(n)
			}
			want := slices.DeleteFunc(slices.Clone(all), func(b Board) bool {
				return len(b.Differences(partial)) != n-len(partial.Queens())
			})
			if got := slices.Collect(Completions(partial)); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%v: got %v, want %v", partial, got, want)
			}
			if _, ok := Complete(partial); ok != (len(want) > 0) {
				t.Fatalf("Complete(%v) reports %v", partial, ok)
			}
		}
	}
}

func TestSymmetries(t *testing.T) {
	want := []Board{{2, 0, 0}, {0, 1, 0}, {0, 0, 2}, {0, 3, 0}, {0, 0, 2}, {0, 1, 0}, {2, 0, 0}, {0, 3, 0}}
	if got := (Board{2, 0, 0}).Symmetries(); !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
	for n, want := range distinctCounts[:10] {
		if got := len(slices.Collect(DistinctSolutions(n))); got != want {
			t.Errorf("n = %d: %d distinct solutions, want %d", n, got, want)
		}
	}
	wantPanic(t, "two queens in row 1", func() { Board{1, 1}.Symmetries() })
}

func TestShardsAddUp(t *testing.T) {
	for n := range 13 {
		for _, shards := range []int{1, 3, 50} {
			for i, want := range []int{allCounts[n], distinctCounts[n]} {
				sum := int64(0)
				for shard := 1; shard <= shards; shard++ {
					part, err := Counter{Distinct: i == 1, Shard: shard, Shards: shards, Workers: shard % 4}.Count(n)
					if err != nil {
						t.Fatal(err)
					}
					sum += part
				}
				if sum != int64(want) {
					t.Errorf("n = %d in %d shards: got %d, want %d", n, shards, sum, want)
				}
			}
		}
	}
	for _, c := range []Counter{{Shards: 4}, {Shard: 1}, {Shard: 5, Shards: 4}, {Workers: -1}, {Workers: 1e9}} {
		if _, err := c.Count(8); err == nil {
			t.Errorf("%+v was accepted", c)
		}
	}
	wantPanic(t, "28 columns", func() { Count(28) })
}

// peaceful checks a solution by sorting, and shares no code with the package.
func peaceful(b Board) bool {
	lines := make([]int, len(b))
	for slope := -1; slope <= 1; slope++ {
		for c, row := range b {
			lines[c] = row + slope*c
		}
		slices.Sort(lines)
		if len(slices.Compact(lines)) != len(b) || slope == 0 && len(b) > 0 && (lines[0] != 1 || lines[len(b)-1] != len(b)) {
			return false
		}
	}
	return true
}

func TestRepair(t *testing.T) {
	for i := range 140 {
		n := i
		if i >= 130 {
			n = 1<<(i-122) + i
		}
		b, ok := Repair(n, uint64(i))
		if ok != (n != 2 && n != 3) || ok && (len(b) != n || !peaceful(b)) {
			t.Fatalf("n = %d: %v, %v", n, b.brief(), ok)
		}
	}
	first, _ := Repair(50, 1)
	again, _ := Repair(50, 1)
	wantBoard(t, again, first)
	wantPanic(t, "-1 columns", func() { Repair(-1, 1) })
}

func BenchmarkRepairTenMillion(b *testing.B) {
	var board Board
	for b.Loop() {
		board, _ = Repair(1e7, 1)
	}
	if len(board) != 1e7 || !peaceful(board) {
		b.Error("not a solution")
	}
}
