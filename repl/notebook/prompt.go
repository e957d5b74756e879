package notebook

import (
	"fmt"
	"go/token"
	"slices"
	"strings"

	"queenslab/repl/source"
)

// Rule 6: a cell of statements runs at a prompt, and its values last.
//
// That prompt has its own copy of each declaration that such a cell has needed. An edit must reach
// those copies, or the cell would run old code. Yet a variable must not be entered again without
// cause, since it would lose what statements have done to it. So the notebook notes the names that each
// edit touches. Before a cell runs at the prompt, those whose meaning has really changed become
// stale, with all that depends on them, and whatever the cell needs and is stale is entered again.

// A promptState is what the notebook knows of that prompt.
type promptState struct {
	values  map[string]*entry // the variables that statements made, with the cell of each
	entered map[string]bool   // the declared and imported names that it has, stale or not
	fresh   map[string]bool   // those that are not stale, and the keys of nameless initialisers

	forgotten []string // what it is to forget before its next input

	touched  map[string]bool    // the names whose meaning may have changed
	versions map[string]version // the meaning of each when it was last looked at
	// restarts has the variables that each init function reached. If that changes, they start afresh.
	restarts map[string][]string
	lasting  lastingValues
}

func newPromptState() promptState {
	return promptState{
		values: map[string]*entry{}, entered: map[string]bool{}, fresh: map[string]bool{}, touched: map[string]bool{},
		versions: map[string]version{}, restarts: map[string][]string{},
		lasting: lastingValues{usages: map[string]*usage{}, used: map[string]bool{}, stale: map[string]bool{}},
	}
}

// A version tells one meaning of a name from another. The zero version is that of a name that no cell declares.
type version struct {
	text       string       // of a declaration that means the same whenever it is run
	instance   *declaration // one that starts afresh each time: a variable, or an init function
	importPath string
	isValue    bool
}

// touch notes that a cell has come, gone or changed its status.
func (p *promptState) touch(e *entry) {
	for _, d := range e.declarations {
		for _, n := range d.names {
			p.touched[n.text] = true
		}
	}
	if e.Statements.Source != nil && e.main != nil {
		for _, name := range e.main.locals {
			p.touched[name] = true
		}
	}
}

// keys returns a declaration's names, or a stand-in if it has none.
func (d *declaration) keys() (keys []string) {
	for _, n := range d.names {
		keys = append(keys, n.text)
	}
	if keys == nil {
		return []string{fmt.Sprintf("%p %s", d, d.Text())}
	}
	return keys
}

// isCurrentAtPrompt reports whether the prompt has d as it stands, or has a value in its place.
func (r *resolver) isCurrentAtPrompt(d *declaration) bool {
	return !slices.ContainsFunc(d.keys(), func(key string) bool {
		return !r.prompt.fresh[key] && !r.isValue(key) && (len(d.names) < 2 || r.current(key, false) == d)
	})
}

// isForPrompt reports whether a cell has statements, or only declares things that use their variables.
func (n *Notebook) isForPrompt(e *entry) bool {
	return e.Statements.Source != nil || e.main == nil && slices.ContainsFunc(e.declarations, func(d *declaration) bool {
		return slices.ContainsFunc(d.uses, func(u use) bool { return !u.key && n.isValue(u.text) })
	})
}

// isValue reports whether statements were the last to make a name.
func (n *Notebook) isValue(name string) bool {
	maker := n.prompt.values[name]
	if maker == nil || n.entryOf[maker.Cell] != maker || maker.removed[name] {
		return false
	}
	for d := range n.versionsOf(name) {
		if e := n.entryOf[d.cell]; e.order > maker.order && e.status != Rejected {
			return false
		}
	}
	return true
}

// current returns the declaration, or else the import, of a name that is known to be in force, or nil. It compiles nothing.
func (r *resolver) current(name string, isImport bool) *declaration {
	for d := range r.versionsOf(name) {
		if d.isImport() == isImport && r.isKnownToCompile(r.entryOf[d.cell]) {
			return d
		}
	}
	return nil
}

func (r *resolver) version(name string) (v version) {
	if imp := r.current(name, true); imp != nil {
		v.importPath = imp.path
	}
	switch d := r.current(name, false); {
	case r.isValue(name):
		v.isValue = true
	case d == nil:
	case d.isVariable() || d.isInitialiser:
		v.instance = d
	default:
		v.text = d.keyword.String() + d.Text()
	}
	return v
}

// syncPrompt makes stale whatever the edits since the last time have changed, needed now or not. It lists
// for the prompt to forget the names that no cell has any longer, and the methods that no longer compile.
// It reports whether anything has become stale.
func (s *selection) syncPrompt() bool {
	p := &s.prompt
	fresh, stale := len(p.fresh), len(p.lasting.stale)
	for name := range p.touched {
		now := s.version(name)
		if now == p.versions[name] {
			continue
		}
		p.versions[name] = now
		s.outdate(name)
		if now == (version{}) || p.values[name] != nil && !now.isValue {
			s.forget(name)
		}
	}
	clear(p.touched)
	for d := range s.excluded {
		if _, _, isMethod := d.receiver(); isMethod {
			s.forget(d.names[0].text)
		}
	}
	return len(p.fresh) < fresh || len(p.lasting.stale) > stale
}

func (r *resolver) forget(name string) {
	p := &r.prompt
	if !p.entered[name] && p.values[name] == nil {
		return
	}
	p.forgotten = append(p.forgotten, name)
	delete(p.entered, name)
	delete(p.values, name)
	if owner, _, isMethod := strings.Cut(name, "."); isMethod {
		r.outdate(owner) // a type cannot lose a method, so it is made again
	}
}

// outdate makes a name stale, with all that was made from it.
func (r *resolver) outdate(name string) {
	delete(r.prompt.fresh, name)
	if r.prompt.lasting.mayLeadTo(name) {
		r.prompt.lasting.stale[name] = true
	}
	// A type does not depend on its methods, so that the values which statements made of it can gain new ones.
	owner, method, isMethod := strings.Cut(name, ".")
	users := slices.DeleteFunc(slices.Clone(r.usersOf(name)), func(d *declaration) bool { return isMethod && d.keyword == token.TYPE })
	if isMethod && token.IsExported(method) { // a package may have called it while a variable got its value
		users = append(users, r.initialisersNear(owner, map[string]bool{})...)
	}
	stale := r.prompt.restarts[name]
	delete(r.prompt.restarts, name)
	for _, user := range users {
		for _, key := range user.keys() {
			if user.names == nil || r.current(key, false) == user || key == "init" {
				stale = append(stale, key)
			}
		}
	}
	for _, key := range stale {
		if r.prompt.fresh[key] {
			r.outdate(key)
		}
	}
}

// enter runs a cell at the prompt, after entering there whatever it needs that is stale.
func (r run) enter(s *selection, e *entry) error {
	p := &r.prompt
	forgotten := p.forgotten
	p.forgotten = nil
	follows := func(name string) bool { return p.entered[name] || slices.Contains(forgotten, name) }
	stale := slices.DeleteFunc(slices.Clone(s.list), func(d *declaration) bool { return d.cell == e.Cell || s.isCurrentAtPrompt(d) })

	w := s.newWriter(e.Cell)
	w.Mode, w.Forget, w.Follows = AtPrompt, forgotten, follows
	for _, d := range s.rootsOf(e.Cell) {
		w.importFor(d)
	}
	w.writeAll(stale)
	if err := r.engine(r.ctx, w.finish()); err != nil {
		return err
	}
	for _, alias := range w.imports {
		p.entered[alias] = true
	}
	s.recordEntered(stale)

	err := r.engine(r.ctx, &Program{Source: e.Source, Cell: e.Cell, Mode: AtPrompt, Follows: follows})
	if source.Errors(err) == nil {
		s.recordCell(e)
	}
	return err
}

// recordEntered notes that the prompt has some declarations as they now stand.
func (s *selection) recordEntered(list []*declaration) {
	p := &s.prompt
	for _, d := range list {
		for _, key := range d.keys() {
			if s.isValue(key) || len(d.names) > 1 && s.current(key, false) != d {
				continue
			}
			p.entered[key], p.fresh[key] = true, true
			delete(p.values, key)
			delete(p.lasting.stale, key)
		}
		if d.isInit() {
			for _, variable := range s.variablesReachedBy(d) {
				p.restarts[d.names[0].text] = append(p.restarts[d.names[0].text], variable.keys()...)
			}
		}
	}
}

// recordCell notes what a cell has just made at the prompt. There, only a function takes the place
// of its namesake for the code that uses it. Whatever used another kind of name is now stale.
func (s *selection) recordCell(e *entry) {
	p := &s.prompt
	for _, d := range e.declarations {
		for _, n := range d.names {
			if d.keyword != token.FUNC && !d.isImport() {
				s.outdate(n.text)
			}
		}
	}
	if e.main != nil {
		for _, name := range e.main.locals {
			s.outdate(name)
			delete(p.entered, name)
			delete(p.lasting.stale, name)
			delete(p.lasting.usages, name)
			p.values[name] = e
			p.versions[name] = s.version(name)
		}
		for _, name := range slices.Concat(e.main.locals, e.main.assigns) {
			s.recordUsage(name)
		}
	}
	s.recordEntered(e.declarations)
}
