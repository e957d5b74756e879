package notebook

import (
	"cmp"
	"go/token"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/source"
)

// A Cell is a notebook's cell, or a file, that has been read.
type Cell struct {
	// Source has the Go alone: command lines are blanked, so that every place stays the same.
	Source   *source.Source
	Commands []Command
	// Statements is where the first statement outside any function stands, which only a prompt can run.
	Statements source.Position
	// Err is its first syntax error.
	Err error
	// Skip, unless it is nil, can keep an initialiser from running for this cell's sake.
	// It is also given a program that holds only that initialiser and what it reaches.
	Skip func(initialiser Definition, alone *Program) bool

	declarations []*declaration
	main         *declaration // the function main, what stands below %%, or the loose statements
	intended     []string     // what it seems to declare, if it does not parse
	inTextOrder  bool         // its variables are initialised as in a Go file, and not by name as on GoNB
	script       scriptInfo
	isolation    *Isolation
}

// Read reads a cell. A mistake in it is its Err.
func Read(typed *source.Source) *Cell {
	c := &Cell{Commands: Commands(typed.Text)}
	code, body := []byte(typed.Text), len(typed.Text)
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
	c.Source = &source.Source{Name: typed.Name, LineShift: typed.LineShift, Text: string(code)}
	for _, command := range c.Commands {
		switch {
		case !command.StartsMain():
		case c.main != nil:
			c.fail(&source.Error{Position: source.Position{Source: typed, Offset: command.Start}, Message: "a cell can have only one %% line", Hint: "delete this one, or split the cell"})
		default:
			body = command.Start
			end := command.End + len(strings.TrimRight(c.Source.Text[command.End:], " \t\n"))
			c.main = c.readBody(source.Chunk{Source: c.Source, Start: command.End, End: end, Kind: source.Statement})
		}
	}
	belowErr, hasBody := c.Err, c.main != nil
	c.Err = nil
	for _, chunk := range source.Split(&source.Source{Text: c.Source.Text[:body]}) {
		chunk.Source = c.Source
		switch chunk.Kind {
		case source.PackageClause:
			c.inTextOrder = true
		case source.Statement:
			c.addStatement(chunk, hasBody)
		default:
			c.addDeclarations(chunk)
		}
	}
	c.fail(belowErr)
	if c.Err != nil {
		c.addIntendedNames(c.Source.Text[:body])
	}
	c.addCalledMain()
	return c
}

func (c *Cell) fail(err error) { c.Err = cmp.Or(c.Err, err) }

func (c *Cell) addStatement(chunk source.Chunk, hasBody bool) {
	d := c.readBody(chunk)
	switch {
	case hasBody:
		c.fail(&source.Error{Position: chunk.At(0), Message: "syntax error: non-declaration statement outside function body", Hint: "move it below the %% line"})
	case c.Statements.Source == nil:
		c.Statements, c.main = chunk.At(0), d
	default:
		c.main.uses = append(c.main.uses, d.uses...)
		c.main.members = append(c.main.members, d.members...)
		c.main.assigns = append(c.main.assigns, d.assigns...)
		c.main.locals = append(c.main.locals, d.locals...)
	}
}

// addCalledMain makes a main of a command line: a call of the function that %exec names, or the code after %step.
func (c *Cell) addCalledMain() {
	for _, command := range c.Commands {
		code := command.StepCode()
		if words := strings.Fields(command.Argument); command.Name == "%exec" && len(words) > 0 {
			code = words[0] + "()"
		}
		switch at := (source.Position{Source: c.Source, Offset: command.Start}); {
		case code == "":
		case c.main == nil:
			line, _ := at.Place()
			body := &source.Source{Name: c.Source.Name, LineShift: line - 1, Text: code}
			c.main = c.readBody(source.Chunk{Source: body, End: len(code), Kind: source.Statement})
		case command.Name == StepCommand:
			c.fail(&source.Error{Position: at, Message: "this cell has statements of its own, so " + StepCommand + " can take no code", Hint: "leave " + StepCommand + " alone on its line"})
		}
	}
}

// addIntendedNames notes what a cell that does not parse was meant to declare.
func (c *Cell) addIntendedNames(text string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(line); len(words) > 1 && line[0] == words[0][0] && slices.Contains([]string{"func", "var", "const", "type"}, words[0]) {
			if tokens, _ := lexer.Tokens(words[1]); len(tokens) > 0 && tokens[0].Token == token.IDENT {
				c.intended = append(c.intended, words[1][:tokens[0].End])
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
	return slices.Concat(names, slices.DeleteFunc(slices.Clone(c.intended), func(name string) bool { return slices.Contains(names, name) }))
}

// HasSameCode reports whether two cells have the same text.
func (c *Cell) HasSameCode(other *Cell) bool {
	return c.Source.Text == other.Source.Text && slices.Equal(c.Commands, other.Commands)
}

// HasMain reports whether the cell is a program: it has %%, %exec or a function main.
func (c *Cell) HasMain() bool { return c.main != nil && c.Statements.Source == nil }
