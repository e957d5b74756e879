package cell

import (
	"cmp"
	"go/token"
	"slices"
	"strings"
)

// A Cell is a notebook's cell, or a file, that has been read.
type Cell struct {
	// Source has the Go alone: command lines are blanked, so that every place stays the same.
	Source   *Source
	Commands []Command
	// Statements is where the first statement outside any function stands, which only a prompt can run.
	Statements Position
	// Err is its first syntax error.
	Err error

	declarations []*declaration
	main         *declaration // or the statements
	likely       []string     // what it seems to declare, if it does not parse
	whole        bool         // it has a package clause, or is part of a script
	loose        bool         // it is a script's statement that defines variables
	examination  *Examination
}

// A Command is a line for the kernel, with any lines that a backslash joins to it.
type Command struct {
	Name       string // as "%%" or "%env", or "!" for a shell line
	Argument   string
	Start, End int
}

// Read reads a cell. A mistake in it is its Err.
func Read(source *Source) *Cell {
	c := &Cell{Commands: Commands(source.Text)}
	code, body := []byte(source.Text), len(source.Text)
	for _, command := range c.Commands {
		if command.TakesCell() {
			command.End = len(code)
		}
		for i := command.Start; i < command.End; i++ {
			if code[i] != '\n' {
				code[i] = ' '
			}
		}
	}
	c.Source = &Source{Name: source.Name, LineShift: source.LineShift, Text: string(code)}
	for _, command := range c.Commands {
		switch {
		case !command.StartsMain():
		case c.main != nil:
			c.fail(&Error{Position: Position{source, command.Start}, Message: "a cell can have only one %% line", Hint: "delete this one, or split the cell"})
		default:
			body = command.Start
			c.main = c.readBody(Chunk{c.Source, command.End, len(strings.TrimRight(c.Source.Text[command.End:], " \t\n")) + command.End, Statement})
		}
	}
	belowErr, hasBody := c.Err, c.main != nil
	c.Err = nil
	for _, chunk := range Split(&Source{Text: c.Source.Text[:body]}) {
		chunk.Source = c.Source
		switch chunk.Kind {
		case PackageClause:
			c.whole = true
		case Statement:
			c.addStatement(chunk, hasBody)
		default:
			c.addDeclarations(chunk)
		}
	}
	c.fail(belowErr)
	if c.Err != nil {
		c.addLikelyNames(c.Source.Text[:body])
	}
	c.addExec()
	return c
}

func (c *Cell) fail(err error) { c.Err = cmp.Or(c.Err, err) }

func (c *Cell) addStatement(chunk Chunk, hasBody bool) {
	d := c.readBody(chunk)
	switch {
	case hasBody:
		c.fail(&Error{Position: chunk.At(0), Message: "syntax error: non-declaration statement outside function body", Hint: "move it below the %% line"})
	case c.Statements.Source == nil:
		c.Statements, c.main = chunk.At(0), d
	default:
		c.main.uses = append(c.main.uses, d.uses...)
		c.main.members = append(c.main.members, d.members...)
		c.main.locals = append(c.main.locals, d.locals...)
	}
}

// addExec makes a main that calls the function which %exec names.
func (c *Cell) addExec() {
	for _, command := range c.Commands {
		if words := strings.Fields(command.Argument); command.Name == "%exec" && len(words) > 0 && c.main == nil {
			line, _ := Position{c.Source, command.Start}.Place()
			call := &Source{Name: c.Source.Name, LineShift: line - 1, Text: words[0] + "()"}
			c.main = c.readBody(Chunk{call, 0, len(call.Text), Statement})
		}
	}
}

// addLikelyNames notes what a cell that does not parse was meant to declare.
func (c *Cell) addLikelyNames(text string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 1 && line[0] == words[0][0] && slices.Contains([]string{"func", "var", "const", "type"}, words[0]) {
			if tokens, _ := Tokens(words[1]); len(tokens) > 0 && tokens[0].Token == token.IDENT {
				c.likely = append(c.likely, words[1][:tokens[0].End])
			}
		}
	}
}

// Names returns what the cell declares, or was meant to, with a method as Type.Method. Imports are left out.
func (c *Cell) Names() (names []string) {
	for _, d := range c.declarations {
		for _, n := range d.names {
			if d.keyword != token.IMPORT && !slices.Contains(names, n.text) {
				names = append(names, n.text)
			}
		}
	}
	return slices.Concat(names, slices.DeleteFunc(slices.Clone(c.likely), func(name string) bool { return slices.Contains(names, name) }))
}

// HasMain reports whether the cell is a program: it has %%, %exec or a function main.
func (c *Cell) HasMain() bool { return c.main != nil && c.Statements.Source == nil }

// StartsMain reports whether the lines below it are the body of main.
func (c Command) StartsMain() bool { return c.Name == "%%" || c.Name == "%main" }

// TakesCell reports whether it takes the rest of the cell as its text, as %%bash does.
func (c Command) TakesCell() bool {
	return c.Start == 0 && len(c.Name) > 2 && strings.HasPrefix(c.Name, "%%")
}

// Commands finds the lines that start with % or !, other than inside a raw string or a comment.
func Commands(text string) (list []Command) {
	const disguise = "//gonb:" // which keeps an editor's Go checker quiet
	var scanned, end int
	for start := 0; start < len(text); start = end + 1 {
		end = lineEnd(text, start)
		line := strings.TrimPrefix(text[start:end], disguise)
		if start < scanned || len(strings.TrimSpace(line)) < 2 || line[0] != '%' && line[0] != '!' {
			continue
		}
		if tokens, open := Tokens(text[scanned:start]); open {
			tokens = slices.DeleteFunc(tokens, Token.endsLine)
			scanned = closing(text, scanned+tokens[len(tokens)-1].Start)
			continue
		}
		for strings.HasSuffix(line, `\`) && end < len(text) {
			next := end + 1
			end = lineEnd(text, next)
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

func lineEnd(text string, start int) int {
	if n := strings.IndexByte(text[start:], '\n'); n >= 0 {
		return start + n
	}
	return len(text)
}

// closing returns the end of the raw string or comment that opens at start.
func closing(text string, start int) int {
	mark := "`"
	if text[start] == '/' {
		mark = "*/"
	}
	if n := strings.Index(text[start+len(mark):], mark); n >= 0 {
		return start + n + 2*len(mark)
	}
	return len(text)
}
