package cli

import (
	"context"
	"fmt"

	"queenslab/queens"
)

type solveCommand struct {
	N int `arg:"" optional:"" default:"8" help:"The number of queens."`
}

func (c *solveCommand) Run(ctx context.Context) error {
	if c.N < 0 || c.N > 1000 {
		return fmt.Errorf("N must be from 0 to 1000, not %d", c.N)
	}
	board, ok, err := queens.SolveContext(ctx, c.N)
	if err != nil {
		return err
	}
	if !ok {
		return fmt.Errorf("%d queens have no solution", c.N)
	}
	_, err = fmt.Println(board.Diagram())
	return err
}
