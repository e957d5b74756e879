package diagnostic

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"queenslab/repl/source"
)

var placed = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*?):(\d+)(?::(\d+))?: (.*)`) })

// CompilerErrors turns what the compiler printed about a program into errors at the
// user's own lines. It returns nil if none names such a line.
func CompilerErrors(program *source.Source, output string) error {
	var list []*source.Error
	for line := range strings.Lines(strings.ReplaceAll(output, source.Prime, "")) {
		line = strings.TrimRight(line, "\r\n")
		m := placed().FindStringSubmatch(line)
		if strings.HasPrefix(line, "\t") && list != nil { // more about the error before
			if m != nil {
				line = "\t" + line[strings.LastIndexAny(m[1], "\t/\\")+1:]
			}
			list[len(list)-1].Message += "\n" + line
		} else if m != nil {
			number, _ := strconv.Atoi(m[2])
			column, _ := strconv.Atoi(m[3])
			if at := program.Locate(m[1], number, column); at.Source != nil && m[4] != "too many errors" {
				problem := &source.Error{Position: at, Message: m[4]}
				problem.AddAdvice()
				problem.CheckVersion()
				list = append(list, problem)
			}
		}
	}
	slices.SortStableFunc(list, func(a, b *source.Error) int { return cmp.Compare(a.Offset, b.Offset) })
	return source.JoinErrors(list)
}
