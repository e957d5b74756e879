package notebook

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"
	"time"

	"queenslab/repl/source"
)

// Rule 7: an initialiser runs if it can reach a variable that the cell needs, unless it fails by itself.
//
//	var table = make([]int, 9)
//	var ready = fill(table)
//
// Nothing names ready, but a cell that reads table expects it to be filled. Reading the code cannot
// tell such a step from an experiment that only looks at the table, so both run. An experiment may
// panic or never end, and that must not cost the student another cell, or marks. So the initialisers
// are first tried in a program of their own, and one that fails there is left out, with a note.
//
// An init function that reaches no variable at all can only be there for its effect on a package,
// as with log.SetFlags, so it runs for every cell.

// InitialiserTime is how long initialisers get when they are tried, unless their cells have been seen to finish.
const InitialiserTime = 10 * time.Second

// An initialiserSearch finds the initialisers for a selection, as that grows.
type initialiserSearch struct {
	*selection
	cell       *Cell
	searched   int             // how much of the selection's list has been searched from
	seen       map[string]bool // for graph.initialisersNear
	candidates []*declaration
	variables  map[*declaration][]*declaration // those that each candidate reaches
}

func (s *selection) newInitialiserSearch(c *Cell) *initialiserSearch {
	return &initialiserSearch{selection: s, cell: c, seen: map[string]bool{}, candidates: slices.Clone(s.inits), variables: map[*declaration][]*declaration{}}
}

// addReaching selects each initialiser that reaches a selected variable.
func (x *initialiserSearch) addReaching() {
	for _, d := range x.list[x.searched:] {
		for _, n := range d.names {
			if d.isVariable() {
				x.candidates = append(x.candidates, x.initialisersNear(n.text, x.seen)...)
			}
		}
	}
	x.searched = len(x.list)
	x.candidates = slices.DeleteFunc(x.candidates, func(d *declaration) bool {
		// A statement of a script declares nothing, so it needs no compilation of its own to be believed.
		if x.has(d) || x.excluded[d] || !x.inForce(d) || d.names == nil && !d.cell.script.isStatement && !x.counts(d.cell) {
			return true
		}
		if !x.isWanted(d) {
			return false
		}
		if x.cell.Skip == nil || !x.cell.Skip(Definition{d}, x.reach(d).program(x.cell, InitOnly)) {
			x.addOptional(d)
		}
		return true
	})
}

func (x *initialiserSearch) isWanted(d *declaration) bool {
	variables, known := x.variables[d]
	if !known {
		variables = x.variablesReachedBy(d)
		x.variables[d] = variables
	}
	if len(variables) == 0 {
		return d.isInit() && !d.cell.script.isStatement
	}
	return slices.ContainsFunc(variables, func(v *declaration) bool { return x.has(v) && !d.cell.script.precedes(v.cell.script) })
}

func (s *selection) variablesReachedBy(d *declaration) []*declaration {
	return slices.DeleteFunc(s.reach(d).list, func(other *declaration) bool { return other == d || !other.isVariable() })
}

// excludeFailing tries the optional initialisers of a selection. It excludes the first that fails, and reports whether there was one.
func (r run) excludeFailing(s *selection, c *Cell, atPrompt bool) bool {
	isOptional := func(d *declaration) bool {
		hasRun := atPrompt && s.isCurrentAtPrompt(d)
		return d.isInitialiser && s.neededBy[d] != nil && !hasRun
	}
	optional := slices.DeleteFunc(slices.Clone(s.list), func(d *declaration) bool { return !isOptional(d) })
	if len(optional) == 0 {
		return false
	}
	// One initialiser may prepare for the next, so they are tried together, with the required ones that share their variables.
	reached := s.reach(optional...)
	steps := slices.DeleteFunc(slices.Clone(s.list), func(d *declaration) bool {
		return !d.isInitialiser || !reached.has(d) && !slices.ContainsFunc(s.variablesReachedBy(d), reached.has)
	})
	steps = s.inOrderOfInitialising(steps)
	for !isOptional(steps[len(steps)-1]) {
		steps = steps[:len(steps)-1]
	}
	try := func(count int) error { return r.try(s, c, steps[:count]) }
	if try(len(steps)) == nil {
		return false
	}
	first := sort.Search(len(steps), func(i int) bool { return try(i+1) != nil })
	if r.ctx.Err() != nil || first == len(steps) || !isOptional(steps[first]) {
		return false // running the cell will say what is wrong
	}
	root := s.neededBy[steps[first]]
	reason, _, _ := strings.Cut(try(first+1).Error(), "\n")
	s.excluded[root] = true
	s.note(fmt.Sprintf("the code at %s is left out, since it fails by itself: %s", root.At(0).Line(), reason))
	return true
}

// try runs some initialisers with no main. An error of the compiler's is no failure here, since running the cell deals with those.
func (r run) try(s *selection, c *Cell, initialisers []*declaration) error {
	reached := s.reach(initialisers...)
	var code strings.Builder
	for _, d := range reached.list {
		code.WriteString(d.Text() + "\n")
	}
	ctx := r.ctx
	if slices.ContainsFunc(initialisers, func(d *declaration) bool { return s.neededBy[d] != nil && r.entryOf[d.cell].status != Finished }) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, InitialiserTime)
		defer cancel()
		code.WriteString("with a limit")
	}
	if err, known := r.trials[code.String()]; known {
		return err
	}
	err := r.engine(ctx, reached.program(c, InitOnly))
	switch {
	case r.ctx.Err() != nil:
		return r.ctx.Err()
	case source.Errors(err) != nil:
		return nil
	case err != nil && ctx.Err() != nil:
		err = fmt.Errorf("it did not finish within %v", InitialiserTime)
	}
	const mostRemembered = 200
	if len(r.trials) > mostRemembered {
		clear(r.trials)
	}
	r.trials[code.String()] = err
	return err
}

// inOrderOfInitialising sorts initialisers as a program runs them: variables first, then init functions.
func (s *selection) inOrderOfInitialising(list []*declaration) []*declaration {
	list = s.inOrder(list, nil)
	inits := slices.DeleteFunc(slices.Clone(list), (*declaration).isVariable)
	return append(slices.DeleteFunc(list, (*declaration).isInit), inits...)
}
