package queens

import (
	"context"

	"queenslab/queens/internal/repair"
)

// Repair finds one solution by swap repair, which places millions of queens in
// a second: it puts down nearly all of them greedily, and swaps the rest with
// random others until they are safe. The same seed gives the same board. It
// reports false for n = 2 and 3, the only sizes with no solution.
func Repair(n int, seed uint64) (Board, bool) {
	b, ok, _ := RepairContext(context.Background(), n, seed)
	return b, ok
}

// RepairContext is [Repair], giving up with an error when ctx is cancelled.
func RepairContext(ctx context.Context, n int, seed uint64) (Board, bool, error) {
	checkSize("Repair", n, MaxSize)
	if n == 2 || n == 3 {
		return nil, false, nil
	}
	b, err := repair.Solve(ctx, n, seed, nil)
	return b, err == nil, err
}
