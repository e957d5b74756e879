package notebook

import (
	"context"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/source"
)

// An Engine does with a program what its [Mode] asks, until ctx is done. If the program
// does not compile, the error holds at least one [*source.Error].
type Engine func(ctx context.Context, p *Program) error

// A run is one call of [Notebook.Run].
type run struct {
	*Notebook
	ctx    context.Context
	engine Engine
}

// Run adds a cell, and has the engine run it with what it needs of the others.
// Note gets whatever the student should be told, each remark once.
func (n *Notebook) Run(ctx context.Context, id string, c *Cell, engine Engine, note func(string)) error {
	e := newEntry(id, c, Unchecked)
	n.insert(e)
	if c.Err != nil {
		return c.Err
	}
	told := map[string]bool{}
	noteOnce := func(remark string) {
		if !told[remark] {
			told[remark] = true
			note(remark)
		}
	}
	err := run{n, ctx, engine}.execute(e, noteOnce)
	if problems := source.Errors(err); problems != nil {
		n.setStatus(e, Unchecked)
		for _, problem := range problems {
			n.addHint(problem, c)
			if name := c.Assigned(); problem.Position == c.Statements && problem.Message == "undefined: "+name {
				problem.Hint = VarHint(name)
			}
		}
		return err
	}
	n.setStatus(e, Compiled)
	if err == nil {
		n.setStatus(e, Finished)
	}
	n.noteDuplicates(e, noteOnce)
	return err
}

// execute runs a cell. Whenever something optional turns out to be broken, it starts again without that.
func (r run) execute(e *entry, note func(string)) error {
	excluded := map[*declaration]bool{}
	for {
		s := r.checking([]*entry{e}, note).newSelection()
		s.excluded = excluded
		atPrompt := r.isForPrompt(e)
		s.addCell(e.Cell, atPrompt)
		if s.err != nil {
			return s.err
		}
		if atPrompt && s.syncPrompt() {
			continue // what has just become stale may be needed too
		}
		if r.excludeFailing(s, e.Cell, atPrompt) {
			continue
		}
		var err error
		if atPrompt {
			err = r.enter(s, e)
		} else {
			err = r.engine(r.ctx, s.program(e.Cell, Execute))
		}
		if !s.excludeBroken(source.Errors(err)) {
			return err
		}
	}
}

// checking returns a resolver that takes some cells to compile, and has the engine compile any other that is in doubt.
func (r run) checking(assumed []*entry, note func(string)) *resolver {
	return &resolver{Notebook: r.Notebook, assumed: assumed, note: note, failed: map[*entry]bool{}, compile: func(e *entry) error {
		return r.compile(append(slices.Clip(assumed), e))
	}}
}

// compile finds out whether the last of some cells compiles. Those before it are
// waiting for the answer, and are assumed to, since cells may need each other.
func (r run) compile(waiting []*entry) error {
	e, excluded := waiting[len(waiting)-1], map[*declaration]bool{}
	for {
		s := r.checking(waiting, func(string) {}).newSelection()
		s.excluded = excluded
		s.addWithMethods(s.rootsOf(e.Cell)...)
		if s.err != nil {
			return s.err
		}
		p := s.program(e.Cell, CompileOnly)
		if p.Source.Text == e.failedText {
			return &source.Error{Message: e.Source.Name + " does not compile"}
		}
		err := r.engine(r.ctx, p)
		problems := source.Errors(err)
		if s.excludeBroken(problems) {
			continue
		}
		if problems != nil && !isIn(problems[0], waiting[:len(waiting)-1]) {
			e.failedText = p.Source.Text
		}
		return err
	}
}

// isIn reports whether an error lies in one of some cells.
func isIn(problem *source.Error, entries []*entry) bool {
	return slices.ContainsFunc(entries, func(e *entry) bool { return e.Source == problem.Source })
}

// noteDuplicates tells of the other cells that declare one of a cell's names.
func (n *Notebook) noteDuplicates(e *entry, note func(string)) {
	shared := map[*entry][]string{}
	for _, name := range e.Names() {
		for d := range n.versionsOf(name) {
			if other := n.entryOf[d.cell]; other != e && other.id != "" && other.compiles() && !d.isImport() && !slices.Contains(shared[other], name) {
				shared[other] = append(shared[other], name)
			}
		}
	}
	for _, other := range slices.SortedFunc(maps.Keys(shared), func(a, b *entry) int { return a.order - b.order }) {
		note(fmt.Sprintf("%s also declares %s. The cell that ran last counts, which is now this one.", other.Source.Name, strings.Join(shared[other], ", ")))
	}
}

// Assigned returns the name if the cell's statements have no %% above them and start with "name =", or else "".
func (c *Cell) Assigned() string {
	if c.Statements.Source == nil {
		return ""
	}
	_, line := c.Statements.Around()
	if tokens, _ := lexer.CodeTokens(line); len(tokens) > 1 && tokens[0].Token == token.IDENT && tokens[1].Token == token.ASSIGN {
		return line[:tokens[0].End]
	}
	return ""
}

// VarHint is for a cell that assigns to a name where it means to declare it. Neither := nor %% would
// help, since a check would not see the variable that they make.
func VarHint(name string) string {
	return "write var " + name + " = … to declare it for other cells and for checks"
}

// addHint says where an undefined name is to be found, for the cell that was run.
func (n *Notebook) addHint(problem *source.Error, ran *Cell) {
	if problem.Source == nil || !strings.Contains(problem.Message, "undefined") {
		return
	}
	_, rest := problem.Around()
	words := lexer.Words(rest)
	if len(words) == 0 {
		return
	}
	word, isPlain := words[0], problem.Message == "undefined: "+words[0] // and not a method
	for _, e := range n.entries {
		meant := slices.ContainsFunc(e.Names(), func(name string) bool {
			return !e.removed[name] && (isPlain && name == word || !isPlain && strings.HasSuffix(name, "."+word))
		})
		switch {
		case e.Source == problem.Source:
		case meant && !e.compiles():
			problem.Hint = fmt.Sprintf("%s is declared in %s, which did not compile: mend that cell, and run it again", word, e.Source.Name)
			return
		case !isPlain || e.main == nil || !slices.Contains(e.main.locals, word):
		case e.HasMain():
			problem.Hint = fmt.Sprintf("%s was made below the %%%% of %s, and ended with it: to share it, declare it with var above the %%%%", word, e.Source.Name)
		case !ran.HasMain():
			problem.Hint = fmt.Sprintf("%s is made by the statements of %s, which have not run as they now stand: run that cell first", word, e.Source.Name)
		default:
			problem.Hint = fmt.Sprintf("%s was made by the statements of %s, and a cell with %%%% starts afresh: declare it with var in a cell of declarations", word, e.Source.Name)
		}
	}
}
