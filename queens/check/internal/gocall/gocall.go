// Package gocall writes the calls that checks report, as Go source that a student can paste into a cell.
package gocall

import (
	"fmt"
	"strings"
)

// An Expr is an argument that is Go source already, such as the name of a function.
type Expr string

// Format returns the source of a call, such as safe(queens.Board{1, 0}, 1, 2).
func Format(function string, args ...any) string {
	written := make([]string, len(args))
	for i, arg := range args {
		if expr, ok := arg.(Expr); ok {
			written[i] = string(expr)
		} else {
			written[i] = fmt.Sprintf("%#v", arg)
		}
	}
	return function + "(" + strings.Join(written, ", ") + ")"
}
