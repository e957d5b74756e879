package repl

import (
	"context"
	"errors"
	"fmt"
	"go/constant"
	"go/types"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"queenslab/repl/internal/eval/typecheck"
)

// A command is something typed after a colon. Help and completion come from the table of them.
type command struct {
	name, argument, help string
	takesCode            bool // so it may go on for several lines
	takesFile            bool
	run                  func(p *prompt, ctx context.Context, argument *typecheck.Source) error
}

func commands() []command {
	return []command{
		{name: "help", help: "show this list", run: (*prompt).help},
		{name: "demo", help: "tour the three homework problems", run: (*prompt).startDemo},
		{name: "doc", argument: "NAME", help: "explain a package, function, type or method", run: (*prompt).doc},
		{name: "type", argument: "EXPR", help: "give the type of an expression, without running it", takesCode: true, run: (*prompt).typeOf},
		{name: "vars", help: "list what you have declared", run: (*prompt).vars},
		{name: "time", argument: "CODE", help: "run code and say how long it took", takesCode: true, run: (*prompt).time},
		{name: "scope", argument: "[CODE]", help: "say what each name means in code, a function or the last input", takesCode: true, run: (*prompt).explainScope},
		{name: "edit", argument: "[NAME]", help: "change a function, or the last input, in your editor", run: (*prompt).edit},
		{name: "load", argument: "FILE", help: "run a transcript or a Go file", takesFile: true, run: (*prompt).load},
		{name: "save", argument: "FILE", help: "write your inputs as a transcript", takesFile: true, run: (*prompt).save},
		{name: "export", argument: "FILE", help: "write your inputs as a Go program", takesFile: true, run: (*prompt).export},
		{name: "verify", help: "compare the output so far with the Go compiler's", run: (*prompt).verify},
		{name: "replay", help: "run the inputs of a prompt that crashed or was killed", run: (*prompt).replay},
		{name: "reset", help: "forget everything, and stop all goroutines", run: (*prompt).startOver},
		{name: "quit", help: "leave (also exit, or Ctrl-D)", run: func(*prompt, context.Context, *typecheck.Source) error { return quit{} }},
	}
}

func findCommand(name string) *command {
	all := commands()
	if i := slices.IndexFunc(all, func(c command) bool { return c.name == name }); i >= 0 {
		return &all[i]
	}
	return nil
}

func commandNames() (names []string) {
	for _, c := range commands() {
		names = append(names, c.name)
	}
	return names
}

func isCommand(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, ":") && !strings.HasPrefix(text, ":=")
}

func splitCommand(text string) (name, argument string) {
	name = strings.TrimPrefix(strings.TrimSpace(text), ":")
	if i := strings.IndexFunc(name, unicode.IsSpace); i >= 0 {
		return name[:i], strings.TrimSpace(name[i:])
	}
	return name, ""
}

// otherNames are what the commands are called at other prompts.
var otherNames = map[string]string{"exit": "quit", "q": "quit", "?": "help", "h": "help", "clear": "reset", "who": "vars", "run": "load", "write": "save"}

func (p *prompt) command(ctx context.Context, text string, source *typecheck.Source) error {
	name, argument := splitCommand(text)
	c := findCommand(name)
	switch {
	case c == nil:
		near := typecheck.Nearest(name, commandNames())
		if i := slices.IndexFunc(commandNames(), func(full string) bool { return name != "" && strings.HasPrefix(full, name) }); i >= 0 {
			near = commandNames()[i]
		}
		if other, ok := otherNames[name]; ok {
			near = other
		}
		if near == "" {
			return fmt.Errorf("there is no command :%s; :help lists them", name)
		}
		return fmt.Errorf("there is no command :%s; did you mean :%s?", name, near)
	case argument == "" && c.argument != "" && c.argument[0] != '[':
		return fmt.Errorf("use :%s %s to %s", c.name, c.argument, c.help)
	case argument != "" && c.argument == "":
		return fmt.Errorf(":%s takes nothing after it", c.name)
	}
	return c.run(p, ctx, &typecheck.Source{Name: source.Name, LineShift: source.LineShift, Text: argument})
}

func (p *prompt) help(context.Context, *typecheck.Source) error {
	var out strings.Builder
	out.WriteString("Type Go: statements, declarations, or an expression to see its value.\n")
	out.WriteString("Common packages, queens, draw and check need no import.\nThe last value is called " + typecheck.ResultName + ".\n\n")
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, c := range commands() {
		fmt.Fprintf(table, "  :%s %s\t%s\n", c.name, c.argument, c.help)
	}
	fmt.Fprint(table, "\n  Tab\tcomplete a name\n  Up, Ctrl-R\trecall an input, or search for one\n")
	fmt.Fprint(table, "  Alt-Enter\trun a block from any of its lines\n  Ctrl-C\tstop running code, or discard what is typed\n")
	err := table.Flush()
	p.screen.say(out.String())
	return err
}

func qualifier(pkg *types.Package) string {
	if pkg.Path() == "main" {
		return ""
	}
	return pkg.Name()
}

func (p *prompt) expression(text string) (value types.TypeAndValue, obj types.Object, err error) {
	p.session.Inspect(func(c *typecheck.Checker) { value, obj, err = c.Expression(text) })
	return value, obj, err
}

func (p *prompt) typeOf(_ context.Context, expr *typecheck.Source) error {
	value, obj, err := p.expression(expr.Text)
	_, isPackage := obj.(*types.PkgName)
	switch {
	case err != nil:
		return err
	case isPackage:
		p.screen.say(obj.String())
	case value.IsVoid():
		p.screen.say("no value")
	case value.IsBuiltin():
		p.screen.say("built-in function")
	case value.IsType():
		p.screen.say("type " + types.TypeString(value.Type, qualifier) + " " + types.TypeString(value.Type.Underlying(), qualifier))
	case types.Default(value.Type) != value.Type:
		p.screen.say(fmt.Sprintf("%s (%s where it needs a type)", value.Type, types.Default(value.Type)))
	default:
		p.screen.say(types.TypeString(value.Type, qualifier))
	}
	return nil
}

func (p *prompt) vars(ctx context.Context, _ *typecheck.Source) error {
	const widest = 100
	var objects []types.Object
	var lines []string
	p.session.Inspect(func(c *typecheck.Checker) {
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
			value, err := p.session.Format(ctx, obj)
			if err != nil {
				return err
			}
			if basic, ok := obj.Type().Underlying().(*types.Basic); ok && basic.Kind() == types.String {
				value = constant.MakeString(value).ExactString()
			}
			if _, isFunction := obj.Type().Underlying().(*types.Signature); !isFunction {
				line += " = " + shorten(strings.ReplaceAll(value, "\n", " "), widest)
			}
		}
		lines = append(lines, line)
	}
	if lines == nil {
		lines = []string{"Nothing is declared yet."}
	}
	p.screen.say(strings.Join(lines, "\n"))
	return nil
}

func (p *prompt) time(ctx context.Context, code *typecheck.Source) error {
	input, err := p.compile(code)
	if input == nil {
		return err
	}
	start := time.Now()
	if err := p.run(ctx, code, input); err != nil {
		return err
	}
	took, unit := time.Since(start), time.Microsecond
	for took >= 1000*unit {
		unit *= 10
	}
	p.screen.say(fmt.Sprint("took ", took.Round(unit)))
	return nil
}

func (p *prompt) startOver(context.Context, *typecheck.Source) error {
	p.reset()
	p.demo = nil
	p.keep(p.journal.Clear())
	if p.interactive {
		p.screen.say("Everything is forgotten. Up and Ctrl-R still recall your inputs.")
	}
	return nil
}

var errNeedsTerminal = errors.New("this command needs a terminal")
