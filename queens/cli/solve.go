package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"

	"queenslab/queens"
	"queenslab/queens/internal/repair"
)

const (
	maxGrid      = 200  // columns in a diagram that a person could still read
	maxBacktrack = 1000 // empty columns, as in package queens
	// Backtracking fills an empty board of up to quickEmpty columns within about a
	// second. Queens that are given can make it much slower.
	quickEmpty, quickPartial = 29, 16
	repairSeed               = 1
)

type solveCommand struct {
	N      *int    `arg:"" optional:"" help:"The number of queens (default: 8)."`
	All    bool    `help:"Print every solution."`
	From   *string `placeholder:"BOARD" help:"Keep the queens of this board or file, as in \"2 _ _ _\"."`
	Method string  `default:"auto" enum:"auto,backtrack,repair" help:"backtrack, repair, or auto to repair where backtracking would take long."`
	Format string  `default:"grid" enum:"grid,list,json" help:"grid, list or json."`
}

func (c *solveCommand) Run(ctx context.Context) error {
	n, given, err := c.puzzle(ctx)
	if err != nil {
		return err
	}
	empty := n - countQueens(given)
	backtrack := c.All || c.Method == "backtrack"
	switch {
	case c.Format == "grid" && n > maxGrid:
		return fmt.Errorf("a grid of %d columns is too large to read (the limit is %d): use --format list", n, maxGrid)
	case c.All && c.Method == "repair":
		return errors.New("swap repair finds one solution, so --all needs --method backtrack")
	case backtrack && empty > maxBacktrack:
		return fmt.Errorf("backtracking would never fill %d columns (the limit is %d): leave out --all and --method to get one solution", empty, maxBacktrack)
	case n == 2 || n == 3:
		return fmt.Errorf("%d queens have no solution", n)
	}
	if c.Method == "auto" && (empty <= quickPartial || empty == n && n <= quickEmpty) {
		backtrack = true
	}
	if !backtrack {
		if c.Method == "auto" {
			note("Backtracking could take very long for %d columns, so this uses swap repair (--method repair).", empty)
		}
		board, ok, err := swapRepair(ctx, n, given)
		switch {
		case err != nil:
			return err
		case ok:
			out := bufio.NewWriter(os.Stdout)
			return cmp.Or(c.write(ctx, out, board), out.Flush())
		case c.Method == "repair" || empty > maxBacktrack:
			return errors.New("swap repair found no way to complete the board, which does not prove that there is none")
		}
		note("Swap repair found nothing, so backtracking will settle whether there is a solution.")
	}
	if given == nil {
		given = make(queens.Board, n)
	}
	return c.backtrack(ctx, given)
}

// puzzle returns the size, and the partial board if one was given.
func (c *solveCommand) puzzle(ctx context.Context) (n int, given queens.Board, err error) {
	if c.N != nil {
		n = *c.N
		if n < 0 || n > queens.MaxSize {
			return 0, nil, fmt.Errorf("the number of queens must be from 0 to %d, not %d", queens.MaxSize, n)
		}
	}
	if c.From == nil {
		if c.N == nil {
			n = 8
		}
		return n, nil, nil
	}
	reading, err := readBoard(ctx, *c.From, n)
	if err != nil {
		return 0, nil, fmt.Errorf("--from: %w", err)
	}
	given = reading.Rows
	if reading.FromZero && !slices.Contains(given, 0) {
		return 0, nil, errors.New("--from: a 0 could mean an empty column or the top row: write _ for an empty column, and count rows from 1")
	}
	if c.N != nil && n != len(given) {
		return 0, nil, fmt.Errorf("--from has %d columns, not %d: write _ for each empty one", len(given), n)
	}
	note("Read --from as %s.", reading.Form)
	if given.CountAttacks() > 0 {
		if attacks := someAttacks(given); len(attacks) > 0 {
			return 0, nil, fmt.Errorf("the board cannot be completed: %v", attacks[0])
		}
		return 0, nil, errors.New("the board cannot be completed: its queens attack each other")
	}
	return len(given), given, nil
}

func swapRepair(ctx context.Context, n int, given queens.Board) (queens.Board, bool, error) {
	m := startMeter("repairing")
	defer m.stop()
	if countQueens(given) > 0 {
		return repair.Complete(ctx, given, repairSeed, m.report)
	}
	board, err := repair.Solve(ctx, n, repairSeed, m.report)
	return board, err == nil, err
}

func (c *solveCommand) backtrack(ctx context.Context, given queens.Board) error {
	m := startMeter("backtracking")
	defer m.stop()
	out, found := bufio.NewWriter(os.Stdout), false
	for board := range queens.CompletionsContext(ctx, given) {
		var err error
		m.aside(func() {
			if found && c.Format == "grid" {
				fmt.Fprintln(out)
			}
			err = cmp.Or(c.write(ctx, out, board), out.Flush())
		})
		if err != nil || !c.All {
			return err
		}
		found = true
		m.reach(searched(given, board))
	}
	if err := ctx.Err(); err != nil || found {
		return err
	}
	return errors.New("the board cannot be completed: no solution keeps its queens")
}

// searched estimates how much of the search lies before a solution, by reading
// the rows that were filled in as the digits of a fraction.
func searched(given, solution queens.Board) (share float64) {
	n, weight := float64(len(given)), 1.0
	for c, row := range solution {
		if given[c] == 0 {
			weight /= n
			share += weight * float64(row-1)
		}
	}
	return share
}

func (c *solveCommand) write(ctx context.Context, out *bufio.Writer, board queens.Board) error {
	switch {
	case c.Format == "json" || len(board) == 0: // a blank line would not read back
		return writeRows(ctx, out, board, "[", ',', "]\n")
	case c.Format == "list":
		return writeRows(ctx, out, board, "", ' ', "\n")
	}
	return writeLine(out, board.Diagram())
}

// writeRows streams a solution, whose text may be too large to hold.
func writeRows(ctx context.Context, out *bufio.Writer, board queens.Board, open string, separator byte, end string) error {
	text := []byte(open)
	for c, row := range board {
		if c > 0 {
			text = append(text, separator)
		}
		text = strconv.AppendInt(text, int64(row), 10)
		if len(text) >= 1<<16 {
			if _, err := out.Write(text); err != nil || ctx.Err() != nil {
				return cmp.Or(err, ctx.Err())
			}
			text = text[:0]
		}
	}
	_, err := out.Write(append(text, end...))
	return err
}
