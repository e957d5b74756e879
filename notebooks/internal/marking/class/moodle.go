package class

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"
)

// Moodle names a folder NAME_NUMBER_assignsubmission_file. For group work, newer versions give the
// group's name and number, or no number for the default group. Older ones give each member a
// copy, with the group's name in front of theirs. Its worksheet is in the course's language,
// so the columns are known by their places and by what is in them.

var (
	moodleName  = pattern(`([^/]+?)(?:_(\d+))?_assignsubmission_[a-z]+[_/]+(.+)$`)
	participant = pattern(`^(\D+)(\d+)$`)
	dateInText  = pattern(`\d{4}|\d:\d\d`)
)

func moodleLabel(path string) (label, bool) {
	path = filepath.ToSlash(path)
	m := moodleName().FindStringSubmatch(path)
	if m == nil {
		return label{}, false
	}
	// Nothing says which of two downloads is the later, so a student's work in each is a submission of its own.
	download := strings.TrimSuffix(path, m[0])
	return label{student: download + m[1] + "_" + m[2], name: m[1], id: m[2], file: filepath.Base(m[3])}, true
}

func openMoodle(book *gradebook, column string) (isOurs bool, err error) {
	if len(book.header) < 4 || !book.all(0, participant().MatchString) {
		return false, nil
	}
	book.names = []int{1}
	if book.column("Status") == 1 { // as it is when marking is anonymous
		book.names = nil
	}
	book.marks = book.column(cmp.Or(column, "Grade"))
	if book.marks < 0 && column == "" {
		book.marks = moodleGradeColumn(book)
	}
	switch {
	case book.column("Scale") >= 0:
		return true, errors.New("the assignment is graded on a scale: have Moodle grade it in points")
	case book.marks < 0 || book.marks+1 == len(book.header):
		return true, fmt.Errorf("it has no column %q: name the one for grades with --column, and have Moodle grade in points", cmp.Or(column, "Grade"))
	}
	book.maximum = cmp.Or(book.rows[0][book.marks+1], "empty")
	// Without comments, the last column is a date or a dash.
	last := len(book.header) - 1
	if book.column("Feedback comments") == last || last > book.marks+2 && !book.all(last, func(field string) bool { return field != "" }) {
		book.comments = last
	}
	return true, nil
}

// moodleGradeColumn returns the only column of numbers or blanks that has a maximum after it, or -1.
func moodleGradeColumn(book *gradebook) int {
	var found []int
	for i := 1; i+1 < len(book.header); i++ {
		maximum, isNumber := parseNumber(book.rows[0][i+1])
		isMaximum := func(field string) bool { return field == strings.TrimSpace(book.rows[0][i+1]) }
		isGrade := func(field string) bool {
			grade, isNumber := parseNumber(field)
			return field == "" || isNumber && grade <= maximum
		}
		if isNumber && maximum > 0 && book.all(i+1, isMaximum) && book.all(i, isGrade) {
			found = append(found, i)
		}
	}
	if len(found) != 1 {
		return -1
	}
	return found[0]
}

func claimMoodle(book *gradebook, s *submission) {
	members, isCertain := book.group(s.label.name)
	who := book.student(s.id)
	group, isTheirs := ownFolder(book, who, s.label.name)
	switch {
	case isTheirs && members == nil:
		s.assign("", who)
		s.group = group
	case members != nil && isCertain && !isTheirs:
		s.assign(s.label.name, members...)
	case members != nil:
		s.doubt("%q fits more than one student or group in the worksheet", s.label.name)
	case who != nil:
		s.doubt("it has the number of %s, but is named for %q, which is no group in the worksheet", who, s.label.name)
	}
	if s.members != nil {
		s.status = moodleStatus(book, s)
	}
}

// ownFolder reports whether a folder's name is a student's, and returns any name of a group that stands in front.
func ownFolder(book *gradebook, who *student, name string) (group string, isTheirs bool) {
	if who == nil {
		return "", false
	}
	anonymous := participant().FindStringSubmatch(strings.TrimSpace(who.line[0]))[1]
	isTheirName := func(name string) bool {
		return looksLike(name, who.name) || looksLike(name, anonymous) || who.name != "" && strings.HasSuffix(plain(name), plain(who.name))
	}
	for _, field := range who.line[1:book.marks] {
		for _, spelling := range spellings(field) {
			if rest, ok := strings.CutPrefix(plain(name), spelling); ok && isTheirName(rest) {
				return field, true
			}
		}
	}
	return "", isTheirName(name)
}

// moodleStatus is the last field before the grade that every student has, but for the group.
func moodleStatus(book *gradebook, s *submission) string {
	line := s.members[0].line
	if book.column("Status") >= 0 {
		return book.field(line, "Status")
	}
	for i := book.marks - 1; i > 1; i-- {
		isGroup := slices.Contains(spellings(line[i]), plain(s.group))
		if !isGroup && book.all(i, func(field string) bool { return field != "" }) {
			return line[i]
		}
	}
	return ""
}

// readStatuses passes on what Moodle says of lateness and drafts, in its own words. A status is phrases joined by
// dashes: first the state, and any that has a number but no date is how late it was.
func readStatuses(class []*submission) {
	counts := map[string]int{}
	usual := ""
	for _, s := range class {
		state, _, _ := strings.Cut(s.status, " - ")
		counts[state]++
		if counts[state] > counts[usual] {
			usual = state
		}
	}
	for _, s := range class {
		phrases := strings.Split(s.status, " - ")
		if strings.HasPrefix(s.status, "Draft") {
			s.notes.Note(onlyDraft, "")
		} else if s.status != "" && phrases[0] != usual {
			s.notes.Note(otherStatus, phrases[0])
		}
		for _, phrase := range phrases[1:] {
			if digits().MatchString(phrase) && !dateInText().MatchString(phrase) {
				s.late = phrase
			}
		}
	}
}

// shareWithinGroups gives a member who has no copy of a group's only submission that one.
func shareWithinGroups(book *gradebook, class []*submission) {
	for _, s := range class {
		members, isCertain := book.group(s.group)
		isOnly := !slices.ContainsFunc(class, func(other *submission) bool { return other != s && other.worksWith(s) })
		if len(s.members) == 1 && isCertain && isOnly && slices.Contains(members, s.members[0]) {
			s.assign(s.group, members...)
		}
	}
}

func putMoodle(book *gradebook, line []string, r *row, marks float64) {
	if marks > book.max { // Moodle would skip the line
		book.capped = append(book.capped, fmt.Sprintf("%s, from %s", book.student(participant().ReplaceAllString(line[0], "$2")), number(marks)))
		marks = book.max
	}
	line[book.marks] = number(marks)
	if book.comments > 0 && r.typed.comment != "" {
		line[book.comments] = "<p>" + strings.ReplaceAll(html.EscapeString(r.typed.comment), "\n", "<br>") + "</p>"
	}
}

// moodleReturn gives each member a copy. Moodle takes what follows the first underscore for the student's number.
func moodleReturn(s *submission) (names []string) {
	for _, who := range s.members {
		name := strings.ReplaceAll(safeName(cmp.Or(who.name, "Participant")), "_", " ")
		names = append(names, fmt.Sprintf("%s_%s_assignsubmission_file/feedback.txt", name, who.id))
	}
	return names
}
