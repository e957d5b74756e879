package platform

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"queenslab/internal/text"
	"queenslab/notebooks/internal/marking/class/spreadsheet"
	"queenslab/notebooks/internal/marking/mark"
)

// A Gradebook is Canvas's export, Moodle's grading worksheet, or the download of Blackboard's Grade Center.
type Gradebook struct {
	*spreadsheet.Table
	platform platform
	title    string // the assignment's
	students []*student
	byID     map[string][]*student
	groups   map[string][]*group // by each spelling of the name

	// Indexes of columns, which the platform's open method sets.
	id, marks    int
	comments     int   // 0 if there is no such column
	names        []int // together they make a student's name
	groupColumns []int // any of them may name a student's group
	columns      []int // those to write back; nil means all

	// isOnlyColumn says that the column of marks was taken for want of another, and not for its title.
	isOnlyColumn bool
	maximum      string  // the column's, as it is written
	max, outOf   float64 // full marks in the column, and in the assignment
	asPercentage bool

	lists map[outcome][]string // whom to tell the teacher about
}

// A student is a line of the gradebook.
type student struct {
	id, name string
	line     []string
}

func (s *student) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s (%s)", s.name, text.OneLine(s.id)))
}

// ReadGradebook finds the students, their groups and the assignment's column. It returns nil if the options name no gradebook.
func ReadGradebook(o Options, a *mark.Assignment) (*Gradebook, error) {
	if o.Gradebook == "" {
		return nil, nil
	}
	table, err := spreadsheet.Read(o.Gradebook)
	b := &Gradebook{
		Table: table, title: a.Title, outOf: a.OutOf(),
		byID: map[string][]*student{}, groups: map[string][]*group{}, lists: map[outcome][]string{},
	}
	if err == nil {
		err = b.recognise(o.Column)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Gradebook, err)
	}
	b.listStudents()
	b.addOwnGroups()
	if o.Groups != "" {
		if err := b.readGroups(o.Groups); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Groups, err)
		}
	}
	return b, nil
}

// recognise asks each platform whether the table is its own.
func (b *Gradebook) recognise(column string) error {
	if len(b.Rows) == 0 {
		return errors.New("it lists no students")
	}
	for _, p := range []platform{blackboard{}, canvas{}, moodle{}} {
		b.platform, b.id = p, 0
		isOurs, err := p.open(b, column)
		if err != nil {
			return err
		}
		if !isOurs {
			continue
		}
		maximum, isNumber := spreadsheet.ParseNumber(b.maximum)
		if !isNumber && b.maximum != "" {
			return fmt.Errorf("the column's maximum is %q, which is not a number", b.maximum)
		}
		b.max = cmp.Or(max(maximum, 0), b.outOf)
		return nil
	}
	return errors.New("it is not Canvas's gradebook, Moodle's grading worksheet or the Grade Center of a Blackboard Original course, as those export them")
}

// chooseColumn sets b.marks to the column that was asked for, or else the one with the assignment's title, or
// else the only one. The pattern matches the heading of any assignment, and captures its title.
// The result is the first such column.
func (b *Gradebook) chooseColumn(column string, assignment *regexp.Regexp) (first int, err error) {
	var all, matching []int
	headings := ""
	for i, heading := range b.Header {
		m := assignment.FindStringSubmatch(heading)
		if m == nil {
			continue
		}
		all = append(all, i)
		headings += "\n    " + text.OneLine(heading)
		if strings.EqualFold(m[1], cmp.Or(column, b.title)) || heading == column {
			matching = append(matching, i)
		}
	}
	switch {
	case len(matching) == 1:
		b.marks = matching[0]
	case all == nil:
		return 0, fmt.Errorf("it has no column for an assignment: make and publish one in %s, and export again", b.platform.name())
	case len(all) == 1 && column == "":
		b.marks, b.isOnlyColumn = all[0], true
	default:
		return 0, fmt.Errorf("no one column is called %q; name one of these with --column:%s", cmp.Or(column, b.title), headings)
	}
	return all[0], nil
}

func (b *Gradebook) listStudents() {
	for _, line := range b.Rows {
		who := &student{id: b.platform.studentID(line[b.id]), line: line}
		for _, i := range b.names {
			who.name = text.OneLine(strings.TrimSpace(who.name + " " + line[i]))
		}
		if who.id != "" { // or it is one of Canvas's further headings
			id := spreadsheet.NormalID(who.id)
			b.students = append(b.students, who)
			b.byID[id] = append(b.byID[id], who)
		}
	}
}

// student returns the only student with an id, or nil. Leading zeros count only between two ids that differ in nothing else.
func (b *Gradebook) student(id string) *student {
	found := b.byID[spreadsheet.NormalID(id)]
	if len(found) > 1 {
		found = slices.DeleteFunc(slices.Clone(found), func(who *student) bool { return who.id != id })
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// ifFrom returns the gradebook if it is that platform's, and otherwise nil.
func (b *Gradebook) ifFrom(p platform) *Gradebook {
	if b == nil || b.platform != p {
		return nil
	}
	return b
}

// claim finds whose each submission is. Its errors follow the gradebook's name in a sentence.
func (b *Gradebook) claim(class []*Submission) error {
	own := slices.DeleteFunc(slices.Clone(class), func(s *Submission) bool {
		return b.ifFrom(s.platform) == nil
	})
	if len(own) == 0 {
		return fmt.Errorf("is from %s, but no submission has a name that %[1]s gives: mark its archive, or the folder unpacked from that", b.platform.name())
	}
	for _, s := range own {
		if !s.Notes.Has(UncertainOwner) {
			b.platform.claim(b, s)
		}
	}
	b.platform.afterClaims(b, own)
	for _, s := range own {
		if b.isOnlyColumn && slices.ContainsFunc(s.members, b.hasMark) {
			return fmt.Errorf("already has marks in its column %q, which does not have this assignment's title, %q. To replace them, add --column %[1]q", b.Header[b.marks], b.title)
		}
	}
	return nil
}

func (b *Gradebook) oldMark(who *student) string { return strings.TrimSpace(who.line[b.marks]) }

func (b *Gradebook) isExcused(who *student) bool {
	old := b.oldMark(who)
	return strings.EqualFold(old, "EX") || old == "N/A" || old == "Exempt"
}

func (b *Gradebook) hasMark(who *student) bool {
	return b.platform.isMark(b.oldMark(who)) && !b.isExcused(who)
}
