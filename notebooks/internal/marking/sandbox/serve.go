package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"syscall"

	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// Serve is the main function of a [Runner]'s child. It confines this process to its folder, and then executes
// the compiled program or, given none, interprets the one on standard input. It returns the exit status.
func Serve(program string) int {
	err := restrict(program)
	switch {
	case err != nil:
		err = fmt.Errorf("containing it: %w", err)
	case program != "":
		err = fmt.Errorf("%w; TMPDIR must be a folder from which programs may run", syscall.Exec(program, []string{"cell"}, os.Environ()))
	default:
		err = evaluate(os.Stdin, os.Stdout, os.Stderr)
	}
	if err == nil {
		return 0
	}
	if f := failureOf(err); f != nil {
		_ = json.NewEncoder(os.Stderr).Encode(f) // if this fails, the exit status still tells
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	return 1
}

func evaluate(stdin io.Reader, stdout, stderr io.Writer) error {
	var r request
	if err := json.NewDecoder(stdin).Decode(&r); err != nil {
		return err
	}
	home, err := os.Getwd()
	if err != nil {
		return err
	}
	folder, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	fmt.Fprint(stderr, startedLine)
	return mark.OnYaegi(folder)(context.Background(), &notebook.Program{Source: source.ReadBuilt(r.Text), Mode: r.Mode}, r.Stdin, stdout)
}
