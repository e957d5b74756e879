package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"queenslab/queens/internal/notation"
)

// readBoard reads the board in an argument, in the file that it names, or for
// "-" on standard input. size is as for notation.Read.
func readBoard(ctx context.Context, argument string, size int) (notation.Reading, error) {
	type outcome struct {
		reading notation.Reading
		err     error
	}
	// A read from a terminal or a pipe cannot be cancelled, only left behind.
	done := make(chan outcome, 1)
	go func() {
		reading, err := readArgument(argument, size)
		done <- outcome{reading, err}
	}()
	select {
	case o := <-done:
		return o.reading, o.err
	case <-ctx.Done():
		return notation.Reading{}, ctx.Err()
	}
}

func readArgument(argument string, size int) (notation.Reading, error) {
	if argument == "-" {
		return readAll(os.Stdin, size)
	}
	info, missing := os.Stat(argument)
	if missing != nil {
		reading, err := notation.Read(argument, size)
		if err != nil && looksLikePath(argument, err) {
			return reading, fmt.Errorf("%q is neither a board nor a file that can be read: %w", argument, errors.Unwrap(missing))
		}
		return reading, err
	}
	if info.IsDir() {
		return notation.Reading{}, fmt.Errorf("%s is a folder, not a board or a file", argument)
	}
	if info.Size() > notation.MaxText {
		return notation.Reading{}, fmt.Errorf("%s is larger than the limit of %d MB", argument, notation.MaxText>>20)
	}
	file, err := os.Open(argument)
	if err != nil {
		return notation.Reading{}, err
	}
	defer func() { _ = file.Close() }() // only read
	reading, err := readAll(file, size)
	if err != nil {
		return reading, fmt.Errorf("%s: %w", argument, err)
	}
	reading.Form += ", from the file " + argument
	return reading, nil
}

func looksLikePath(argument string, err error) bool {
	extension := filepath.Ext(argument)
	return errors.Is(err, notation.ErrNoBoard) && strings.TrimSpace(argument) != "" && !strings.ContainsAny(argument, " \n") ||
		len(extension) > 2 && !strings.ContainsFunc(extension[1:], func(r rune) bool { return !unicode.IsLower(r) })
}

func readAll(file *os.File, size int) (notation.Reading, error) {
	var text strings.Builder
	if info, err := file.Stat(); err == nil {
		text.Grow(int(min(max(info.Size(), 0), notation.MaxText)))
	}
	if _, err := io.Copy(&text, io.LimitReader(file, notation.MaxText+1)); err != nil {
		return notation.Reading{}, err
	}
	return notation.Read(text.String(), size)
}
