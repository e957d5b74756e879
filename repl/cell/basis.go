package cell

import (
	"go/token"
	"slices"
)

// A basis is all that a name at the notebook's prompt was made from, itself included: the version
// of each name that it leads to. When that changes, the prompt's copy is stale and is entered again.
type basis map[string]version

// A version tells one meaning of a name from another. The zero version is that of a name that no cell declares.
type version struct {
	text       string       // of a declaration that means the same whenever it is run
	run        *declaration // one that acts afresh each time: a variable, or an init function
	importPath string
	isValue    bool
}

// A survey works out bases, with no cell put on trial and nothing told.
type survey struct {
	*gathering
	notebook *Notebook
	leads    map[string][]string
}

func (n *Notebook) newSurvey(g *gathering) *survey {
	return &survey{gathering: g, notebook: n, leads: map[string][]string{}}
}

// current returns the declaration of a name that is known to be in force, or else its import, or nil.
func (s *survey) current(name string, isImport bool) *declaration {
	for _, d := range s.rivals[name] {
		if e := s.owner[d.cell]; (d.keyword == token.IMPORT) == isImport && (e.proven() || slices.Contains(s.open, e)) {
			return d
		}
	}
	return nil
}

func (s *survey) version(name string) (v version) {
	if imp := s.current(name, true); imp != nil {
		v.importPath = imp.path
	}
	switch d := s.current(name, false); {
	case s.notebook.isValue(name):
		v.isValue = true
	case d == nil:
	case d.keyword == token.VAR || d.acts:
		v.run = d
	default:
		v.text = d.keyword.String() + d.Text()
	}
	return v
}

func (s *survey) basisOf(name string) basis {
	b := basis{}
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		if _, seen := b[queue[0]]; !seen {
			b[queue[0]] = s.version(queue[0])
			queue = append(queue, s.leadsOf(queue[0])...)
		}
	}
	return b
}

// leadsOf lists the names on which a name depends directly. A type does not depend on
// its methods, so that the values which statements made of it can gain new ones.
func (s *survey) leadsOf(name string) []string {
	leads, known := s.leads[name]
	d := s.current(name, false)
	if known || d == nil || s.notebook.isValue(name) {
		return leads
	}
	for _, u := range d.uses {
		leads = append(leads, u.text)
	}
	if d.keyword != token.TYPE {
		leads = slices.Concat(leads, s.methodsFor(d), s.settersOf(d))
	}
	s.leads[name] = leads
	return leads
}

// methodsFor lists the methods that d names, and those that a package may call while d gets its value.
func (s *survey) methodsFor(d *declaration) (names []string) {
	var reached map[*declaration]bool
	if d.acts {
		reached = s.reach(d, map[*declaration]bool{})
	}
	for name, rivals := range s.rivals {
		owner, method, isMethod := rivals[0].receiver()
		if isMethod && (slices.Contains(d.members, method) || token.IsExported(method) && reached[s.current(owner, false)]) {
			names = append(names, name)
		}
	}
	return names
}

// settersOf lists the init functions that may set d, if it is a variable.
func (s *survey) settersOf(d *declaration) (names []string) {
	if d.keyword != token.VAR {
		return nil
	}
	for name, rivals := range s.rivals {
		if slices.ContainsFunc(rivals, func(other *declaration) bool { return other.isInit() && s.reach(other, map[*declaration]bool{})[d] }) {
			names = append(names, name)
		}
	}
	return names
}
