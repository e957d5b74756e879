package class

import (
	"errors"
	"slices"
	"strings"
)

// Headings are in the course's language, so no column is known to hold groups. Instead every
// value in a table is taken for the name of those who share it, and counts only if a file is named so.

// A group is the students who have one value in one column.
type group struct {
	name    string
	members []*student
}

// group returns the members of the one with a name, as a file spells it. That is not certain if several fit.
func (b *gradebook) group(name string) (members []*student, isCertain bool) {
	found := b.groups[plain(name)]
	if found == nil {
		return nil, false
	}
	differs := func(g *group) bool { return !slices.Equal(g.members, found[0].members) }
	return found[0].members, !slices.ContainsFunc(found, differs)
}

// addGroups takes one column of a table, given each row's student.
func (b *gradebook) addGroups(table *sheet, column int, studentOf func(row []string) *student) {
	byName := map[string]*group{}
	var groups []*group
	for _, row := range table.rows {
		who, name := studentOf(row), strings.TrimSpace(row[column])
		if who == nil {
			continue
		}
		if byName[name] == nil {
			byName[name] = &group{name: name}
			groups = append(groups, byName[name])
		}
		if g := byName[name]; !slices.Contains(g.members, who) {
			g.members = append(g.members, who)
		}
	}
	for _, g := range slices.DeleteFunc(groups, (*group).isOfNamesakes) {
		for _, spelling := range slices.Compact(spellings(g.name)) {
			b.groups[spelling] = append(b.groups[spelling], g)
		}
	}
}

// isOfNamesakes holds where all that the members share is their own name, or a part of it such as a surname.
func (g *group) isOfNamesakes() bool {
	for _, who := range g.members {
		own := words(who.name)
		isForeign := func(word string) bool { return !slices.Contains(own, word) }
		if plain(g.name) != plain(who.name) && slices.ContainsFunc(words(g.name), isForeign) {
			return false
		}
	}
	return true
}

func words(name string) (found []string) {
	for word := range strings.FieldsSeq(name) {
		found = append(found, plain(word))
	}
	return found
}

// groupsInOwnColumns finds Moodle's, and any that a teacher has added to another platform's gradebook.
func (b *gradebook) groupsInOwnColumns() {
	studentOf := func(line []string) *student {
		if b.platform == moodle {
			return b.student(participant().ReplaceAllString(strings.TrimSpace(line[0]), "$2"))
		}
		return b.student(strings.TrimSpace(line[b.id]))
	}
	for i, heading := range b.header {
		mayHoldGroups := b.platform == moodle && i > 0 && i < b.marks || strings.EqualFold(heading, "Group")
		if mayHoldGroups {
			b.addGroups(b.sheet, i, studentOf)
		}
	}
}

// readGroups reads a table with a line for each member, as Canvas and Blackboard export one.
func (b *gradebook) readGroups(path string) error {
	table, err := readSheet(path)
	if err != nil {
		return err
	}
	ids, most, isTied := -1, 0, false
	for i := range table.header {
		found := map[*student]bool{}
		for _, row := range table.rows {
			found[b.student(strings.TrimSpace(row[i]))] = true
		}
		delete(found, nil)
		if len(found) > most {
			ids, most, isTied = i, len(found), false
		} else if len(found) == most && most > 0 {
			isTied = isTied || slices.ContainsFunc(table.rows, func(row []string) bool { return identity(row[i]) != identity(row[ids]) })
		}
	}
	switch {
	case ids < 0:
		return errors.New("no column has the ids or user names of the gradebook's students")
	case isTied:
		return errors.New("two columns could be the students' ids: delete the one that is not")
	}
	for i := range table.header {
		if i != ids {
			b.addGroups(table, i, func(row []string) *student { return b.student(strings.TrimSpace(row[ids])) })
		}
	}
	return nil
}
