package terminal

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"golang.org/x/term"

	"queenslab/repl/step"
)

// stepKeys fits 80 columns. A narrower window cuts off its end, so the way out comes first.
const stepKeys = "q quit  ←→ step  ↓ over  ↑ out  c call  v variable  n its change  Shift: back"

// playSteps shows a trace a screen at a time, or prints it whole where there is no screen to draw on.
func (p *terminal) playSteps(trace *step.Trace) {
	if !p.interactive || os.Getenv("TERM") == "dumb" {
		p.screen.say(trace.Text())
		return
	}
	before, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		p.screen.say(trace.Text())
		return
	}
	defer func() { _ = term.Restore(int(os.Stdin.Fd()), before) }()
	// The terminal's other screen leaves the session's text as it was.
	fmt.Fprint(os.Stdout, "\x1b[?1049h\x1b[?25l")
	defer fmt.Fprint(os.Stdout, "\x1b[?25h\x1b[?1049l")
	cursor, keys := trace.Cursor(), regexp.MustCompile(`(?s)\x1b[\[O][0-9;]*[A-Z~]|.`)
	for typed := make([]byte, 256); ; {
		width, height, err := term.GetSize(int(os.Stdout.Fd()))
		if err != nil || width < 20 || height < 10 {
			width, height = 80, 24
		}
		lines := cursor.Screen(width-1, height-1, p.screen.colour)
		fmt.Fprint(os.Stdout, "\x1b[H", strings.Join(lines, "\x1b[K\r\n"), "\x1b[K\r\n", p.screen.paint(styleComment, fmt.Sprintf("%.*s", width-1, stepKeys)), "\x1b[J")
		n, err := os.Stdin.Read(typed)
		if err != nil {
			return
		}
		for _, key := range keys.FindAllString(string(typed[:n]), -1) {
			if !move(cursor, strings.Replace(key, "\x1bO", "\x1b[", 1)) {
				return
			}
		}
	}
}

// move acts on a key, and returns false for one that quits.
func move(c *step.Cursor, key string) bool {
	const far = 1 << 30
	direction := 1
	if len(key) == 1 && 'A' <= key[0] && key[0] <= 'Z' {
		direction, key = -1, strings.ToLower(key)
	} else if arrow, withShift := strings.CutPrefix(key, "\x1b[1;2"); withShift {
		direction, key = -1, "\x1b["+arrow
	}
	switch key {
	case "q", "\x1b", "\x03", "\x04":
		return false
	case "\x1b[C", " ", "\r":
		c.Move(1)
	case "\x1b[D", "\x7f":
		c.Move(-1)
	case "\x1b[B", "o":
		c.Over(direction)
	case "\x1b[A", "u":
		c.Out(direction)
	case "c":
		c.NextCall(direction)
	case "v":
		c.Follow()
	case "n":
		c.Change(direction)
	case "\x1b[6~":
		c.Move(10)
	case "\x1b[5~":
		c.Move(-10)
	case "\x1b[H", "\x1b[1~":
		c.Move(-far)
	case "\x1b[F", "\x1b[4~":
		c.Move(far)
	}
	return true
}
