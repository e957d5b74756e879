package mark

import (
	"fmt"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A submission is the code of all of one student's files. Of two units that declare a name, the later counts.
type submission struct {
	*Assignment
	works []Work
	units []*unit
}

// A unit is code that compiles or fails as a whole: a cell, or one declaration of a Go file.
type unit struct {
	*notebook.Cell
	file  string
	stubs []string // the parts that it declares exactly as the worksheet did
}

func (s *submission) add(w Work, cells []*notebook.Cell) {
	s.works = append(s.works, w)
	for _, c := range cells {
		u := &unit{Cell: c, file: w.Name}
		for _, def := range c.Definitions() {
			for _, name := range def.Names() {
				if stub, isPart := s.Part(name).definition(); isPart && !s.RunStubs && lexer.SameCode(stub.Text(), def.Text()) {
					u.stubs = append(u.stubs, name)
				}
			}
		}
		s.units = append(s.units, u)
	}
}

func (u *unit) declares(name string) bool { return slices.Contains(u.Names(), name) }

func (u *unit) isCheck() bool { return strings.HasPrefix(FirstLine(u.Source.Text), "// CHECK ") }

func (s *submission) definitions() (all []notebook.Definition) {
	for _, u := range s.units {
		all = append(all, u.Definitions()...)
	}
	return all
}

// unitsAnswering returns the units that declare any of the names, other than as an untouched stub.
func (s *submission) unitsAnswering(names ...string) (found []*unit) {
	for _, u := range s.units {
		answers := func(name string) bool { return u.declares(name) && !slices.Contains(u.stubs, name) }
		if slices.ContainsFunc(names, answers) {
			found = append(found, u)
		}
	}
	return found
}

// unitAnswering returns the unit whose declaration of a name counts, or nil.
func (s *submission) unitAnswering(name string) *unit {
	units := s.unitsAnswering(name)
	if units == nil {
		return nil
	}
	return units[len(units)-1]
}

// notebook returns the student's cells as their kernel held them, for a check of the given parts.
//
// Since a later cell replaces an earlier one, the order decides which declarations count. It is the
// order of running, with two kinds of cell moved to the front, so that they replace nothing:
//
//   - Untouched stubs and copies of the checks, which a Run All may have run after the answers.
//   - Answers to other questions that have a helper with the same name as one in this answer. If Mutate's
//     cell and Solve's each declare swap, each passed its check when it was run just before it.
func (s *submission) notebook(parts []string) *notebook.Notebook {
	var otherParts []string
	for _, p := range s.Parts {
		if !slices.Contains(parts, p.Name) {
			otherParts = append(otherParts, p.Name)
		}
	}
	own, foreign := s.unitsAnswering(parts...), s.unitsAnswering(otherParts...)
	var untouched, withSameHelper, rest []*unit
	for _, u := range s.units {
		isOwn, isForeign := slices.Contains(own, u), slices.Contains(foreign, u)
		switch {
		case !isOwn && !isForeign && (u.stubs != nil || u.isCheck()):
			untouched = append(untouched, u)
		case !isOwn && isForeign && s.sharesHelper(u, own):
			withSameHelper = append(withSameHelper, u)
		default:
			rest = append(rest, u)
		}
	}
	n := notebook.New()
	// A check may ask for the student's name, and a Go file need not have one.
	n.Add("name", notebook.Read(&source.Source{Text: "const " + StudentName + ` = ""`}), notebook.Compiled)
	addUnits(n, untouched)
	for _, name := range parts {
		if s.unitAnswering(name) != nil {
			n.Remove(name) // so that an answer that does not compile says so
		}
	}
	addUnits(n, withSameHelper)
	addUnits(n, rest)
	return n
}

func (s *submission) sharesHelper(u *unit, others []*unit) bool {
	return slices.ContainsFunc(u.Names(), func(name string) bool {
		return !s.IsPart(name) && slices.ContainsFunc(others, func(other *unit) bool { return other.declares(name) })
	})
}

func addUnits(n *notebook.Notebook, units []*unit) {
	for _, u := range units {
		for _, command := range u.Commands {
			if command.Name != "%rm" && command.Name != "%remove" {
				continue
			}
			for name := range strings.FieldsSeq(command.Argument) {
				n.Remove(name)
			}
		}
		n.Add(fmt.Sprintf("%p", u), u.Cell, notebook.Unchecked)
	}
}

// redeclaredGivens returns the names for which the check uses the master's declaration, where the student has a different one.
func (s *submission) redeclaredGivens(c Check) (names []string) {
	latest := map[string]string{}
	for _, def := range s.definitions() {
		for _, name := range def.Names() {
			latest[name] = def.Text()
		}
	}
	for _, given := range notebook.Read(&source.Source{Text: c.Given}).Definitions() {
		text := strings.ReplaceAll(given.Text(), notebook.PrivatePrefix, "")
		for _, name := range given.Names() {
			if latest[name] != "" && !lexer.SameCode(latest[name], text) {
				names = append(names, name)
			}
		}
	}
	return names
}

// noteDuplicates notes each name that has two different declarations, in two cells or two files.
func (s *submission) noteDuplicates(r *Result) {
	type declaration struct {
		*unit
		text string
	}
	seen := map[string]declaration{}
	for _, u := range s.units {
		for _, def := range u.Definitions() {
			for _, name := range def.Names() {
				if u.Err != nil || def.IsInit() || slices.Contains(u.stubs, name) {
					continue
				}
				old, isDuplicate := seen[name]
				if isDuplicate && old.Source.Name != u.Source.Name && !lexer.SameCode(old.text, def.Text()) {
					r.Note(DeclaredTwice, fmt.Sprintf("%s (%s and %s, where %[3]s counts)", name, old.Source.Name, u.Source.Name))
					r.FilesDisagree = r.FilesDisagree || old.file != u.file && (s.IsPart(name) || name == StudentName)
				}
				seen[name] = declaration{u, def.Text()}
			}
		}
	}
}
