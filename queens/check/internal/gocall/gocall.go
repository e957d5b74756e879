// Package gocall writes the calls that checks report, as Go source that a student can paste into a cell.
package gocall

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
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

var (
	callLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:(\w+) := )?[\pL_][\w.]*\(.*\)$`) })
	bareName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\(|, )([a-z]\w*)(?:\)|, )`) })
)

// Leading returns the calls with which a check's evidence starts, joined into one line. It returns ""
// if there are none, or if they pass on a name that only the check has, and so could not be run.
func Leading(evidence string) string {
	var calls []string
	known := []string{"nil", "true", "false", "uint64"}
	for line := range strings.Lines(evidence) {
		line, _, _ = strings.Cut(strings.TrimSpace(line), " // ")
		m := callLine().FindStringSubmatch(line)
		if m == nil {
			break
		}
		for _, argument := range bareName().FindAllStringSubmatch(line, -1) {
			if !slices.Contains(known, argument[1]) {
				return ""
			}
		}
		calls, known = append(calls, line), append(known, m[1])
	}
	return strings.Join(calls, "; ")
}
