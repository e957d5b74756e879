package cell

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
)

// A gathering collects the declarations that one cell needs.
type gathering struct {
	entries   []*entry
	open      []*entry                  // taken to compile, for the time being
	rivals    map[string][]*declaration // by name, the one run last first
	owner     map[*Cell]*entry
	failed    map[*entry]bool
	leftOut   map[*declaration]bool
	prove     func(*entry) error
	tell      func(string)
	writersOf func(name string) []*declaration // nil unless the cell runs at the prompt
	err       error                            // what ended a trial, other than a fault of the cell on trial

	needed []*declaration
	// because gives the extra for whose sake a declaration is there, or nil if the cell itself needs it.
	because map[*declaration]*declaration
	extra   *declaration
	members map[string]bool
}

func (n *Notebook) newGathering(open []*entry, leftOut map[*declaration]bool, tell func(string)) *gathering {
	g := &gathering{
		entries: n.entries, open: open, leftOut: leftOut, tell: tell,
		rivals: map[string][]*declaration{}, owner: map[*Cell]*entry{}, failed: map[*entry]bool{},
		because: map[*declaration]*declaration{}, members: map[string]bool{},
	}
	for _, e := range slices.Backward(n.entries) {
		g.owner[e.Cell] = e
		for _, d := range slices.Backward(e.declarations) {
			for _, name := range d.names {
				if !e.removed[name.text] {
					g.rivals[name.text] = append(g.rivals[name.text], d)
				}
			}
		}
	}
	return g
}

// counts reports whether a cell declares anything, and has it compiled if that is in doubt.
func (g *gathering) counts(e *entry) bool {
	if e.proven() || slices.Contains(g.open, e) {
		return true
	}
	if e.standing == Refused || g.failed[e] || g.err != nil {
		return false
	}
	err := g.prove(e)
	if err == nil {
		e.standing = Compiled
		return true
	}
	g.failed[e] = true
	if problems := Errors(err); problems == nil || g.blames(problems, g.open) {
		g.err = err
	}
	return false
}

func (g *gathering) blames(problems []*Error, entries []*entry) bool {
	return slices.ContainsFunc(entries, func(e *entry) bool { return e.Source == problems[0].Source })
}

// lookup returns the declaration in force, other than an import, or nil.
func (g *gathering) lookup(name string) *declaration {
	for _, d := range g.rivals[name] {
		if e := g.owner[d.cell]; d.keyword != token.IMPORT && g.counts(e) {
			for _, later := range g.entries[slices.Index(g.entries, e)+1:] {
				if later.id != "" && !later.proven() && !later.removed[name] && slices.Contains(later.Names(), name) {
					g.tell(fmt.Sprintf("%s did not compile, so this uses the %s of %s.", later.Source.Name, name, e.Source.Name))
				}
			}
			return d
		}
	}
	return nil
}

func (g *gathering) inForce(d *declaration) bool {
	return d.names == nil || slices.ContainsFunc(d.names, func(n name) bool {
		winner := g.lookup(n.text)
		return winner == d || n.text == "init" && winner != nil && winner.cell == d.cell
	})
}

// resolve says what a name means in a declaration: another declaration, an import, or nil for neither.
func (g *gathering) resolve(d *declaration, text string) *declaration {
	if d.hidesFromExaminer(text) {
		return nil
	}
	var selected []string
	likePackage := true
	for _, u := range d.uses {
		if u.text == text && !u.key {
			selected = append(selected, u.member)
			likePackage = likePackage && token.IsExported(u.member)
		}
	}
	if selected == nil || !likePackage && !slices.ContainsFunc(selected, func(member string) bool { return member != "" }) {
		return g.lookup(text)
	}
	var imports []*declaration
	for _, imp := range g.rivals[text] {
		if imp.keyword == token.IMPORT && imp.cell == d.cell && likePackage {
			return imp
		} else if imp.keyword == token.IMPORT && g.counts(g.owner[imp.cell]) {
			imports = append(imports, imp)
		}
	}
	// A helper that is called check or show must not hide the package from other cells.
	declared := g.lookup(text)
	if declared != nil && declared.cell.loose && likePackage && Guess(text) != nil {
		declared = nil // nor must time := 3, typed later at the prompt
	}
	if declared != nil && (!likePackage || declared.keyword != token.FUNC && (imports == nil || declared.cell == d.cell)) {
		return declared
	}
	if i := slices.IndexFunc(imports, func(imp *declaration) bool { return MayHold(imp.path, selected) }); imports != nil {
		return imports[max(i, 0)]
	}
	if Guess(text) != nil {
		return nil
	}
	return declared
}

// meanings resolves each name that d uses, in order.
func (g *gathering) meanings(d *declaration) (list []*declaration) {
	seen := map[string]bool{}
	for _, u := range d.uses {
		if !seen[u.text] && g.rivals[u.text] != nil {
			list = append(list, g.resolve(d, u.text))
		}
		seen[u.text] = true
	}
	return slices.DeleteFunc(list, func(m *declaration) bool { return m == nil || m.keyword == token.IMPORT })
}

func (g *gathering) has(d *declaration) bool { _, ok := g.because[d]; return ok }

func (g *gathering) need(d *declaration) {
	if g.has(d) {
		return
	}
	g.needed = append(g.needed, d)
	g.because[d] = g.extra
	for _, member := range d.members {
		g.members[member] = true
	}
	for _, used := range g.meanings(d) {
		g.need(used)
	}
}

// gather takes the cell's own declarations, what they name, and then the
// extras: what could change the outcome without being named.
func (g *gathering) gather(e *entry) {
	if e.main != nil {
		g.need(e.main)
	}
	for _, d := range e.declarations {
		if d.keyword != token.IMPORT && g.inForce(d) {
			g.need(d)
		}
	}
	for _, extras := range []bool{false, true} {
		for before := -1; before < len(g.needed); {
			before = len(g.needed)
			g.needMethods(extras)
			if extras {
				g.needBehindValues()
				g.needEffects()
			}
		}
	}
}

// needMethods adds those that are named. Any that is exported is an extra, since another package may look for it.
func (g *gathering) needMethods(extras bool) {
	for _, name := range slices.Sorted(maps.Keys(g.rivals)) {
		owner, method, ok := g.rivals[name][0].receiver()
		if !ok || !slices.ContainsFunc(g.rivals[owner], g.has) || !g.members[method] && (!extras || !token.IsExported(method)) {
			continue
		}
		if d := g.lookup(name); d != nil && !g.leftOut[d] {
			if extras {
				g.extra = d
			}
			g.need(d)
		}
	}
}

// needBehindValues adds what was used by the statements that made or assigned to a needed variable.
// Its value lasts, and may lead to a function or a method that no needed code names.
func (g *gathering) needBehindValues() {
	if g.writersOf == nil {
		return
	}
	users := slices.Clone(g.needed)
	seen := map[string]bool{}
	for i := 0; i < len(users); i++ {
		for _, u := range users[i].uses {
			if !seen[u.text] {
				users = append(users, g.writersOf(u.text)...)
			}
			seen[u.text] = true
		}
	}
	for _, statements := range users[len(g.needed):] {
		for _, member := range statements.members {
			g.members[member] = true
		}
		for _, d := range g.meanings(statements) {
			if !d.acts && !g.leftOut[d] {
				g.extra = d
				g.need(d)
			}
		}
	}
}

// needEffects adds what acts before main. As in GoNB, that is all of it, for as
// long as it is known to be harmless. After that it is what may set a needed variable.
func (g *gathering) needEffects() {
	for i, e := range g.entries {
		for _, d := range e.declarations {
			if !d.acts || g.has(d) || g.leftOut[d] || e.standing == Refused || e.Statements.Source != nil {
				continue
			}
			reached := g.reach(d, map[*declaration]bool{})
			unchanged, touches := true, false
			for other := range reached {
				unchanged = unchanged && slices.Contains(g.entries[:i+1], g.owner[other.cell])
				touches = touches || other.keyword == token.VAR && g.has(other) && d.maySet(other)
			}
			if (e.standing == Finished && (unchanged || touches) || touches && g.prepares(d, g.has) && g.counts(e)) && g.inForce(d) {
				g.extra = d
				g.need(d)
			}
		}
	}
}

// prepares reports whether d acts before main starts for the sake of one of the chosen variables. A variable's
// initialiser is mostly an experiment, so it counts only if it assigns to one that the cell itself just reads.
func (g *gathering) prepares(d *declaration, chosen func(*declaration) bool) bool {
	if !d.acts {
		return false
	}
	reached := slices.Collect(maps.Keys(g.reach(d, map[*declaration]bool{})))
	return slices.ContainsFunc(reached, func(variable *declaration) bool {
		if variable.keyword != token.VAR || variable == d || !chosen(variable) || !d.maySet(variable) {
			return false
		}
		assigns := func(other *declaration) bool { return other.assignsTo(variable) }
		cellAssigns := slices.ContainsFunc(g.needed, func(other *declaration) bool { return g.because[other] == nil && assigns(other) })
		return d.isInit() || d.names == nil || slices.ContainsFunc(reached, assigns) && !cellAssigns
	})
}

// assignsTo is false for a local of the variable's name, unless d uses both.
func (d *declaration) assignsTo(variable *declaration) bool {
	return slices.ContainsFunc(d.uses, func(u use) bool { return slices.Contains(d.assigns, u.text) && Definition{variable}.Declares(u.text) })
}

// maySet is false if d is known to leave a variable that it reaches alone.
func (d *declaration) maySet(variable *declaration) bool {
	return d.sets == nil || slices.ContainsFunc(d.sets, Definition{variable}.Declares)
}

// reach returns all that d may lead to, without putting any cell on trial.
func (g *gathering) reach(d *declaration, reached map[*declaration]bool) map[*declaration]bool {
	if reached[d] {
		return reached
	}
	reached[d] = true
	follow := func(name string) {
		for _, rival := range g.rivals[name] {
			if e := g.owner[rival.cell]; rival.keyword != token.IMPORT && e.standing != Refused {
				g.reach(rival, reached)
				if e.proven() {
					return
				}
			}
		}
	}
	for _, u := range d.uses {
		follow(u.text)
	}
	for name, rivals := range g.rivals {
		if _, method, ok := rivals[0].receiver(); ok && slices.Contains(d.members, method) {
			follow(name)
		}
	}
	return reached
}

// leaveOut drops the extras that have problems, and reports whether there were any.
func (g *gathering) leaveOut(problems []*Error) (dropped bool) {
	for _, problem := range problems {
		for d, extra := range g.because {
			if extra == nil || !d.holds(problem.Position) {
				continue
			}
			g.leftOut[extra] = true
			dropped = true
			if extra.keyword == token.FUNC || extra.names == nil {
				g.tell(fmt.Sprintf("the code at %s is left out, since it no longer compiles: %s: %s", extra.At(0).Line(), problem.Line(), problem.Message))
			}
		}
	}
	return dropped
}
