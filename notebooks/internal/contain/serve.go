package contain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"queenslab/notebooks/internal/runner"
	"queenslab/repl/cell"
)

// Serve is the other end of a [Runner]. It shuts this process into its folder, and
// then becomes a compiled program or, given none, evaluates the one on standard input.
func Serve(program string, trial bool) error {
	if err := restrict(program); err != nil {
		return fmt.Errorf("containing it: %w", err)
	}
	if program != "" {
		return fmt.Errorf("%w; TMPDIR must be a folder from which programs may run", syscall.Exec(program, []string{"cell"}, os.Environ()))
	}
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return err
	}
	fmt.Fprint(os.Stderr, startedLine)
	err = runner.Quietly(context.Background(), &cell.Program{Source: cell.ReadProgram(string(text)), Trial: trial}, os.Stdout)
	for i, problem := range cell.Errors(err) { // as the compiler words them
		if i == 0 {
			fmt.Fprint(os.Stderr, refusedLine)
		}
		if problem.Source != nil {
			_, column := problem.Place()
			fmt.Fprintf(os.Stderr, "%s:%d: ", problem.Line(), column)
		}
		fmt.Fprintln(os.Stderr, strings.TrimSpace(problem.Message))
	}
	if crash, ok := errors.AsType[*cell.Crash](err); ok {
		fmt.Fprint(os.Stderr, crashedLine, crash)
	}
	if err != nil {
		os.Exit(1)
	}
	return nil
}

const notContained = "Marked code is NOT contained, since this system has no Landlock. It runs with your rights."
