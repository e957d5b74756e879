package class

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"queenslab/notebooks/internal/marking/mark"
)

// A gradebook is Canvas's export, Moodle's grading worksheet, or the download of Blackboard's Grade Center.
type gradebook struct {
	*sheet
	platform *platform
	title    string // the assignment's
	students []*student
	byID     map[string][]*student
	groups   map[string][]*group // by each plain spelling of the name

	id, marks int   // columns
	comments  int   // or 0 if there is no such column
	names     []int // the columns that make up a student's name
	columns   []int // those to write back, or nil for all

	maximum      string  // the column's, as it is written
	max, outOf   float64 // the column's marks, and the assignment's
	asPercentage bool

	loneMembers, capped, newComments []string // of whom to tell the teacher
}

// A student is a line of the gradebook.
type student struct {
	id, name string
	line     []string
}

func (s *student) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s (%s)", s.name, oneLine(s.id)))
}

// readGradebook finds the students, their groups and the assignment's column.
func readGradebook(o Options, a *mark.Assignment) (*gradebook, error) {
	s, err := readSheet(o.Gradebook)
	book := &gradebook{sheet: s, title: a.Title, outOf: a.OutOf(), byID: map[string][]*student{}, groups: map[string][]*group{}}
	if err == nil {
		err = book.recognise(o.Column)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.Gradebook, err)
	}
	book.listStudents()
	book.groupsInOwnColumns()
	if o.Groups != "" {
		if err := book.readGroups(o.Groups); err != nil {
			return nil, fmt.Errorf("%s: %w", o.Groups, err)
		}
	}
	return book, nil
}

func (b *gradebook) recognise(column string) error {
	if len(b.rows) == 0 {
		return errors.New("it lists no students")
	}
	for _, p := range []*platform{blackboard, canvas, moodle} {
		b.platform, b.id = p, 0
		isOurs, err := p.open(b, column)
		if err != nil {
			return err
		}
		if !isOurs {
			continue
		}
		maximum, isNumber := parseNumber(b.maximum)
		if !isNumber && b.maximum != "" {
			return fmt.Errorf("the column's maximum is %q, which is not a number", b.maximum)
		}
		b.max = cmp.Or(max(maximum, 0), b.outOf)
		return nil
	}
	return errors.New("it is not Canvas's gradebook, Moodle's grading worksheet or Blackboard's Grade Center, as those export them")
}

// chooseColumn takes the one that was asked for, or else the only one or the one with the assignment's title.
// It alone is written back, since an import would put the others' old marks back too.
func (b *gradebook) chooseColumn(column string, assignment *regexp.Regexp) error {
	var all, matching []int
	headings := ""
	for i, heading := range b.header {
		m := assignment.FindStringSubmatch(heading)
		if m == nil {
			continue
		}
		all = append(all, i)
		headings += "\n    " + oneLine(heading)
		if strings.EqualFold(m[1], cmp.Or(column, b.title)) || heading == column {
			matching = append(matching, i)
		}
	}
	switch {
	case len(matching) == 1:
		b.marks = matching[0]
	case all == nil:
		return fmt.Errorf("it has no column for an assignment: make and publish one in %s, and export again", b.platform.name)
	case len(all) == 1 && column == "":
		b.marks = all[0]
	default:
		return fmt.Errorf("no one column is called %q; name one of these with --column:%s", cmp.Or(column, b.title), headings)
	}
	for i := range all[0] {
		b.columns = append(b.columns, i)
	}
	b.columns = append(b.columns, b.marks)
	return nil
}

func (b *gradebook) listStudents() {
	for _, line := range b.rows {
		who := &student{id: strings.TrimSpace(line[b.id]), line: line}
		if b.platform == moodle {
			who.id = participant().ReplaceAllString(who.id, "$2")
		}
		for _, i := range b.names {
			who.name = oneLine(strings.TrimSpace(who.name + " " + line[i]))
		}
		if who.id != "" { // or it is one of Canvas's further headings
			b.students = append(b.students, who)
			b.byID[identity(who.id)] = append(b.byID[identity(who.id)], who)
		}
	}
}

// student returns the only one with an id, or nil. Zeros in front count only between two who differ in nothing else.
func (b *gradebook) student(id string) *student {
	found := b.byID[identity(id)]
	if len(found) > 1 {
		found = slices.DeleteFunc(slices.Clone(found), func(who *student) bool { return who.id != id })
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// claim finds whose each submission is.
func (b *gradebook) claim(class []*submission) error {
	own := slices.DeleteFunc(slices.Clone(class), func(s *submission) bool { return s.platform != b.platform })
	if len(own) == 0 {
		return fmt.Errorf("is from %s, but no submission has a name that %[1]s gives: mark its archive, or the folder unpacked from that", b.platform.name)
	}
	for _, s := range own {
		if !s.notes.Has(notCertain) {
			b.platform.claim(b, s)
		}
	}
	if b.platform == moodle {
		shareWithinGroups(b, own)
		readStatuses(own)
	}
	return nil
}

func (s *submission) assign(group string, members ...*student) {
	s.members, s.group = members, group
	var names []string
	for _, who := range members {
		names = append(names, who.name)
	}
	if group != "" {
		s.name = fmt.Sprintf("%s: %s", group, strings.Join(names, "; "))
	} else {
		s.name = cmp.Or(names[0], s.name)
	}
}

// The lists of students of whom the teacher is told, in order.
const (
	nothingIn  = "Nothing was handed in by"
	unread     = "Left alone, since nothing could be marked, for"
	uncertain  = "Left alone, since their mark is not certain, for"
	excused    = "Left alone, since they are excused or not assigned, for"
	twice      = "Left alone, since they have two submissions, for"
	replaced   = "An earlier mark is replaced for"
	rewritten  = "An earlier comment is replaced for"
	strangers  = "The gradebook has no line for"
	ownerless  = "No line has the mark of these, since it is not certain whose they are"
	cappedAt   = "Moodle takes no mark above the maximum, so that is given to"
	loneMember = "These handed in under another name, perhaps a group's. Only they get its mark, until --groups lists a group of that name"
)

// fill returns the gradebook with the final marks in it, and remarks on what the teacher should know before importing it.
func (b *gradebook) fill(rows []*row, remark func(string, ...any)) []byte {
	lists := map[string][]string{}
	workOf := map[*student][]*row{}
	for _, r := range rows {
		for _, who := range r.members {
			workOf[who] = append(workOf[who], r)
		}
		if r.Has(notCertain) {
			lists[ownerless] = append(lists[ownerless], oneLine(r.path))
		} else if r.members == nil {
			lists[strangers] = append(lists[strangers], oneLine(r.path))
		}
	}
	b.useDecimalPoints()
	for _, who := range b.students {
		list := b.fillLine(who, workOf[who])
		lists[list] = append(lists[list], who.String())
		if list != "" && list != replaced {
			b.leaveOut(who)
		}
	}
	lists[cappedAt], lists[loneMember], lists[rewritten] = b.capped, b.loneMembers, b.newComments
	if b.maximum == "" {
		remark("The column has no maximum, so the marks are out of %v.", b.outOf)
	} else if b.max != b.outOf {
		remark("The column is out of %v, so the marks out of %v are scaled to that.", b.max, b.outOf)
	}
	for _, heading := range []string{nothingIn, unread, uncertain, excused, twice, replaced, rewritten, strangers, ownerless, cappedAt, loneMember} {
		if lists[heading] != nil {
			remark("%s:\n    %s", heading, strings.Join(lists[heading], "\n    "))
		}
	}
	if b.platform == moodle {
		remark("Moodle skips a line whose grade has changed since this worksheet was downloaded, as by an earlier import. To import again, download it afresh, or tick the box that allows that.")
	}
	return b.encode()
}

// leaveOut drops a student's line, whose import would put its old mark, or its blank, over any given since the export.
func (b *gradebook) leaveOut(who *student) {
	b.rows = slices.DeleteFunc(b.rows, func(line []string) bool { return &line[0] == &who.line[0] })
}

// fillLine returns the list on which the student belongs, or "".
func (b *gradebook) fillLine(who *student, work []*row) (list string) {
	old := strings.TrimSpace(who.line[b.marks])
	switch {
	case strings.EqualFold(old, "EX") || old == "N/A" || old == "Exempt":
		return excused
	case work == nil:
		return nothingIn
	case len(work) > 1:
		return twice
	}
	final, isCertain := work[0].final()
	switch {
	case !isCertain && work[0].Unread:
		return unread
	case !isCertain:
		return uncertain
	case b.outOf > 0:
		final *= b.max / b.outOf
	}
	oldComment := who.line[b.comments]
	b.platform.put(b, who.line, work[0], final)
	if b.comments > 0 && strings.TrimSpace(oldComment) != "" && oldComment != who.line[b.comments] {
		b.newComments = append(b.newComments, who.String())
	}
	if b.isOtherMark(old, who.line[b.marks]) {
		return replaced
	}
	return ""
}

// isOtherMark holds too for an old mark that is no number, such as B+ or Needs Grading(11.00).
func (b *gradebook) isOtherMark(old, now string) bool {
	if was, isNumber := parseNumber(strings.TrimSuffix(old, "%")); isNumber {
		return number(was) != strings.TrimSuffix(now, "%")
	}
	isOnlyStatus := b.platform == blackboard && !digits().MatchString(old)
	return old != "" && !isOnlyStatus
}

func putNumber(book *gradebook, line []string, r *row, marks float64) {
	line[book.marks] = number(marks)
	if identity(line[book.id]) == identity(r.id) && !strings.EqualFold(line[book.id], r.id) {
		line[book.id] = r.id // as it was before a spreadsheet took it for a number
	}
}

var commaNumber = pattern(`^-?\d+,\d+$`)

func (b *gradebook) useDecimalPoints() {
	for _, line := range b.rows {
		for i, field := range line {
			if b.decimalComma && commaNumber().MatchString(field) {
				line[i] = strings.Replace(field, ",", ".", 1)
			}
		}
	}
}

func (b *gradebook) encode() []byte {
	var out bytes.Buffer
	if b.platform != canvas { // which may miss its first heading behind the mark
		out.WriteString("\ufeff") // or Excel would spoil the names
	}
	w := csv.NewWriter(&out)
	for _, line := range append([][]string{b.header}, b.rows...) {
		fields := line
		if b.columns != nil {
			fields = nil
			for _, i := range b.columns {
				fields = append(fields, line[i])
			}
		}
		if b.platform == blackboard { // which wants every field in quotes
			for i := range fields {
				fields[i] = quoted(fields[i])
			}
			out.WriteString(strings.Join(fields, ",") + "\n")
		} else {
			_ = w.Write(fields) // a Buffer takes everything
		}
	}
	w.Flush()
	return out.Bytes()
}
