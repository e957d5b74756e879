package notebook

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/source"
)

// A Command is a line for the kernel, with any lines that a backslash joins to it.
type Command struct {
	Name       string // as "%%" or "%env", or "!" for a shell line
	Argument   string
	Start, End int
}

// StartsMain reports whether the lines below it are the body of main.
func (c Command) StartsMain() bool { return c.Name == "%%" || c.Name == "%main" }

// StepCommand is the line that has a cell's run shown in a player. It may go on to give the code to step.
// With the word predict instead, what the run prints is first asked as a question, or with a number just that line of it.
const StepCommand = "%step"

// Prediction reports whether it is a [StepCommand] that asks a question, and about which line, or 0 for all.
func (c Command) Prediction() (line int, asks bool) {
	m := regexp.MustCompile(`^predict(?:\s+([1-9]\d{0,3}))?$`).FindStringSubmatch(c.Argument)
	if c.Name != StepCommand || m == nil {
		return 0, false
	}
	line, _ = strconv.Atoi(m[1]) // which gives 0 for none
	return line, true
}

// StepCode returns the code that follows a [StepCommand] on its line, or "".
func (c Command) StepCode() string {
	if c.Name != StepCommand {
		return ""
	}
	if _, asks := c.Prediction(); asks {
		return ""
	}
	return c.Argument
}

// TakesCell reports whether it takes the rest of the cell as its text, as %%bash does.
func (c Command) TakesCell() bool {
	return c.Start == 0 && len(c.Name) > 2 && strings.HasPrefix(c.Name, "%%")
}

// Commands finds the lines that start with % or !, other than inside a raw string or a comment.
func Commands(text string) (list []Command) {
	const disguise = "//gonb:" // which keeps an editor's Go checker quiet
	var scanned, end int
	for start := 0; start < len(text); start = end + 1 {
		end = source.LineEnd(text, start)
		line := strings.TrimPrefix(text[start:end], disguise)
		if start < scanned || len(strings.TrimSpace(line)) < 2 || line[0] != '%' && line[0] != '!' {
			continue
		}
		if tokens, open := lexer.Tokens(text[scanned:start]); open {
			tokens = slices.DeleteFunc(tokens, lexer.Token.EndsLine)
			scanned = closing(text, scanned+tokens[len(tokens)-1].Start)
			continue
		}
		for strings.HasSuffix(line, `\`) && end < len(text) {
			next := end + 1
			end = source.LineEnd(text, next)
			line = line[:len(line)-1] + " " + strings.TrimPrefix(text[next:end], disguise)
		}
		command := Command{Name: "!", Argument: strings.TrimSpace(line[1:]), Start: start, End: end}
		if line[0] == '%' {
			word := strings.Fields(command.Argument + " %")[0]
			command.Name, command.Argument = "%"+word, strings.TrimSpace(strings.TrimPrefix(command.Argument, word))
		}
		list = append(list, command)
		scanned = end
		if command.TakesCell() {
			break
		}
	}
	return list
}

// closing returns the end of the raw string or comment that opens at start.
func closing(text string, start int) int {
	closer := "`"
	if text[start] == '/' {
		closer = "*/"
	}
	if n := strings.Index(text[start+len(closer):], closer); n >= 0 {
		return start + n + 2*len(closer)
	}
	return len(text)
}
