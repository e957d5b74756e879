package stdlib

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"queenslab/repl/internal/eval/erase"
	"queenslab/repl/internal/eval/rt"
)

func scanReplacement(name string) any {
	switch name {
	case "fmt.Scan":
		return func(c rt.Call, a []any) (int, error) { return scan(fmt.Fscan, stdin(c), a) }
	case "fmt.Scanln":
		return func(c rt.Call, a []any) (int, error) { return scan(fmt.Fscanln, stdin(c), a) }
	case "fmt.Scanf":
		return func(c rt.Call, f string, a []any) (int, error) { return scan(formatted(f), stdin(c), a) }
	case "fmt.Fscan":
		return func(_ rt.Call, r io.Reader, a []any) (int, error) { return scan(fmt.Fscan, r, a) }
	case "fmt.Fscanln":
		return func(_ rt.Call, r io.Reader, a []any) (int, error) { return scan(fmt.Fscanln, r, a) }
	case "fmt.Fscanf":
		return func(_ rt.Call, r io.Reader, f string, a []any) (int, error) { return scan(formatted(f), r, a) }
	case "fmt.Sscan":
		return func(_ rt.Call, s string, a []any) (int, error) { return scan(fmt.Fscan, strings.NewReader(s), a) }
	case "fmt.Sscanln":
		return func(_ rt.Call, s string, a []any) (int, error) { return scan(fmt.Fscanln, strings.NewReader(s), a) }
	case "fmt.Sscanf":
		return func(_ rt.Call, s, f string, a []any) (int, error) { return scan(formatted(f), strings.NewReader(s), a) }
	}
	return nil
}

type scanner func(io.Reader, ...any) (int, error)

func formatted(format string) scanner {
	return func(r io.Reader, a ...any) (int, error) { return fmt.Fscanf(r, format, a...) }
}

// scan reads into what the boxes hold, and gives a type its own name in a complaint about it.
func scan(read scanner, r io.Reader, args []any) (int, error) {
	targets := make([]any, len(args))
	for i, arg := range args {
		if box, ok := arg.(rt.Box); ok && box.HasMethod("Scan") {
			panic(rt.FatalError(erase.Unsupported("a Scan method of your own").Error()))
		}
		targets[i] = rt.Raw(arg)
	}
	n, err := read(rt.ForScanning(r), targets...)
	if err != nil && n < len(args) {
		if complaint, ok := strings.CutSuffix(err.Error(), ": "+rt.TypeName(targets[n])); ok {
			err = errors.New(complaint + ": " + rt.TypeName(args[n]))
		}
	}
	return n, err
}
