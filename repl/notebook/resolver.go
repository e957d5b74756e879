package notebook

import (
	"fmt"
	"go/token"
	"slices"

	"queenslab/repl/source"
)

// A resolver says which declaration a name means.
//
// By rules 3 and 5, that is the one in the last cell that declares the name and compiles. Whether
// a cell compiles is not always known: it may never have been run, or it may have lacked a function
// that has been written since. So the resolver has such a cell compiled when it first wants one of
// its names. That needs names in turn, and may lead back to a cell that is waiting for the answer,
// which is then assumed to compile.
type resolver struct {
	*Notebook
	assumed []*entry
	compile func(*entry) error // nil if every cell that parses is taken on trust
	failed  map[*entry]bool
	note    func(string)
	err     error // what stopped a compilation, other than a mistake in the cell being compiled
}

// trusting returns a resolver that compiles nothing.
func (n *Notebook) trusting() *resolver { return &resolver{Notebook: n, note: func(string) {}} }

// isKnownToCompile is [resolver.counts] without asking the engine.
func (r *resolver) isKnownToCompile(e *entry) bool {
	return e.compiles() || slices.Contains(r.assumed, e)
}

// counts reports whether a cell declares anything, and has it compiled if that is in doubt.
func (r *resolver) counts(c *Cell) bool {
	e := r.entryOf[c]
	switch {
	case r.isKnownToCompile(e):
		return true
	case e.status == Rejected || r.failed[e] || r.err != nil:
		return false
	case r.compile == nil:
		return true
	}
	err := r.compile(e)
	if err == nil {
		r.setStatus(e, Compiled)
		return true
	}
	r.failed[e] = true
	if problems := source.Errors(err); problems == nil || isIn(problems[0], r.assumed) {
		r.err = err
	}
	return false
}

// lookup returns the declaration of a name that is in force, other than an import, or nil.
func (r *resolver) lookup(name string) *declaration {
	for d := range r.versionsOf(name) {
		if !d.isImport() && r.counts(d.cell) {
			r.noteIfOutdated(name, r.entryOf[d.cell])
			return d
		}
	}
	return nil
}

// noteIfOutdated tells the student if a later cell would have replaced a name, had it compiled.
func (r *resolver) noteIfOutdated(name string, used *entry) {
	for _, c := range r.cellsByName[name] {
		if e := r.entryOf[c]; e.order > used.order && e.id != "" && !r.isKnownToCompile(e) && !e.removed[name] {
			r.note(fmt.Sprintf("%s did not compile, so this uses the %s of %s.", e.Source.Name, name, used.Source.Name))
		}
	}
}

// inForce reports whether d still gives one of its names its meaning. A cell may have several functions called init.
func (r *resolver) inForce(d *declaration) bool {
	return d.names == nil || slices.ContainsFunc(d.names, func(n name) bool {
		winner := r.lookup(n.text)
		return winner == d || n.text == "init" && winner != nil && winner.cell == d.cell
	})
}

// resolve says what a name means in a declaration: another declaration, an import, or nil for neither.
//
// In a Go file a name cannot be both a package and a declaration, but in a notebook it can: one cell has
// a helper called sort, and another calls sort.Ints. So a name that is only used as packages are, in
// front of exported members, means the package unless something that has members is declared by it.
func (r *resolver) resolve(d *declaration, name string) *declaration {
	if d.keepsPredeclared(name) {
		return nil
	}
	var members []string // "" for a use with no dot
	for _, u := range d.uses {
		if u.text == name && !u.key {
			members = append(members, u.member)
		}
	}
	if !slices.ContainsFunc(members, func(member string) bool { return member != "" }) {
		return r.lookup(name)
	}
	likePackage := !slices.ContainsFunc(members, func(member string) bool { return !token.IsExported(member) })
	var imports []*declaration
	for imp := range r.versionsOf(name) {
		if imp.isImport() && imp.cell == d.cell && likePackage {
			return imp
		} else if imp.isImport() && r.counts(imp.cell) {
			imports = append(imports, imp)
		}
	}
	declared, isStandard := r.lookup(name), source.Guess(name) != nil
	if declared != nil && declared.cell.script.isStatement && likePackage && isStandard {
		declared = nil // time := 3, typed later at the prompt, does not change what a function means by time.Now
	}
	switch {
	case declared != nil && (!likePackage || declared.keyword != token.FUNC && (imports == nil || declared.cell == d.cell)):
		return declared
	case imports != nil:
		return imports[max(0, slices.IndexFunc(imports, func(imp *declaration) bool { return source.MayHold(imp.path, members) }))]
	case isStandard:
		return nil
	}
	return declared
}

// dependencies returns the declarations that d names, in order. Imports are left out.
func (r *resolver) dependencies(d *declaration) (list []*declaration) {
	seen := map[string]bool{}
	for _, u := range d.uses {
		if seen[u.text] || len(r.declsByName[u.text]) == 0 {
			continue
		}
		seen[u.text] = true
		if meaning := r.resolve(d, u.text); meaning != nil && !meaning.isImport() {
			list = append(list, meaning)
		}
	}
	return list
}
