package grade

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"queenslab/notebooks/internal/assignment"
)

// A Gradebook is Canvas's export, Moodle's grading worksheet, or the download of Blackboard's Grade Center.
type Gradebook struct {
	*sheet
	platform   *Platform
	id, marks  int     // columns
	names      []int   // the columns that make up a student's name
	outOf, max float64 // the assignment's marks, and the column's
}

var (
	canvasColumn     = pattern(`^(.*) \(\d+\)$`)
	blackboardColumn = pattern(`^(.*?) ?(?:\[[^\d\]]*([\d.,]+).*\] ?)?\|\d+$`)
	participant      = pattern(`^\D+(\d+)$`) // in the language of the course
	commaNumber      = pattern(`^-?\d+,\d+$`)
)

// ReadGradebook finds the assignment's column, which may be named, and checks that the class is from the same platform.
func ReadGradebook(path, column string, a *assignment.Assignment, class []*Submission) (*Gradebook, error) {
	s, err := readSheet(path)
	g := &Gradebook{sheet: s, outOf: a.OutOf()}
	if err == nil {
		err = g.recognise(column, a.Title)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if !slices.ContainsFunc(class, func(s *Submission) bool { return s.Platform == g.platform }) {
		return nil, fmt.Errorf("%s is from %s, but no submission has a name that %[2]s gives: mark its archive, or the folder unpacked from that", path, g.platform.Name)
	}
	for _, row := range g.rows {
		for _, s := range g.whose(row, class) {
			if !g.isGroup(s) {
				s.Name = cmp.Or(g.name(row), s.Name)
			}
			for status := range strings.SplitSeq(g.field(row, "Status"), " - ") {
				if g.platform == moodle && strings.HasSuffix(status, " late") {
					s.Late = status
				} else if g.platform == moodle && strings.HasPrefix(status, "Draft") {
					s.note("only a draft", "")
				}
			}
		}
	}
	return g, nil
}

func (g *Gradebook) recognise(column, title string) (err error) {
	most := ""
	switch {
	case len(g.rows) == 0:
		return errors.New("it lists no students")
	case slices.ContainsFunc(g.header, blackboardColumn().MatchString) && len(g.header) > 3:
		g.platform, g.id, g.names = blackboard, g.column("Username"), []int{1, 0}
		if g.id < 0 {
			g.id = 2 // in any language
		}
		if g.marks, err = g.choose(column, title, blackboardColumn()); err == nil {
			most = blackboardColumn().FindStringSubmatch(g.header[g.marks])[2]
		}
	case g.column("ID") >= 0 && g.column("Section") >= 0:
		g.platform, g.id, g.names = canvas, g.column("ID"), []int{0, 1}[:min(g.column("ID"), 2)]
		g.marks, err = g.choose(column, title, canvasColumn())
		for _, row := range g.rows {
			if err == nil && row[g.id] == "" && strings.Contains(strings.Join(row, ""), "Points Possible") {
				most = row[g.marks]
			}
		}
	case participant().MatchString(g.rows[0][0]) && len(g.header) > 3:
		g.platform, g.marks = moodle, g.column(cmp.Or(column, "Grade"))
		if g.column("Status") != 1 { // as it is when marking is anonymous
			g.names = []int{1}
		}
		if g.marks < 0 || g.marks+1 == len(g.header) {
			return fmt.Errorf("it has no column %q: name the one for grades with --column", cmp.Or(column, "Grade"))
		} else if g.column("Scale") >= 0 {
			return errors.New("the assignment is graded on a scale: have Moodle grade it in points")
		}
		most = cmp.Or(g.field(g.rows[0], "Maximum Grade"), g.rows[0][g.marks+1])
	default:
		return errors.New("it is not Canvas's gradebook, Moodle's grading worksheet or Blackboard's Grade Center, as those export them")
	}
	var isNumber bool
	if g.max, isNumber = parseNumber(most); err == nil && !isNumber && (most != "" || g.platform == moodle) {
		return fmt.Errorf("the column's maximum is %q, which is not a number", most)
	}
	return err
}

// choose returns the column that was asked for, or else the only one or the one with the assignment's title.
func (g *Gradebook) choose(column, title string, form *regexp.Regexp) (int, error) {
	var all, matching []int
	list := ""
	for i, heading := range g.header {
		if m := form.FindStringSubmatch(heading); m != nil {
			all, list = append(all, i), list+"\n    "+oneLine(heading)
			if strings.EqualFold(m[1], cmp.Or(column, title)) || heading == column {
				matching = append(matching, i)
			}
		}
	}
	switch {
	case len(matching) == 1:
		return matching[0], nil
	case all == nil:
		return 0, fmt.Errorf("it has no column for an assignment: make and publish one in %s, and export again", g.platform.Name)
	case len(all) == 1 && column == "":
		return all[0], nil
	}
	return 0, fmt.Errorf("no one column is called %q; name one of these with --column:%s", cmp.Or(column, title), list)
}

func (g *Gradebook) name(row []string) (name string) {
	for _, i := range g.names {
		name += " " + row[i]
	}
	return oneLine(strings.TrimSpace(name))
}

// isGroup reports whether Moodle has named the files for a group, whose number is no student's.
func (g *Gradebook) isGroup(s *Submission) bool {
	return g.platform == moodle && g.column("Group") >= 0 && slices.ContainsFunc(g.rows, func(row []string) bool { return g.field(row, "Group") == s.Name })
}

func (g *Gradebook) whose(row []string, class []*Submission) (found []*Submission) {
	id := row[g.id]
	if g.platform == moodle {
		id = participant().ReplaceAllString(id, "$1")
	}
	for _, s := range class {
		if s.Platform == g.platform && (g.isGroup(s) && g.field(row, "Group") == s.Name || !g.isGroup(s) && identity(s.ID) == identity(id)) {
			found = append(found, s)
		}
	}
	return found
}

// Fill returns the gradebook with the final marks in it, in the form that every
// platform imports, and what the teacher should know before importing it.
func (g *Gradebook) Fill(rows []Row) (filled []byte, remarks []string) {
	var class []*Submission
	marked, placed := map[*Submission]Row{}, map[*Submission]bool{}
	for _, r := range rows {
		class, marked[r.Submission] = append(class, r.Submission), r
	}
	const missing, unread, excused, twice, replaced, strangers = "Nothing was handed in by", "Left alone, since nothing could be marked, for",
		"Left alone, since they are excused or not assigned, for", "Left alone, since they have two submissions, for", "An earlier mark is replaced for", "The gradebook has no line for"
	lists := map[string][]string{}
	for _, row := range g.rows {
		for i, field := range row {
			if g.decimalComma && commaNumber().MatchString(field) {
				row[i] = strings.Replace(field, ",", ".", 1)
			}
		}
		found, list := g.whose(row, class), ""
		for _, s := range found {
			placed[s] = true
		}
		switch old := strings.TrimSpace(row[g.marks]); {
		case row[g.id] == "": // one of Canvas's further headings
		case old == "EX" || old == "N/A" || old == "Exempt":
			list = excused
		case found == nil:
			list = missing
		case len(found) > 1:
			list = twice
		case !marked[found[0]].hasFinal:
			list = unread
		default:
			g.put(row, marked[found[0]])
			if n, ok := parseNumber(old); ok && number(n) != row[g.marks] {
				list = replaced
			}
		}
		lists[list] = append(lists[list], strings.TrimSpace(fmt.Sprintf("%s (%s)", g.name(row), oneLine(row[g.id]))))
	}
	for _, s := range class {
		if !placed[s] {
			lists[strangers] = append(lists[strangers], oneLine(s.Path))
		}
	}
	if g.max <= 0 {
		remarks = append(remarks, fmt.Sprintf("The column has no maximum, so the marks are out of %v.", g.outOf))
	} else if g.max != g.outOf {
		remarks = append(remarks, fmt.Sprintf("The column is out of %v, so the marks out of %v are scaled to that.", g.max, g.outOf))
	}
	for _, heading := range []string{missing, unread, excused, twice, replaced, strangers} {
		if lists[heading] != nil {
			remarks = append(remarks, heading+":\n    "+strings.Join(lists[heading], "\n    "))
		}
	}
	text := bytes.NewBufferString("\ufeff")                                   // or Excel would spoil the names
	_ = csv.NewWriter(text).WriteAll(append([][]string{g.header}, g.rows...)) // a Buffer takes everything
	return text.Bytes(), remarks
}

func (g *Gradebook) put(row []string, r Row) {
	row[g.marks] = number(r.final * cmp.Or(max(g.max, 0), g.outOf) / g.outOf)
	if g.platform != moodle && !strings.EqualFold(row[g.id], r.ID) {
		row[g.id] = r.ID // as it was before a spreadsheet took it for a number
	}
}
