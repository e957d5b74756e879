package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"queenslab/queens"
)

const (
	maxListed  = 1000      // attacks in words
	maxInJSON  = 1_000_000 // attacks
	maxReprint = 1000      // columns of a board to show again
)

type scoreCommand struct {
	Board []string `arg:"" optional:"" name:"board|file" help:"A list, grid, chess squares or FEN, or a file that holds one (default: standard input)."`
	JSON  bool     `name:"json" help:"Print board, fitness and attacks as JSON."`
}

func (c *scoreCommand) Run(ctx context.Context) error {
	argument := strings.Join(c.Board, " ")
	if len(c.Board) == 0 {
		argument = "-"
		if term.IsTerminal(int(os.Stdin.Fd())) {
			note("Type or paste a board, then press Enter and Ctrl-D (on Windows, Ctrl-Z and Enter).")
		}
	}
	reading, err := readBoard(ctx, argument, 0)
	if err != nil {
		return err
	}
	board := queens.Board(reading.Rows)
	note("Read as %s.", reading.Form)
	out := bufio.NewWriter(os.Stdout) // keeps any error for Flush
	if !c.JSON {
		describe(out, board)
	} else if err := describeInJSON(out, board); err != nil {
		return err
	}
	return out.Flush()
}

// someAttacks lists attacks, keeping to the leftmost queens if there are very many.
func someAttacks(board queens.Board) []queens.Attack {
	for keep := len(board); ; keep /= 2 {
		part := make(queens.Board, len(board))
		copy(part, board[:keep])
		if part.CountAttacks() <= maxInJSON {
			return part.Attacks()
		}
	}
}

func describe(out *bufio.Writer, board queens.Board) {
	n := len(board)
	placed, attacks := countQueens(board), board.CountAttacks()
	if n <= maxReprint {
		fmt.Fprintln(out, "Board:", board)
	} else {
		fmt.Fprintf(out, "The board has %d columns.\n", n)
	}
	if placed == n {
		fmt.Fprintf(out, "Fitness %d out of a possible %d.\n", queens.MaxFitness(n)-attacks, queens.MaxFitness(n))
	} else {
		fmt.Fprintf(out, "There is no fitness yet, with queens in only %d of the %d columns.\n", placed, n)
	}
	switch {
	case attacks == 0 && placed == n:
		fmt.Fprintln(out, "No queen attacks another: this is a solution.")
		return
	case attacks == 0:
		fmt.Fprintln(out, "No queen attacks another.")
		return
	case attacks == 1:
		fmt.Fprintln(out, "1 pair of queens attack each other:")
	default:
		fmt.Fprintf(out, "%d pairs of queens attack each other:\n", attacks)
	}
	listed := someAttacks(board)
	listed = listed[:min(len(listed), maxListed)]
	for _, attack := range listed {
		fmt.Fprintln(out, " ", attack)
	}
	if len(listed) < attacks {
		fmt.Fprintf(out, "  and %d more\n", attacks-len(listed))
	}
}

func describeInJSON(out *bufio.Writer, board queens.Board) error {
	placed, attacks := countQueens(board), board.CountAttacks()
	if attacks > maxInJSON {
		return fmt.Errorf("%d attacking pairs are too many to list (the limit is %d): leave out --json", attacks, maxInJSON)
	}
	var fitness *int
	if placed == len(board) {
		fitness = new(queens.MaxFitness(placed) - attacks)
	}
	return json.NewEncoder(out).Encode(struct {
		Board   queens.Board    `json:"board"`
		Fitness *int            `json:"fitness"`
		Attacks []queens.Attack `json:"attacks"`
	}{board, fitness, append([]queens.Attack{}, board.Attacks()...)})
}

func countQueens(board queens.Board) (placed int) {
	for _, row := range board {
		if row != 0 {
			placed++
		}
	}
	return placed
}
