package runner

import (
	"context"
	"regexp"
	"strconv"

	"queenslab/notebooks/show"
	"queenslab/repl/notebook"
	"queenslab/repl/session"
	"queenslab/repl/source"
	"queenslab/repl/step/probe"
)

// yaegi is the engine that needs no Go toolchain.
type yaegi struct {
	*session.Session
	output *Output
	stdin  *keyboard
}

func newYaegi(output *Output, stdin *keyboard) *yaegi {
	y := &yaegi{output: output, stdin: stdin}
	y.start()
	return y
}

func (y *yaegi) start() {
	y.Session = session.New(session.Options{
		Stdin: y.stdin, Stdout: y.output.Writer("stdout"), Stderr: y.output.Writer("stderr"), Note: y.note,
		Display: func(id string, p show.Picture) { y.output.Display(Event{ID: id, Data: show.Forms(p)}) },
	})
}

func (y *yaegi) note(remark string) { y.output.Print("stderr", remark+"\n") }

const help = `What stands above a %% line is declared for the whole notebook, and what stands below is a fresh program.
A cell of statements with no %% runs as at the Go prompt, and its values last.

%% a b      gives the program arguments, as do %main, %args and "%exec function"
%step       shows the cell's run a step at a time
%ls         lists what is declared
%rm name    forgets a declaration
%reset      forgets everything
%drill      asks scope drills
%handin     marks the worksheet as it stands
`

// Obey gets only what Refusal allows.
func (y *yaegi) Obey(_ context.Context, _ *source.Source, commands []notebook.Command) error {
	for _, command := range commands {
		if command.Name == "%help" {
			y.output.Print("stdout", help)
		} else if command.Argument == "" {
			y.Stop()
			y.start()
			y.output.Print("stdout", "Everything is forgotten.\n")
		}
	}
	return nil
}

// Refusal says which of a cell's command lines the yaegi engine cannot run, if any.
func Refusal(src *source.Source) error {
	for _, command := range notebook.Commands(src.Text) {
		switch command.Name {
		case "%%", "%main", "%args", "%exec", "%ls", "%list", "%rm", "%remove", "%reset", "%help", "%handin", DrillCommand, notebook.StepCommand:
			continue
		case "!":
			command.Name = "a shell line"
		}
		return &source.Error{Position: source.Position{Source: src, Offset: command.Start},
			Message: "the yaegi engine cannot run " + command.Name, Hint: "%help lists its commands; the others need the GoNB engine"}
	}
	return nil
}

func (y *yaegi) Run(ctx context.Context, p *notebook.Program) error {
	return y.Session.Run(ctx, p, Arguments(p.Cell)...)
}

func (y *yaegi) Record(ctx context.Context, instrument func(string) (*notebook.Program, error)) (*probe.Recording, error) {
	p, err := instrument("")
	if err != nil {
		return nil, err
	}
	return y.Session.Record(ctx, p, Arguments(p.Cell)...)
}

// Arguments returns those that a cell gives its program.
func Arguments(c *notebook.Cell) (args []string) {
	for _, command := range c.Commands {
		if !ShapesProgram(command) || command.Name == "%capture" || command.Name == "%wasm" {
			continue
		}
		args = regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|\S)+`).FindAllString(command.Argument, -1)
		if command.Name == "%exec" && args != nil {
			args = args[1:]
		}
	}
	for i, arg := range args {
		args[i] = regexp.MustCompile(`"(?:\\.|[^"\\])*"`).ReplaceAllStringFunc(arg, func(quoted string) string {
			if plain, err := strconv.Unquote(quoted); err == nil {
				return plain
			}
			return quoted[1 : len(quoted)-1]
		})
	}
	return args
}
