package prompt

import (
	"cmp"
	"context"
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"queenslab/queens"
	"queenslab/repl/internal/eval/typecheck"
	"queenslab/repl/source"
)

// A Command is something typed after a colon. Help and completion come from the table of them.
type Command struct {
	Name, Argument, Help string
	TakesCode            bool // so it may go on for several lines
	// Complete may stand in for the completion of code in its argument.
	Complete func(typed string) (word string, candidates []string)
	Run      func(ctx context.Context, argument *source.Source) error
}

// CodeCommands returns the commands that every front can offer.
func (p *Prompt) CodeCommands() []Command {
	return []Command{
		{Name: "doc", Argument: "NAME", Help: "explain a package, function, type or method", Run: p.doc},
		{Name: "type", Argument: "EXPR", Help: "give the type of an expression, without running it", TakesCode: true, Run: p.typeOf},
		{Name: "vars", Help: "list what you have declared", Run: p.vars},
		{Name: "time", Argument: "CODE", Help: "run code and say how long it took, repeating it if it is quick", TakesCode: true, Run: p.time},
		{Name: "step", Argument: "[CODE]", Help: "run code, or the last input again, and step through it", TakesCode: true, Run: p.stepCommand},
		{Name: "scope", Argument: "[CODE]", Help: "say what each name means in code, a function or the last input", TakesCode: true, Run: p.explainScope},
	}
}

// FindCommand returns nil if there is none of that name.
func (p *Prompt) FindCommand(name string) *Command {
	if i := slices.Index(p.commandNames(), name); i >= 0 {
		return &p.Commands[i]
	}
	return nil
}

func (p *Prompt) commandNames() (names []string) {
	for _, c := range p.Commands {
		names = append(names, c.Name)
	}
	return names
}

// IsCommand reports whether an input is a command, as against Go.
func IsCommand(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, ":") && !strings.HasPrefix(text, ":=")
}

// SplitCommand divides a command after its name.
func SplitCommand(text string) (name, argument string) {
	name = strings.TrimPrefix(strings.TrimSpace(text), ":")
	if i := strings.IndexFunc(name, unicode.IsSpace); i >= 0 {
		return name[:i], strings.TrimSpace(name[i:])
	}
	return name, ""
}

// otherNames are what the commands are called at other prompts.
var otherNames = map[string]string{"exit": "quit", "q": "quit", "?": "help", "h": "help", "clear": "reset", "who": "vars", "run": "load", "write": "save"}

func (p *Prompt) command(ctx context.Context, text string, src *source.Source) error {
	name, argument := SplitCommand(text)
	c := p.FindCommand(name)
	switch {
	case c == nil && name == "import":
		return fmt.Errorf("there is no command :import; common packages need none, and for the rest type Go: import %q", cmp.Or(strings.Trim(argument, `"`), "math/rand"))
	case c == nil:
		near := typecheck.Nearest(name, p.commandNames())
		if i := slices.IndexFunc(p.commandNames(), func(full string) bool { return name != "" && strings.HasPrefix(full, name) }); i >= 0 {
			near = p.commandNames()[i]
		}
		if other, ok := otherNames[name]; ok && p.FindCommand(other) != nil {
			near = other
		}
		if near == "" {
			return fmt.Errorf("there is no command :%s; :help lists them", name)
		}
		return fmt.Errorf("there is no command :%s; did you mean :%s?", name, near)
	case argument == "" && c.Argument != "" && c.Argument[0] != '[':
		return fmt.Errorf("use :%s %s to %s", c.Name, c.Argument, c.Help)
	case argument != "" && c.Argument == "":
		return fmt.Errorf(":%s takes nothing after it", c.Name)
	}
	return c.Run(ctx, &source.Source{Name: src.Name, LineShift: src.LineShift, Text: argument})
}

// HelpCommand lists the commands, and then the front's keys: a line for each, with a tab before what it does.
func (p *Prompt) HelpCommand(keys ...string) Command {
	return Command{Name: "help", Help: "show this list", Run: func(context.Context, *source.Source) error { return p.help(keys) }}
}

func (p *Prompt) help(keys []string) error {
	var out strings.Builder
	out.WriteString("Type Go: statements, declarations, or an expression to see its value.\n")
	out.WriteString("Common packages, queens, ga, draw and check need no import.\nThe last value is called " + typecheck.ResultName + ".\n\n")
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, c := range p.Commands {
		fmt.Fprintf(table, "  :%s %s\t%s\n", c.Name, c.Argument, c.Help)
	}
	for _, key := range keys {
		fmt.Fprint(table, "\n  "+key)
	}
	err := table.Flush()
	p.front.Say(out.String())
	return err
}

func qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" {
		return ""
	}
	return pkg.Name()
}

func (p *Prompt) expression(text string) (value types.TypeAndValue, obj types.Object, err error) {
	p.evaluator.Inspect(func(c *typecheck.Checker) { value, obj, err = c.Expression(text) })
	return value, obj, err
}

func (p *Prompt) typeOf(_ context.Context, expr *source.Source) error {
	value, obj, err := p.expression(expr.Text)
	_, isPackage := obj.(*types.PkgName)
	switch {
	case err != nil:
		return err
	case isPackage:
		p.front.Say(obj.String())
	case value.IsVoid():
		p.front.Say("no value")
	case value.IsBuiltin():
		p.front.Say("built-in function")
	case value.IsType():
		p.front.Say("type " + types.TypeString(value.Type, qualifier) + " " + types.TypeString(value.Type.Underlying(), qualifier))
	case types.Default(value.Type) != value.Type:
		p.front.Say(fmt.Sprintf("%s (%s where it needs a type)", value.Type, types.Default(value.Type)))
	default:
		p.front.Say(types.TypeString(value.Type, qualifier))
	}
	return nil
}

func (p *Prompt) vars(ctx context.Context, _ *source.Source) error {
	const widest = 100
	var objects []types.Object
	var lines []string
	p.evaluator.Inspect(func(c *typecheck.Checker) {
		for _, obj := range c.Names() {
			if _, isImport := obj.(*types.PkgName); isImport || obj.Pkg().Path() != "main" {
				continue
			}
			objects = append(objects, obj)
			if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
				for method := range named.Methods() {
					objects = append(objects, method)
				}
			}
		}
	})
	for _, obj := range objects {
		line := types.ObjectString(obj, qualifier)
		switch obj := obj.(type) {
		case *types.Const:
			line += " = " + obj.Val().String()
		case *types.Var:
			value, err := p.evaluator.Format(ctx, obj)
			if err != nil {
				return err
			}
			if basic, ok := obj.Type().Underlying().(*types.Basic); ok && basic.Kind() == types.String {
				value = constant.MakeString(value).ExactString()
			}
			if _, isFunction := obj.Type().Underlying().(*types.Signature); !isFunction {
				line += " = " + Shorten(strings.ReplaceAll(value, "\n", " "), widest)
			}
		}
		lines = append(lines, line)
	}
	if lines == nil {
		lines = []string{"Nothing is declared yet."}
	}
	p.front.Say(strings.Join(lines, "\n"))
	return nil
}

// Shorten cuts the middle out of a line, between words where it can, so that no number is shown in part.
func Shorten(line string, most int) string {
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

// Drawable is false for a board that is too wide to be shown unasked, or has a row that is off it.
func Drawable(board queens.Board) bool {
	const mostColumns = 30
	return 0 < len(board) && len(board) <= mostColumns && slices.Min(board) >= 0 && slices.Max(board) <= len(board)
}
