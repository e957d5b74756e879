// Package diagnostic reads what the compiler and the Go runtime print when a program
// fails, and gives it back as data that points at the lines which the user typed.
package diagnostic

import (
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"queenslab/repl/source"
)

// A Crash is a panic or fatal error as Go words it, with the calls that led to it.
type Crash struct {
	Message string
	Calls   []Call // innermost first
}

// A Call is a line of the user's that was running.
type Call struct {
	source.Position
	Function string
	Repeats  int // further calls from the same line
	Omitted  int // calls that are left out just before this one
}

// Fatal reports whether it is a fatal error, such as a stack overflow or a deadlock.
func (c *Crash) Fatal() bool { return !strings.HasPrefix(c.Message, "panic") }

func (c *Crash) Error() string {
	var text strings.Builder
	text.WriteString(c.Message)
	for _, call := range c.Calls {
		if call.Omitted > 0 {
			fmt.Fprintf(&text, "\n    … %d more calls", call.Omitted)
		}
		fmt.Fprintf(&text, "\n    %s", call.Line())
		if call.Function != "" {
			fmt.Fprintf(&text, ", in %s", call.Function)
		}
		fmt.Fprintf(&text, ": %s", call.Code())
		if call.Repeats > 0 {
			fmt.Fprintf(&text, "\n    … and %d more from the same line", call.Repeats)
		}
	}
	return text.String()
}

var (
	crashStart = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(panic: |fatal error: |runtime: goroutine stack exceeds|runtime: out of memory|SIG[A-Z]+: )`)
	})
	// A program's last line may be unfinished, so the report need not start a line.
	crashHeading = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)((?:panic|fatal error|SIG[A-Z]+): .*?)\n\n(?:runtime stack:|goroutine \d+ )`)
	})
	stackFrame = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?m)^(?:\.\.\.(\d+) frames elided\.\.\.\n)?(\S+)\(.*\)\n\t(.*):(\d+)(?: .*)?$`)
	})
)

// CrashStart returns the offset in a program's standard error at which
// the runtime's report of a crash may begin, or the length of the text.
func CrashStart(stderr string) int {
	if at := crashStart().FindStringIndex(stderr); at != nil {
		return at[0]
	}
	return len(stderr)
}

// ReadCrash reads what a compiled program wrote to standard error as it died. It returns
// nil if that holds no crash, and otherwise also the text that came before the crash.
func ReadCrash(program *source.Source, stderr string) (crash *Crash, before string) {
	start := CrashStart(stderr)
	if start == len(stderr) {
		start = 0
	}
	m := crashHeading().FindStringSubmatchIndex(stderr[start:])
	if m == nil {
		return nil, stderr
	}
	before, report := stderr[:start+m[2]], stderr[start+m[2]:]
	message, _, _ := strings.Cut(report[:m[3]-m[2]], "\n[signal ")
	crash = &Crash{Message: message}
	// The first goroutine that was in the user's code is the one to show.
	for goroutine := range strings.SplitSeq(report, "\n\n") {
		crash.Calls = readCalls(program, goroutine)
		if crash.Calls != nil {
			break
		}
	}
	return crash, before
}

// readCalls returns the frames of one goroutine's stack that are in the user's code.
func readCalls(program *source.Source, stack string) (calls []Call) {
	for _, frame := range stackFrame().FindAllStringSubmatch(stack, -1) {
		line, _ := strconv.Atoi(frame[4])
		omitted, _ := strconv.Atoi(frame[1])
		call := Call{Position: program.Locate(frame[3], line, 0), Function: strings.TrimPrefix(frame[2], "main."), Omitted: omitted}
		switch last := len(calls) - 1; {
		case call.Source == nil:
		case last >= 0 && calls[last].Position == call.Position:
			calls[last].Repeats += 1 + omitted
		default:
			calls = append(calls, call)
		}
	}
	return calls
}

// A CrashFilter passes on a program's standard error. It holds back what may be
// the runtime's account of a crash, until it is known whether there was one.
type CrashFilter struct {
	To   io.Writer
	held strings.Builder
}

func (f *CrashFilter) Write(p []byte) (int, error) {
	if f.held.Len() > 1<<20 {
		f.Release()
	}
	start := 0
	if f.held.Len() == 0 {
		start = CrashStart(string(p))
	}
	f.held.Write(p[start:])
	_, err := f.To.Write(p[:start])
	return len(p), err
}

// Held returns what has been held back.
func (f *CrashFilter) Held() string { return f.held.String() }

// Release passes on what has been held back.
func (f *CrashFilter) Release() {
	_, _ = io.WriteString(f.To, f.held.String())
	f.held.Reset()
}
