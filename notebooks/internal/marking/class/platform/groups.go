package platform

import (
	"errors"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/class/spreadsheet"
)

// Headings are in the course's language, so no column is known to hold groups. Instead every
// value in a table is taken for the name of those who share it, and counts only if a file is named so.

// A group is the students who have one value in one column.
type group struct {
	name    string
	members []*student
}

// group returns the members of the group whose name a file spells like this. If different groups fit, isCertain is false.
func (b *Gradebook) group(name string) (members []*student, isCertain bool) {
	found := b.groups[lettersOf(name)]
	if found == nil {
		return nil, false
	}
	differs := func(g *group) bool { return !slices.Equal(g.members, found[0].members) }
	return found[0].members, !slices.ContainsFunc(found, differs)
}

// addGroups makes a group of each value in one column of a table.
func (b *Gradebook) addGroups(table *spreadsheet.Table, column int, studentOf func(row []string) *student) {
	byName := map[string]*group{}
	var groups []*group
	for _, row := range table.Rows {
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

// isOfNamesakes reports whether all that the members share is their own name, or a part of it such as a surname.
func (g *group) isOfNamesakes() bool {
	for _, who := range g.members {
		own := words(who.name)
		isForeign := func(word string) bool { return !slices.Contains(own, word) }
		if lettersOf(g.name) != lettersOf(who.name) && slices.ContainsFunc(words(g.name), isForeign) {
			return false
		}
	}
	return true
}

func words(name string) (found []string) {
	for word := range strings.FieldsSeq(name) {
		found = append(found, lettersOf(word))
	}
	return found
}

// readGroups reads a table with a line for each member, as Canvas and Blackboard export one.
func (b *Gradebook) readGroups(path string) error {
	table, err := spreadsheet.Read(path)
	if err != nil {
		return err
	}
	ids, most, isTied := -1, 0, false
	for i := range table.Header {
		found := map[*student]bool{}
		for _, row := range table.Rows {
			found[b.student(strings.TrimSpace(row[i]))] = true
		}
		delete(found, nil)
		if len(found) > most {
			ids, most, isTied = i, len(found), false
		} else if len(found) == most && most > 0 {
			isTied = isTied || slices.ContainsFunc(table.Rows, func(row []string) bool { return spreadsheet.NormalID(row[i]) != spreadsheet.NormalID(row[ids]) })
		}
	}
	switch {
	case ids < 0:
		return errors.New("no column has the ids or user names of the gradebook's students")
	case isTied:
		return errors.New("two columns could be the students' ids: delete the one that is not")
	}
	for i := range table.Header {
		if i != ids {
			b.addGroups(table, i, func(row []string) *student { return b.student(strings.TrimSpace(row[ids])) })
		}
	}
	return nil
}

// addOwnGroups reads groups from the gradebook itself: from the columns where the platform
// puts them, and from any column "Group" that a teacher has added.
func (b *Gradebook) addOwnGroups() {
	for i, heading := range b.Header {
		if slices.Contains(b.groupColumns, i) || strings.EqualFold(heading, "Group") {
			b.addGroups(b.Table, i, func(line []string) *student { return b.student(b.platform.studentID(line[b.id])) })
		}
	}
}
