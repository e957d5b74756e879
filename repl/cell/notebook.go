package cell

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// A Notebook holds the cells that have been run, and applies the rules in the
// package comment. The zero Notebook is empty. It is not safe for concurrent use.
type Notebook struct {
	entries []*entry           // in the order of running
	held    map[string]holding // the names at the prompt that runs cells of statements
}

// A Standing is what is known of a cell.
type Standing int

// The standings of a cell.
const (
	// Unproven is that of a cell that failed to compile, or was never tried. It is
	// tried when one of its names is needed, since what it lacked may have come.
	Unproven Standing = iota
	Compiled
	Finished // it compiled, and ran to its end
	Refused  // it declares nothing until it is run again
)

type entry struct {
	*Cell
	id       string
	standing Standing
	removed  map[string]bool
	// refusedText is the last program that failed to prove it, which need not be tried again.
	refusedText string
}

// An Engine compiles a program, and runs it unless it is only a trial. If it
// does not compile, the error holds at least one [*Error].
type Engine func(*Program) error

// Add takes in a cell, as if it had been run last. It replaces the cell with the
// same id, unless that is empty.
func (n *Notebook) Add(id string, c *Cell, standing Standing) {
	n.Delete(id)
	if c.Err != nil {
		standing = Refused
	}
	n.entries = append(n.entries, &entry{Cell: c, id: id, standing: standing, removed: map[string]bool{}})
}

// Arrange makes the notebook hold just these cells, as if they had been run in this order.
// One that it held with the same code keeps its standing and its values. The others are [Unproven].
func (n *Notebook) Arrange(ids []string, cells []*Cell) {
	held := n.entries
	n.entries = nil
	for i, c := range cells {
		same := func(e *entry) bool {
			return e.id == ids[i] && e.Source.Text == c.Source.Text && slices.Equal(e.Commands, c.Commands)
		}
		if at := slices.IndexFunc(held, same); at >= 0 {
			held[at].Source.Name = c.Source.Name
			n.entries = append(n.entries, held[at])
		} else {
			n.Add(ids[i], c, Unproven)
		}
	}
}

// Delete forgets a cell.
func (n *Notebook) Delete(id string) {
	n.entries = slices.DeleteFunc(n.entries, func(e *entry) bool { return e.id == id && id != "" })
}

// DeleteIfEdited forgets a cell unless source is what it held, for a client that shows source but did not get to run it.
func (n *Notebook) DeleteIfEdited(id string, source *Source) {
	text := Read(source).Source.Text
	if !slices.ContainsFunc(n.entries, func(e *entry) bool { return e.id == id && e.Source.Text == text }) {
		n.Delete(id)
	}
}

// Remove forgets a name, as %rm does, until a cell that declares it is run again. It reports whether there was one.
func (n *Notebook) Remove(name string) (found bool) {
	name = strings.Replace(name, "~", ".", 1) // as GoNB writes a method
	for _, e := range n.entries {
		if e.declares(name) || n.held[name].entry == e && !e.removed[name] {
			e.removed[name], found = true, true
		}
	}
	return found
}

func (e *entry) declares(text string) bool {
	return !e.removed[text] && slices.ContainsFunc(e.declarations, func(d *declaration) bool {
		return slices.ContainsFunc(d.names, func(n name) bool { return n.text == text })
	})
}

// Declared returns each name that is in force, with the cell that declares it. Imports are left out.
func (n *Notebook) Declared() map[string]*Cell {
	declared := map[string]*Cell{}
	for _, e := range n.entries {
		for _, name := range e.Names() {
			if e.proven() && !e.removed[name] {
				declared[name] = e.Cell
			}
		}
	}
	return declared
}

func (e *entry) proven() bool { return e.standing == Compiled || e.standing == Finished }

// Run adds a cell, and has the engine run it with what it needs of the others.
// Before that, note gets whatever the student should be told.
func (n *Notebook) Run(id string, c *Cell, engine Engine, note func(string)) error {
	n.Add(id, c, Unproven)
	if c.Err != nil {
		return c.Err
	}
	e := n.entries[len(n.entries)-1]
	var told []string
	tell := func(remark string) {
		if !slices.Contains(told, remark) {
			told = append(told, remark)
			note(remark)
		}
	}
	err := n.attempt([]*entry{e}, engine, tell)
	if problems := Errors(err); problems != nil {
		for _, problem := range problems {
			n.addHint(problem)
		}
		return err
	}
	e.standing = Compiled
	if err == nil {
		e.standing = Finished
	}
	n.tellOfRivals(e, tell)
	return err
}

// attempt hands the engine the last of the open cells. Those before it are waiting to learn whether it compiles.
func (n *Notebook) attempt(open []*entry, engine Engine, tell func(string)) error {
	e, leftOut := open[len(open)-1], map[*declaration]bool{}
	for {
		g := n.newGathering(open, leftOut, tell)
		g.prove = func(other *entry) error {
			return n.attempt(append(slices.Clone(open), other), engine, func(string) {})
		}
		atPrompt := len(open) == 1 && n.isForPrompt(e)
		if atPrompt {
			g.writersOf = n.writersOf
		}
		g.gather(e)
		if g.err != nil {
			return g.err
		}
		if atPrompt {
			err := n.enter(g, e, engine)
			if !g.leaveOut(Errors(err)) {
				return err
			}
			continue
		}
		p := g.program(e.Cell)
		p.Trial = len(open) > 1
		if p.Trial && p.Source.Text == e.refusedText {
			return &Error{Message: e.Source.Name + " does not compile"}
		}
		err := engine(p)
		if problems := Errors(err); problems == nil {
			return err
		} else if !g.leaveOut(problems) {
			if !g.blames(problems, open[:len(open)-1]) {
				e.refusedText = p.Source.Text
			}
			return err
		}
	}
}

// Overview returns all that would be in force if a cell were run, as far as that
// cell parses, with every import. It serves completion, and may not compile.
func (n *Notebook) Overview(id string, c *Cell) *Source {
	others := &Notebook{entries: slices.DeleteFunc(slices.Clone(n.entries), func(e *entry) bool { return e.standing == Refused })}
	others.Add(id, c, Unproven)
	g := others.newGathering(others.entries, nil, func(string) {})
	w := g.newWriter(&Cell{Source: c.Source})
	for _, e := range slices.Backward(others.entries) {
		for _, d := range e.declarations {
			if d.keyword == token.IMPORT {
				w.importAs(d.names[0].text, d.path, d.Chunk)
			} else if g.inForce(d) {
				g.need(d)
			}
		}
	}
	w.declarations(g.needed)
	return &Source{Name: c.Source.Name, Text: regexp.MustCompile(`/\*line [^*]*\*/`).ReplaceAllString(w.text.String(), "")}
}

func (n *Notebook) tellOfRivals(e *entry, tell func(string)) {
	for _, other := range n.entries {
		if other == e || other.id == "" || !other.proven() {
			continue
		}
		if both := slices.DeleteFunc(other.Names(), func(name string) bool { return other.removed[name] || !slices.Contains(e.Names(), name) }); len(both) > 0 {
			tell(fmt.Sprintf("%s also declares %s. The cell that ran last counts, which is now this one.", other.Source.Name, strings.Join(both, ", ")))
		}
	}
}

// addHint says where an undefined name is to be found.
func (n *Notebook) addHint(problem *Error) {
	if problem.Source == nil || !strings.Contains(problem.Message, "undefined") {
		return
	}
	_, rest := problem.line()
	words := Words(rest)
	if len(words) == 0 {
		return
	}
	word, plain := words[0], problem.Message == "undefined: "+words[0]
	for _, e := range n.entries {
		meant := slices.ContainsFunc(e.Names(), func(name string) bool {
			return !e.removed[name] && (plain && name == word || !plain && strings.HasSuffix(name, "."+word))
		})
		switch {
		case e.Source == problem.Source:
		case meant && !e.proven():
			problem.Hint = fmt.Sprintf("%s is declared in %s, which did not compile: mend that cell, and run it again", word, e.Source.Name)
			return
		case !plain || e.main == nil || !slices.Contains(e.main.locals, word):
		case e.HasMain():
			problem.Hint = fmt.Sprintf("%s was made below the %%%% of %s, and ended with it: to share it, declare it with var above the %%%%", word, e.Source.Name)
		default:
			problem.Hint = fmt.Sprintf("%s was made by the statements of %s, and a cell with %%%% starts afresh: declare it with var in a cell of declarations", word, e.Source.Name)
		}
	}
}
