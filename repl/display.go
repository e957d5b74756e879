package repl

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/repl/internal/eval"
)

// Limits on what a bare expression shows on a terminal.
const (
	mostColumns    = 30 // of a board that is drawn
	mostLines      = 60
	mostCharacters = 1000 // in one line
)

// show prints the values of a bare expression. Piped, that is just what fmt.Println gives.
func (p *prompt) show(values []any, line string) {
	p.screen.remember(line)
	if !p.screen.terminal {
		_, _ = p.screen.write(p.screen.stdout, line)
		return
	}
	line = strings.TrimSuffix(line, "\n")
	if text, ok := values[0].(string); ok && len(values) == 1 && !strings.Contains(text, "\n") {
		line = strconv.Quote(text)
	}
	if signature := eval.FunctionType(values[0]); signature != "" && len(values) == 1 && line != "<nil>" {
		line = "a function: " + signature
	}
	if picture, ok := values[0].(draw.Picture); ok && len(values) == 1 && abbreviate(line) == line {
		p.screen.say(p.screen.picture(picture))
		return
	}
	short := abbreviate(line)
	if short != line {
		size := ""
		if v := reflect.ValueOf(values[0]); v.Kind() == reflect.Slice || v.Kind() == reflect.Map {
			size = fmt.Sprintf(" from %d elements", v.Len())
		}
		short += "\n" + p.screen.paint(styleComment, "(shortened"+size+"; fmt.Println prints it all)")
	}
	for _, value := range values {
		if board, ok := value.(queens.Board); ok && drawable(board) {
			p.screen.say(p.screen.picture(draw.Board(board)))
			if len(values) == 1 {
				return // the caption has its rows
			}
		}
	}
	p.screen.say(short)
}

func (s *screen) picture(picture draw.Picture) string {
	if s.colour {
		return picture.ANSI()
	}
	return picture.String()
}

// drawable is false for a board that is too wide for a terminal, or has a row that is off it.
func drawable(board queens.Board) bool {
	return 0 < len(board) && len(board) <= mostColumns && slices.Min(board) >= 0 && slices.Max(board) <= len(board)
}

// abbreviate keeps the two ends of a long text, and of each long line.
func abbreviate(text string) string {
	lines := strings.Split(text, "\n")
	if len(lines) > mostLines {
		lines = append(append(lines[:mostLines*2/3], "…"), lines[len(lines)-mostLines/4:]...)
	}
	for i, line := range lines {
		lines[i] = shorten(line, mostCharacters)
	}
	return strings.Join(lines, "\n")
}

// shorten cuts the middle out of a line, between words where it can, so that no number is shown in part.
func shorten(line string, most int) string {
	if len(line) <= most {
		return line
	}
	head, tail := line[:most*2/5], line[len(line)-most/5:]
	if i := strings.LastIndexByte(head, ' '); i > 0 {
		head = head[:i]
	}
	if _, rest, ok := strings.Cut(tail, " "); ok {
		tail = rest
	}
	return strings.ToValidUTF8(head, "") + " … " + strings.ToValidUTF8(tail, "")
}
