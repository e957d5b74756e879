package cell

import (
	"regexp"
	"strconv"
	"strings"
)

// Crash reads what the compiled program wrote to standard error as it died. It returns nil if that is no crash.
func (p *Program) Crash(stderr string) *Crash {
	m := regexp.MustCompile(`(?ms)^((?:panic|fatal error): .*?)\n\n(?:runtime stack:|goroutine \d+ )`).FindStringSubmatch(stderr)
	if m == nil {
		return nil
	}
	message, _, _ := strings.Cut(m[1], "\n[signal ")
	crash := &Crash{Message: message}
	frame := regexp.MustCompile(`(?m)^(?:\.\.\.(\d+) frames elided\.\.\.\n)?(\S+)\(.*\)\n\t(.*):(\d+)(?: .*)?$`)
	// The first goroutine that was in a cell's code tells the story.
	for goroutine := range strings.SplitSeq(stderr[strings.Index(stderr, m[1]):], "\n\n") {
		for _, f := range frame.FindAllStringSubmatch(goroutine, -1) {
			line, _ := strconv.Atoi(f[4])
			omitted, _ := strconv.Atoi(f[1])
			call := Call{Position: p.Locate(f[3], line, 0), Function: strings.TrimPrefix(f[2], "main."), Omitted: omitted}
			switch last := len(crash.Calls) - 1; {
			case call.Source == nil:
			case last >= 0 && crash.Calls[last].Position == call.Position:
				crash.Calls[last].Repeats += 1 + omitted
			default:
				crash.Calls = append(crash.Calls, call)
			}
		}
		if crash.Calls != nil {
			break
		}
	}
	return crash
}
