package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"syscall"

	"queenslab/notebooks/internal/marking/mark"
	"queenslab/repl/diagnostic"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// Serve is the other end of a [Runner]. It shuts this process into its folder, and then
// becomes a compiled program or, given none, evaluates the one on standard input. It returns the exit status.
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
	if err != nil {
		report(os.Stderr, err)
		return 1
	}
	return 0
}

func evaluate(stdin io.Reader, stdout, stderr io.Writer) error {
	var o order
	if err := json.NewDecoder(stdin).Decode(&o); err != nil {
		return err
	}
	home, err := os.Getwd()
	if err != nil {
		return err
	}
	seal, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	fmt.Fprint(stderr, startedLine)
	return mark.OnYaegi(seal)(context.Background(), &notebook.Program{Source: source.ReadBuilt(o.Text), Mode: o.Mode}, o.Stdin, stdout)
}

// report words a failure for [failure] to read, and errors as the compiler does.
func report(stderr io.Writer, err error) {
	problems := source.Errors(err)
	if crash, isCrash := errors.AsType[*diagnostic.Crash](err); isCrash {
		fmt.Fprint(stderr, crashedLine, crash)
		return
	}
	if problems == nil {
		fmt.Fprintln(stderr, err)
		return
	}
	fmt.Fprint(stderr, refusedLine)
	for _, problem := range problems {
		if problem.Source != nil {
			_, column := problem.Place()
			fmt.Fprintf(stderr, "%s:%d: ", problem.Line(), column)
		}
		fmt.Fprintln(stderr, strings.TrimSpace(problem.Message))
	}
}
