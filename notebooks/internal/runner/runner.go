// Package runner runs a notebook's cells as a student edits them, on either
// engine. The Jupyter kernel and the live page are both fronts on it, so it
// builds for js/wasm.
package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"queenslab/repl/notebook"
	"queenslab/repl/rules"
	"queenslab/repl/session"
	"queenslab/repl/source"
	"queenslab/repl/step/probe"
)

// An Engine compiles and runs programs. What they print and display goes to the runner's Output.
type Engine interface {
	// Obey carries out some of a cell's command lines, before its Go is looked at.
	Obey(ctx context.Context, src *source.Source, commands []notebook.Command) error
	// Run is a [notebook.Engine].
	Run(ctx context.Context, p *notebook.Program) error
	// Record runs the program that instrument returns, and also returns its steps. Path is where a compiled program is to write those.
	Record(ctx context.Context, instrument func(path string) (*notebook.Program, error)) (*probe.Recording, error)
}

// ErrInterrupted is the failure of a cell that was stopped.
var ErrInterrupted = errors.New("interrupted")

// A Runner is one notebook. One goroutine at a time may use it.
type Runner struct {
	Output   Output
	Notebook *notebook.Notebook
	// Engine is yaegi until it is replaced.
	Engine Engine
	// HandIn answers the command %handin.
	HandIn func(context.Context) error

	yaegi *yaegi // which also completes and documents, whatever the engine
}

// New returns a runner. When a program wants a line, ask passes that on, and reports whether there is anyone to [Runner.Type] it.
func New(ask func() bool) *Runner {
	r := &Runner{Notebook: notebook.New()}
	r.yaegi = newYaegi(&r.Output, &keyboard{ask: ask, lines: make(chan string, 1)})
	r.Engine = r.yaegi
	return r
}

func (r *Runner) onYaegi() bool { return r.Engine == Engine(r.yaegi) }

// Run runs a cell. Its id is empty if the client gives none.
func (r *Runner) Run(ctx context.Context, id string, src *source.Source) error {
	return r.attend(ctx, func() error { return r.run(ctx, id, src) })
}

// Enter runs an input as the prompt does, by none of the rules of a notebook.
// The prompt takes statements anywhere, so the %% of a cell that is pasted from a lesson is passed over.
func (r *Runner) Enter(ctx context.Context, src *source.Source) error {
	for _, command := range notebook.Read(src).Commands {
		if command.StartsMain() {
			blank := strings.Repeat(" ", command.End-command.Start)
			src = &source.Source{Name: src.Name, Text: src.Text[:command.Start] + blank + src.Text[command.End:]}
		}
	}
	return r.attend(ctx, func() error { return r.yaegi.Enter(ctx, src) })
}

func (r *Runner) attend(ctx context.Context, run func() error) error {
	r.yaegi.stdin.newCell.Store(true)
	err := run()
	if err != nil && ctx.Err() != nil {
		return ErrInterrupted
	}
	return err
}

func (r *Runner) run(ctx context.Context, id string, src *source.Source) error {
	c := notebook.Read(src)
	r.Notebook.Delete(id)
	if err := r.obey(ctx, src, c.Commands); err != nil {
		r.Notebook.Add(id, c, notebook.Rejected)
		return err
	}
	if len(source.Split(c.Source)) == 0 && c.Err == nil && !c.HasMain() && !slices.ContainsFunc(c.Commands, ShapesProgram) {
		return nil
	}
	if c.Err == nil && c.Statements.Source != nil && !r.onYaegi() {
		r.Notebook.Add(id, c, notebook.Rejected)
		hint := "statements go below a line that holds just %%: put one above this"
		if name := c.Assigned(); name != "" {
			hint = notebook.VarHint(name) + "; a statement goes below a line that holds just %%"
		}
		return &source.Error{Position: c.Statements, Message: "syntax error: non-declaration statement outside function body", Hint: hint}
	}
	limits := rules.Read(src.Text)
	c.Skip = session.SkipUnder(limits)
	return r.Notebook.Run(ctx, id, c, func(ctx context.Context, p *notebook.Program) error {
		if p.Mode == notebook.Execute {
			if breach := session.Breach(p, limits); breach != nil {
				r.yaegi.note(breach.Error()) // like a check that fails, it does not stop a Run All
				p.Mode = notebook.CompileOnly
			}
		}
		isCellsOwn := p.Mode == notebook.Execute || p.Mode == notebook.AtPrompt && p.Source == c.Source
		if i := slices.IndexFunc(c.Commands, func(c notebook.Command) bool { return c.Name == notebook.StepCommand }); i >= 0 && isCellsOwn {
			return r.step(ctx, p, c.Commands[i])
		}
		return r.Engine.Run(ctx, p)
	}, r.yaegi.note)
}

// ShapesProgram reports whether a command says how its cell's Go is to be built or run. An Engine's Run heeds those.
func ShapesProgram(c notebook.Command) bool {
	return c.StartsMain() || slices.Contains([]string{"%args", "%exec", "%test", "%wasm", "%capture"}, c.Name)
}

// obey answers the commands about declarations, of which the engine knows nothing, and passes on the rest.
func (r *Runner) obey(ctx context.Context, src *source.Source, commands []notebook.Command) error {
	if err := Refusal(src); err != nil && r.onYaegi() {
		return err
	}
	var rest []notebook.Command
	for _, command := range commands {
		switch command.Name {
		case "%ls", "%list":
			r.list()
		case "%rm", "%remove":
			r.remove(strings.Fields(command.Argument))
		case notebook.StepCommand: // which run heeds
		case DrillCommand:
			if err := r.drill(ctx, src, command); err != nil {
				return err
			}
		case "%handin":
			if err := r.HandIn(ctx); err != nil {
				return err
			}
		case "%reset":
			if command.Argument == "" {
				r.Notebook = notebook.New()
			}
			fallthrough
		default:
			if !ShapesProgram(command) {
				rest = append(rest, command)
			}
		}
	}
	if rest == nil {
		return nil
	}
	return r.Engine.Obey(ctx, src, rest)
}

func (r *Runner) list() {
	declared := r.Notebook.Declared()
	if len(declared) == 0 {
		r.Output.Print("stdout", "Nothing is declared.\n")
	}
	for _, name := range slices.Sorted(maps.Keys(declared)) {
		r.Output.Print("stdout", fmt.Sprintf("%-24s %s\n", name, declared[name].Source.Name))
	}
}

func (r *Runner) remove(names []string) {
	for _, name := range names {
		if r.Notebook.Remove(name) {
			r.Output.Print("stdout", name+" is forgotten.\n")
		} else {
			r.yaegi.note("No cell declares " + name + ".")
		}
	}
}
