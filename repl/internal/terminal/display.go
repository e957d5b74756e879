package terminal

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"queenslab/queens"
	"queenslab/queens/draw"
	"queenslab/repl/internal/eval"
	"queenslab/repl/internal/prompt"
)

// Limits on what a bare expression shows on a terminal.
const (
	mostLines      = 60
	mostCharacters = 1000 // in one line
)

// show prints the values of a bare expression. Piped, that is just what fmt.Println gives.
func (p *terminal) show(values []any, line string) {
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
		p.screen.sayStyled(p.screen.picture(picture))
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
		if board, ok := value.(queens.Board); ok && prompt.Drawable(board) {
			p.screen.sayStyled(p.screen.picture(draw.Board(board)))
			if len(values) == 1 {
				return // the caption has its rows
			}
		}
	}
	p.screen.sayStyled(short)
}

func (s *screen) picture(picture draw.Picture) string {
	if s.colour {
		return picture.ANSI()
	}
	return picture.String()
}

// abbreviate keeps the two ends of a long text, and of each long line.
func abbreviate(text string) string {
	lines := strings.Split(text, "\n")
	if len(lines) > mostLines {
		lines = append(append(lines[:mostLines*2/3], "…"), lines[len(lines)-mostLines/4:]...)
	}
	for i, line := range lines {
		lines[i] = prompt.Shorten(line, mostCharacters)
	}
	return strings.Join(lines, "\n")
}
