package diagnostic

import (
	"slices"
	"strings"
)

// The words in which the interpreter owns up to a limit or a fault of its own.
const (
	NotSupported   = "is not supported by the interpreter"
	NotAllowed     = "is not allowed here"
	NotInterpreted = "the interpreter could not run this"
)

// BlamesInterpreter reports whether a message says that code failed for the interpreter's sake, and so might
// work if it were compiled. It goes by the words, since such a failure may pass through the type checker, a
// panic or a check's report, and each of those keeps only text.
func BlamesInterpreter(message string) bool {
	return slices.ContainsFunc([]string{NotSupported, NotAllowed, NotInterpreted}, func(words string) bool { return strings.Contains(message, words) })
}
