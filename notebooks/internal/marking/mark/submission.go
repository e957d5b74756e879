package mark

import (
	"fmt"
	"slices"
	"strings"

	"queenslab/internal/lexer"
	"queenslab/repl/notebook"
	"queenslab/repl/source"
)

// A submission is the code of all of one student's files, in the order in which it counts.
type submission struct {
	*Assignment
	works []Work
	units []*unit
}

// A unit is what declares all or nothing: a cell, or one declaration of a Go file.
type unit struct {
	*notebook.Cell
	file  string
	stubs []string // the parts that it holds just as the worksheet gave them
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

// homes returns the units that declare any of the names, other than by an untouched stub. The last one counts.
func (s *submission) homes(names ...string) (found []*unit) {
	for _, u := range s.units {
		answers := func(name string) bool { return u.declares(name) && !slices.Contains(u.stubs, name) }
		if slices.ContainsFunc(names, answers) {
			found = append(found, u)
		}
	}
	return found
}

// home returns the one of a name's homes that counts, or nil.
func (s *submission) home(name string) *unit {
	homes := s.homes(name)
	if homes == nil {
		return nil
	}
	return homes[len(homes)-1]
}

// notebook holds the student's cells as their kernel did, for the check of some parts, with two
// kindnesses. A stub or a check replaces nothing of the student's. And if the answers to two questions
// each have a helper of one name, each keeps its own, as when its cell is run just before its check.
func (s *submission) notebook(parts []string) *notebook.Notebook {
	var otherParts []string
	for _, p := range s.Parts {
		if !slices.Contains(parts, p.Name) {
			otherParts = append(otherParts, p.Name)
		}
	}
	own, foreign := s.homes(parts...), s.homes(otherParts...)
	var untouched, rivals, rest []*unit
	for _, u := range s.units {
		isOwn, isForeign := slices.Contains(own, u), slices.Contains(foreign, u)
		switch {
		case !isOwn && !isForeign && (u.stubs != nil || u.isCheck()):
			untouched = append(untouched, u)
		case !isOwn && isForeign && s.sharesHelper(u, own):
			rivals = append(rivals, u)
		default:
			rest = append(rest, u)
		}
	}
	n := notebook.New()
	// A check may ask for the student's name, and a Go file need not have one.
	n.Add("name", notebook.Read(&source.Source{Text: "const " + StudentName + ` = ""`}), notebook.Compiled)
	enter(n, untouched)
	for _, name := range parts {
		if s.home(name) != nil {
			n.Remove(name) // so that an answer that does not compile says so
		}
	}
	enter(n, rivals)
	enter(n, rest)
	return n
}

func (s *submission) sharesHelper(u *unit, others []*unit) bool {
	return slices.ContainsFunc(u.Names(), func(name string) bool {
		return !s.IsPart(name) && slices.ContainsFunc(others, func(other *unit) bool { return other.declares(name) })
	})
}

func enter(n *notebook.Notebook, units []*unit) {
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

// overruled returns the names that a check shares with the answer, and which the student has declared otherwise.
func (s *submission) overruled(c Check) (names []string) {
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

// noteRivals tells of the names that have two different declarations, in two cells or two files.
func (s *submission) noteRivals(r *Result) {
	type sighting struct {
		*unit
		text string
	}
	seen := map[string]sighting{}
	for _, u := range s.units {
		for _, def := range u.Definitions() {
			for _, name := range def.Names() {
				if u.Err != nil || def.IsInit() || slices.Contains(u.stubs, name) {
					continue
				}
				old, isRival := seen[name]
				if isRival && old.Source.Name != u.Source.Name && !lexer.SameCode(old.text, def.Text()) {
					r.Note(DeclaredTwice, fmt.Sprintf("%s (%s and %s, where %[3]s counts)", name, old.Source.Name, u.Source.Name))
					r.FilesDisagree = r.FilesDisagree || old.file != u.file && (s.IsPart(name) || name == StudentName)
				}
				seen[name] = sighting{u, def.Text()}
			}
		}
	}
}
